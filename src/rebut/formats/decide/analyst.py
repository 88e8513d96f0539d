"""The analyst takes no side. It works out each numeric requirement for every option, by one formula."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field, create_model

from rebut.case.claims import ANALYST, Claim, next_id
from rebut.case.entries import Claimed
from rebut.case.question import Criterion
from rebut.case.units import convert, parse_unit
from rebut.clerk.checks.inputs import Term
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.checks.sums import Step, Sum
from rebut.clerk.checks.tracing import Known, marked
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed
from rebut.formats.decide.points import POINT_TOKENS, prompts
from rebut.record.blocks import Block, Claims, Text
from rebut.tools.investigator import Investigator, is_cramped, searching

SHARE = 1.5  # Of the allowance of tool turns, since one seat reads for every option.
_LETTER = "M"


class Measured(Reply):
    """One option's figure."""

    inputs: list[Term]
    steps: list[Step] = []
    claim: str = Field(min_length=1, description="One sentence that names the option and has {result}.")


class Definition(Reply):
    label: str = Field(min_length=1, description="What is measured, in a few plain words.")
    definition: str = Field(min_length=1, description="What it includes and leaves out, in one sentence.")
    expression: str
    unit: str = Field(default="", description="Of the expression's result.")


async def measure(debate: Debate, clerk: Clerk, folder: SharedPrefix, role: str) -> None:
    """Enter each option's figure for each requirement with a limit, unless all have one that still stands."""
    question = debate.case.question
    measured = {(claim.criterion, claim.option) for claim in _earlier(debate)}
    requirements = [
        criterion
        for criterion in question.requirements
        if criterion.limit and any((criterion.id, option) not in measured for option in question.ids)
    ]
    if requirements and debate.sourced and not is_cramped(debate, role):
        debate.phase("Measuring")
        await _Analyst(debate, clerk, folder, role, requirements).work()


def _earlier(debate: Debate) -> list[Claim]:
    return [claim for claim in debate.admissible.claims if claim.author == ANALYST and claim.is_established]


class _Analyst:
    def __init__(
        self, debate: Debate, clerk: Clerk, folder: SharedPrefix, role: str, requirements: Sequence[Criterion]
    ) -> None:
        self._debate, self._clerk, self._requirements = debate, clerk, requirements
        self._question = question = debate.case.question
        rules = prompts("analyst_rules", spec=debate.spec, question=question)
        self._reader = Investigator(debate, folder, debate.seat(ANALYST, rules, role=role, shared=folder.shared))
        options = keyed("Options", question.ids, Measured | None)
        per_requirement: Any = create_model("Measure", __base__=Definition, options=(options, ...))
        measures = keyed("ByRequirement", [criterion.id for criterion in requirements], per_requirement)
        self._kind: Any = create_model("Measures", __base__=Reply, measures=(measures, ...))
        self._tokens = len(requirements) * (200 + 2 * POINT_TOKENS * len(question.options))

    async def work(self) -> None:
        debate, reader, earlier = self._debate, self._reader, _earlier(self._debate)
        reader.may_cite(earlier)
        prompt = prompts("measure", requirements=self._requirements, earlier=earlier, blind=debate.blind)
        start = [searching(criterion.text) for criterion in self._requirements]
        asked = reader.ask(prompt, self._kind, tokens=self._tokens, share=SHARE, start=start)
        [reply] = await debate.quorum([asked], need=0, of="analyses")
        if reply is None:  # The advocates can still do the sums.
            return
        claims = await self._checked(reply)
        if failed := [claim for claim in claims if claim.failed]:
            again = reader.ask(prompts("measure_again", failed=failed), self._kind, tokens=self._tokens, share=0)
            if second := (await debate.quorum([again], need=0, of="second analyses"))[0]:
                claims = await self._checked(second)
        self._enter(claims, earlier)

    async def _checked(self, reply: Any) -> list[Claim]:
        claims = await self._clerk.check(list(self._drafts(reply)), self._reader.dossier, ANALYST)
        known = Known.to_reader_of(self._reader.dossier, self._clerk.library, self._debate, claims)
        return [marked(claim, known, ["reasoning"]) for claim in claims]

    def _drafts(self, reply: Any) -> Iterator[Draft]:
        """Make each option's sum from its own inputs, the shared expression, and the limit as it was framed."""
        number = int(next_id(_LETTER, self._debate.case.claims)[1:])
        for criterion in self._requirements:
            given, limit = getattr(reply.measures, criterion.id), criterion.limit
            assert limit
            unit = str(parse_unit(limit.unit)._replace(scale=parse_unit(given.unit or limit.unit).scale))
            for option in self._question.options:
                if not ((figure := getattr(given.options, option.id)) and figure.inputs):
                    continue
                written = Sum(
                    label=f"{given.label} ({option.text})",
                    inputs=figure.inputs,
                    steps=figure.steps,
                    expression=given.expression,
                    unit=unit,
                    must_be=limit.comparison,
                    limit=convert(limit.value, limit.unit, unit),
                )
                about = {"option": option.id, "criterion": criterion.id, "reasoning": given.definition}
                claim = Claim(id=f"{_LETTER}{number}", side=None, author=ANALYST, text=figure.claim)
                yield Draft(claim.model_copy(update=about), [], written)
                number += 1

    def _enter(self, claims: Sequence[Claim], earlier: Sequence[Claim]) -> None:
        """Enter the claims, less those that only repeat an earlier figure."""
        known = {_finding(claim) for claim in earlier}
        new = [claim for claim in claims if _finding(claim) not in known]
        self._debate.case.enter(*(Claimed(claim=claim) for claim in new))
        blocks: list[Block] = [Claims(claims=new)] if new else [Text(text="The sources give no new figure.")]
        self._debate.turn("Analyst", None, blocks, by=ANALYST)


def _finding(claim: Claim) -> tuple[object, ...]:
    return claim.criterion, claim.option, claim.calculation and claim.calculation.result
