"""A direct answer, or a vote among several: the baselines that `compare` sets the other formats against."""

from collections import Counter
from typing import Any

from pydantic import Field, create_model

from rebut.case.motion import parse_motion
from rebut.clerk.arguing import Verdict, headline, verdicts
from rebut.clerk.library import Library
from rebut.engine.debate import Debate
from rebut.engine.format import Expected, Format, Options
from rebut.engine.replies import Reply, one_of
from rebut.engine.spec import Spec
from rebut.engine.templates import Prompts
from rebut.record.blocks import Text
from rebut.record.results import Outcome, Result
from rebut.sources.passages import PASSAGE_TOKENS

prompts = Prompts("rebut.formats.direct")

MOST_VOTES = 25
_PASSAGES = {False: 32, True: 3}  # By whether the model is small.
_SMALL_ANSWERS: dict[str, Verdict] = {"yes": "for", "no": "against", "unknown": "insufficient_evidence"}


class DirectOptions(Options):
    votes: int = Field(default=1, ge=1, le=MOST_VOTES)


class Answer(Outcome):
    verdict: Verdict | None = None
    votes: dict[Verdict, int] = {}


class DirectResult(Answer, Result):
    """The result of a direct answer or a vote."""


async def direct(debate: Debate, options: DirectOptions) -> Answer:
    motion, small = parse_motion(debate.spec.question), debate.card("solo").small
    debate.phase("Answers")
    passages = await Library(debate).search(motion.neutral_queries(), _PASSAGES[small]) if debate.sourced else None
    values = {"spec": debate.spec, "motion": motion, "passages": passages}
    labels = list(_SMALL_ANSWERS) if small else verdicts(sourced=debate.sourced)
    fields: Any = {} if small else {"reason": (str, Field(description="Two or three sentences."))}
    kind = create_model("Answer", __base__=Reply, **fields, verdict=(one_of(labels), ...))

    async def answer(number: int) -> Any:
        rules = prompts("small_rules" if small else "rules", **values)
        seat = debate.seat(f"solo-{number}", rules, role="solo", temperature=0.8 if options.votes > 1 else 0)
        return await seat.ask(
            prompts("small_answer" if small else "answer", **values), kind, tokens=30 if small else 400
        )

    need = (2 * options.votes + 2) // 3
    replies = await debate.quorum(map(answer, range(1, options.votes + 1)), need=need, of="answers")
    votes: Counter[Verdict] = Counter(_SMALL_ANSWERS.get(each.verdict, each.verdict) for each in replies if each)
    (verdict, most), *rest = votes.most_common()
    verdict = "too_close" if rest and rest[0][1] == most else verdict
    memo = [Text(label=each.verdict, text=getattr(each, "reason", "")) for each in replies if each]
    return Answer(verdict=verdict, votes=votes, summary=headline(verdict, motion, sourced=debate.sourced), memo=[*memo])


def estimate(spec: Spec, options: DirectOptions, source_tokens: int) -> list[Expected]:
    small = spec.card("solo").small
    reading = min(source_tokens * 5 // 4, _PASSAGES[small] * PASSAGE_TOKENS)
    return [Expected("solo", options.votes, reading + (80 if small else 350), 8 if small else 90)]


FORMAT = Format(
    name="direct",
    offered=False,
    protocol=direct,
    options=DirectOptions,
    result=DirectResult,
    roles=lambda _: ("solo",),
    estimate=estimate,
    searches=lambda _: 3,
)
