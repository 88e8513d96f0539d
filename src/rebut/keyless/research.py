"""The keyless protocol of `research`. Code words the gaps and queries, and the beliefs are quotations."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle

from rebut.case.beliefs import Snapshot
from rebut.case.claims import Evidence
from rebut.case.ledger import Bearing, Observed
from rebut.case.motion import is_open
from rebut.case.question import Question, choice_among
from rebut.clerk.briefing import sections
from rebut.clerk.clerk import Clerk
from rebut.clerk.meaning.notes import Names, notes
from rebut.clerk.meaning.reader import Answers
from rebut.clerk.meaning.statements import from_sentence
from rebut.engine.debate import Debate
from rebut.formats.research import protocol
from rebut.formats.research.judge import BRIEFED, plain_verdict
from rebut.formats.research.scouts import A_PAGE, Findings, Scouts, as_motion
from rebut.formats.research.types import Camp, Frame, Plan, Research, Sentence, Verdict
from rebut.options.research import ResearchOptions
from rebut.readers.document import Document
from rebut.record.results import Outcome
from rebut.sources.corpus import Passage

_SHEETS = (".csv", ".tsv", ".xlsx", ".ods")
_HEADING = 300  # Characters.
_INSTRUMENT = re.compile(r"\b(?:agreement|contract|deed|lease|licen[cs]e|invoice)\b", re.IGNORECASE)
# The line above a signature. Prose that speaks of signing may just as well deny it, or only plan it.
_SIGNATURE = re.compile(r"(?m)(?:^\W*|(?<=\. ))(?:Signed|SIGNED|Executed|EXECUTED) (?i:for|by|on|as)\b(?!\W*(?:_|$))")
_DRAFT = re.compile(r"\b(?:draft|unsigned|subject to contract)\b", re.IGNORECASE)


async def research(debate: Debate, options: ResearchOptions) -> Outcome:
    text = debate.spec.question
    question = choice_among(text, options.options) if options.options else as_motion(text)
    frame = _frame(question)
    protocol.enter_frame(debate, question, frame, options)
    first = Plan(reasoning="First queries, from each side's angle.", queries=_first_queries(question), pursuing=[])
    await protocol.search(debate, options, _Quoting(debate, frame, options), first, partial(_plan, frame), by="clerk")
    return await conclude(debate, options)


async def conclude(debate: Debate, options: ResearchOptions) -> Outcome:
    return await protocol.conclude(debate, options, _verdict)


def _frame(question: Question) -> Frame:
    if question.choice:
        angles = [f"benefits and risks of {option}" for option in question.choice]
    elif question.kind == "fact":
        angles = ["evidence for it", "evidence against it"]
    else:
        angles = [f"{aspect} {_subject(question.statement)}" for aspect in ("benefits", "harms and risks")]
    return Frame(
        question=question.text,
        goal=f"Find what the sources say on: {question.text}",
        sides={
            side: Camp(name=question.name(side), angle=angle) for side, angle in zip(question.ids, angles, strict=True)
        },
        gaps=list(_gaps(question)),
        open=question.yes_or_no and is_open(question.text),
    )


def _gaps(question: Question) -> dict[str, list[Bearing]]:
    """Word what is to be found out, each with the bearings of the statements that would answer it."""
    if question.kind == "fact":
        return {question.text: [Bearing(side=side) for side in question.ids]}
    subjects = {"for": _subject(question.statement)}
    if question.choice:
        subjects = {option.id: f"of {option.text}" for option in question.options}
    gaps: dict[str, list[Bearing]] = {}
    for side, subject in subjects.items():
        rivals = [rival for rival in question.ids if rival != side]
        harm = Bearing(side=rivals[0]) if question.two_sided else Bearing(against=side)
        gaps[f"What are the benefits {subject}?"] = [Bearing(side=side)]
        gaps[f"What are the harms or risks {subject}?"] = [harm]
    if question.yes_or_no:
        gaps[f"What are the costs {subjects['for']}?"] = []
    return gaps


def _subject(statement: str) -> str:
    """Complete "What are the benefits ...?" for a statement as `as_motion` words it."""
    if statement.endswith(" is good."):
        return f"of {statement.removesuffix(' is good.')}"
    bare = statement.rstrip(".?")
    return f"if we {bare.removeprefix('We should ')}" if bare.startswith("We should ") else f"of this: {bare}"


def _first_queries(question: Question) -> dict[str, list[str]]:
    if question.kind == "fact":
        return {side: [question.statement] for side in question.ids}
    benefits, harms = "benefits: {}", "harms and risks: {}"
    if question.yes_or_no:
        return {"for": [benefits.format(question.statement)], "against": [harms.format(question.statement)]}
    return {option.id: [benefits.format(option.text), harms.format(option.text)] for option in question.options}


async def _plan(frame: Frame, graph: Snapshot) -> Plan:
    """Give each side one of the best moves, since the same move would lead them all to the same pages."""
    moves = dict(zip(frame.sides, cycle(graph.moves)))
    chosen = "; ".join(f"{move.action.replace('_', ' ')} ({move.value:.2f})" for move in moves.values())
    return Plan(
        reasoning=f"The best moves by expected gain: {chosen}.",
        queries={side: [move.subject, frame.sides[side].angle] for side, move in moves.items()},
        pursuing=[move.subject for move in moves.values()],
    )


async def _verdict(debate: Debate, research: Research, graph: Snapshot) -> Verdict:
    """Let each belief speak for itself. For an open question, quote those that answer it, or else the firmest two."""
    frame, verdict = research.frame, plain_verdict(graph)
    if frame and frame.open:
        texts = {belief.id: belief.text for beliefs in sections(graph, BRIEFED).values() for belief in beliefs}
        found = await Clerk(debate).answer({"Q": frame.question}, texts, frame.goal, "verdict")
        chosen = [name for name in texts if name in found.answered.get("Q", [])] or list(texts)[:2]
        verdict.answer = [Sentence(text=texts[name], beliefs=[name]) for name in chosen]
    return verdict


class _Quoting(Scouts):
    """Scouts that take the sources' own sentences as statements."""

    async def _take_in(self, side: str, pages: list[Passage]) -> Findings:
        bearings = await self.bearings(pages, side)
        if self._frame.open:  # What answers such a question need not help either side.
            quotes = {sentence.id: sentence.quote for page in pages for sentence in page.sentences}
            asked = {f"Q{n}": text for n, text in enumerate([self._frame.question, *self._frame.gaps])}
            answers = (await self._clerk.answer(asked, quotes, self._frame.goal, side)).answered
            bearings = {name: Bearing() for names in answers.values() for name in names} | bearings
        statements = []
        for page in pages:
            sentences = {sentence.id: sentence for sentence in page.sentences}
            for name in [name for name in bearings if name in sentences][:A_PAGE]:
                if statement := from_sentence(sentences[name], topic=self._topic, **bearings[name]._asdict()):
                    statements.append(self._as_record(statement))
        return Findings(pages, statements)

    async def answer(self, gaps: Mapping[str, str], statements: Mapping[str, Observed]) -> Answers:
        """Answer a gap that asks for one side's evidence with that evidence, and leave the others to the clerk."""
        wanted = _gaps(self._question)
        answers = await super().answer({gap: text for gap, text in gaps.items() if not wanted.get(text)}, statements)
        for gap, text in gaps.items():
            found = [name for name, said in statements.items() if (said.side, said.against) in wanted.get(text, [])]
            if found:
                answers.answered[gap] = found
        return answers

    def _about(self, option: str, pages: Sequence[Passage]) -> Sequence[Passage]:
        """Keep the sentences that are about the option. Asked about any other, a small model invents an answer."""
        assert self._clerk.library
        documents, names = self._clerk.library.documents, Names(self._question)
        kept = []
        for page in pages:
            if page.source in documents:
                own = [note for note in notes(names, [page], documents) if (note.named or note.implied) == [option]]
                sentences = [sentence for note in own if not note.is_row for sentence in note.evidence]
            else:  # A statement that was recalled from a namespace.
                sentences = [sentence for sentence in page.sentences if names.found_in(sentence.quote) == [option]]
            if sentences:
                kept.append(page.model_copy(update={"sentences": sentences}))
        return kept

    def _as_record(self, statement: Observed) -> Observed:
        assert self._clerk.library
        primary = _is_record(statement.evidence[0], self._clerk.library.documents[statement.source])
        return statement.model_copy(update={"kind": "record"}) if primary else statement


def _is_record(sentence: Evidence, document: Document) -> bool:
    """Tell whether a sentence is a row of a spreadsheet, or part of a contract that has a signature line."""
    if sentence.source.lower().endswith(_SHEETS):
        return any(row.start == sentence.start for table in document.tables for row in table.rows)
    is_an_instrument = _INSTRUMENT.search(document.text[:_HEADING]) and _SIGNATURE.search(document.text)
    return bool(is_an_instrument) and not _DRAFT.search(document.text)
