"""Markdown, line for line as it was typed, without what its reader would not see or would see struck out.

markdown-it finds the blocks, the code and the strikes. What is hidden or struck is then judged as in a web page.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from rebut.readers.content import Content, Paragraph, compose
from rebut.readers.document import Document
from rebut.readers.html.page import OMITTED, PLACE, html_blocks
from rebut.readers.inline import COMMENTS
from rebut.readers.plain import decode, with_typed_boxes
from rebut.readers.tables.boxes import Block, Grid
from rebut.readers.tables.typed import typed_parts
from rebut.readers.values import iso_date

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.{0,20000}?)\n\1[ \t]*\n", re.DOTALL)
_MAY_HAVE_MARKUP = re.compile(r"[<~^]|&#?\w+;|\(data:image|\]: #")
_COMMENT = f'<span {OMITTED}="{COMMENTS}"></span>'
_TAG = re.compile(r"<!--(?s:.*?)-->|</?([a-zA-Z][\w-]*)(?:[\s/][^<>]*)?>|<")
_STYLED = re.compile(r"\s(?:style\s*=|(?:bg)?color\s*=|hidden\b)", re.IGNORECASE)
_NEEDS_NO_END = ("br", "hr", "img", "input", "li", "p", "td", "th", "tr")
_STRIKE = re.compile(r"~~(?=\S)([^~<>\n]+)(?<=\S)~~")  # markdown-it does not look for these in a block of HTML.
# What common dialects add, and markdown-it does not know.
_EXTRAS = [
    (re.compile(r"(?<![\w~/\\])~(?=[^\W\d])([^~\n]{1,200})(?<=[\w.])~(?![\w~])"), r"<s>\1</s>"),
    (re.compile(r"(?<=\d)\^(-?\d+)\^"), r"<sup>\1</sup>"),
    (re.compile(r"(?<=\S)\[\^[\w-]{1,40}\]|\(data:image/[^)\s]*\)"), ""),
    (re.compile(r"^\[(?://|comment|_)\]: (?:#|&lt;>).*", re.MULTILINE), _COMMENT),
]


class _Span(NamedTuple):
    """The lines of one block, counted from 0. `kind` is the type of its token."""

    start: int
    end: int
    kind: str


def read_markdown(data: bytes) -> list[Document]:
    text, content = with_typed_boxes(decode(data)), Content(keeps_lines=True)
    front = _FRONT_MATTER.match(text)
    lines = text.split("\n")
    first = front[0].count("\n") if front else 0
    tables = _keep_what_is_seen(lines, first, content) if _MAY_HAVE_MARKUP.search(text) else {}
    content.parts = typed_parts("\n".join(lines), _cell, tables)
    heading = re.match(r"\s*# (.+)", "\n".join(lines[first:]))
    content.title = _field(front, "title") or (_cell(heading[1]) if heading else "")
    content.date = iso_date(_field(front, "date"))
    return [compose(content)]


def _field(front: re.Match[str] | None, name: str) -> str:
    match = re.search(rf"^{name} ?[:=](.*)", front[2] if front else "", re.MULTILINE | re.IGNORECASE)
    return match[1].strip(" \t\"'") if match else ""


@cache
def _parser(purpose: Literal["blocks", "markup", "words"]) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    if purpose == "markup":  # Emphasis and links stay as they were typed.
        rules = ["backticks", "escape", "html_inline", "strikethrough"]
        return MarkdownIt("zero", {"html": True}).enable(rules).disable("text_join")
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    return parser.disable("inline") if purpose == "blocks" else parser


def _keep_what_is_seen(lines: list[str], first: int, content: Content) -> dict[int, tuple[int, list[Block]]]:
    """Rewrite the lines from `first` on as they are shown. Return the tables written in HTML, by their first line."""
    spans = list(_spans(lines, first))
    closed = set(re.findall(r"</([a-z][\w-]*)", "\n".join(lines).lower()))
    page = "".join(_as_html("\n".join(lines[span.start : span.end]), span, closed) for span in spans)
    shown: dict[str, list[Block]] = defaultdict(list)
    for block in html_blocks(page, content, converted=True):
        if isinstance(block, Paragraph) or block.rows:
            shown[block.location if isinstance(block, Paragraph) else block.rows[0].location].append(block)
    tables = {}
    for start, end, _ in spans:
        blocks, typed = shown[f"line {start + 1}"], "\n".join(lines[start:end])
        paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
        text = "\n".join(paragraph.text for paragraph in paragraphs)
        if any(isinstance(block, Grid) for block in blocks):
            for paragraph in paragraphs:
                paragraph.text = " ".join(paragraph.text.split())
            tables[start], text = (end, blocks), ""
        if text.split() != typed.split():
            indent = typed[: len(typed) - len(typed.lstrip(" \t"))] if text else ""
            kept = [line.replace("\n", " ") for line in (indent + text).split("\n", end - start - 1)]
            lines[start:end] = kept + [""] * (end - start - len(kept))
    return tables


def _spans(lines: list[str], first: int) -> Iterator[_Span]:
    """Cut the lines into blocks. Lines that have no token, such as a link's definition, are blocks of their own."""
    text = "\n" * first + "\n".join(lines[first:])
    # A comment that is never closed is only text. CommonMark would hide the rest of the file.
    before, end, rest = text.rpartition("-->")
    position = first
    for token in _parser("blocks").parse(before + end + rest.replace("<!--", "!--")):
        is_leaf = token.type in ("paragraph_open", "heading_open", "tr_open", "html_block", "fence", "code_block")
        if is_leaf and token.map and token.map[0] >= position:
            yield from (_Span(index, index + 1, "") for index in range(position, token.map[0]) if lines[index].strip())
            position = min(token.map[1], len(lines))
            yield _Span(token.map[0], position, token.type)
    yield from (_Span(index, index + 1, "") for index in range(position, len(lines)) if lines[index].strip())


