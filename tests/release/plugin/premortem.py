from pydantic import Field

from rebut import authoring as rebut

RULES = """Suppose that a plan has failed. You say why.
{% include "citing.md" %}
{% include "ground_rules.md" %}"""
ASK = """{% if passages %}{% include "passages.md" %}{% endif %}
{% filter data("plan") %}{{ plan }}{% endfilter %}
Give the likeliest cause of its failure. Already named: {{ named | join(" ") or "none" }}"""
prompts = rebut.Prompts()


class PremortemOptions(rebut.Options):
    causes: int = Field(default=3, ge=1, le=8, description="Causes of failure to find.")


async def premortem(debate: rebut.Debate, options: PremortemOptions) -> rebut.Outcome:
    plan, clerk, shown = debate.spec.question, rebut.Clerk(debate), rebut.Dossier()
    passages = shown.add(await clerk.library.search([f"risks of {plan}"], 24)) if clerk.library else []
    pessimist = debate.seat("pessimist", prompts.inline("rules", RULES, spec=debate.spec))

    claims: list[rebut.Claim] = []
    for number in range(1, options.causes + 1):
        debate.phase(f"Cause {number}")
        ask = prompts.inline("ask", ASK, passages=passages, plan=plan, named=[each.text for each in claims])
        point = await pessimist.ask(ask, rebut.Point, tokens=400, remember=False)
        draft = rebut.Draft(rebut.Claim(id=f"C{number}", side="against", text=point.claim), point.cites)
        claims += await clerk.check([draft], shown, "pessimist")
        debate.turn("Pessimist", "against", [rebut.Claims(claims=claims[-1:])])

    standing = sum(claim.stands for claim in claims)
    return rebut.Outcome(summary=f"{standing} of {len(claims)} causes stand.", memo=[rebut.Claims(claims=claims)])


FORMAT = rebut.Format(
    name="premortem",
    about="Suppose that the plan has failed, and find out why.",
    noun="plan",
    protocol=premortem,
    options=PremortemOptions,
    result=rebut.Result,
    roles=lambda options: ["pessimist", "clerk"],
    estimate=lambda spec, options, tokens: [rebut.Expected("pessimist", options.causes, min(tokens, 5_000), 100)],
)
