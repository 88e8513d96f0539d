"""A small model would invent an answer, so code gives one: from the ruling, from a sum, or in the sources' words."""

from collections.abc import Sequence

from rebut.case.calculations import equation, verdict, what_if
from rebut.case.case import Case
from rebut.case.entries import Answered, Framed
from rebut.case.rulings import Judgement
from rebut.clerk.clerk import Clerk
from rebut.clerk.numerals import find_figures
from rebut.engine.debate import Debate
from rebut.formats.ask.types import Answer, AskOptions
from rebut.record.blocks import Claim
from rebut.sources.keywords import search_terms
from rebut.text import words

_PASSAGES = 8
_REASONS = 3
_FEW_TERMS = 2  # A question with no more than these leans on the one before it.


async def answer(debate: Debate, clerk: Clerk, options: AskOptions, claims: Sequence[Claim]) -> Answer:
    question, standing = debate.spec.question, [claim for claim in claims if claim.stands]
    found = _recomputed(question, standing) or _explained(question, debate.case, standing)
    return found or await _quoted(debate, clerk, options)


def _recomputed(question: str, claims: Sequence[Claim]) -> Answer | None:
    """For "What if the saving were 15,000?": the one figure takes the place of the input that the question names."""
    asked, figures = set(words(question)), find_figures(question)
    if not {"if", "suppose"} & asked:
        return None
    inputs = [(claim, each) for claim in claims if claim.calculation for each in claim.calculation.inputs]
    shares = [(len(asked & set(words(each.name))), len(asked & set(words(claim.text)))) for claim, each in inputs]
    if len(figures) != 1 or not inputs or not max(shares)[0]:
        return Answer(answer="The case has no calculation that this would change. Reopen it with that as a fact.")
    claim, changed = inputs[shares.index(max(shares))]
    assert claim.calculation
    again = what_if(claim.calculation, {changed.name: float(figures[0].values[0])})
    text = f"{equation(again)}. {verdict(again)}".strip()
    return Answer(answer=text, answered=True, claims=[claim], calculations=[again])


def _explained(question: str, case: Case, claims: Sequence[Claim]) -> Answer | None:
    """For "Why?" and "Why not B?": what the ruling holds for the winner, or against the option that is named."""
    judgement = case.last(Judgement)
    if words(question)[:1] != ["why"] or not (judgement and case.last(Framed)):
        return None
    framed, grounds, terms = case.question, judgement.grounds, set(search_terms(question))
    shared = {each.id: len(terms & set(words(each.text))) for each in framed.options}
    named = next((each for each in framed.ids if each in question.rstrip("?").split()[1:] and each.isupper()), None)
    named = named or next((each for each, count in shared.items() if count > sorted(shared.values())[-2]), None)
    if not named and terms - {*words(framed.text)}:
        return None
    cells = [e for e in grounds.assessments if e.option == named != judgement.verdict and e.rating in ("fails", "weak")]
    said = [(each.finding, each.claims) for each in sorted(cells, key=lambda each: each.rating != "fails")]
    said = (said or [(each.text, each.claims) for each in grounds.reasons])[:_REASONS]
    if not said:
        return None
    lead = f"The answer was “{framed.verdict_name(judgement.verdict)}”."
    lead += f" Against {framed.option(named).text}:" if cells and named else " Its reasons:"
    cited = {name for _, names in said for name in names}
    text = " ".join([lead, *(text.rstrip(".") + "." for text, _ in said)])
    return Answer(answer=text, answered=True, claims=[claim for claim in claims if claim.id in cited])


async def _quoted(debate: Debate, clerk: Clerk, options: AskOptions) -> Answer:
    question, last = debate.spec.question, debate.case.last(Answered)
    if last and len(search_terms(question)) <= _FEW_TERMS:
        question = f"{last.question} {question}"
    passages = await clerk.library.look_up(question, _PASSAGES) if clerk.library else []
    weightless = debate.case.weightless
    sentences = {each.id: each for passage in passages for each in passage.sentences if each.source not in weightless}
    found = await clerk.answer({"question": question}, {name: e.quote for name, e in sentences.items()}, options.topic)
    if not (evidence := [sentences[name] for name in found.answered.get("question", [])]):
        return Answer(answer="The case and its sources do not tell.")
    return Answer(answer=f"The sources say: {' '.join(e.quote for e in evidence)}", answered=True, evidence=evidence)