def _as_html(typed: str, span: _Span, closed: set[str]) -> str:
    """Write a block as HTML that shows what was typed. `closed` has the tags that the file closes somewhere."""
    opening = f'<div {PLACE}="line {span.start + 1}">'
    if span.kind == "html_block":  # It may open an element that holds the next blocks.
        bare = re.sub(r"(?m)^(?: {0,3}>)+", "", typed) if typed.lstrip().startswith(">") else typed
        return f"{opening}</div>" + _STRIKE.sub(r"<s>\1</s>", _TAG.sub(lambda tag: _tag(tag, closed), bare))
    if span.kind in ("fence", "code_block"):
        return f"{opening}<pre>{html.escape(typed)}</pre></div>"
    pieces = []
    for token in _parser("markup").parseInline(typed)[0].children or []:
        if token.type == "html_inline":
            is_line_in_cell = span.kind == "tr_open" and _is_break(token)
            pieces.append("&lt;br>" if is_line_in_cell else _TAG.sub(lambda tag: _tag(tag, closed), token.content))
        elif token.type == "code_inline":
            pieces.append(html.escape(f"{token.markup}{token.content}{token.markup}"))
        elif token.type == "text_special":  # An escaped character.
            pieces.append(html.escape(token.markup))
        elif token.tag == "s":
            pieces.append("<s>" if token.nesting > 0 else "</s>")
        else:
            text = token.content.replace("<", "&lt;") if token.type != "hardbreak" else "\\\n"
            for pattern, replacement in _EXTRAS:
                text = pattern.sub(replacement, text)
            pieces.append(text.replace("\n", "<br>"))
    return f"{opening}{''.join(pieces)}</div>"


def _is_break(token: "Token") -> bool:
    return token.type == "html_inline" and token.content.lower().startswith("<br")


def _tag(match: re.Match[str], closed: set[str]) -> str:
    """Pass a tag on if it is meant as HTML. One that is only mentioned, as in "a <title> or a List<T>", stays text."""
    from lxml.html.defs import tags

    if match[0].startswith("<!--"):
        return _COMMENT
    name = (match[1] or "").lower()
    is_html = name in _NEEDS_NO_END or (name in closed and name in tags and name != "title") or _STYLED.search(match[0])
    return match[0].replace("data-rebut-", "data-") if is_html else html.escape(match[0])


def _cell(text: str) -> str:
    """Give a cell's lines without their markup."""
    if re.search(r"[*_`\[<&\\]", text):
        tokens = _parser("words").parseInline(text)[0].children or []
        text = "".join("\n" if _is_break(token) else token.content for token in tokens)
    return re.sub(r"^\[( |x)\]", lambda match: "☐" if match[1] == " " else "☒", text)
