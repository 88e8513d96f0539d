"""What a page's own styles do to an element's text: hide it, strike it, raise it or lower it."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from rebut.readers import visibility
from rebut.readers.html.css import Declared, cascade, colour_of, components
from rebut.readers.inline import STRUCK
from rebut.readers.values import SCREEN_WIDTH, USUAL_SIZE, pixels
from rebut.readers.visibility import BLACK, CLEAR, WHITE, Colour

_BY_TAG = {"del": STRUCK, "s": STRUCK, "strike": STRUCK, "sup": "raised", "sub": "lowered"}
_BY_CLASS = {"line-through": STRUCK, "text-decoration-line-through": STRUCK, "strikethrough": STRUCK}
_BROWSER_STYLES = {
    "a": {"color": "#00e"},
    "mark": {"color": "black", "background-color": "yellow"},
    **{tag: {"color": "black", "background-color": "white"} for tag in ("button", "input", "select", "textarea")},
}
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background-color", "background": "background-image"}
_PICTURES = ("img", "picture", "video", "svg", "canvas")
_INHERITED = ("inherit", "unset", "currentcolor")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_TINGE = 40  # Channels that differ by less than this make a grey.
_FAR = 999  # Pixels. Layouts move things by less.


@dataclass(frozen=True, slots=True)
class _Look:
    """What an element passes on to those inside it. None stands for whatever is not known."""

    colour: Colour | None = BLACK
    background: Colour | None = WHITE
    size: float | None = USUAL_SIZE
    opacity: float = 1
    is_visible: bool = True  # As the property `visibility` has it, which an inner element can undo.
    removed: str = ""  # Why nothing inside it can be seen.
    variables: Declared = field(default_factory=dict)


class HtmlStyles:
    def __init__(self, root: Any) -> None:
        self._declared = cascade(root)
        self._has_script = root.find(".//script") is not None
        self._has_linked_sheet = bool(root.xpath("//link[contains(@rel, 'stylesheet')]"))
        self._layered = self._find_layered()
        # A linked sheet is not fetched, and may give any colour to what the page leaves unstyled.
        page = _Look(colour=None) if self._has_linked_sheet else _Look()
        self._looks: dict[Any, _Look] = {}
        for element in self._declared:
            self._looks[element] = self._look(element, self._looks.get(element.getparent(), page))

    def why_removed(self, element: Any) -> str:
        """Say why nothing inside the element can be seen, or return ""."""
        return self._looks[element].removed

    def why_unseen(self, element: Any) -> str:
        """Say why the element's own text cannot be seen, or return "". Elements inside it may differ."""
        look = self._looks[element]
        if look.removed or not look.is_visible:
            return look.removed or visibility.HIDDEN
        colour = look.colour and look.colour._replace(opacity=look.colour.opacity * look.opacity)
        return visibility.why_unseen(colour, [look.background], None if look.size is None else 0.75 * look.size)

    def effect(self, element: Any) -> str:
        """Return `STRUCK`, "raised", "lowered" or nothing."""
        declared = self._declared[element]
        decorations = [value for name, value in declared.items() if name in ("text-decoration", "text-decoration-line")]
        if decorations and "line-through" in decorations[-1]:
            return STRUCK
        script = {"super": "raised", "sub": "lowered"}.get(declared.get("vertical-align", ""))
        named = next((_BY_CLASS[name] for name in element.get("class", "").split() if name in _BY_CLASS), "")
        return _BY_TAG.get(element.tag) or script or named

    def sign_before(self, element: Any) -> str:
        """Give the text that a style rule puts before the element, as the rule writes it."""
        return self._declared[element].get("::before", "")

    def colours(self, element: Any) -> str:
        """Name the colours of the element's text and background, so that they can be compared. Greys have no name."""
        look = self._looks[element]
        hues = [colour for colour in (look.colour, look.background) if colour]
        return " ".join(str(colour[:3]) for colour in hues if max(colour[:3]) - min(colour[:3]) > _TINGE)

    def _find_layered(self) -> set[Any]:
        """Find the elements that may lie over a picture or a fill that is beside them in the markup."""
        layered = set()
        for parent in {element.getparent() for element, declared in self._declared.items() if _floats(declared)}:
            children = [] if parent is None else list(parent)
            painted = [child for child in children if self._paints(child)][:2]
            layered |= {child for child in children if any(other is not child for other in painted)}
        return layered

    def _paints(self, element: Any) -> bool:
        has_fill = any(name.startswith("background") for name in self._declared[element])
        return has_fill or next(element.iter(*_PICTURES), None) is not None

    def _look(self, element: Any, look: _Look) -> _Look:
        is_styled_elsewhere = self._has_linked_sheet and (element.get("class") or element.get("id"))
        if is_styled_elsewhere:
            look = replace(look, colour=None, background=None, size=None)
        elif element in self._layered or element.tag == "svg":
            look = replace(look, background=None)
        declared = _presentation(element) | self._declared[element]
        if not declared or look.removed:
            return look
        own_variables = {name: value for name, value in declared.items() if name.startswith("--")}
        variables = look.variables | own_variables if own_variables else look.variables
        declared = {name: _expanded(value, variables) for name, value in declared.items() if name not in own_variables}
        if self._will_be_shown(declared):
            declared = {name: value for name, value in declared.items() if name not in ("opacity", "max-height")}
        # A closed tab is a click away, and a page that starts hidden is shown by its script.
        can_hide = element.get("role") != "tabpanel" and element.tag not in ("html", "body")
        colour, opacity = _text_colour(declared, look.colour), _opacity(declared) if can_hide else 1
        shown = declared.get("visibility", "") if can_hide else ""
        return _Look(
            colour=colour,
            background=_background(declared, colour, look.background),
            size=_font_size(declared, look.size),
            opacity=look.opacity * opacity,
            is_visible=shown == "visible" or (look.is_visible and shown not in ("hidden", "collapse")),
            removed=_why_removed(declared, opacity) if can_hide else "",
            variables=variables,
        )

    def _will_be_shown(self, declared: Declared) -> bool:
        """Tell whether the element is set to fade in or slide open."""
        is_animated = declared.get("animation", declared.get("animation-name", "none")) != "none"
        return is_animated or (self._has_script and ("transition" in declared or "transform" in declared))


