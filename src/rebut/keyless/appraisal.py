"""What the sources mean for each option. The embedded encoders work it out, or a clerk that is a language model."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from rebut.case.entries import News
from rebut.case.question import Question
from rebut.clerk.clerk import Clerk
from rebut.clerk.meaning.notes import Names, Note, notes, quoted
from rebut.engine.debate import Debate
from rebut.keyless import figures
from rebut.keyless.appraiser import Appraiser
from rebut.keyless.table import BENEFITS, RISKS, Appraisal, Effect
from rebut.models.embedded.encoders import OnProgress
from rebut.sources.corpus import Passage
from rebut.text import shorten, words

SEARCHED = 48  # Passages, of a folder that is too large to read whole.
_READ_WHOLE = 20_000  # Tokens.


async def appraise(debate: Debate, clerk: Clerk) -> Appraisal:
    question, library = debate.case.question, clerk.library
    if library is None:
        return Appraisal()
    if question.kind == "fact":
        return await _appraise_fact(clerk, question)

    added = [source for news in debate.case.all(News) for source in news.sources]
    whole = sum(listing.tokens for listing in library.inventory()) <= _READ_WHOLE
    passages = library.everything() if whole else library.passages_of(library.parts_of(added))
    if not whole or debate.web:
        required = [criterion.text for criterion in question.requirements]
        passages += await library.search([*question.neutral_queries(), *required], SEARCHED)
    current = list({passage.number: passage for passage in passages if not passage.replaced_by}.values())
    if not current:
        return Appraisal()
    cut = notes(Names(question), current, library.documents)
    cut = [note for note in cut if not _is_title(note, library.documents[note.evidence[0].source].text)]
    if debate.spec.clerk == "model":
        tables = figures.tables(note for note in cut if note.named or note.implied)
        return Appraisal(effects=await _sort_by_model(clerk, question, current), unweighed=tables)

    def doing(what: str) -> OnProgress:
        return lambda done, total: debate.progress(f"{what}: {done} of {total}")

    appraiser = Appraiser(debate.spec.encoders, question, debate.spec.context, doing)
    work = partial(appraiser.appraise, cut, first=set(added))
    inputs = [question.model_dump(), debate.spec.context, [passage.number for passage in current]]
    return await debate.step("clerk", "appraisal", inputs, Appraisal, work)


def _is_title(note: Note, text: str) -> bool:
    """Tell whether a note is only a title above the text. It reports nothing, yet a model would call it good news."""
    if note.is_row or not text.startswith(note.evidence[0].quote):
        return False
    first_paragraph, _, rest = text.partition("\n\n")
    is_unfinished = first_paragraph == note.evidence[0].quote and not first_paragraph.endswith((".", "!"))
    return is_unfinished and bool(rest.strip())


async def _appraise_fact(clerk: Clerk, question: Question) -> Appraisal:
    reading = await clerk.read(question.statement, "fact")
    by_source = groupby(reading.evidence, lambda quotation: (quotation.source, quotation.bearing))
    effects = [
        Effect(option="for", criterion=None, weight=1 if bearing == "supports" else -1, evidence=list(sentences))
        for (_, bearing), sentences in by_source
    ]
    nearest = f" The nearest: {shorten(quoted(reading.nearest), 400)}" if reading.nearest else ""
    return Appraisal(effects=effects, unknown=[reading.reason + nearest] if reading.reason else [])


async def _sort_by_model(clerk: Clerk, question: Question, passages: Sequence[Passage]) -> list[Effect]:
    """Sort the sentences for each option as a proposal to accept or reject. Each weighs the same, and once."""
    effects, goals = [], {goal.text: goal.id for goal in question.goals}
    for option in question.ids[:1] if question.yes_or_no else question.ids:
        subject = f"The proposal ({question.statement})" if question.yes_or_no else question.name(option)
        findings = await clerk.sort(question.as_proposal(option), passages, "table")
        for finding in {tuple(words(finding.evidence.quote)): finding for finding in reversed(findings)}.values():
            weight, goal = (1, goals.get(BENEFITS)) if finding.side == "for" else (-1, goals.get(RISKS))
            effects.append(Effect(option=option, criterion=goal, weight=weight, evidence=[finding.evidence]))
        for required in question.requirements:
            reading = await clerk.read(f"{subject} meets this requirement: {required.text}", "table")
            for quotation in reading.evidence:
                weight = 1 if quotation.bearing == "supports" else -1
                effects.append(Effect(option=option, criterion=required.id, weight=weight, evidence=[quotation]))
    return effects
