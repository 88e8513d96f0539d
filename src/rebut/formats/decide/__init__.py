"""An advocate for each option, checked by a clerk and ruled by a judge."""

from rebut.clerk.framing import CHOICE_OPTIONS
from rebut.engine.format import Format
from rebut.formats.decide.challenge import contestable, strike
from rebut.formats.decide.estimate import estimate, review
from rebut.formats.decide.protocol import decide, rejudge, reopen
from rebut.formats.decide.types import DecideOptions, DecideResult

FORMAT = Format(
    name="decide",
    about="An advocate for each option, checked by a clerk, ruled by a judge.",
    noun="motion",
    protocol=decide,
    options=DecideOptions,
    result=DecideResult,
    roles=lambda _: ("bull", "bear", "clerk", "judge"),
    estimate=estimate,
    searches=lambda options: 4 + 4 * max(2, len(options.options)) * (1 + options.rounds),
    review=review,
    encoders=("embedding", "questions"),
    judge="judge",
    sequels={"rejudge": rejudge, "reopen": reopen},
    open_options=CHOICE_OPTIONS,
    contestable=contestable,
    strike=strike,
)