def _presentation(element: Any) -> Declared:
    """Give the styles that a browser takes from the element's tag and attributes."""
    declared = dict(_BROWSER_STYLES.get(element.tag, {}))
    if element.tag == "a" and element.get("href") is None:
        declared = {}
    for attribute, value in element.items():
        if attribute in _ATTRIBUTES:
            declared[_ATTRIBUTES[attribute]] = re.sub(r"^(?=[0-9a-f]{6}$)", "#", value.strip().lower())
        elif attribute in ("opacity", "font-size", "display", "visibility"):  # As SVG has them.
            declared[attribute] = value
        elif attribute == "hidden" and value != "until-found":
            declared["display"] = "none"
    return declared


def _expanded(value: str, variables: Declared) -> str:
    for _ in range(5):
        if "var(" not in value or len(value) > 1_000:
            break
        value = _VARIABLE.sub(lambda match: variables.get(match[1], match[2] or "unknown()").strip(), value)
    return value


def _floats(declared: Declared) -> bool:
    return declared.get("position") in ("absolute", "fixed")


def _text_colour(declared: Declared, inherited: Colour | None) -> Colour | None:
    is_outlined = declared.get("text-shadow", "none") != "none" or "-webkit-text-stroke" in declared
    if is_outlined or "text" in (declared.get("background-clip"), declared.get("-webkit-background-clip")):
        return None
    value = declared.get("-webkit-text-fill-color", declared.get("color", "inherit"))
    return inherited if value in _INHERITED else colour_of(value)


