"""One Oxford-style debate before a jury."""

from rebut.engine.format import Format
from rebut.formats.match.estimate import estimate, review, seat_jury
from rebut.formats.match.protocol import match
from rebut.formats.match.types import MatchResult
from rebut.options.match import MatchOptions

FORMAT = Format(
    name="match",
    about="One Oxford-style debate before a jury.",
    noun="motion",
    protocol=match,
    options=MatchOptions,
    result=MatchResult,
    roles=lambda _: ("for", "against", "clerk", "juror"),
    expand_cast=seat_jury,
    estimate=estimate,
    open_options=("options", "answer", "jurors", "personas", "lengths"),
    searches=lambda _: 3,
    review=review,
)
