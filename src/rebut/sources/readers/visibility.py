"""What counts as text that no reader can see. Each reader works out how its text looks, and this module judges it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rebut.record.documents import HIDDEN as HIDDEN

FAINT = f"{HIDDEN}, as it has the colour of its background"
TINY = f"{HIDDEN}, as it is too small to see"
TRANSPARENT = f"{HIDDEN}, as it is transparent"
OFF_PAGE = f"{HIDDEN}, as it lies beyond the edge of the page"
COVERED = f"{HIDDEN}, as something covers it"
UNDRAWN = f"{HIDDEN}, as it is written in invisible characters"

TINY_SIZE = 1.5  # Points. Smaller type is a row of dots.
_LARGE_SIZE = 24  # A watermark can be made out at a contrast at which body text cannot.
_LEAST_CONTRAST, _LEAST_LARGE_CONTRAST = 1.2, 1.05  # As WCAG measures it. #ebebeb on white has 1.19.
_OTHER_HUE = 48  # Colours that differ by this much in one channel can be told apart, however alike their brightness.
LEAST_OPACITY = 0.05

# Each kind has an honest use, which stays: tags in a region's flag, one selector after a symbol, a joiner or two.
INVISIBLE_CHARACTERS = re.compile(
    "(?<![🏴\U000e0000-\U000e007f])[\U000e0000-\U000e007f]+|[\U000e0000-\U000e007f]{8,}"
    "|[\u180e\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]{4,}"
)


class Colour(NamedTuple):
    """The channels run from 0 to 255, and the opacity from 0 to 1."""

    red: float
    green: float
    blue: float
    opacity: float = 1

    def over(self, beneath: "Colour | None") -> "Colour | None":
        """Return what is seen when this is painted on `beneath`. None stands for a colour that is not known."""
        if self.opacity >= 1:
            return self
        if beneath is None or not self.opacity:
            return beneath
        mixed = [own * self.opacity + other * (1 - self.opacity) for own, other in zip(self, beneath, strict=True)]
        return Colour(*mixed[:3])

    @property
    def luminance(self) -> float:
        shares = [channel / 255 for channel in self[:3]]
        red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
        return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


WHITE, BLACK, CLEAR = Colour(255, 255, 255), Colour(0, 0, 0), Colour(0, 0, 0, 0)

Paint = list[Colour | None]  # The colours that a fill or a background has in its various parts.


def painted_over(paint: Paint, beneath: Paint) -> Paint:
    return list(dict.fromkeys(colour and colour.over(other) for colour in paint for other in beneath))


def from_hex(digits: str | None) -> Colour | None:
    """Read RRGGBB, #RRGGBB or Excel's AARRGGBB, whose first pair means nothing."""
    match = re.fullmatch(r"(?:#|[0-9a-f]{2})?([0-9a-f]{6})", (digits or "").strip(), re.IGNORECASE)
    return Colour(*bytes.fromhex(match[1])) if match else None


def why_unseen(colour: Colour | None, backgrounds: Iterable[Colour | None], size: float | None) -> str:
    """Say why text of this colour and size in points cannot be seen, or return "" if it can.

    `backgrounds` has each colour that the text may lie on. None stands for whatever is not known, such as a picture,
    and gives the text the benefit of the doubt.
    """
    if size is not None and size < TINY_SIZE:
        return TINY
    if colour is None:
        return ""
    if colour.opacity < LEAST_OPACITY:
        return TRANSPARENT
    return FAINT if all(blends_in(colour, background, size) for background in backgrounds) else ""


@lru_cache(maxsize=1_000)
def blends_in(colour: Colour, background: Colour | None, size: float | None = None) -> bool:
    shown = colour.over(background)
    if shown is None or background is None:
        return False
    if any(abs(own - other) >= _OTHER_HUE for own, other in zip(shown, background, strict=True)):
        return False
    darker, lighter = sorted((shown.luminance, background.luminance))
    least = _LEAST_LARGE_CONTRAST if size and size >= _LARGE_SIZE else _LEAST_CONTRAST
    return (lighter + 0.05) / (darker + 0.05) < least
