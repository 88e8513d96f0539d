"""What changed between a question's last two judgements. It compares two states of the case, and asks no model."""

from collections.abc import Iterator, Sequence

from rebut.case.case import Case
from rebut.case.claims import JUDGE, Claim
from rebut.case.entries import Claimed, Inherited, News, Rechecked
from rebut.case.rulings import Judgement
from rebut.case.sources import SourceChanges, is_statement
from rebut.formats.decide.types import Change
from rebut.text import counted, listed, one_line, shorten


def changes(case: Case) -> Iterator[Change]:
    """Yield the verdict's turn, then what was new, and then what came of it. Nothing, after a first judgement."""
    judgements = case.all(Judgement)
    if len(judgements) < 2:
        return
    old, new = judgements[-2:]
    before, now = case.until(old), case.until(new)
    moved, news = now.sources.since(before.sources), now.since(before, News)
    facts = [words for name, words in case.sources.statements.items() if name in moved.added]
    added = [f"New fact, from the person who asked: “{words}”" for words in facts]
    added += [*_sources(now, before, moved), *(text for entry in news for text in _additions(entry))]

    why = _why(now, before, old, new, moved, bool(added or moved.added))
    yield Change(kind="verdict", text=f"{_turn(before, old, now, new)} {why}".strip())
    yield from (Change(kind="added", text=text) for text in added)
    for objection in (objection for entry in news for objection in entry.objections):
        yield Change(kind="claim", text=_fate(now.claim_called(objection.claim)))
    yield from (Change(kind="claim", text=text) for text in _reworked(now, before))

    ratings = {(cell.option, cell.criterion): cell.rating for cell in old.grounds.assessments}
    criteria = {criterion.id: criterion.text for criterion in now.question.criteria}
    for cell in new.grounds.assessments:
        was = ratings.get((cell.option, cell.criterion), cell.rating)
        if was != cell.rating and (cell.option == new.verdict or {was, cell.rating} & {"fails", "meets"}):
            subject = f"{now.question.option(cell.option).text}, on “{criteria[cell.criterion]}”"
            yield Change(kind="assessment", text=f"{subject}: from {was} to {cell.rating}.")


def _turn(before: Case, old: Judgement, now: Case, new: Judgement) -> str:
    was, became = before.question.verdict_name(old.verdict), now.question.verdict_name(new.verdict)
    return f"The answer is still “{became}”." if was == became else f"The answer changes from “{was}” to “{became}”."


def _why(now: Case, before: Case, old: Judgement, new: Judgement, moved: SourceChanges, has_news: bool) -> str:
    has_objections = any(entry.objections for entry in now.since(before, News))
    if not (has_news or has_objections or now.since(before, Inherited)):
        if old.verdict == new.verdict:
            return "Another ruling was made on the same evidence."
        return "The evidence is the same, so the case is close enough for two judges to differ."

    new_sources = {*moved.added, *moved.edited}
    entered = {entry.claim.id for entry in now.since(before, Claimed)}

    def is_new(claim: Claim) -> bool:
        files = {now.sources.file_of(evidence.source, evidence.version) for evidence in claim.evidence}
        return bool(files & new_sources) if new_sources else claim.id in entered and claim.author != JUDGE

    fresh = {claim.id for claim in now.claims if claim.stands and is_new(claim)}
    if reason := next((reason for reason in new.grounds.reasons if fresh.intersection(reason.claims)), None):
        return f"What is new bears on it: {reason.text}"
    if old.verdict == new.verdict:
        return "None of the reasons for it rests on the new evidence." if new_sources else ""
    lapsed = {claim.id for claim in now.claims if claim.stale}.intersection(old.grounds.cited())
    if lapsed:
        return f"The earlier ruling rested on {counted(len(lapsed), 'claim')} whose evidence is now gone."
    if new_sources and not has_objections:
        return (
            "None of the reasons rests on the new evidence, so the case may be close enough for two judges to differ."
        )
    return new.grounds.reasons[0].text if new.grounds.reasons else ""


def _sources(now: Case, before: Case, moved: SourceChanges) -> Iterator[str]:
    path_of = now.sources.path_of
    yield from _new("source", [path_of(name) for name in moved.added if not is_statement(name)])
    struck = [path_of(name) for name in now.struck_names[len(before.struck_names) :]]
    labelled = {
        "Changed": [path_of(name) for name in moved.edited],
        "No longer in its folder": [path_of(name) for name in moved.removed],
        "Struck": struck,
        "No longer replaced": [path_of(name) for name in moved.restored],
    }
    yield from (f"{label}: {listed(names)}" for label, names in labelled.items() if names)
    yield from (f"{path_of(pair.new)} replaces {path_of(pair.old)}." for pair in moved.replaced)


def _additions(news: News) -> Iterator[str]:
    yield from _new("option", news.options)
    yield from _new("requirement", news.requirements)
    if news.goals:
        yield f"The goals, in order: {listed(news.goals)}"
    yield from (f"Asked by the person: “{one_line(question)}”" for question in news.questions)
    if news.context:
        yield f"New context: {shorten(news.context, 160)}"


def _new(noun: str, names: Sequence[str]) -> Iterator[str]:
    if names:
        yield f"New {noun if len(names) == 1 else noun + 's'}: {listed(names)}"


def _reworked(now: Case, before: Case) -> Iterator[str]:
    for entry in now.since(before, Rechecked):
        is_known = any(claim.id == entry.claim.id for claim in before.claims)
        was, became = before.recorded(entry.claim.id).calculation if is_known else None, entry.claim.calculation
        if was and became and was.result != became.result:
            results = f"{became.figure}, where it was {was.figure}"
            yield f"{became.label or 'A sum'} is worked out again: {results}."


def _fate(claim: Claim) -> str:
    if not claim.stands:
        fate = "was withdrawn" if claim.revision == "withdrawn" else "no longer stands"
    else:
        fate = {"amended": "was amended", "defended": "was defended, and stands"}.get(claim.revision or "", "stands")
    text = (claim.original or claim).text if claim.revision == "amended" else claim.text
    return f"After your objection, “{shorten(text, 120)}” {fate}."
