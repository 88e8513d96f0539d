"""Markdown, line for line as it was typed, without what its reader would not see or would see struck out."""

import html
import re
from collections.abc import Iterator

from rebut.readers.boxes import Block, Grid, placed
from rebut.readers.content import Content, compose
from rebut.readers.document import HIDDEN, Document
from rebut.readers.drawn import typed_parts
from rebut.readers.html import html_blocks
from rebut.readers.inline import COMMENTS, STRUCK, lowered, raised
from rebut.readers.plain import decode, with_typed_boxes
from rebut.readers.values import iso_date

_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n(.{0,20000}?)\n\1\n", re.DOTALL)
_UNTIL_TILDES = r"(?:[^\n~]|~(?!~)|\n(?![ \t]*\n))++"
_MARKUP = re.compile(
    rf"""(?P<code>^[ \t]*(?P<fence>`{{3,}}|~{{3,}})[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]{{1,500}}`|\\[~<])
    |(?P<comment><!--(?s:.*?)(?:-->|\Z)|^\[(?://|comment|_)\]:\ (?:\#|<>).*)
    |(?P<struck>~~(?=\S){_UNTIL_TILDES}(?<=\S)~~|(?<![\w~/])~(?=[^\W\d])[^~\n]{{1,200}}(?<=[\w.])~(?![\w~])
        |<(?P<tag>del|s|strike)(?:\s[^<>]*)?>(?:[^<]|<(?!/?(?P=tag)[\s>]))*+</(?P=tag)>
        |<span\s[^<>]*line-through[^<>]*>(?s:.{{0,5000}}?)</span>)
    |(?P<table>^[ \t]*<table\b)
    |<(?P<styled>[a-z][a-z0-9]*)(?=\s)[^<>]*?\s(?:style\s*=|(?:bg)?color\s*=|hidden\b)[^<>]*>
    |<sup>(?P<raised>[^<\n]{{1,100}})</sup>|(?<=\d)\^(?P<power>-?\d+)\^
    |<sub>(?P<lowered>[^<\n]{{1,100}})</sub>
    |(?P<mark>(?<=\S)\[\^[\w-]{{1,40}}\])
    |(?P<checkbox><input\s[^<>]*checkbox[^<>]*>)
    |\(data:image/[^)\s]*\)""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_MAX_ELEMENT = 100_000  # Characters within which an element's closing tag is looked for.
_VOID = ("img", "br", "hr", "input", "source", "col")
_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})[^`]*$")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")


def read_markdown(data: bytes) -> list[Document]:
    text, content = decode(data), Content(keeps_lines=True)
    front = match[2] if (match := _FRONT_MATTER.match(text)) else ""
    text = with_typed_boxes(_visible(text, content))
    content.parts = typed_parts(text, _cell, _html_tables(text.split("\n"), content))
    heading = re.match(r"\s*# (.+)", text[match.end() if match else 0 :])
    content.title = _field(front, "title") or (_cell(heading[1]) if heading else "")
    content.date = iso_date(_field(front, "date"))
    return [compose(content)]


def _field(front: str, name: str) -> str:
    match = re.search(rf"^{name} ?[:=](.*)", front, re.MULTILINE | re.IGNORECASE)
    return match[1].strip(" \"'") if match else ""


def _visible(text: str, content: Content) -> str:
    """Remove what a reader would not see.

    Its line ends move to the end of the paragraph, so that later lines keep their numbers.
    """
    kept: list[str] = []
    position, line, owed = 0, 1, 0
    for start, end, shown, omitted in _markup(text):
        before = text[position:start]
        line += before.count("\n")
        if owed and "\n\n" in before:
            before, owed = before.replace("\n\n", "\n" * (owed + 2), 1), 0
        position = end
        content.unplaced += [(what, f"line {line}") for what in omitted]
        if omitted and not shown and before.endswith(" ") and text[end : end + 1] == " ":
            position += 1
        line += text.count("\n", start, end)
        lost = text.count("\n", start, end) - shown.count("\n")
        alone = text[start - 1 : start] in ("", "\n") and text[position : position + 1] in ("", "\n")
        if alone:
            kept += [before, shown + "\n" * lost]
        else:
            kept += [before, shown]
            owed += lost
    return "".join(kept) + text[position:].replace("\n\n", "\n" * (owed + 2), 1)


def _markup(text: str) -> Iterator[tuple[int, int, str, list[str]]]:
    """Yield the start and end of each stretch that is not shown as typed, what it shows, and what is left out."""
    position = judged = 0  # HTML is judged once, from its outermost styled element.
    while match := _MARKUP.search(text, position):
        start, position = match.span()
        if not match["styled"] and not match["table"]:
            omitted = [COMMENTS] if match["comment"] else [STRUCK] if match["struck"] else []
            yield start, position, _shown(match), omitted
        elif start >= judged:
            judged = _element_end(text, match["styled"] or "table", position)
            if match["table"]:  # It is read as HTML later.
                continue
            inner = Content()
            blocks = html_blocks(text[start:judged], inner)
            if omitted := [what for what, _ in inner.unplaced if what.startswith(HIDDEN) or what == STRUCK]:
                position = judged
                yield start, judged, " ".join(compose(Content(placed(blocks))).text.split()), omitted


def _element_end(text: str, tag: str, position: int) -> int:
    """Find where an element that opens before `position` closes. One that never does ends with its paragraph."""
    if tag.lower() in _VOID:
        return position
    depth = 1
    for match in re.compile(rf"<(/?){tag}\b[^<>]*>", re.IGNORECASE).finditer(text, position, position + _MAX_ELEMENT):
        depth += -1 if match[1] else 1
        if not depth:
            return match.end()
    end = text.find("\n\n", position)
    return len(text) if end < 0 else end


def _shown(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 8) : match.start()]
    if high := match["raised"] or match["power"]:
        return raised(before, high)
    if match["lowered"]:
        return lowered(before, match["lowered"])
    if match["checkbox"]:
        return "☒" if "checked" in match[0].lower() else "☐"
    return match["code"] or ""


def _html_tables(lines: list[str], content: Content) -> dict[int, tuple[int, list[Block]]]:
    found: dict[int, tuple[int, list[Block]]] = {}
    start = depth = 0
    fenced = False
    for n, line in enumerate(map(str.lower, lines)):
        fenced ^= bool(_FENCE.match(line))
        if fenced or not (depth or line.lstrip().startswith("<table")):
            continue
        start = start if depth else n
        depth = max(0, depth + line.count("<table") - line.count("</table"))
        if not depth:
            blocks = html_blocks("\n".join(lines[start : n + 1]), content)
            for block in blocks:
                for part in block.rows if isinstance(block, Grid) else [block]:
                    part.location = f"line {start + 1}"
            found[start] = (n + 1, blocks)
    return found


def _cell(text: str) -> str:
    text = re.sub(r"<br ?/?>", ", ", _LINK.sub(r"\1", text))
    text = re.sub(r"(?<!\w)(\*\*?|__?|`)(?=\S)(.+?)(?<=\S)\1(?!\w)", r"\2", text)
    return html.unescape(re.sub(r"^\[( |x)\]", lambda match: "☐" if match[1] == " " else "☒", text))
