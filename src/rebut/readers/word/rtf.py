"""Rich Text Format: paragraphs and tables, without what is hidden or struck."""

import re
from dataclasses import dataclass, field, replace

from rebut.readers import inline, visibility
from rebut.readers.content import Content, Paragraph, compose
from rebut.readers.document import Document
from rebut.readers.symbols import bullet, in_font
from rebut.readers.tables.boxes import Block, CellBox, as_notes, margin_notes, placed, rejoined, table
from rebut.readers.visibility import BLACK, WHITE, Colour
from rebut.readers.word.rtf_runs import ASIDES, NOT_READ, Settings, runs_in, source_of

_NOT_READ = {"annotation": inline.COMMENTS, "pict": inline.PICTURES, "shppict": inline.PICTURES}
_OTHER = "equations, drop-down lists, watermarks and embedded objects were not read; save it as .docx"
_MARGINS = ("header", "footer")
_SLACK = 30  # Twentieths of a point. Edges of cells that are nearer than this are one.


def read_rtf(data: bytes) -> list[Document]:
    content = Content()
    content.parts = placed(rejoined(rtf_blocks(data, content)))
    return [compose(content)]


def rtf_blocks(data: bytes, content: Content) -> list[Block]:
    """Read RTF, adding what is left out to `content`."""
    source = source_of(data)
    reader = _Reader(source, content)
    if "gtextUNICODE" in source:
        content.report(_OTHER)
    for run in runs_in(source):
        reader.take(*run)
    return reader.finish()


def wrapped_html(data: bytes) -> str:
    """Take out the web page that Outlook has wrapped in RTF. Return "" if there is none."""
    runs = runs_in(source_of(data)) if b"\\fromhtml" in data[:200] else []
    shown = (run for run in runs if run[1].get("htmltag") or not run[1].get("htmlrtf"))
    return "".join(f"\n{text}" if word == "par" else text for word, _, text in shown)


@dataclass
class _Story(inline.OpenParagraph):
    """The body, or the notes, text boxes, headers or footers, while they are read."""

    blocks: list[Block] = field(default_factory=list)
    shapes: list[Settings] = field(default_factory=lambda: [{}])  # How each cell of the open row is defined.
    cells: list[CellBox] = field(default_factory=lambda: [CellBox(bold=True)])
    rows: list[list[tuple[int, CellBox]]] = field(default_factory=list)  # Each cell with its right edge.


