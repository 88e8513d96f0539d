"""A small model would invent an answer, so code gives one: from the ruling, from a sum, or in the sources' words."""

from collections.abc import Sequence

from rebut.case.calculations import equation, verdict, what_if
from rebut.case.case import Case
from rebut.case.claims import Claim, Evidence
from rebut.case.entries import Framed
from rebut.case.rulings import Judgement
from rebut.clerk.clerk import Clerk
from rebut.clerk.numbers.parse import find_figures
from rebut.engine.debate import Debate
from rebut.formats.ask.types import Answer, AskOptions, Exchange
from rebut.sources.keywords import search_terms
from rebut.text import words

_PASSAGES = 8
_REASONS = 3
_FEW_TERMS = 2  # A question with no more than these leans on the one before it.


async def answer(debate: Debate, options: AskOptions, claims: Sequence[Claim], earlier: Sequence[Exchange]) -> Answer:
    question, standing = debate.spec.question, [claim for claim in claims if claim.stands]
    found = _recomputed(question, standing) or _explained(question, debate.case, standing)
    return found or await _quoted(debate, options, earlier)


def _recomputed(question: str, claims: Sequence[Claim]) -> Answer | None:
    """Answer "What if the saving were 15,000?" by putting the figure in place of the input that it names."""
    asked, figures = set(words(question)), find_figures(question)
    if not {"if", "suppose"} & asked:
        return None
    inputs = [(claim, term) for claim in claims if claim.calculation for term in claim.calculation.inputs]
    shares = [(len(asked & set(words(term.name))), len(asked & set(words(claim.text)))) for claim, term in inputs]
    if len(figures) != 1 or not inputs or not max(shares)[0]:
        return Answer(answer="The case has no calculation that this would change. Reopen it with that as a fact.")
    claim, changed = inputs[shares.index(max(shares))]
    assert claim.calculation
    again = what_if(claim.calculation, {changed.name: float(figures[0].values[0])})
    text = f"{equation(again)}. {verdict(again)}".strip()
    return Answer(answer=text, answered=True, claims=[claim], calculations=[again])


def _explained(question: str, case: Case, claims: Sequence[Claim]) -> Answer | None:
    """Answer "Why?" or "Why not B?" with the ruling's reasons for the winner, or against the named option."""
    judgement = case.last(Judgement)
    if words(question)[:1] != ["why"] or not (judgement and case.last(Framed)):
        return None
    framed, grounds, terms = case.question, judgement.grounds, set(search_terms(question))
    shared = {option.id: len(terms & set(words(option.text))) for option in framed.options}
    after_why = question.rstrip("?").split()[1:]
    named = next((option_id for option_id in framed.ids if option_id in after_why and option_id.isupper()), None)
    named = named or next(
        (option_id for option_id, count in shared.items() if count > sorted(shared.values())[-2]), None
    )
    if not named and terms - {*words(framed.text)}:
        return None
    cells = [
        cell
        for cell in grounds.assessments
        if cell.option == named != judgement.verdict and cell.rating in ("fails", "weak")
    ]
    said = [(cell.finding, cell.claims) for cell in sorted(cells, key=lambda cell: cell.rating != "fails")]
    said = (said or [(reason.text, reason.claims) for reason in grounds.reasons])[:_REASONS]
    if not said:
        return None
    lead = f"The answer was “{framed.verdict_name(judgement.verdict)}”."
    lead += f" Against {framed.option(named).text}:" if cells and named else " Its reasons:"
    cited = {name for _, names in said for name in names}
    text = " ".join([lead, *(text.rstrip(".") + "." for text, _ in said)])
    return Answer(answer=text, answered=True, claims=[claim for claim in claims if claim.id in cited])


async def _quoted(debate: Debate, options: AskOptions, earlier: Sequence[Exchange]) -> Answer:
    question = debate.spec.question
    if earlier and len(search_terms(question)) <= _FEW_TERMS:
        question = f"{earlier[-1].question} {question}"
    if not (evidence := await answering_sentences(debate, question, options.topic)):
        return Answer(answer="The case and its sources do not tell.")
    said = " ".join(sentence.quote for sentence in evidence)
    return Answer(answer=f"The sources say: {said}", answered=True, evidence=evidence)


async def answering_sentences(debate: Debate, question: str, topic: str) -> list[Evidence]:
    """Find the sentences of the sources that answer a question."""
    clerk = Clerk(debate)
    passages = await clerk.library.look_up(question, _PASSAGES) if clerk.library else []
    sentences = {sentence.id: sentence for passage in passages for sentence in passage.sentences}
    quotes = {name: sentence.quote for name, sentence in sentences.items()}
    found = await clerk.answer({"question": question}, quotes, topic)
    return [sentences[name] for name in found.answered.get("question", [])]
