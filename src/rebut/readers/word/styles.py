"""What a Word paragraph or run inherits from its styles, and the numbers that Word gives to lists and clauses."""

import re
from typing import Any

from rebut.readers.inline import numeral
from rebut.readers.symbols import bullet
from rebut.readers.values import integer, is_on

Properties = dict[str, str]
Look = dict[str, Any]  # The elements that set a run's size and colours, by tag.

_TOGGLES = ("strike", "dstrike", "vanish", "b")
_LOOK = ("sz", "w", "color", "highlight", "shd", "textFill", "textOutline", "shadow")
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
_HEADING = re.compile(r"heading ?\d|title", re.IGNORECASE)


def properties(element: Any) -> Properties:
    """Read the settings in a `pPr` or an `rPr`."""
    found: Properties = {}
    if element is None:
        return found
    for setting in element:
        if setting.tag == "numPr":
            found |= {part.tag: part.get("val", "") for part in setting}
        else:
            found[setting.tag] = setting.get("ascii" if setting.tag == "rFonts" else "val", "1")
    return found


class WordStyles:
    def __init__(self, root: Any) -> None:
        self._styles = {style.get("styleId"): style for style in root.iter("style")}
        self._resolved: dict[tuple[str, str], Properties] = {}
        self._looks: dict[str, Look] = {}
        self._usual = "".join(root.xpath("style[@type = 'paragraph'][@default = '1' or @default = 'true'][1]/@styleId"))
        self._default_look = {size.tag: size for size in root.iterfind("docDefaults/rPrDefault/rPr/sz")}

    def of_paragraph(self, paragraph: Any) -> Properties:
        own = properties(paragraph.find("pPr"))
        return self._inherited(own.get("pStyle", ""), "pPr") | own

    def of_run(self, run: Any, paragraph_style: str) -> Properties:
        own = properties(run.find("rPr"))
        outer, inner = self._inherited(paragraph_style, "rPr"), self._inherited(own.get("rStyle", ""), "rPr")
        # Set by both the paragraph's style and the run's, a toggle is off.
        undone = {name: "0" for name in _TOGGLES if is_on(outer.get(name)) and is_on(inner.get(name))} if inner else {}
        return outer | inner | undone | own

    def look(self, run: Any, paragraph_style: str, run_style: str) -> Look:
        own = run.find("rPr")
        look = self._default_look | self._look_of(paragraph_style or self._usual) | self._look_of(run_style)
        return look if own is None else look | {setting.tag: setting for setting in own.iterchildren(*_LOOK)}

    def settings(self, style: str, path: str) -> list[Any]:
        """Find the elements at `path` in a style and in those that it is based on, the strongest first."""
        chain: list[str] = []
        while style in self._styles and style not in chain:
            chain.append(style)
            style = properties(self._styles[style]).get("basedOn", "")
        return [element for name in chain for element in self._styles[name].iterfind(path)]

    def name(self, style: str) -> str:
        return str(next(iter(self._styles[style].xpath("name/@val")), style)) if style in self._styles else style

    def is_heading(self, settings: Properties) -> bool:
        return bool(_HEADING.fullmatch(self.name(settings.get("pStyle", "")))) or settings.get("outlineLvl", "9") != "9"

    def _look_of(self, style: str) -> Look:
        if style not in self._looks:
            inherited = reversed(self.settings(style, "rPr/*"))
            self._looks[style] = {setting.tag: setting for setting in inherited if setting.tag in _LOOK}
        return self._looks[style]

    def _inherited(self, style: str, kind: str) -> Properties:
        if (style, kind) not in self._resolved:
            found: Properties = {}
            for settings in self.settings(style, kind):
                found = properties(settings) | found
            self._resolved[style, kind] = found
        return self._resolved[style, kind]


class Numbering:
    """Lists that share a definition count on from one another, unless one says to start again."""

    def __init__(self, root: Any) -> None:
        self._definitions = {definition.get("abstractNumId"): definition for definition in root.findall("abstractNum")}
        self._lists = {numbering.get("numId"): numbering for numbering in root.findall("num")}
        self._counts: dict[Any, dict[int, int]] = {}
        self._levels: dict[str, dict[int, Properties]] = {}
        self._restarts: dict[str, dict[int, int]] = {}

    def next_label(self, settings: Properties) -> str:
        name = settings.get("numId", "")
        if (definition := self._definition(name)) is None:
            return ""
        levels = self._levels_of(name, definition)
        styled = [depth for depth, level in levels.items() if level.get("pStyle", "?") == settings.get("pStyle")]
        depth = integer(settings.get("ilvl"), styled[0] if styled else 0)
        level, counts = levels.get(depth, {}), self._counts.setdefault(definition, {})
        for outer in range(min(depth, 9)):
            counts.setdefault(outer, integer(levels.get(outer, {}).get("start"), 1))
        following = counts[depth] + 1 if depth in counts else integer(level.get("start"), 1)
        counts[depth] = self._restarts[name].pop(depth, following)
        for other in list(counts):
            if other > depth and integer(levels.get(other, {}).get("lvlRestart"), other) > depth:
                del counts[other]
        if level.get("numFmt") == "bullet":
            return bullet(level.get("lvlText", ""), level.get("font", ""))

        def number(match: re.Match[str]) -> str:
            style = "" if is_on(level.get("isLgl")) else levels.get(int(match[1]) - 1, {}).get("numFmt", "")
            return "" if style == "none" else numeral(counts.get(int(match[1]) - 1, 1), _NUMERALS.get(style, "1"))

        return re.sub(r"%(\d)", number, level.get("lvlText", "")[:100]).strip()

    def _definition(self, name: str) -> Any:
        definition = self._definitions.get(properties(self._lists.get(name)).get("abstractNumId"))
        if style := properties(definition).get("numStyleLink"):
            linked = (other for other in self._definitions.values() if properties(other).get("styleLink") == style)
            return next(linked, definition)
        return definition

    def _levels_of(self, name: str, definition: Any) -> dict[int, Properties]:
        if name not in self._levels:
            levels = [*definition.iter("lvl"), *self._lists[name].iter("lvl")]
            self._levels[name] = {
                integer(level.get("ilvl")): properties(level) | {"font": "".join(level.xpath("rPr/rFonts/@ascii"))}
                for level in levels
            }
            self._restarts[name] = {
                integer(override.getparent().get("ilvl")): integer(override.get("val"))
                for override in self._lists[name].iter("startOverride")
            }
        return self._levels[name]
