"""Markdown, line for line as it was typed, without what its reader would not see or would see struck out."""

import html
import re

from rebut.record.documents import Document
from rebut.sources.readers.boxes import Block, Grid
from rebut.sources.readers.content import Content, compose
from rebut.sources.readers.drawn import typed_parts
from rebut.sources.readers.html import html_blocks
from rebut.sources.readers.inline import COMMENTS, STRUCK, lowered, raised
from rebut.sources.readers.plain import decode, with_typed_boxes
from rebut.sources.readers.values import iso_date
from rebut.sources.readers.visibility import HIDDEN

_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n(.{0,20000}?)\n\1\n", re.DOTALL)
_UNTIL_TILDES = r"(?:[^\n~]|~(?!~)|\n(?![ \t]*\n))++"
_MARKUP = re.compile(
    rf"""(?P<code>^[ \t]*(?P<fence>`{{3,}}|~{{3,}})[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]{{1,500}}`|\\[~<])
    |(?P<comment><!--(?s:.*?)(?:-->|\Z)|^\[(?://|comment|_)\]:\ (?:\#|<>).*)
    |(?P<struck>~~(?=\S){_UNTIL_TILDES}(?<=\S)~~|(?<![\w~/])~(?=[^\W\d])[^~\n]{{1,200}}(?<=[\w.])~(?![\w~])
        |<(?P<tag>del|s|strike)(?:\s[^<>]*)?>(?:[^<]|<(?!/?(?P=tag)[\s>]))*+</(?P=tag)>
        |<span\s[^<>]*line-through[^<>]*>(?s:.{{0,5000}}?)</span>)
    |(?P<hidden><(?P<box>span|div|p)\s[^<>]*?(?:display:\s*none|(?<![-\w"'])hidden\b)[^<>]*>(?s:.{{0,5000}}?)</(?P=box)>)
    |<sup>(?P<raised>[^<\n]{{1,100}})</sup>|(?<=\d)\^(?P<power>-?\d+)\^
    |<sub>(?P<lowered>[^<\n]{{1,100}})</sub>
    |(?P<mark>(?<=\S)\[\^[\w-]{{1,40}}\])
    |(?P<checkbox><input\s[^<>]*checkbox[^<>]*>)
    |\(data:image/[^)\s]*\)""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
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
    """What is taken out leaves its line ends at the end of the paragraph, so that later lines keep their numbers."""
    kept: list[str] = []
    position, line, owed = 0, 1, 0
    for match in _MARKUP.finditer(text):
        before = text[position : match.start()]
        line += before.count("\n")
        if owed and "\n\n" in before:
            before, owed = before.replace("\n\n", "\n" * (owed + 2), 1), 0
        shown, position = _shown(match), match.end()
        for group, what in (("comment", COMMENTS), ("struck", STRUCK), ("hidden", HIDDEN)):
            if match[group]:
                content.unplaced.append((what, f"line {line}"))
                position += before.endswith(" ") and text[position : position + 1] == " "
        line += match[0].count("\n")
        lost = match[0].count("\n") - shown.count("\n")
        alone = text[match.start() - 1 : match.start()] in ("", "\n") and text[position : position + 1] in ("", "\n")
        kept += [before, shown + "\n" * lost * alone]
        owed += lost * (not alone)
    return "".join(kept) + text[position:].replace("\n\n", "\n" * (owed + 2), 1)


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
    for n, line in enumerate(each.lower() for each in lines):
        fenced ^= bool(_FENCE.match(line))
        if fenced or not (depth or line.lstrip().startswith("<table")):
            continue
        start = start if depth else n
        depth = max(0, depth + line.count("<table") - line.count("</table"))
        if not depth:
            blocks = html_blocks("\n".join(lines[start : n + 1]), content)
            for each in (each for block in blocks for each in (block.rows if isinstance(block, Grid) else [block])):
                each.location = f"line {start + 1}"
            found[start] = (n + 1, blocks)
    return found


def _cell(text: str) -> str:
    text = re.sub(r"<br ?/?>", ", ", _LINK.sub(r"\1", text))
    text = re.sub(r"(?<!\w)(\*\*?|__?|`)(?=\S)(.+?)(?<=\S)\1(?!\w)", r"\2", text)
    return html.unescape(re.sub(r"^\[( |x)\]", lambda match: "☐" if match[1] == " " else "☒", text))
