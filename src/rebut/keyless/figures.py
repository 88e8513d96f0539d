"""Finding the figures that could decide a question. A small model cannot compare them, so they are left to a person."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import combinations

from rebut.case.claims import SIDES, Evidence
from rebut.case.question import Question
from rebut.case.rulings import Unweighed
from rebut.clerk.meaning.notes import Names, Note, quoted
from rebut.clerk.numbers.parse import DURATIONS, Figure, find_figures
from rebut.keyless.table import Effect
from rebut.models.embedded.encoders import Encoders

_SAME_MATTER = 0.5  # Cosine similarity.


def tables(notes: Iterable[Note]) -> list[Unweighed]:
    sources = {note.evidence[0].source for note in notes if note.is_row}
    return [Unweighed(kind="table", sources=[source]) for source in sorted(sources)]


async def uncompared(
    encoders: Encoders, question: Question, by_option: Mapping[str, Sequence[Note]], effects: Sequence[Effect]
) -> list[Unweighed]:
    """Find the notes that give two options different figures for one matter, or a proposal both a gain and a cost."""
    if question.yes_or_no:
        priced = [effect for effect in effects if "money" in _amounts(effect.evidence)]
        gains, costs = ([effect for effect in priced if effect.weight * sign > 0] for sign in (1, -1))
        return [_pair(SIDES, gain.evidence, cost.evidence) for gain in gains for cost in costs]

    notes = [(option, note) for option, own in by_option.items() for note in own if not note.is_row]
    notes = [(option, note) for option, note in notes if _amounts(note.evidence)]
    names, amounts = Names(question), [_amounts(note.evidence) for _, note in notes]
    texts = [names.removed_from(note.text) for _, note in notes]
    near = await encoders.cosines(texts, texts)
    found = []
    for a, b in combinations(range(len(notes)), 2):
        (option, note), (rival, other) = notes[a], notes[b]
        differing = [unit for unit in amounts[a].keys() & amounts[b] if len(amounts[a][unit] | amounts[b][unit]) > 1]
        if option != rival and differing and ("money" in differing or near[a, b] >= _SAME_MATTER):
            found.append(_pair((option, rival), note.evidence, other.evidence))
    return found


def unit_of(figure: Figure) -> str:
    """Return what a figure measures, or nothing if it is no quantity."""
    if not figure.is_quantity:
        return ""
    return figure.noun if figure.kind == "plain" else figure.kind


def value_of(figure: Figure) -> Decimal:
    """Return a figure's value, with durations in one unit."""
    return figure.values[0] * (DURATIONS[figure.noun] if figure.kind == "duration" else 1)


def _amounts(evidence: Sequence[Evidence]) -> dict[str, set[Decimal]]:
    found: dict[str, set[Decimal]] = {}
    for figure in find_figures(text := quoted(evidence)):
        is_before_a_name = figure.kind == "plain" and text[figure.end + 1 : figure.end + 2].isupper()  # As in 15 May.
        if (unit := unit_of(figure)) and not is_before_a_name:
            found.setdefault(unit, set()).add(value_of(figure))
    return found


def _pair(options: Sequence[str], first: Sequence[Evidence], second: Sequence[Evidence]) -> Unweighed:
    return Unweighed(
        kind="figures",
        sources=sorted({first[0].source, second[0].source}),
        options=list(options),
        sentences=[first[0].id, second[0].id],
    )
