"""A seat that reads a run's sources through the tool loop, within the allowance that every seat has."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from rebut.case.claims import Claim
from rebut.clerk.checks.citations import Citations
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.clerk.search.source_search import Dossier
from rebut.engine.debate import Debate
from rebut.engine.format import Expected
from rebut.engine.seat import Seat
from rebut.engine.spec import Spec
from rebut.engine.templates import Prompt
from rebut.engine.tool_calls import Call
from rebut.errors import nearest
from rebut.text import one_line, shorten
from rebut.tools.excerpts import tokens_of
from rebut.tools.loop import MOST_CALLS, ToolLoop, ToolResult, prompts
from rebut.tools.sources import NAMES, SourceTools
from rebut.tools.tool import ToolError, explained, tool

T = TypeVar("T", bound=BaseModel)

TURN_TOKENS = 6_000  # Of one turn's results.
START_TOKENS = 3_600  # Of the results of the calls that code makes first.
CRAMPED = 5_000  # Usable tokens, below which the rules for tools and calculations compete with the evidence.
_CRAMPED_TURN = 1_000  # Usable tokens that a cramped seat needs for each turn, and as many again for its task.
_EXPLANATION = 400  # Tokens.
_CALLS_TOKENS = 120  # As a model writes a turn's calls.
_SEARCHES = 2  # In a usual turn.
_VERBS = {"search": "searches for", "find": "looks for", "open": "opens", "query": "queries", "calculate": "works out"}


def is_cramped(debate: Debate, role: str) -> bool:
    """Say whether a model's context is so small that rules for tools and calculations would crowd out the evidence."""
    return debate.usable_tokens(role) < CRAMPED


def searching(query: str, files: Sequence[str] = ()) -> Call:
    return Call(tool="search", arguments={"query": query, "files": list(files)} if files else {"query": query})


def opening(file: str) -> Call:
    return Call(tool="open", arguments={"file": file})