def _background(declared: Declared, text_colour: Colour | None, beneath: Colour | None) -> Colour | None:
    if "::background" in declared or "inset" in declared.get("box-shadow", ""):
        return None
    if declared.get("color-scheme", "").endswith("dark") and "light" not in declared["color-scheme"]:
        beneath = None
    fill: Colour | None = CLEAR
    has_image = False
    for name, value in declared.items():
        if name == "background-image":
            has_image = value not in ("", "none")
        elif name in ("background", "background-color"):
            fill = text_colour if value == "currentcolor" else _fill(value)
            if name == "background":
                has_image = "url(" in value or "gradient(" in value
    return None if has_image or fill is None else fill.over(beneath)


def _fill(background: str) -> Colour | None:
    """Find the colour among the parts of a background. A function that is no known colour makes it unknown."""
    if colours := [colour for part in components(background) if (colour := colour_of(part))]:
        return colours[-1]
    return None if "(" in background else CLEAR


def _font_size(declared: Declared, inherited: float | None) -> float | None:
    size = inherited
    for name, value in declared.items():
        if name == "font-size" and value not in _INHERITED:
            size = pixels(value, inherited, inherited)
        elif name == "font" and value not in _INHERITED:
            lengths = (word for word in components(value) if word == "0" or not word.isdigit())  # Not a weight.
            sizes = (pixels(length, inherited, inherited) for length in lengths)
            size = next((found for found in sizes if found is not None), None)
    scale = re.search(r"scale[xy]?\(\s*([\d.]+)", declared.get("transform", ""))
    factor = pixels(scale[1] if scale else declared.get("zoom", "1"), whole=1)
    return size if size is None or factor is None else size * factor


def _opacity(declared: Declared) -> float:
    filtered = re.search(r"opacity\(([^()]*)\)", declared.get("filter", ""))
    opacity = pixels(filtered[1] if filtered else declared.get("opacity", "1"), whole=1)
    return 1 if opacity is None else min(1, max(0, opacity))


def _why_removed(declared: Declared, opacity: float) -> str:
    if declared.get("display") == "none" or declared.get("content-visibility") == "hidden" or _is_clipped(declared):
        return visibility.HIDDEN
    if opacity < visibility.LEAST_OPACITY:
        return visibility.TRANSPARENT
    return visibility.OFF_PAGE if _is_off_page(declared) else ""


def _is_clipped(declared: Declared) -> bool:
    """Tell whether the element is cut down to a pixel or less."""
    if re.match(r"inset\((?:[5-9]\d|100)%\)|circle\(0(?:px|%)?[ )]", declared.get("clip-path", "")):
        return True
    if _floats(declared) and re.fullmatch(r"rect\((?:\s*[01](?:px)?\b[\s,]*){4}\)", declared.get("clip", "")):
        return True
    overflows = {declared.get(name) for name in ("overflow", "overflow-x", "overflow-y")}
    # A box of no height with padding is the usual way to keep a shape's proportions.
    keeps_proportions = "%" in declared.get("padding-bottom", declared.get("padding-top", ""))
    if overflows.isdisjoint({"hidden", "clip"}) or keeps_proportions:
        return False
    sizes = (pixels(declared.get(name, "")) for name in ("width", "height", "max-width", "max-height"))
    return any(size is not None and size <= 1 for size in sizes)


def _is_off_page(declared: Declared) -> bool:
    def length(name: str) -> float:
        return pixels(declared.get(name, "")) or 0

    moves = [length("text-indent"), length("margin-left"), length("margin-top")]
    for arguments in re.findall(r"translate\w*\(([^()]*)\)", declared.get("transform", "")):
        moves += [pixels(argument) or 0 for argument in arguments.split(",")]
    moves += [pixels(word) or 0 for word in declared.get("margin", "").split()]
    if min(moves) <= -_FAR:
        return True
    if not _floats(declared) and declared.get("position") != "relative":
        return False
    across = max(abs(length("left")), abs(length("right")))
    return min(length("left"), length("top")) <= -_FAR / 2 or across > 3 * SCREEN_WIDTH
