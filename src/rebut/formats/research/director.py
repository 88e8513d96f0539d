"""The director frames the question, and turns the graph's best moves into queries."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeVar

from pydantic import Field, create_model, model_validator

from rebut.case.beliefs import Snapshot
from rebut.case.question import MOST_OPTIONS, Question, choice_among, distinct, yes_or_no
from rebut.clerk.briefing import sections
from rebut.clerk.checks.quotes import flag_misquotations
from rebut.clerk.checks.tracing import reworded
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.engine.templates import Prompts
from rebut.formats.research.types import Camp, Frame, Plan

prompts = Prompts("rebut.formats.research", "rebut.clerk")
R = TypeVar("R", bound=Reply)

GAPS = 4
QUERIES = 2  # For each side in a round.
_LISTED = 100  # Of more sources than these, the director is shown no inventory.


class SideBrief(Reply):
    name: str = Field(min_length=1, description="The position, in a few words.")
    angle: str = Field(min_length=1, description="What kind of evidence this side looks for.")
    queries: list[str] = Field(min_length=1)


class Aims(Reply):
    goal: str = Field(min_length=1)
    gaps: list[str] = Field(min_length=1)


class Framing(Aims):
    for_side: SideBrief
    against_side: SideBrief
    further_sides: list[SideBrief] = []
    is_choice: bool = False
    is_open: bool = False

    @property
    def briefs(self) -> list[SideBrief]:
        return [self.for_side, self.against_side, *self.further_sides]

    @model_validator(mode="after")
    def _has_different_sides(self) -> Self:
        names = [brief.name for brief in self.briefs]
        if len(distinct(names)) < len(names) or len(names) > MOST_OPTIONS:
            raise ValueError(f"there are at most {MOST_OPTIONS} sides, each with a name of its own")
        return self


class Direction(Reply):
    reasoning: str = Field(min_length=1)
    moves: list[int] = Field(description="The numbers of the moves that the queries serve.")


class Director:
    def __init__(self, debate: Debate) -> None:
        self._debate = debate
        self._seat = debate.seat("director", prompts("director_rules", spec=debate.spec), temperature=0.4)
        self._searched: list[str] = []

    async def frame(self, options: Sequence[str]) -> tuple[Question, Frame, Plan]:
        """Return the question with its options, what to find out about it, and the first queries."""
        debate, text = self._debate, self._debate.spec.question
        given = choice_among(text, options) if options else None
        inventory = debate.corpus.inventory if debate.corpus else []
        known = {"inventory": inventory if len(inventory) <= _LISTED else [], "unknowns": debate.admissible.unknowns}
        prompt = prompts("frame", given=given, gaps=GAPS, queries=QUERIES, most=MOST_OPTIONS, **known)
        if given:
            kind = _for_each_side(Aims, given.ids, "side", (SideBrief, ...))
            reply = await self._seat.ask(prompt, kind, tokens=400 + 150 * len(given.ids))
            question, briefs, is_open = given, [getattr(reply, f"{side}_side") for side in given.ids], False
        else:
            reply = await self._seat.ask(prompt, Framing, tokens=400 + 150 * MOST_OPTIONS)
            briefs, question = reply.briefs, yes_or_no(text, text, "choice")
            if reply.is_choice or reply.further_sides:
                question = choice_among(text, [brief.name for brief in briefs])
            is_open = reply.is_open and question.yes_or_no

        by_side = dict(zip(question.ids, briefs, strict=True))
        sides = {
            side: Camp(name=question.name(side) if given else brief.name, angle=brief.angle)
            for side, brief in by_side.items()
        }
        frame = Frame(
            question=text, goal=reply.goal, sides=sides, gaps=[*filter(None, reply.gaps)][:GAPS], open=is_open
        )
        typed = [text, debate.spec.context, *options]
        frame = reworded(frame, lambda prose: flag_misquotations(prose, typed), ("goal", "gaps", "name", "angle"))
        queries = {side: brief.queries for side, brief in by_side.items()}
        return question, frame, self._plan("First queries, from each side's angle.", queries, [])

    async def plan(self, graph: Snapshot) -> Plan:
        """Ask for the next queries. The briefing is all that it needs, so earlier rounds stay out of its history."""
        question = self._debate.case.question
        values = {"snapshot": graph, "sections": sections(graph), "searched": self._searched, "queries": QUERIES}
        kind = _for_each_side(Direction, question.ids, "queries", (list[str], Field(min_length=1)))
        prompt = prompts("direct", question=question, **values)
        reply = await self._seat.ask(prompt, kind, tokens=300 + 100 * len(question.ids), remember=False)
        chosen = [move.subject for number, move in enumerate(graph.moves, 1) if number in reply.moves]
        queries = {side: getattr(reply, f"{side}_queries") for side in question.ids}
        return self._plan(reply.reasoning, queries, chosen or [graph.moves[0].subject])

    def _plan(self, reasoning: str, queries: Mapping[str, list[str]], pursuing: list[str]) -> Plan:
        count = min(QUERIES, *map(len, queries.values()))  # Equal budgets.
        chosen = {side: own[:count] for side, own in queries.items()}
        self._searched = [*self._searched, *(query for own in chosen.values() for query in own)]
        return Plan(reasoning=reasoning, queries=chosen, pursuing=pursuing)


def _for_each_side(base: type[R], sides: Sequence[str], suffix: str, field: Any) -> type[R]:
    """Extend a reply with one required field for each side, such as `for_queries` or `A_queries`."""
    fields: dict[str, Any] = {f"{side}_{suffix}": field for side in sides}
    return create_model(base.__name__, __base__=base, **fields)
