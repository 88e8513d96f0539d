"""Bull against Bear, checked by a clerk and ruled by a judge."""

from rebut.engine.format import Format
from rebut.formats.decide.challenge import contestable, strike
from rebut.formats.decide.estimate import estimate, review
from rebut.formats.decide.protocol import decide
from rebut.formats.decide.types import DecideOptions, DecideResult

FORMAT = Format(
    name="decide",
    about="Bull against Bear, checked by a clerk, ruled by a judge.",
    noun="motion",
    protocol=decide,
    options=DecideOptions,
    result=DecideResult,
    roles=lambda _: ("bull", "bear", "clerk", "judge"),
    estimate=estimate,
    searches=lambda options: 4 + 8 * (1 + options.rounds),
    review=review,
    judge="judge",
    contestable=contestable,
    strike=strike,
)
