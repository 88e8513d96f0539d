"""Rich Text Format. It is turned into HTML, so that hidden text, strikes and tables are judged as in a web page."""

import html
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from rebut.readers import inline
from rebut.readers.boxes import MAX_NESTING, Block, placed, rejoined
from rebut.readers.content import Content, Paragraph, compose
from rebut.readers.document import Document
from rebut.readers.html import OMITTED, PLACE, html_blocks
from rebut.readers.maths import equation
from rebut.readers.package import TEMPLATE_STAMPS
from rebut.readers.rtf_groups import Group, Head, Word, bytes_in, groups_in, name_of, parsed, words_in
from rebut.readers.rtf_tables import Table
from rebut.readers.symbols import bullet, in_font
from rebut.readers.text import printable
from rebut.readers.values import iso_date

Settings = dict[str, int]  # The values of the control words that are in force.

_OF_TEXT = {"b", "i", "v", "f", "fs", "cf", "cb", "chcbpat", "highlight", "strike", "striked", "deleted", "revised"}
_OF_TEXT |= {"super", "sub", "up", "dn"}
_OF_PARAGRAPH = {"s", "outlinelevel", "intbl", "itap", "cbpat"}
_OMITTED = {
    "annotation": inline.COMMENTS,
    "pict": inline.PICTURES,
    "shppict": inline.PICTURES,
    "objdata": inline.OBJECTS,
}
_MARGINS = [f"{side}{pages}" for side in ("header", "footer") for pages in ("", "l", "r", "f")]
_READ = {"field", "fldrslt", "object", "result", "shp", "shpgrp", "shpinst", "do", "ud", "nesttableprops"}
_PAGE_FIELDS = (b"PAGE", b"NUMPAGES", b"SECTIONPAGES", b"PAGEREF", b"NOTEREF")
# The reader takes a colour that it cannot work out as visible. Word turns automatic type white on a dark fill.
_AUTOMATIC, _UNKNOWN_FILL = "color:revert", "background:url(unknown)"


def read_rtf(data: bytes) -> list[Document]:
    root, content = parsed(data), Content()
    blocks = [block for block in _blocks(root, content) if not _is_page_number(block)]
    content.parts = placed(rejoined(blocks))
    for properties in groups_in(root, "info"):
        for title in groups_in(properties, "title"):
            content.title = _Converter(root).bare_text(title)
        stamps = [words_in(stamp) for name in ("revtim", "creatim") for stamp in groups_in(properties, name)]
        times = ("{yr:04}-{mo:02}-{dy:02}T{hr:02}:{min:02}".format_map(Counter(stamp)) for stamp in stamps)
        content.date = next(
            (iso_date(time) for time in times if iso_date(time) and not time.startswith(TEMPLATE_STAMPS)), ""
        )
    return [compose(content)]


def rtf_blocks(data: bytes, content: Content) -> list[Block]:
    """Read RTF that is inside another kind of file, adding what is left out to `content`."""
    return _blocks(parsed(data), content)


def wrapped_html(data: bytes) -> str:
    """Take out the web page that Outlook has wrapped in RTF. Return "" if there is none."""
    if b"\\fromhtml" not in data[:200]:
        return ""
    root = parsed(data)
    return _Converter(root).bare_text(root[1:])


def _blocks(root: Group, content: Content) -> list[Block]:
    return html_blocks(_Converter(root).page(), content, converted=True)


def _is_page_number(block: Block) -> bool:
    """Say whether a block is what is left of "Page 1 of 3" in a header or a footer, once its fields are taken out."""
    return isinstance(block, Paragraph) and bool(block.location) and block.text.lower() in ("page", "page of")


@dataclass
class _Story:
    """The body, a note, a header or a text box, while it is written."""

    runs: list[tuple[str, str]] = field(default_factory=list)  # Of the open paragraph: its style, and its HTML.
    after: list[str] = field(default_factory=list)  # The open paragraph's notes and text boxes.
    blocks: list[str] = field(default_factory=list)
    tables: dict[int, Table] = field(default_factory=lambda: defaultdict(Table))  # Those that are open, by depth.


