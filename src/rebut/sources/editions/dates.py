"""Dates as English prose gives them, whole or in part: "11 September 2026", "Sept. 11", "September", "2026"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_SHORT_MONTHS = [month[:3] for month in _MONTHS]
_IN_ANY_CASE = [month for month in _MONTHS if month not in ("March", "May")]  # Those two are also ordinary words.
_MONTH = rf"(?:(?i:{'|'.join(_IN_ANY_CASE)})|March|MARCH|May|MAY|(?:Sept|{'|'.join(_SHORT_MONTHS)})\.?)(?![a-z])"
_DAY, _YEAR = r"[0-3]?\d", r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"""(?<![^\W_])(?:
        (?P<year1>{_YEAR})-(?P<month1>[01]\d)(?:-(?P<day1>[0-3]\d))?
      | (?P<day2>{_DAY})(?:st|nd|rd|th)?\ (?:of\ )?(?P<month2>{_MONTH})(?:,?\ (?P<year2>{_YEAR}))?
      | (?P<month3>{_MONTH})(?:\ (?P<day3>{_DAY})(?:st|nd|rd|th)?(?!\d))?(?:,?[\ _-](?P<year3>{_YEAR}))?
      | (?P<numeric>{_DAY}[./]{_DAY}[./]{_YEAR})
      | (?P<year4>{_YEAR})
    )(?!\d)""",
    re.VERBOSE,
)


class Date(NamedTuple):
    """A part that is not given is 0."""

    year: int
    month: int
    day: int

    def fits(self, other: "Date") -> bool:
        """Say whether two dates agree on all that both give, which must include the month if this one has it."""
        shared = [(mine, theirs) for mine, theirs in zip(self, other, strict=True) if mine and theirs]
        return bool(shared) and all(mine == theirs for mine, theirs in shared) and bool(other.month or not self.month)

    def is_before(self, other: "Date") -> bool:
        for mine, theirs in zip(self, other, strict=True):
            if not (mine and theirs) or mine != theirs:
                return 0 < mine < theirs
        return False


def dates_in(text: str) -> Iterator[Date]:
    """Yield the dates in a text. Of one such as 03/04/2026, whose order is in doubt, only the year is taken."""
    for match in _DATE.finditer(text):
        parts = {name.rstrip("1234"): value for name, value in match.groupdict().items() if value}
        if "numeric" in parts:
            first, second, year = map(int, re.split(r"[./]", parts["numeric"]))
            yield Date(year, *sorted([first, second])) if max(first, second) > 12 else Date(year, 0, 0)
            continue
        month = parts.get("month", "0")
        number = int(month) if month.isdigit() else _SHORT_MONTHS.index(month[:3].capitalize()) + 1
        yield Date(int(parts.get("year", 0)), number, int(parts.get("day", 0)))
