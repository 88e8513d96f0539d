"""The director frames the question, and turns the graph's best moves into queries."""

import re

from pydantic import Field

from rebut.case.beliefs import Snapshot
from rebut.case.claims import SIDES, Side
from rebut.case.motion import is_open, parse_motion
from rebut.case.question import Question, yes_or_no
from rebut.clerk.briefing import sections
from rebut.clerk.search.source_search import Query
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.engine.templates import Prompts
from rebut.errors import InputError
from rebut.formats.research.types import Camp, Frame, Plan

prompts = Prompts("rebut.formats.research", "rebut.clerk")

GAPS = 4
_LISTED = 100  # Of more sources than these, the director is shown no inventory.
QUERIES = 2  # For each side in a round.
_SMALL_GAPS = {
    "its benefits": "What",
    "its harms or risks": "What",
    "its cost": "How much",
    "how it compares with the alternatives": "How",
}
_SMALL_GAPS_OF_FACT = {
    "the evidence for it": "What",
    "the evidence against it": "What",
    "the size of the effect": "How",
    "its cause": "Why",
}


class SideBrief(Reply):
    name: str = Field(min_length=1, description="The position, in a few words.")
    angle: str = Field(min_length=1, description="What kind of evidence this side looks for.")
    queries: list[str] = Field(min_length=1)


class Framing(Reply):
    goal: str = Field(min_length=1)
    gaps: list[str] = Field(min_length=1)
    for_side: SideBrief
    against_side: SideBrief
    is_open: bool = False


class Direction(Reply):
    reasoning: str = Field(min_length=1)
    moves: list[int] = Field(description="The numbers of the moves that the queries serve.")
    for_queries: list[str] = Field(min_length=1)
    against_queries: list[str] = Field(min_length=1)


def as_motion(question: str) -> Question:
    """Parse a question as a motion. An open question is read as asking whether its subject is good or bad."""
    try:
        return parse_motion(question)
    except InputError:
        subject = re.split(r"(?i)^.*\b(?:of|about|from) |^\w+ \w+ ", question.rstrip("?"))[-1] or question
        return yes_or_no(question, f"{subject} is good.", "choice")


class CapableDirector:
    def __init__(self, debate: Debate) -> None:
        self._question = debate.spec.question
        self._seat = debate.seat("director", prompts("director_rules", spec=debate.spec), temperature=0.4)
        self._searched: list[str] = []
        inventory = debate.corpus.inventory if debate.corpus else []
        self._known = {
            "inventory": inventory if len(inventory) <= _LISTED else [],
            "unknowns": debate.admissible.unknowns,
        }

    async def frame(self) -> tuple[Frame, Plan]:
        reply = await self._seat.ask(prompts("frame", gaps=GAPS, queries=QUERIES, **self._known), Framing, tokens=700)
        briefs: dict[Side, SideBrief] = {"for": reply.for_side, "against": reply.against_side}
        sides = {side: Camp(name=brief.name, angle=brief.angle) for side, brief in briefs.items()}
        frame = Frame(question=self._question, goal=reply.goal, sides=sides, gaps=[*filter(None, reply.gaps)][:GAPS])
        frame.open = reply.is_open
        return frame, self._plan(
            "First queries, from each side's angle.", [brief.queries for brief in briefs.values()], []
        )

    async def plan(self, graph: Snapshot) -> Plan:
        """Plan the next round from the graph's briefing, which stands in for the history of earlier rounds."""
        prompt = prompts("direct", snapshot=graph, sections=sections(graph), searched=self._searched, queries=QUERIES)
        reply = await self._seat.ask(prompt, Direction, tokens=500, remember=False)
        chosen = [move.subject for number, move in enumerate(graph.moves, 1) if number in reply.moves]
        return self._plan(
            reply.reasoning, [reply.for_queries, reply.against_queries], chosen or [graph.moves[0].subject]
        )

    def _plan(self, reasoning: str, queries: list[list[str]], pursuing: list[str]) -> Plan:
        count = min(QUERIES, *map(len, queries))  # Equal budgets.
        chosen = {side: asked[:count] for side, asked in zip(SIDES, queries, strict=True)}
        self._searched = [*self._searched, *chosen["for"], *chosen["against"]]
        return Plan(reasoning=reasoning, queries=chosen, pursuing=pursuing)


class SmallDirector:
    """Code names the sides and picks the move. The model words each gap and query."""

    def __init__(self, debate: Debate) -> None:
        self._debate, self._motion = debate, as_motion(debate.spec.question)
        self._seat = debate.seat("director", prompts("small_rules", spec=debate.spec))
        self._angles: dict[Side, str] = {"for": "evidence for it", "against": "evidence against it"}
        self._subject = self._motion.statement.removesuffix(" is good.")
        if self._subject != self._motion.statement:
            self._angles = {"for": f"benefits of {self._subject}", "against": f"harms and risks of {self._subject}"}

    async def frame(self) -> tuple[Frame, Plan]:
        motion = self._motion
        gaps = await self._debate.together(
            self._seat.say(
                prompts("small_gap", subject=self._subject, aspect=aspect),
                tokens=40,
                opening_words=word,
                sentences=1,
                remember=False,
            )
            for aspect, word in (_SMALL_GAPS if motion.kind == "choice" else _SMALL_GAPS_OF_FACT).items()
        )
        sides = {side: Camp(name=motion.name(side), angle=angle) for side, angle in self._angles.items()}
        frame = Frame(question=motion.text, goal=f"Find what the sources say on: {motion.text}", sides=sides, gaps=gaps)
        frame.open = is_open(frame.question)
        searches = motion.neutral_queries()  # Of several, the last two ask for benefits and for harms.
        queries = {side: [query] for side, query in zip(SIDES, (searches * 2)[-2:], strict=True)}
        return frame, Plan(reasoning="First queries, from each side's angle.", queries=queries, pursuing=[])

    async def plan(self, graph: Snapshot) -> Plan:
        """Give the two sides the two best moves, since the same move would lead them to the same pages."""
        moves = (graph.moves * 2)[:2]
        replies = await self._debate.together(
            self._seat.ask(
                prompts("small_query", subject=move.subject, angle=self._angles[side]), Query, tokens=48, remember=False
            )
            for side, move in zip(SIDES, moves, strict=True)
        )
        queries = {side: [move.subject, reply.query] for side, move, reply in zip(SIDES, moves, replies, strict=True)}
        chosen = "; ".join(f"{move.action.replace('_', ' ')} ({move.value:.2f})" for move in moves)
        return Plan(
            reasoning=f"The best moves by expected gain: {chosen}.",
            queries=queries,
            pursuing=[m.subject for m in moves],
        )
