"""What can be said about a match before it starts: its jury, warnings, and the calls that it will take."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from rebut.case.claims import SIDES
from rebut.clerk.search.shared_prefix import shared_tokens
from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.formats.match.debater import LOOKUP_SHARES, SMALL_TOKENS
from rebut.formats.match.motion import frame, right_side
from rebut.models.catalog import EMBEDDED_DEFAULT
from rebut.options.match import MatchOptions
from rebut.remedies import Message, Remedy
from rebut.tools.investigator import expected_lookups


def seat_jury(options: MatchOptions, cast: dict[str, str], named: Collection[str]) -> dict[str, str]:
    """Give each named juror a seat. With none, give each persona one, on a model that is not debating if possible."""
    cast = dict(cast)
    default = cast.pop("juror")
    if not options.jurors:
        debaters = list(dict.fromkeys([cast["for"], cast["against"]]))
        is_neutral = default != EMBEDDED_DEFAULT and default not in debaters
        models = [default] if "juror" in named or is_neutral else debaters
        # A model may favour itself, so neither debater's model gets more seats than the other's.
        options.jurors = models * math.ceil(len(options.personas) / len(models))
    if "clerk" not in named and cast["clerk"] == EMBEDDED_DEFAULT:  # A juror's model is shown the sources anyway.
        cast["clerk"] = min(options.jurors, key=lambda model: model in (cast["for"], cast["against"]))
    return cast | {f"juror-{number}": model for number, model in enumerate(options.jurors, 1)}


def review(spec: Spec, options: MatchOptions) -> list[str]:
    frame(spec.question, options.options)
    right_side(spec.question, options.options, options.answer)
    jurors = [spec.card(role) for role in spec.cast if role.startswith("juror-")]
    debaters = [spec.cast[side] for side in SIDES]
    warnings = self_judging([card.name for card in jurors], debaters, Remedy.NAME_JURORS)
    if any(card.small for card in jurors):
        warnings.append("A small model is too weak to judge, so this result is unfit for ranking.")
    return warnings


def self_judging(jurors: Sequence[str], debaters: Collection[str], remedy: Remedy) -> list[str]:
    """Warn if any of the jurors' models is a debater's."""
    if not (own := sum(model in debaters for model in jurors)):
        return []
    cause = f"Self-judging: {own} of {len(jurors)} jurors run on a debater's model, and may favour it. "
    return [Message(cause, remedy)]


def estimate(spec: Spec, options: MatchOptions, source_tokens: int) -> list[Expected]:
    """Estimate a match's calls, supposing that speakers use all of their time."""
    jurors = [role for role in spec.cast if role.startswith("juror-")]
    lengths, questions = options.lengths, min(options.audience, len(jurors))
    turns = [lengths.opening, lengths.rebuttal, *[lengths.question, lengths.answer] * options.rounds, lengths.closing]
    if questions:
        turns.append(lengths.audience * questions)
    capable = [side for side in SIDES if not spec.card(side).small]
    spoken = {side: sum(length if side in capable else min(length, SMALL_TOKENS) for length in turns) for side in SIDES}
    transcript = sum(spoken.values())
    shared, whole = shared_tokens(spec, capable, options.reading, source_tokens)
    expected = []
    for side, total in spoken.items():
        speeches = Expected(side, len(turns), 600 + transcript // 2, total // len(turns), shared)
        if side not in capable:
            expected.append(replace(speeches, input_tokens=200, shared_tokens=0))
        elif not source_tokens:
            expected.append(speeches)
        else:
            shares = list(LOOKUP_SHARES.values())
            for number, share in enumerate(shares):
                expected += expected_lookups(spec, replace(speeches, calls=1), whole, share, shares[:number])
            expected += expected_lookups(spec, replace(speeches, calls=len(turns) - len(shares)), whole, 0, shares)
    if source_tokens:
        transcript = transcript * 3 // 2  # Jurors read the cited sentences too.
    for number, juror in enumerate(jurors):
        reading = 2 if number < questions else 1  # The final vote, and perhaps a question.
        expected += [Expected(juror, 1, 400, 80), Expected(juror, reading, 600 + transcript, 100)]
    if source_tokens and spec.clerk == "model":
        expected.append(Expected("clerk", 2 * (len(turns) - options.rounds), 1_200, 200))
    return expected
