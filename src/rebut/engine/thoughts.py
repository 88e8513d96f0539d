"""Telling a model's private reasoning from its reply, where the server has left the two in one text."""

import re

_NAME = r"(?:[\w-]{1,20}:)?(?:think|thinking|thoughts?|reasoning)"
_TAG = re.compile(
    rf"<(?P<angle>/?){_NAME}>|\[(?P<square>/?)think\]|◁(?P<triangle>/?)think▷"
    r"|<\|(?P<bars>(?:begin_of|start|end_of|end)_(?:thought|thinking))\|>"
    r"|(?P<channel><\|channel>thought|<\|channel\|>analysis)|<channel\|>|<\|channel\|>final.{0,40}?<\|message\|>",
    re.IGNORECASE,
)


def split_reasoning(text: str) -> tuple[str, str]:
    """Return the visible text, and whatever follows a reasoning tag that never closes."""
    visible: list[str] = []
    position, inside = 0, None
    for tag in _TAG.finditer(text):
        family, closes = _read(tag)
        if inside is None and closes:  # Some chat templates open the block themselves.
            visible.clear()
        elif inside is None:
            visible.append(text[position : tag.start()])
            inside = family
        elif closes and family == inside:
            inside = None
        else:
            continue
        position = tag.end()
    rest = text[position:]
    if inside:
        return "".join(visible).strip(), rest.strip()
    return "".join([*visible, rest]).strip(), ""


def _read(tag: re.Match[str]) -> tuple[str, bool]:
    """Return the family that pairs a reasoning tag with its mate, and whether the tag closes."""
    text = tag[0].lower()
    if "channel" in text:
        return "channel", not tag["channel"]
    if tag["bars"]:
        return "bars", "end" in text
    return text.replace("/", ""), "/" in text
