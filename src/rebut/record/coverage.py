"""How much of each file models have been shown, over all the runs that lead to a state of a case."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypedDict


class Seen(TypedDict):
    """Parts of one file's text, in characters."""

    size: int
    spans: list[tuple[int, int]]


# By a file's version. None means that it was shown by an earlier release, which did not note how much.
Shown = Mapping[str, Seen | None]


def joined(spans: Iterable[Sequence[int]]) -> list[tuple[int, int]]:
    """Merge the spans that touch or overlap."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(map(tuple, spans)):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def combined(records: Iterable[Shown]) -> dict[str, Seen | None]:
    """Add up what several runs were shown. If one's amount is not known, neither is the sum."""
    total: dict[str, Seen | None] = {}
    for record in records:
        for version, seen in record.items():
            earlier = total.setdefault(version, seen)
            if earlier is None or seen is None:
                total[version] = None
            else:
                total[version] = Seen(size=seen["size"], spans=joined([*earlier["spans"], *seen["spans"]]))
    return total


def share_of(seen: Seen) -> float:
    """Return the share that was seen, to four decimals. It is 0 or 1 only if that is exactly so."""
    characters = sum(end - start for start, end in seen["spans"])
    if characters >= seen["size"]:
        return 1.0
    return min(max(round(characters / seen["size"], 4), 0.0001), 0.9999) if characters else 0.0
