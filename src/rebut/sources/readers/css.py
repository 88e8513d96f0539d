"""What a page's own styles do to the meaning of an element: hide it, strike it, raise it or lower it."""

import re
from typing import Any

from rebut.sources.readers.inline import STRUCK
from rebut.sources.readers.visibility import HIDDEN

_BY_TAG = {"del": STRUCK, "s": STRUCK, "strike": STRUCK, "sup": "raised", "sub": "lowered"}
_BY_CLASS = {"line-through": STRUCK, "text-decoration-line-through": STRUCK, "strikethrough": STRUCK}
_PROPERTIES = ("display", "visibility", "text-decoration", "text-decoration-line", "vertical-align")
_SIMPLE = re.compile(r"[a-z][a-z0-9]*|(?:[a-z][a-z0-9]*)?[.#][\w-]+", re.IGNORECASE)
_MAX_RULES = 5_000


class Styles:
    """Rules with simple selectors, alone or within one another. Those for print or other screens are passed over."""

    def __init__(self, sheets: list[str]) -> None:
        self._rules: dict[str, list[tuple[tuple[int, int, int], list[str], dict[str, str]]]] = {}
        text = re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->|@(?:import|charset)[^;]*;", "", "\n".join(sheets), flags=re.DOTALL)
        depth, selectors, count = 0, "", 0
        pieces = re.split("([{}])", text)
        for piece, brace in zip(pieces[::2], pieces[1::2], strict=False):
            depth = max(0, depth + (1 if brace == "{" else -1))
            if brace == "{" and depth == 1:
                selectors = piece
            elif not depth and "@" not in selectors and count < _MAX_RULES and (declared := _declarations(piece)):
                for selector in selectors.split(","):
                    steps = selector.replace(">", " ").split()
                    if steps and all(_SIMPLE.fullmatch(step) for step in steps):
                        rank = (selector.count("#"), selector.count("."), count := count + 1)
                        self._rules.setdefault(steps[-1], []).append((rank, steps[:-1], declared))

    def effect(self, element: Any) -> str:
        """`HIDDEN`, `STRUCK`, "raised", "lowered" or nothing."""
        declared: dict[str, str] = {}
        rules = [rule for name in _names(element) for rule in self._rules.get(name, [])] if self._rules else []
        for _, outer, each in sorted(rules, key=lambda rule: rule[0]):
            if not outer or {name for above in element.iterancestors() for name in _names(above)} >= set(outer):
                declared |= each
        declared |= _declarations(element.get("style", ""))
        unseen = declared.get("display") == "none" or element.get("hidden", "until-found") != "until-found"
        unseen |= declared.get("visibility") == "hidden"
        # A closed tab is a click away, and a page that starts hidden is shown by its script.
        if unseen and element.get("role") != "tabpanel" and element.tag not in ("html", "body"):
            return HIDDEN
        if "line-through" in declared.get("text-decoration", "") + declared.get("text-decoration-line", ""):
            return STRUCK
        script = {"super": "raised", "sub": "lowered"}.get(declared.get("vertical-align", ""))
        named = next((_BY_CLASS[each] for each in element.get("class", "").split() if each in _BY_CLASS), "")
        return _BY_TAG.get(element.tag) or script or named


def _declarations(text: str) -> dict[str, str]:
    found = {}
    for each in text.lower().split(";") if text else []:
        name, _, value = (part.strip() for part in each.replace("!important", "").partition(":"))
        if name in _PROPERTIES:
            found[name] = value
    return found


def _names(element: Any) -> list[str]:
    own = [f".{each}" for each in element.get("class", "").split()] + [f"#{element.get('id')}"]
    return [element.tag, *own, *(element.tag + each for each in own)]
