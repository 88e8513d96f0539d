"""Taking what came from an erased text out of stored JSON, whatever format wrote it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from rebut.case.claims import ERASED, Evidence
from rebut.case.traces import Traces

_LEAST_REPEATED = 20  # Characters. A shorter text may be repeated by chance.
_CODE = re.compile(r"[a-z][a-z0-9_-]*|[A-Z]\d+(\.\d+)?|\d{4}-\d\d-\d\dT\S+")  # A label, an id or a time.
_PROSE_KEYS = {"text", "claim", "finding", "answer", "summary", "reasoning", "items", "rows", "output", "content"}
_HEADING_KEYS = {"title", "speaker", "label"}
_CLAIM_PROSE = ("text", "reasoning", "note", "caveat", "reason", "answer", "summary")
_RULING_PROSE = ("answer", "next_step", "would_reverse", "conditions", "missing")


class Eraser:
    """Call `learn` with all of the JSON first, since a sentence that is erased in one place may be repeated in another.

    Prose that has a trace of the erased text, or that rests on it, goes whole. Headings, the claims that other sources
    support and the `kept` texts lose only the traces. `is_erased` tells whether a quotation is from the erased text.
    """

    def __init__(
        self, traces: Traces, kept: Iterable[str] = (), is_erased: Callable[[Evidence], bool] = lambda evidence: False
    ) -> None:
        self._traces, self._is_erased = traces, is_erased
        self._kept = set(kept)
        self._taken: set[str] = set()

    def learn(self, value: Any, erased_claims: Collection[str] = ()) -> None:
        """Note the prose that rests on the erased text: by quoting it, or through the claims with these ids."""
        for part in _objects(value):
            if self._quotes_it(part):
                self._take(part, _CLAIM_PROSE)
                self._take(part.get("calculation") or {}, ["working"])
            elif part.get("status") == "supported" and part.get("evidence"):
                self._kept.update(strings_in(part.get("text")))
            if _rests_on(part, erased_claims):
                self._take(part, ["text", "finding"])
            cells = [cell for key in ("reasons", "assessments") for cell in _objects(part.get(key))]
            if any(_rests_on(cell, erased_claims) for cell in cells):
                self._take(part, _RULING_PROSE)

    def _take(self, part: dict[str, Any], keys: Iterable[str]) -> None:
        self._taken.update(text for key in keys for text in strings_in(part.get(key)) if text)

    def applied(self, value: Any, key: str = "") -> Any:
        """Return a copy of the JSON without that prose."""
        if isinstance(value, list):
            return [self.applied(item, key) for item in value]
        if isinstance(value, str):
            return self._applied_to_text(value, key)
        if not isinstance(value, dict) or value.get("type") == "phase":
            return value
        if _is_quotation(value):
            return value | {"quote": ERASED, "location": ""} if self._is_from_it(value) else value
        redacted = {name: self.applied(item, name) for name, item in value.items()}
        if value.get("calculation") and self._quotes_it(value):
            redacted["calculation"] = None
        if "calculations" in value and self._quotes_it(value):
            redacted["calculations"] = []
        return redacted

    def _applied_to_text(self, text: str, key: str) -> str:
        if key == "phase" or (key not in _PROSE_KEYS and _CODE.fullmatch(text)):
            return text
        if key in _HEADING_KEYS or text in self._kept:
            return self._traces.masked(text, ERASED)
        return ERASED if self.is_in(text) else text

    def is_in(self, text: str) -> bool:
        if text in self._taken or self._traces.found_in(text):
            return True
        return any(taken in text and taken not in self._kept for taken in self._taken if len(taken) >= _LEAST_REPEATED)

    def _quotes_it(self, part: dict[str, Any]) -> bool:
        return any(_is_quotation(quoted) and self._is_from_it(quoted) for quoted in _objects(part.get("evidence")))

    def _is_from_it(self, quotation: dict[str, Any]) -> bool:
        return self._is_erased(Evidence.model_validate(quotation))


def strings_in(value: Any) -> Iterator[str]:
    """Yield every string in some JSON, at any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def _is_quotation(part: dict[str, Any]) -> bool:
    return {"id", "quote", "source", "start", "end"} <= part.keys()


def _rests_on(part: dict[str, Any], claim_ids: Collection[str]) -> bool:
    cited = part.get("claims")
    return isinstance(cited, list) and any(isinstance(name, str) and name in claim_ids for name in cited)


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    """Yield every object in some JSON, at any depth."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _objects(item)
