"""The cascade: which of a page's own style rules apply to each element, on a desktop screen."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

import cssselect2
import tinycss2
import tinycss2.color4

from rebut.readers.content import Unreadable
from rebut.readers.values import SCREEN_HEIGHT, SCREEN_WIDTH, pixels
from rebut.readers.visibility import Colour

_MAX_STEPS = 20_000_000  # From an element to an ancestor or an earlier sibling, while selectors are matched.
_MAX_NESTING = 20
_MEASURES = {"width": SCREEN_WIDTH, "height": SCREEN_HEIGHT}
_FEATURES = {
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "orientation": "landscape",
    "hover": "hover",
    "pointer": "fine",
}

Declared = dict[str, str]
_Declaration = tuple[str, str, bool]  # A property, its value, and whether it is important.


class _Element(cssselect2.ElementWrapper):  # type: ignore[misc]
    """An element whose relatives are found by iteration, since the library's recursion overflows on a deep page."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.steps: Iterator[int] = count() if self.parent is None else self.parent.steps

    @property
    def ancestors(self) -> Iterator[Any]:
        return self._relatives("parent")

    @property
    def previous_siblings(self) -> Iterator[Any]:
        return self._relatives("previous")

    def _relatives(self, direction: str) -> Iterator[Any]:
        relative = self
        while (relative := getattr(relative, direction)) is not None:
            if next(self.steps) > _MAX_STEPS:
                raise Unreadable("its style rules take too long to apply; print it to a PDF")
            yield relative


def cascade(root: Any) -> dict[Any, Declared]:
    """Give each element's declarations in order of precedence, the strongest last. Parents come before children.

    The background of an element's `::before` or `::after` is given as the property "::background", and the text of its
    `::before` as "::before".
    """
    matcher = cssselect2.Matcher()
    found = {}
    try:
        for sheet in root.iter("style"):
            if _suits_screen(sheet.get("media", "")):
                _add_rules(matcher, tinycss2.parse_stylesheet(sheet.text or "", skip_comments=True), "", 0)
        for element in _Element.from_html_root(root).iter_subtree():
            found[element.etree_element] = _declared(element, matcher)
    except RecursionError:
        raise Unreadable("its style rules are nested too deeply") from None
    return found


def _declared(element: Any, matcher: Any) -> Declared:
    declarations: list[_Declaration] = []
    for _, _, pseudo_element, rule in matcher.match(element):
        if pseudo_element is None:
            declarations += rule
        else:
            declarations += [("::background", value, False) for name, value, _ in rule if name.startswith("background")]
            if pseudo_element == "before":
                declarations += [("::before", value, False) for name, value, _ in rule if name == "content"]
    if style := element.etree_element.get("style"):
        declarations += _declarations(tinycss2.parse_blocks_contents(style, skip_comments=True))
    declared: Declared = {}
    for name, value, _ in sorted(declarations, key=lambda declaration: declaration[2]):
        declared.pop(name, None)
        declared[name] = value
    return declared


def _add_rules(matcher: Any, nodes: list[Any], selectors: str, depth: int) -> None:
    """Add the declarations among `nodes` under `selectors`, and then the rules that are nested in them."""
    if depth > _MAX_NESTING or len(selectors) > 1_000_000:
        raise RecursionError
    if selectors and (declarations := _declarations(nodes)):
        for selector in _compiled(selectors):
            matcher.add_selector(selector, declarations)
    for node in nodes:
        if node.type not in ("qualified-rule", "at-rule") or node.content is None:
            continue
        prelude = tinycss2.serialize(node.prelude).strip()
        if node.type == "at-rule" and not _applies(node.lower_at_keyword, prelude):
            continue
        inner = selectors if node.type == "at-rule" else _nested(prelude, selectors)
        _add_rules(matcher, tinycss2.parse_blocks_contents(node.content, skip_comments=True), inner, depth + 1)


def _nested(selectors: str, outer: str) -> str:
    if not outer:
        return selectors
    return selectors.replace("&", f":is({outer})") if "&" in selectors else f":is({outer}) :is({selectors})"


def _compiled(selectors: str) -> list[Any]:
    """Compile a list of selectors. If the library does not know one of them, the others still count."""
    try:
        return list(cssselect2.compile_selector_list(selectors))
    except (cssselect2.SelectorError, SyntaxError, MemoryError):
        parts = re.split(r",(?![^()]*\))", selectors)
        return [selector for part in parts for selector in _compiled(part)] if len(parts) > 1 else []


def _declarations(nodes: list[Any]) -> list[_Declaration]:
    return [
        (node.lower_name, tinycss2.serialize(node.value).strip().lower(), node.important)
        for node in nodes
        if node.type == "declaration"
    ]


def _applies(keyword: str, condition: str) -> bool:
    if keyword in ("media", "container"):
        return _suits_screen(condition)
    return keyword == "layer" or (keyword == "supports" and not condition.lower().startswith("not"))


def _suits_screen(queries: str) -> bool:
    for query in re.split(r",|\bor\b", queries.lower()):
        words = set(re.sub(r"\(.*\)", " ", query).split()) - {"only", "and", "screen", "all"}
        holds = words <= {"not"} and all(map(_has_feature, re.findall(r"\(([^()]*)\)", query)))
        if holds != ("not" in words):
            return True
    return False


def _has_feature(test: str) -> bool:
    """Judge a test such as `max-width: 600px`, `width >= 40em` or `orientation: portrait`."""
    test = re.sub(r"\s|device-", "", test)
    test = re.sub(r"^max-(\w+):", r"\1<", re.sub(r"^min-(\w+):", r"\1>", test))
    terms = re.split(r"([<>])=?", test)
    if len(terms) == 1:
        name, _, value = test.partition(":")
        return not value or "min-" in name or _FEATURES.get(name) == value
    sizes = [_MEASURES.get(term) or pixels(term) for term in terms[::2]]
    return all(
        left is not None and right is not None and (left <= right if sign == "<" else left >= right)
        for left, sign, right in zip(sizes, terms[1::2], sizes[1:], strict=False)
    )


def components(value: str) -> list[str]:
    """Split a value such as `12px/1.5 serif` into its words, lengths and functions."""
    tokens = tinycss2.parse_component_value_list(value)
    return [token.serialize() for token in tokens if token.type not in ("whitespace", "literal", "error")]


def colour_of(value: str) -> Colour | None:
    """Read a colour in any notation that converts to sRGB."""
    try:
        colour = tinycss2.color4.parse_color(value)
        if colour is None or isinstance(colour, str):
            return None
        red, green, blue = (255 * min(1, max(0, share)) for share in colour.to("srgb").coordinates)
    except (NotImplementedError, RecursionError, ValueError):
        return None
    return Colour(red, green, blue, colour.alpha)