class _Reader:
    def __init__(self, source: str, content: Content) -> None:
        self._content = content
        self._stories = {"": _Story()}
        listed = re.search(r"\\colortbl([^}]*)", source)
        entries = [
            re.findall(r"\\(?:red|green|blue)(\d{1,3})", entry) for entry in (listed[1] if listed else "").split(";")
        ]
        self._colours = {index: Colour(*map(int, entry)) for index, entry in enumerate(entries) if len(entry) == 3}
        symbolic = re.findall(r"\\f(\d{1,9})\\[^;]{0,200}?[ }](Symbol|Wingdings(?: 2)?)[;{]", source)
        self._fonts = {int(number): name for number, name in symbolic}
        self._headings = set(map(int, re.findall(r"(?i)\{\\s(\d{1,9})\\[^;]{0,999}?(?:heading \d|title);", source)))
        is_tinted = re.search(r"(?s)\\background\b.{0,500}?fillColor\}\s*\{\\sv (?!16777215)", source)
        self._page = None if is_tinted else WHITE

    def take(self, word: str, settings: Settings, text: str) -> None:
        story = self._stories.setdefault(next((name for name in ASIDES if name in settings), ""), _Story())
        if word in NOT_READ:
            story.omitted.append(_NOT_READ.get(word, _OTHER))
        elif word in ("par", "sect", "cell", *ASIDES):
            self._end_paragraph(story, settings, in_cell=word == "cell" or bool(settings.get("intbl")))
        elif word == "nestcell":  # A table within a cell is read as that cell's lines.
            story.write(" | ")
        elif word == "nesttableprops":
            story.runs[-1:] = [run for run in story.runs[-1:] if run[0] != " | "] + [("\n", "")]
        _lay_out(word, settings, story)
        if text and "nonesttables" not in settings:
            self._write(text, settings, story)

    def finish(self) -> list[Block]:
        blocks: list[Block] = []
        for name, story in self._stories.items():
            self._end_paragraph(story, {}, in_cell=False)
            if not name:
                blocks += story.blocks
            elif name.startswith(_MARGINS):
                blocks += margin_notes([(f"the {name[:6]}", story.blocks)])
            else:
                blocks += as_notes(story.blocks)
        return blocks

    def _write(self, text: str, settings: Settings, story: _Story) -> None:
        if settings.get("deleted") or settings.get("revised"):
            story.omitted.append(inline.TRACKED)
        if settings.get("deleted"):
            return
        if unseen := text.strip() and self._why_unseen(settings, story):
            story.write(text, unseen=unseen)
            return
        if "\ufffd" in text:
            story.omitted.append("some characters could not be read")
        font = self._fonts.get(settings.get("f", -1), "")
        is_label = "listtext" in settings or "pntext" in settings
        is_bullet = is_label and len(text.strip()) == 1 and (font or not (text.isascii() or text.strip().isalnum()))
        text = f"{bullet(text.strip(), font)} " if is_bullet else in_font(text.replace("\t", " "), font)
        script = inline.script_of(settings.get("super", 0) or -settings.get("sub", 0))
        story.write(text, script, is_struck=bool(settings.get("strike") or settings.get("striked")))
        if text.strip() and settings.get("intbl") and not settings.get("b"):
            story.cells[-1].bold = False

    def _why_unseen(self, settings: Settings, story: _Story) -> str:
        if settings.get("v"):
            return visibility.HIDDEN
        cell = story.shapes[: len(story.cells)][-1] if settings.get("intbl") else {}
        fills = [
            self._colours.get((settings | cell).get(name) or -1)
            for name in ("highlight", "chcbpat", "cbpat", "clcbpat")
        ]
        behind = next(filter(None, fills), None if "shptxt" in settings else self._page)
        # Word turns automatic text white on dark shading, but not on a dark highlight.
        colour = self._colours.get(settings.get("cf", -1), BLACK if fills[0] else None)
        return visibility.why_unseen(colour, [behind], settings.get("fs", 24) / 2)

    def _end_paragraph(self, story: _Story, settings: Settings, *, in_cell: bool) -> None:
        text = story.close(self._content)
        if in_cell:
            story.cells[-1].blocks.append(Paragraph(text))
            return
        unfinished = [block for cell in story.cells for block in cell.blocks]
        story.blocks += [*_table(story.rows), *unfinished]
        is_heading = settings.get("outlinelevel", 9) < 9 or settings.get("s") in self._headings
        story.blocks.append(Paragraph(text, kind="heading" if is_heading else "paragraph"))
        story.rows, story.cells = [], [CellBox(bold=True)]


def _lay_out(word: str, settings: Settings, story: _Story) -> None:
    """Act on a control word that defines or ends a cell or a row."""
    if word == "trowd":
        story.shapes = [{}]
    elif word in ("trhdr", "clcbpat", "clmrg", "clvmrg", "cellx"):
        story.shapes[-1][word] = settings["value"]
        if word == "cellx":
            story.shapes.append({})
    elif word == "cell":
        story.cells.append(CellBox(bold=True))
    elif word == "row":
        row: list[tuple[int, CellBox]] = []
        for number, cell in enumerate(story.cells[:-1]):
            shape = story.shapes[min(number, len(story.shapes) - 1)]
            cell = replace(cell, header="trhdr" in story.shapes[0], joins_above="clvmrg" in shape)
            if "clmrg" in shape and row:
                cell = replace(row[-1][1], blocks=row.pop()[1].blocks + cell.blocks)
            row.append((shape.get("cellx", 0), cell))
        story.rows.append(row)
        story.cells = story.cells[-1:]


def _table(rows: list[list[tuple[int, CellBox]]]) -> list[Block]:
    """Make a table. RTF gives only each cell's right edge, so a cell spans the widest row's edges that it reaches."""
    widest = [edge for edge, _ in max(rows, key=len, default=[])]
    for row in (row for row in rows if len(row) < len(widest)):
        column = 0
        for edge, cell in row:
            cell.across = max(1, sum(other <= edge + _SLACK for other in widest) - column)
            column += cell.across
    return table([[cell for _, cell in row] for row in rows]) if widest else []
