"""Equations on one line, from Word's markup and from MathML."""

from typing import Any

from rebut.readers.content import Unreadable
from rebut.readers.inline import grouped

# How the arguments of each construction are written.
_FORMS = {
    **dict.fromkeys(["f", "mfrac"], "{}/{}"),
    **dict.fromkeys(["sSup", "msup", "limUpp", "mover"], "{}^{}"),
    **dict.fromkeys(["sSub", "msub", "limLow", "munder"], "{}_{}"),
    **dict.fromkeys(["sSubSup", "msubsup", "munderover"], "{}_{}^{}"),
    "mroot": "{}^(1/{})",
}
_SEPARATORS = {"eqArr": "; ", "m": "; ", "mr": ", ", "mtable": "; ", "mtr": ", ", "func": " "}
_MAX_DEPTH = 100
_UNSEEN = ("annotation", "annotation-xml", "del", "moveFrom")


def equation(element: Any, depth: int = 0) -> str:
    """Write an equation on one line. Tags are expected without their namespaces."""
    if depth > _MAX_DEPTH:
        raise Unreadable(f"an equation is nested more than {_MAX_DEPTH} deep")
    tag = element.tag
    children = [child for child in element if not child.tag.endswith("Pr") and child.tag not in _UNSEEN]
    found = [equation(child, depth + 1) for child in children]
    if tag in _FORMS and len(found) == _FORMS[tag].count("{}"):
        written = _FORMS[tag].format(*map(grouped, found))
        return f" {written} " if "/" in _FORMS[tag] else f"{written} "  # So that 1½ is never 11/2.
    if tag == "rad" and len(found) == 2:
        return f"{grouped(found[1])}^(1/{found[0]})" if found[0] else f"√({found[1]})"
    if tag == "msqrt":
        return f"√({''.join(found)})"
    if tag in ("d", "mfenced"):
        return _sign(element, "begChr", "(") + ", ".join(found) + _sign(element, "endChr", ")")
    if tag == "nary" and len(found) == 3:
        limits = "".join(mark + grouped(text) for mark, text in zip("_^", found, strict=False) if text)
        return f"{_sign(element, 'chr', '∫')}{limits} {found[2]}"
    if tag == "r" and element.find("rPr/strike") is not None:
        return ""
    return _SEPARATORS.get(tag, "").join(found) if found else str(element.text or "")


def _sign(element: Any, name: str, default: str) -> str:
    given = element.find(f"{element.tag}Pr/{name}")
    return default if given is None else str(given.get("val", default))