class _Converter:
    def __init__(self, root: Group) -> None:
        from striprtf.striprtf import destinations, specialchars

        self._root, self._head = root, Head(root)
        self._not_text = (destinations | {"nonesttables", "fonttbl", "colortbl"}) - _READ
        self._characters = specialchars | {"_": "-", "page": " ", "column": " "}
        self._margins: dict[str, None] = {}
        self._skipped = 0  # Characters still to pass over. They stand in for a Unicode one, for older programs.

    def page(self) -> str:
        body, style = self._story(self._root, {}), _AUTOMATIC
        for background in groups_in(self._root, "background"):
            if _fill_of(background) not in (None, b"16777215"):
                style += f";{_UNKNOWN_FILL}"
        return _paired(f'<body style="{style}">{body}{"".join(self._margins)}')

    def bare_text(self, group: Group, settings: Settings | None = None) -> str:
        """Give a group's text without its formatting, and without what is there only for programs that show RTF."""
        settings, pieces = dict(settings or {}), []
        for item in group:
            if isinstance(item, list):
                if name_of(item) == "htmltag" or not self._is_skipped(item):
                    pieces.append(
                        self.bare_text(item, settings | ({"htmlrtf": 0} if name_of(item) == "htmltag" else {}))
                    )
            elif isinstance(item, Word) and item.name in ("htmlrtf", "f", "uc"):
                settings[item.name] = 1 if item.value is None else item.value
            elif (text := self._text(item, settings)) and not settings.get("htmlrtf"):
                pieces.append(text)
        return _paired("".join(pieces))

    def _story(self, group: Group, settings: Settings) -> str:
        story = _Story()
        last = self._walk(group, {"uc": settings.get("uc", 1)}, story)
        self._end_paragraph(story, last)
        self._end_tables(story, 0)
        return "".join(story.blocks)

    def _walk(self, group: Group, settings: Settings, story: _Story) -> Settings:
        settings = dict(settings)
        for item in group:
            if isinstance(item, list):
                self._group(item, settings, story)
                self._skipped = 0
            elif isinstance(item, bytes) or not self._obey(item, settings, story):
                self._write(self._text(item, settings), settings, story)
        return settings

    def _group(self, group: Group, settings: Settings, story: _Story) -> None:
        name = name_of(group)
        if name in _OMITTED:
            _report(_OMITTED[name], story)
        elif name in _MARGINS:
            self._margins[f'<aside {PLACE}="the {name[:6]}">{self._story(group[1:], settings)}</aside>'] = None
        elif name in ("footnote", "shptxt", "dptxbxtext"):
            if not any(map(settings.get, ("v", "strike", "striked", "deleted"))):
                style = "" if name == "footnote" else _UNKNOWN_FILL
                story.after.append(f'<div style="{style}">{self._story(group, settings)}</div>')
        elif name in ("listtext", "pntext"):
            label, (font, _) = self.bare_text(group, settings).strip(), self._head.font(words_in(group).get("f"))
            is_number = (any(map(str.isalnum, label)) and len(label) > 1) or label.isdigit()
            self._write(label and f"{label if is_number else bullet(label, font)} ", {}, story)
        elif name == "field":
            self._field(group, settings, story)
        elif name == "mmath":
            for formula in groups_in(group, "moMath"):
                self._write(equation(self._formula(formula)), settings | {"f": -1}, story)
        elif name == "sp" and any(groups_in(group, "pict")):
            _report(inline.PICTURES, story)
        elif name == "sp" and bytes_in(group).startswith(b"gtextUNICODE"):  # A watermark.
            story.after += [f"<p>{html.escape(self.bare_text(text))}</p>" for text in groups_in(group, "sv")]
        elif name == "upr":  # The same text twice, and the second in Unicode.
            self._walk([*groups_in(group, "ud")], settings, story)
        elif not self._is_skipped(group):
            self._walk(group, settings | ({"nested": 1} if name == "nesttableprops" else {}), story)

    def _formula(self, group: Group) -> Any:
        """Give an equation as Word's elements. RTF has the same ones, each with an "m" before its name."""
        from lxml import etree

        element = etree.Element(name_of(group).removeprefix("m") or "r")
        inner = [item for item in group if isinstance(item, list)]
        if inner and element.tag != "r":
            element.extend(map(self._formula, inner))
        else:
            element.text = re.sub("[\ufffe\uffff]", "", printable(self.bare_text(group)))  # XML cannot hold these.
            element.set("val", element.text)
        return element

    def _is_skipped(self, group: Group) -> bool:
        name = name_of(group)
        return name in self._not_text or (group[:1] == [Word("*")] and name not in _READ)

    def _field(self, group: Group, settings: Settings, story: _Story) -> None:
        """Write a field's result, or the state of a form's box."""
        code = b"".join(map(bytes_in, groups_in(group, "fldinst"))).upper().split()[:1]
        if code and code[0].startswith(b"FORMCHECKBOX"):
            form = words_in(group)
            state = form.get("ffdefres", 0) if form.get("ffres", 25) == 25 else form["ffres"]  # 25 is "not set".
            self._write("☒" if state else "☐", settings | {"f": -1}, story)
        elif code and code[0].startswith(b"FORMDROPDOWN"):
            entries, chosen = list(groups_in(group, "ffl")), words_in(group).get("ffres", 0) % 25
            self._write("".join(map(self.bare_text, entries[chosen : chosen + 1])), settings, story)
        elif not (code and code[0] in _PAGE_FIELDS):
            self._walk(group, settings, story)

    def _obey(self, word: Word, settings: Settings, story: _Story) -> bool:
        """Act on a control word. Return False if it may stand for a character instead."""
        name, value = word.name, 1 if word.value is None else word.value
        if name in _OF_TEXT or name in _OF_PARAGRAPH or name == "uc":
            settings[name] = value
        elif name in ("plain", "pard", "nosupersub"):
            for ended in {"plain": _OF_TEXT, "pard": _OF_PARAGRAPH}.get(name, {"super", "sub"}):
                settings.pop(ended, None)
        elif name in ("par", "sect", "\n", "\r"):
            self._end_paragraph(story, settings)
        elif name in ("cell", "nestcell"):
            depth = 1 if name == "cell" else max(2, _depth(settings))
            self._end_paragraph(story, settings | {"itap": depth})
            story.tables[depth].end_cell()
        elif name in ("row", "nestrow"):
            story.tables[1 if name == "row" else max(2, _depth(settings))].end_row()
        elif name.startswith(("tr", "cl", "cellx")) and name != "clear":
            depth = max(2, _depth(settings)) if settings.get("nested") else 1
            story.tables[depth].define(name, value, self._head)
        else:
            return False
        return True

    def _text(self, item: Word | bytes, settings: Settings) -> str:
        if isinstance(item, bytes):
            kept, self._skipped = item[self._skipped :], max(0, self._skipped - len(item))
            return kept.decode(self._head.font(settings.get("f"))[1], "replace")
        if item.name == "u" and item.value is not None:
            self._skipped = max(0, settings.get("uc", 1))
            return chr(item.value % 0x10000)
        self._skipped = 0
        return str(self._characters.get(item.name, ""))

    def _write(self, text: str, settings: Settings, story: _Story) -> None:
        if not text:
            return
        if settings.get("deleted") or settings.get("revised"):
            _report(inline.TRACKED, story)
        if not settings.get("deleted"):
            style = self._style(settings)
            piece = html.escape(in_font(text, self._head.font(settings.get("f"))[0])).replace("\n", "<br>")
            if story.runs and story.runs[-1][0] == style:
                piece = story.runs.pop()[1] + piece
            story.runs.append((style, piece))

    def _style(self, settings: Settings) -> str:
        colour, highlight = (self._head.colour(settings.get(name, -1) or -1) for name in ("cf", "highlight"))
        shading = self._head.colour(settings.get("chcbpat") or settings.get("cb") or -1)
        rules = {
            "display:none": settings.get("v"),
            "text-decoration:line-through": settings.get("strike") or settings.get("striked"),
            "vertical-align:super": settings.get("super") or settings.get("up", 0) >= 5,
            "vertical-align:sub": settings.get("sub"),
            "font-size:1px": settings.get("fs", 24) < 3,  # In half points.
            "font-weight:bold": settings.get("b"),
            f"color:{colour or 'black'}": colour or highlight,
            f"background:{highlight or shading}": highlight or shading,
        }
        return ";".join(rule for rule, applies in rules.items() if applies)

    def _end_paragraph(self, story: _Story, settings: Settings) -> None:
        depth = _depth(settings)
        self._end_tables(story, depth)
        text = "".join(f'<span style="{style}">{piece}</span>' if style else piece for style, piece in story.runs)
        is_heading = settings.get("s") in self._head.headings or settings.get("outlinelevel", 9) < 9
        tag, shading = "h2" if is_heading else "p", self._head.colour(settings.get("cbpat") or -1)
        style = f' style="background:{shading}"' if shading else ""
        block = f"<{tag}{style}>{text}</{tag}>{''.join(story.after)}"
        if depth:
            story.tables[depth].add(block, is_bold=all("bold" in style for style, piece in story.runs if piece.strip()))
        else:
            story.blocks.append(block)
        story.runs, story.after = [], []

    def _end_tables(self, story: _Story, depth: int) -> None:
        """Close the tables that are deeper than a paragraph that follows them."""
        for deeper in range(max(story.tables, default=0), depth, -1):
            if written := story.tables[deeper].close():
                if deeper > 1:
                    story.tables[deeper - 1].add(written, is_bold=False)
                else:
                    story.blocks.append(written)


def _depth(settings: Settings) -> int:
    return min(max(settings.get("itap", 0), settings.get("intbl", 0), 0), MAX_NESTING + 1)


def _report(what: str, story: _Story) -> None:
    story.runs.append(("", f'<span {OMITTED}="{what}"></span>'))


def _fill_of(shape: Group) -> bytes | None:
    settings = (bytes_in(setting) for setting in groups_in(shape, "sp"))
    return next((text.removeprefix(b"fillColor") for text in settings if text.startswith(b"fillColor")), None)


def _paired(text: str) -> str:
    """Join the halves in which RTF writes a character beyond U+FFFF."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
