"""Word documents as they print, with tracked changes accepted.

No library serves here. mammoth passes hidden, white and tiny text as if it were visible, drops equations, and takes
three times as long. python-docx gives no clause numbers, equations or form values.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rebut.readers import inline, visibility
from rebut.readers.content import Content, Paragraph, compose
from rebut.readers.document import Document
from rebut.readers.maths import equation
from rebut.readers.office.charts import CHARTS, graphic
from rebut.readers.office.package import MAX_UNPACKED_BYTES, Package, linked, opened
from rebut.readers.office.themes import Theme
from rebut.readers.symbols import in_font
from rebut.readers.tables.boxes import Block, CellBox, check_nesting, placed, rejoined, table
from rebut.readers.values import integer
from rebut.readers.word.styles import Numbering, Properties, WordStyles, is_on, properties
from rebut.readers.word.visibility import WordVisibility

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SCRIPTS: dict[str, inline.Script] = {"superscript": "raised", "subscript": "lowered"}
_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF", "NOTEREF")
_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo", "AlternateContent", "Choice")


def read_docx(data: bytes) -> list[Document]:
    with opened(data, "a Word document", ".docx", MAX_UNPACKED_BYTES) as package:
        content = _Word(package).read()
        package.describe(content)
    return [compose(content)]


@dataclass
class _Line:
    """A paragraph while it is read."""

    depth: int
    style: str = ""
    is_off_page: bool = False
    runs: list[inline.Run] = field(default_factory=list)
    struck: list[inline.Run] = field(default_factory=list)
    omitted: list[str] = field(default_factory=list)
    after: list[Block] = field(default_factory=list)  # Its notes, text boxes and charts.


@dataclass
class _Field:
    code: str = ""
    in_result: bool = False


class _Word:
    def __init__(self, package: Package) -> None:
        self._package, self._main = package, package.main("word/document.xml")
        self._links = package.links(self._main)
        self._styles = WordStyles(self._part("styles"))
        self._numbering = Numbering(self._part("numbering"))
        self._notes = {
            (note.tag, note.get("id")): note for kind in ("footnotes", "endnotes") for note in self._part(kind)
        }
        self._fields: list[_Field] = []  # They nest, and may run over paragraphs.
        self._content = Content()
        self._earlier = ""  # The last paragraph that had text.
        self._root = package.xml(self._main)
        if self._root.tag != "document":
            raise KeyError(self._root.tag)
        settings = self._part("settings")
        shows_page_colour = is_on(properties(settings).get("displayBackgroundShape"))
        self._visibility = WordVisibility(self._root, self._styles, Theme(self._part("theme")), shows_page_colour)

    def read(self) -> Content:
        margins = self._margins(self._root)  # First, since a picture in a header may lie behind the body.
        self._earlier = ""
        blocks = self._blocks(self._root[-1], 0) if len(self._root) else []
        self._content.parts = placed(rejoined(blocks)) + placed(margins)
        return self._content

    def _part(self, kind: str) -> Any:
        return self._package.xml(next(iter(linked(self._links, kind)), f"word/{kind}.xml"))

    def _margins(self, root: Any) -> list[Block]:
        """Read each header and footer once, since one may say "Draft" or give the units."""
        found: dict[str, Block] = {}
        for name in dict.fromkeys(root.xpath("//headerReference/@rid | //footerReference/@rid")):
            kind, path = self._links.get(name, ("", ""))
            self._visibility.add_part(part := self._package.xml(path))
            for block in self._blocks(part, 1):
                if isinstance(block, Paragraph):
                    if block.text.lower() in ("", "page", "page of") or not any(map(str.isalnum, block.text)):
                        continue
                    block = Paragraph(block.text, f"the {kind}", "note")
                found.setdefault(repr(block), block)
        return list(found.values())

    def _blocks(self, container: Any, depth: int) -> list[Block]:
        check_nesting(depth)
        blocks: list[Block] = []
        line = _Line(depth)
        for element in _children(container):
            if element.tag == "tbl":
                blocks += self._table(element, depth + 1)
            elif element.tag == "altChunk":
                self._content.unplaced.append((inline.OBJECTS, ""))
            elif element.tag == "p":
                settings = self._styles.of_paragraph(element)
                line.style = settings.get("pStyle", "")
                is_placed = depth > 0 or "ind" in settings or "framePr" in settings
                line.is_off_page = is_placed and self._visibility.is_off_page(element)
                self._inline(element, line)
                # With its mark deleted, a paragraph runs into the next.
                if not element.xpath("pPr/rPr/del | pPr/rPr/moveFrom") or element.getnext() is None:
                    blocks += self._finish(line, settings)
                    line = _Line(depth)
        return blocks + (self._finish(line, {}) if line.runs or line.struck or line.omitted else [])

    def _finish(self, line: _Line, settings: Properties) -> list[Block]:
        label = self._numbering.next_label(settings)
        text, struck = inline.standing(line.runs, line.struck, label)
        self._content.unplaced += [inline.left_out(what, text, self._earlier) for what in struck + line.omitted]
        if not text:  # In a cell, an empty line keeps the later ones level with those of the next cell.
            return [Paragraph(""), *line.after] if line.depth else line.after
        self._earlier = text
        paragraph = Paragraph(f"{label} {text}".strip(), kind="item" if label else "paragraph")
        if self._styles.is_heading(settings) and not line.depth:
            paragraph.kind = "heading"
            if self._styles.name(line.style).lower() == "title":
                self._content.title = self._content.title or text
        return [paragraph, *line.after]

    def _inline(self, container: Any, line: _Line) -> None:
        for element in container:
            match element.tag:
                case "r":
                    self._run(element, line)
                case "oMath":
                    self._equation(element, line)
                case "del" | "moveFrom":
                    line.omitted.append(inline.TRACKED)
                case "ins" | "moveTo":
                    line.omitted.append(inline.TRACKED)
                    self._inline(element, line)
                case "sdt" if _is_unfilled(element):
                    line.runs.append(("[not filled in]", ""))
                case "sdt" if (box := element.find("sdtPr/checkbox")) is not None:
                    line.runs.append(("☒" if is_on(properties(box).get("checked")) else "☐", ""))
                case "fldSimple" if _is_page_field(element.get("instr", "")):
                    pass
                case "pPr" | "sdtPr" | "Fallback":
                    pass
                case _:
                    self._inline(element, line)

    def _equation(self, element: Any, line: _Line) -> None:
        # A run of an equation has its own kind of settings first, and those of ordinary text last.
        for run in element.iter("r"):
            for settings in run.findall("rPr")[:-1]:
                run.remove(settings)
        reasons = [self._why_unseen(run, {}, line) for run in element.iter("r")]
        if reasons and all(reasons):
            line.omitted.append(reasons[0])
        else:
            line.runs.append((equation(element), ""))

    def _run(self, run: Any, line: _Line) -> None:
        look = self._styles.of_run(run, line.style)
        is_struck = is_on(look.get("strike")) or is_on(look.get("dstrike"))
        for element in _children(run):
            if element.tag in ("fldChar", "instrText"):
                self._field(element, line)
            elif any(not open_field.in_result or _is_page_field(open_field.code) for open_field in self._fields):
                continue
            elif is_on(look.get("vanish")):
                if element.tag == "t" and (element.text or "").strip():
                    line.omitted.append(visibility.HIDDEN)
            elif element.tag == "t" and (element.text or "").strip() and (unseen := self._why_unseen(run, look, line)):
                line.runs.append((" " if element.text != element.text.strip() else "", ""))
                if any(map(str.isalnum, element.text)):
                    line.omitted.append(unseen)
            elif element.tag == "t":
                script = _SCRIPTS.get(look.get("vertAlign", ""), "raised" if _is_lifted(look, element.text) else "")
                text = in_font(element.text or "", look.get("rFonts", ""))
                (line.struck if is_struck else line.runs).append((text, script))
            elif is_struck:
                line.struck.append((_CHARACTERS.get(element.tag, ""), ""))
            else:
                self._other(element, line)

    def _why_unseen(self, run: Any, settings: Properties, line: _Line) -> str:
        if line.is_off_page:
            return visibility.OFF_PAGE
        return self._visibility.why_unseen(run, self._styles.look(run, line.style, settings.get("rStyle", "")))

    def _other(self, element: Any, line: _Line) -> None:
        match element.tag:
            case "sym":
                line.runs.append((in_font(chr(int(element.get("char", "20"), 16)), element.get("font", "")), ""))
            case "footnoteReference" | "endnoteReference":
                note = self._notes.pop((element.tag.removesuffix("Reference"), element.get("id")), [])
                outer, self._fields = self._fields, []
                blocks = self._blocks(note, line.depth + 1)
                self._fields = outer
                line.after += [
                    Paragraph(block.text, kind="note") if isinstance(block, Paragraph) else block for block in blocks
                ]
            case "commentReference":
                line.omitted.append(inline.COMMENTS)
            case "drawing" | "pict" | "object":
                self._drawing(element, line)
            case "ruby":
                self._inline(element.find("rubyBase"), line)
            case "br" if element.get("type") in ("page", "column"):
                line.runs.append((" ", ""))
            case tag:
                line.runs.append((_CHARACTERS.get(tag, ""), ""))

    def _field(self, element: Any, line: _Line) -> None:
        """Track a field. Its code is not text, but its result is, and so is the state of a form's box or list."""
        stage = element.get("fldCharType")
        if stage == "begin":
            self._fields.append(_Field())
            if (box := element.find("ffData/checkBox")) is not None:
                state = properties(box)
                line.runs.append(("☒" if is_on(state.get("checked", state.get("default"))) else "☐", ""))
            if entries := element.xpath("ffData/ddList/listEntry/@val"):
                line.runs.append((entries[integer(properties(element.find("ffData/ddList")).get("result"))], ""))
        elif self._fields and stage == "end":
            ended = self._fields.pop()
            if not ended.in_result and ended.code.split()[:1] in (["="], ["REF"], ["MERGEFIELD"], ["DOCPROPERTY"]):
                line.omitted.append("fields without a stored result were left out")
        elif self._fields:
            self._fields[-1].in_result |= stage == "separate"
            self._fields[-1].code += element.text or ""

    def _drawing(self, element: Any, line: _Line) -> None:
        for child in element:
            if child.tag == "txbxContent":
                line.after += self._blocks(child, line.depth + 1)
            elif child.tag in ("chart", "relIds"):
                line.after += (found := graphic(child, self._package, self._links, ""))
                if not found:
                    line.omitted.append(CHARTS)
            elif child.tag == "textpath":  # A watermark.
                line.after.append(Paragraph(child.get("string", "")))
            elif child.tag in ("blip", "imagedata", "OLEObject") and not line.depth:
                line.omitted.append(inline.OBJECTS if child.tag == "OLEObject" else inline.PICTURES)
            elif child.tag != "Fallback":
                self._drawing(child, line)

    def _table(self, element: Any, depth: int) -> list[Block]:
        lines = []
        for row in (child for child in _children(element) if child.tag == "tr"):
            settings = properties(row.find("trPr"))
            if "del" in settings or is_on(settings.get("hidden")):
                self._content.unplaced.append((inline.TRACKED if "del" in settings else visibility.HIDDEN, ""))
                continue
            line = [CellBox(across=before)] if (before := integer(settings.get("gridBefore"))) else []
            for cell in (child for child in _children(row) if child.tag == "tc"):
                shape = properties(cell.find("tcPr"))
                across = max(1, integer(shape.get("gridSpan"), 1))
                if line and shape.get("hMerge", "restart") != "restart":
                    line[-1].across += across
                    continue
                joins, header = shape.get("vMerge", "restart") != "restart", is_on(settings.get("tblHeader"))
                bold = not cell.xpath(".//r[t][not(rPr/b) or rPr/b/@val = '0']")
                line.append(CellBox(self._blocks(cell, depth), across, 1, joins, header, bold))
            lines.append(line)
        return table(lines, properties(element.find("tblPr")).get("tblCaption", ""))


def _children(container: Any) -> Iterator[Any]:
    """Yield an element's children, looking through controls and other wrappers.

    Of two forms of one thing, only the first.
    """
    for element in container:
        if element.tag == "sdt" and _is_unfilled(element):
            for n, text in enumerate(element.iter("t")):
                text.text = "" if n else "[not filled in]"
        yield from _children(element) if element.tag in _WRAPPERS else [element]


def _is_unfilled(control: Any) -> bool:
    return is_on(properties(control.find("sdtPr")).get("showingPlcHdr"))


def _is_page_field(code: str) -> bool:
    return any(word.upper() in _PAGE_FIELDS for word in code.split()[:1])


def _is_lifted(look: Properties, text: str | None) -> bool:
    """Say whether a run is raised by its position, in half points, as exponents are in files converted from PDF."""
    return integer(look.get("position")) >= 5 and len(text or "") <= 3 if "position" in look else False
