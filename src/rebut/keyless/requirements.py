"""Testing options against requirements. An entailment model reads what the words mean, and code compares the figures.

For a limit, the model is asked only which way it points and whether a note's figure is the amount that it limits. If
it is unsure of either, the requirement stays unchecked.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from rebut.case.question import Question
from rebut.case.units import same_currency
from rebut.clerk.meaning.notes import Names, Note
from rebut.clerk.numbers.parse import Figure, find_figures
from rebut.keyless.figures import unit_of, value_of
from rebut.keyless.table import GRAVE, Effect
from rebut.models.embedded.encoders import ENTAILED, Encoders
from rebut.sources.keywords import search_terms
from rebut.text import NEGATIONS, words

_ON_TOPIC = 0.35  # Cosine similarity. Off the topic, a "contradiction" only means "unrelated".
_SURE, _DOUBTED = 0.95, 0.1  # Probabilities of a contradiction.
_SAME_AMOUNT = 0.9  # A probability of entailment.
_MOST_NOTES = 3  # For one option and one requirement.
_MOST_FIGURES = 2  # In the limit's unit. A note with more is a list of parts.
_MODAL = re.compile(r"\b(?:must|may|can|shall)\w*", re.IGNORECASE)


async def check(encoders: Encoders, question: Question, by_option: Mapping[str, Sequence[Note]]) -> list[Effect]:
    """Return an effect for each note that shows an option to meet or fail a requirement."""
    names, effects = Names(question), []
    for requirement in question.requirements:
        limits = find_figures(requirement.text)
        for option, own in by_option.items():
            name = "it" if question.yes_or_no else question.name(option)
            [near] = await encoders.cosines([requirement.text], [names.removed_from(note.text) for note in own])
            ranked = [(own[n], near[n]) for n in np.argsort(-near, kind="stable")]
            if limits:
                notes = [note for note, _ in ranked if _figures_like(limits[0], note.text)][:_MOST_NOTES]
                texts = [note.text if note.named or question.yes_or_no else f"{name}: {note.text}" for note in notes]
                found = [await is_within(encoders, requirement.text, name, text) for text in texts]
            else:  # A note that names two options may say one thing of each.
                notes = [note for note, cosine in ranked if cosine >= _ON_TOPIC and len(note.named) < 2][:_MOST_NOTES]
                readings = await encoders.weigh_claims([(note.text, requirement.text) for note in notes])
                found = [True if yes >= ENTAILED else False if no >= _SURE else None for yes, _, no in readings]
            effects += [
                Effect(option=option, criterion=requirement.id, weight=GRAVE if met else -GRAVE, evidence=note.evidence)
                for note, met in zip(notes, found, strict=True)
                if met is not None
            ]
    return effects


async def is_within(encoders: Encoders, requirement: str, option: str, note: str) -> bool | None:
    """Tell whether a note shows an option to be within a requirement's limit. None if that is in any doubt."""
    limit = find_figures(requirement)[0]
    figures = _figures_like(limit, note)
    if not figures or (is_ceiling := await _is_ceiling(encoders, requirement, limit)) is None:
        return None
    subject, terms = _subject(requirement, limit), _terms(requirement, limit)
    claims = [f"The total {subject} of {option} is {_written(figure, note)}{terms}." for figure in figures]
    readings = await encoders.weigh_claims([(note, claim) for claim in claims])
    values = {value_of(figure) for figure, reading in zip(figures, readings, strict=True) if reading[0] >= _SAME_AMOUNT}
    if len(values) != 1 or value_of(limit) in values:  # The model cannot tell "under" from "at most".
        return None
    return (values.pop() < value_of(limit)) == is_ceiling


async def _is_ceiling(encoders: Encoders, requirement: str, limit: Figure) -> bool | None:
    """Tell a ceiling from a floor, by which of the two directions the requirement contradicts."""
    claims = [f"It must be {direction} than {_written(limit, requirement)}." for direction in ("less", "more")]
    less, more = (await encoders.weigh_claims([(requirement, claim) for claim in claims]))[:, 2]
    if max(less, more) < _SURE or min(less, more) > _DOUBTED:
        return None
    return bool(more > less)


def _figures_like(limit: Figure, note: str) -> list[Figure]:
    """Return a note's figures that can be compared with a limit."""
    if not unit_of(limit) or len(limit.values) > 1:
        return []
    alike = [
        figure
        for figure in find_figures(note)
        if unit_of(figure) == unit_of(limit)
        and same_currency(figure.currency, limit.currency)
        and len(figure.values) == 1
    ]
    return alike if len(alike) <= _MOST_FIGURES else []


def _subject(requirement: str, limit: Figure) -> str:
    """Name what is limited, by the requirement's first word of substance. A bare sum of money limits the cost."""
    before = _MODAL.sub("", requirement[: limit.start])
    terms = [term for term in search_terms(before) if term not in NEGATIONS]
    if not _terms(requirement, limit):
        terms = terms[:-1]  # With nothing after the figure, the word before it is the comparison.
    return terms[0] if terms else "cost" if limit.kind == "money" else "amount"


def _terms(requirement: str, limit: Figure) -> str:
    """Return what a requirement says after its limit, such as " a month"."""
    rest = requirement[_span(limit, requirement)[1] :].rstrip(". ")
    return rest if words(rest) else ""


def _written(figure: Figure, text: str) -> str:
    start, end = _span(figure, text)
    return text[start:end]


def _span(figure: Figure, text: str) -> tuple[int, int]:
    """Return where a figure stands, with the symbol before it and the unit after it."""
    currency = re.search(rf"{re.escape(figure.currency)} ?$", text[: figure.start], re.IGNORECASE)
    start = currency.start() if currency and figure.currency else figure.start
    unit = re.compile(r"[- ][a-zA-Z]+").match(text, figure.end) if figure.kind in ("plain", "duration") else None
    return start, unit.end() if unit else figure.end
