"""Taking what came from an erased text out of stored JSON, whatever format wrote it."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from rebut.case.claims import Evidence
from rebut.case.traces import Traces

ERASED = "[erased]"
_LEAST_REPEATED = 20  # Characters. A shorter text may be repeated by chance.
# A string under another key is prose only if it has a space, so that ids and labels are never touched.
_PROSE_KEYS = {"text", "quote", "finding", "answer", "summary", "reasoning", "label", "items", "rows", "columns"}
_CLAIM_PROSE = ("text", "reasoning", "note", "caveat")
_RULING_PROSE = ("answer", "next_step", "would_reverse", "conditions", "missing")


class Redaction:
    """Call `learn` with all of the JSON first, since a sentence that is erased in one place may be repeated in another.

    `is_erased` tells whether a quotation is from the erased text.
    """

    def __init__(self, traces: Traces, is_erased: Callable[[Evidence], bool] = lambda evidence: False) -> None:
        self._traces, self._is_erased = traces, is_erased
        self._taken: set[str] = set()

    def learn(self, value: Any, erased_claims: Collection[str] = ()) -> None:
        """Note the prose that rests on the erased text: by quoting it, or through the claims with these ids."""
        for part in _objects(value):
            if self._quotes_it(part):
                self._taken.update(part[key] for key in _CLAIM_PROSE if isinstance(part.get(key), str))
            if _rests_on(part, erased_claims):
                self._taken.update(part[key] for key in ("text", "finding") if key in part)
            cells = [cell for key in ("reasons", "assessments") for cell in _objects(part.get(key))]
            if any(_rests_on(cell, erased_claims) for cell in cells):
                self._taken.update(text for key in _RULING_PROSE for text in _strings(part.get(key)))
        self._taken.discard("")

    def applied(self, value: Any, key: str = "") -> Any:
        """Return a copy of the JSON without that prose."""
        if isinstance(value, list):
            return [self.applied(item, key) for item in value]
        if isinstance(value, str):
            is_prose = key in _PROSE_KEYS or " " in value
            return ERASED if is_prose and self.is_in(value) else value
        if not isinstance(value, dict):
            return value
        redacted = {name: self.applied(item, name) for name, item in value.items()}
        if self._is_quotation(value):
            redacted |= {"quote": ERASED, "location": ""}
        if value.get("calculation") and self._quotes_it(value):
            redacted["calculation"] = None
        if "calculations" in value and self._quotes_it(value):
            redacted["calculations"] = []
        return redacted

    def is_in(self, text: str) -> bool:
        if text in self._taken or self._traces.found_in(text):
            return True
        return any(taken in text for taken in self._taken if len(taken) >= _LEAST_REPEATED)

    def _quotes_it(self, part: dict[str, Any]) -> bool:
        return any(map(self._is_quotation, _objects(part.get("evidence"))))

    def _is_quotation(self, part: dict[str, Any]) -> bool:
        return {"quote", "source", "start"} <= part.keys() and self._is_erased(Evidence.model_validate(part))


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


def _strings(value: Any) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