class Investigator:
    """Asks a seat as `Seat` does, but lets it use the tools first. `dossier` holds all that it may cite."""

    def __init__(self, debate: Debate, folder: SharedPrefix, seat: Seat, dossier: Dossier | None = None) -> None:
        """Give a `dossier` if the seat has not read the folder's shared text."""
        self.seat, self.dossier = seat, dossier or folder.dossier()
        self._debate, self._folder = debate, folder
        self._usable = min(folder.usable_tokens or seat.usable_tokens, seat.usable_tokens)  # The same for rivals.
        self._made = 0  # Calls so far.
        documents = debate.corpus.documents.values() if debate.corpus else []
        explanation = prompts(
            "tools",
            most=MOST_CALLS,
            room=f"{self._room:,}",
            searches=folder.needs_search,
            web=debate.web is not None,
            files=debate.corpus is not None,
            opens=not folder.whole,
            tables=any(document.tables for document in documents),
        )
        self._loop = ToolLoop(seat, explanation, self._make_calls)

    def may_cite(self, claims: Iterable[Claim]) -> None:
        """Let the seat cite what these claims quote, since it is shown them."""
        self.dossier.note(evidence for claim in claims for evidence in claim.evidence)

    async def ask(
        self,
        prompt: Prompt,
        kind: type[T],
        *,
        tokens: int,
        share: float = 1,
        start: Sequence[Call] = (),
        remember: bool = True,
    ) -> T:
        """Ask for a typed reply. The seat gets `share` of the allowance of turns.

        Unless the seat has been given all that there is, code makes the calls in `start` and shows their results first.
        """
        prompt = await self._started(prompt, start)
        turns = self._turns(share)
        if turns and self._folder.needs_search:
            remember = True  # So that a provider caches the turns that lead up to the answer.
        return await self._loop.ask(prompt, kind, turns=turns, tokens=tokens, remember=remember)

    async def say(
        self, prompt: Prompt, *, tokens: int, share: float = 1, start: Sequence[Call] = (), remember: bool = True
    ) -> str:
        """Ask for prose, in the same way."""
        prompt = await self._started(prompt, start)
        return await self._loop.say(prompt, turns=self._turns(share), tokens=tokens, remember=remember)

    @property
    def _room(self) -> int:
        return _room(self._debate.spec, self._usable)

    def _turns(self, share: float) -> int:
        if self._folder.library is None or self.seat.small:
            return 0
        if self._usable < CRAMPED and not self._folder.needs_search:
            return 0
        return _turns(self._debate.spec, self._usable, share)

    async def _started(self, prompt: Prompt, start: Sequence[Call]) -> Prompt:
        if not (start and self._folder.needs_search):
            return prompt
        room = min(START_TOKENS * min(len(start), 3), self._usable // 3)
        results = [result for result in await self._make_calls(start, room) if result.ok]
        return prompt.after(prompts("results", results=results, dropped=False, unasked=True))

    async def _make_calls(self, calls: Sequence[Call], room: int | None = None) -> list[ToolResult]:
        """Make a turn's calls in order. They share its room, and what one leaves unused goes to the rest."""
        room, results = room or self._room, []
        for number, call in enumerate(calls):
            self._debate.progress(f"{self.seat.name} {_described(call)}", self.seat.name)
            results.append(await self._recorded(call, max(room // (len(calls) - number), 150)))
            room -= tokens_of(results[-1].text)
        return results

    async def _recorded(self, call: Call, room: int) -> ToolResult:
        """Make a call and journal its result, so that the prompts replay even if a query would now time out.

        On replay a call that worked is made again, to fill the dossier.
        """
        is_new = False

        async def make() -> ToolResult:
            nonlocal is_new
            is_new = True
            return await self._make(call, room)

        self._made += 1
        key = [self.seat.name, self._debate.phase_name, self._made, call.model_dump(), room]
        result = await self._debate.step("library", "tool", key, ToolResult, make)
        if result.ok and not is_new:
            await self._make(call, room)
        return result

    async def _make(self, call: Call, room: int) -> ToolResult:
        debate, library, name = self._debate, self._folder.library, call.tool.lower()
        tools = SourceTools(debate.corpus, Citations.in_run(self.dossier, library, debate), library, room)
        arguments = call.arguments
        if name == "calculate" and "calculation" not in arguments:
            arguments = {"calculation": arguments}
        said = f"{name}: {_subject(call)}"
        try:
            if name not in NAMES:
                raise ToolError(f"There is no such tool. {nearest(name, NAMES)}")
            output = await tool(getattr(tools, name)).run(arguments)
        except (ToolError, ValidationError) as error:
            return ToolResult(call=said, ok=False, text=explained(error))
        return ToolResult(call=said, ok=True, text=output.text)


def _described(call: Call) -> str:
    """Word a call for a person who is watching, as in "opens report.pdf, page 52"."""
    return f"{_VERBS.get(call.tool.lower(), 'calls')} {_subject(call)}"


def _subject(call: Call) -> str:
    """Say in a few words what a call is about, whatever its arguments are."""
    arguments = dict(call.arguments)
    if isinstance(calculation := arguments.get("calculation", arguments), dict) and "label" in calculation:
        return shorten(one_line(str(calculation["label"])), 200)
    files = arguments.pop("files", None)
    subject = ", ".join(str(value) for value in arguments.values() if value) or call.tool
    if call.tool.lower() in ("search", "find"):
        subject = f"“{shorten(subject, 120)}”"
    if files:
        subject += f" in {', '.join(map(str, files)) if isinstance(files, list) else files}"
    return shorten(one_line(subject), 200)


def _turns(spec: Spec, usable: int, share: float = 1) -> int:
    """Return a share of the allowance of turns. A cramped seat gets fewer, so that each has room for a passage."""
    allowance = spec.lookups
    if usable < CRAMPED:
        allowance = min(allowance, max(usable // _CRAMPED_TURN - 1, 0))
    return math.ceil(allowance * share)


def _room(spec: Spec, usable: int) -> int:
    """Return the tokens for one turn's results. An allowance of turns may fill about half of a small context."""
    return min(TURN_TOKENS, max(usable // (2 * _turns(spec, usable) + 2), usable // 12))


def expected_lookups(
    spec: Spec, answers: Expected, whole: bool, share: float = 1, earlier: Sequence[float] = ()
) -> list[Expected]:
    """Count some answers with the turns of tool calls before them, supposing that each uses its whole allowance.

    `earlier` has the shares of the seat's earlier answers, whose results it is sent again.
    """
    usable = spec.card(answers.role).usable_tokens
    if whole:
        return [replace(answers, input_tokens=answers.input_tokens + _EXPLANATION)]
    turns = _turns(spec, usable, share)
    per_turn = _room(spec, usable) + _CALLS_TOKENS
    already_read = sum(_turns(spec, usable, used) for used in earlier) * per_turn
    first = answers.input_tokens + _EXPLANATION + min(START_TOKENS, usable // 3) + already_read
    expected = []
    for turn in range(turns + 1):
        tokens = first + turn * per_turn
        repeated = tokens - per_turn if turn else already_read
        call = replace(answers, input_tokens=tokens, repeated_tokens=repeated)
        expected.append(call if turn == turns else replace(call, output_tokens=_CALLS_TOKENS, searches=_SEARCHES))
    return expected
