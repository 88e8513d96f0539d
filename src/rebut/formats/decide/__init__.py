"""An advocate for each option, checked by a clerk and ruled by a judge. `solo` and `panel` end in the same judge."""

from rebut.engine.format import Format
from rebut.formats.decide.challenge import contestable
from rebut.formats.decide.estimate import estimate, review
from rebut.formats.decide.protocol import CONTINUATIONS, decide
from rebut.formats.decide.types import DecideResult
from rebut.formats.decide.view import decision
from rebut.options.base import CHOICE_OPTIONS
from rebut.options.decide import DecideOptions

FORMAT = Format(
    name="decide",
    about="An advocate for each option, checked by a clerk, ruled by a judge.",
    noun="motion",
    protocol=decide,
    options=DecideOptions,
    result=DecideResult,
    roles=lambda _: ("bull", "bear", "clerk", "judge"),
    estimate=estimate,
    searches=lambda _: 1,
    review=review,
    judge="judge",
    continuations=CONTINUATIONS,
    open_options=CHOICE_OPTIONS,
    contestable=contestable,
    view=decision,
)
