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
from rebut.readers.office.package import MAX_UNPACKED_BYTES, Package, opened
from rebut.readers.office.themes import Theme
from rebut.readers.symbols import in_font
from rebut.readers.tables.boxes import Block, CellBox, as_notes, check_nesting, margin_notes, placed, rejoined, table
from rebut.readers.values import integer, is_on
from rebut.readers.word.styles import Numbering, Properties, WordStyles, properties
from rebut.readers.word.visibility import WordVisibility

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF", "NOTEREF")
_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo", "AlternateContent", "Choice")


def read_docx(data: bytes) -> list[Document]:
    with opened(data, "a Word document", ".docx", MAX_UNPACKED_BYTES) as package:
        content = _Word(package).read()
        package.describe(content)
    return [compose(content)]


@dataclass
class _Paragraph(inline.OpenParagraph):
    depth: int = 0
    style: str = ""
    is_off_page: bool = False
    after: list[Block] = field(default_factory=list)  # Its notes, text boxes and charts.


@dataclass
class _Field:
    code: str = ""
    in_result: bool = False


class _Word:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._root, self._links = package.main("word/document.xml", "document")
        self._styles = WordStyles(self._part("styles"))
        self._numbering = Numbering(self._part("numbering"))
        self._notes = {
            (note.tag, note.get("id")): note for kind in ("footnotes", "endnotes") for note in self._part(kind)
        }
        self._fields: list[_Field] = []  # They nest, and may run over paragraphs.
        self._content = Content()
        settings = self._part("settings")
        shows_page_colour = is_on(properties(settings).get("displayBackgroundShape"))
        self._visibility = WordVisibility(self._root, self._styles, Theme(self._part("theme")), shows_page_colour)

    def read(self) -> Content:
        margins = margin_notes(self._margins())  # First, since a picture in a header may lie behind the body.
        self._content.last_text = ""
        blocks = self._blocks(self._root[-1], 0) if len(self._root) else []
        self._content.parts = placed(rejoined(blocks)) + placed(margins)
        return self._content

    def _part(self, kind: str) -> Any:
        return self._package.linked_xml(self._links, kind, f"word/{kind}.xml")

    def _margins(self) -> Iterator[tuple[str, list[Block]]]:
        for name in dict.fromkeys(self._root.xpath("//headerReference/@rid | //footerReference/@rid")):
            kind, path = self._links.get(name, ("", ""))
            self._visibility.add_part(part := self._package.xml(path))
            yield f"the {kind}", self._blocks(part, 1)

    def _blocks(self, container: Any, depth: int) -> list[Block]:
        check_nesting(depth)
        blocks: list[Block] = []
        paragraph = _Paragraph(depth=depth)
        for element in _children(container):
            if element.tag == "tbl":
                blocks += self._table(element, depth + 1)
            elif element.tag == "altChunk":
                self._content.report(inline.OBJECTS)
            elif element.tag == "p":
                settings = self._styles.of_paragraph(element)
                paragraph.style = settings.get("pStyle", "")
                is_placed = depth > 0 or "ind" in settings or "framePr" in settings
                paragraph.is_off_page = is_placed and self._visibility.is_off_page(element)
                self._inline(element, paragraph)
                # With its mark deleted, a paragraph runs into the next.
                if not element.xpath("pPr/rPr/del | pPr/rPr/moveFrom") or element.getnext() is None:
                    blocks += self._finish(paragraph, settings)
                    paragraph = _Paragraph(depth=depth)
        return blocks + (self._finish(paragraph, {}) if paragraph.runs or paragraph.struck or paragraph.omitted else [])

    def _finish(self, paragraph: _Paragraph, settings: Properties) -> list[Block]:
        label = self._numbering.next_label(settings)
        text = paragraph.close(self._content, label)
        if not text:  # In a cell, an empty line keeps the later ones level with those of the next cell.
            return [Paragraph(""), *paragraph.after] if paragraph.depth else paragraph.after
        finished = Paragraph(f"{label} {text}".strip(), kind="item" if label else "paragraph")
        if self._styles.is_heading(settings) and not paragraph.depth:
            finished.kind = "heading"
            if self._styles.name(paragraph.style).lower() == "title":
                self._content.title = self._content.title or text
        return [finished, *paragraph.after]

    def _inline(self, container: Any, paragraph: _Paragraph) -> None:
        for element in container:
            match element.tag:
                case "r":
                    self._run(element, paragraph)
                case "oMath":
                    self._equation(element, paragraph)
                case "del" | "moveFrom":
                    paragraph.omitted.append(inline.TRACKED)
                case "ins" | "moveTo":
                    paragraph.omitted.append(inline.TRACKED)
                    self._inline(element, paragraph)
                case "sdt" if _is_unfilled(element):
                    paragraph.write("[not filled in]")
                case "sdt" if (box := element.find("sdtPr/checkbox")) is not None:
                    paragraph.write("☒" if is_on(properties(box).get("checked")) else "☐")
                case "fldSimple" if _is_page_field(element.get("instr", "")):
                    pass
                case "pPr" | "sdtPr" | "Fallback":
                    pass
                case _:
                    self._inline(element, paragraph)

    def _equation(self, element: Any, paragraph: _Paragraph) -> None:
        # A run of an equation has its own kind of settings first, and those of ordinary text last.
        for run in element.iter("r"):
            for settings in run.findall("rPr")[:-1]:
                run.remove(settings)
        reasons = [self._why_unseen(run, {}, paragraph) for run in element.iter("r")]
        if reasons and all(reasons):
            paragraph.omitted.append(reasons[0])
        else:
            paragraph.write(equation(element))

    def _run(self, run: Any, paragraph: _Paragraph) -> None:
        look = self._styles.of_run(run, paragraph.style)
        is_struck = is_on(look.get("strike")) or is_on(look.get("dstrike"))
        for element in _children(run):
            if element.tag in ("fldChar", "instrText"):
                self._field(element, paragraph)
            elif any(not open_field.in_result or _is_page_field(open_field.code) for open_field in self._fields):
                continue
            elif is_on(look.get("vanish")):
                if element.tag == "t" and (element.text or "").strip():
                    paragraph.omitted.append(visibility.HIDDEN)
            elif element.tag == "t":
                text = element.text or ""
                script = inline.OFFICE_SCRIPTS.get(
                    look.get("vertAlign", ""), "raised" if _is_lifted(look, text) else ""
                )
                unseen = text.strip() and self._why_unseen(run, look, paragraph)
                paragraph.write(in_font(text, look.get("rFonts", "")), script, is_struck=is_struck, unseen=unseen)
            elif is_struck:
                paragraph.write(_CHARACTERS.get(element.tag, ""), is_struck=True)
            else:
                self._other(element, paragraph)

    def _why_unseen(self, run: Any, settings: Properties, paragraph: _Paragraph) -> str:
        if paragraph.is_off_page:
            return visibility.OFF_PAGE
        return self._visibility.why_unseen(run, self._styles.look(run, paragraph.style, settings.get("rStyle", "")))

    def _other(self, element: Any, paragraph: _Paragraph) -> None:
        match element.tag:
            case "sym":
                paragraph.write(in_font(chr(int(element.get("char", "20"), 16)), element.get("font", "")))
            case "footnoteReference" | "endnoteReference":
                note = self._notes.pop((element.tag.removesuffix("Reference"), element.get("id")), [])
                outer, self._fields = self._fields, []
                paragraph.after += as_notes(self._blocks(note, paragraph.depth + 1))
                self._fields = outer
            case "commentReference":
                paragraph.omitted.append(inline.COMMENTS)
            case "drawing" | "pict" | "object":
                self._drawing(element, paragraph)
            case "ruby":
                self._inline(element.find("rubyBase"), paragraph)
            case "br" if element.get("type") in ("page", "column"):
                paragraph.write(" ")
            case tag:
                paragraph.write(_CHARACTERS.get(tag, ""))

    def _field(self, element: Any, paragraph: _Paragraph) -> None:
        """Track a field. Its code is not text, but its result is, and so is the state of a form's box or list."""
        stage = element.get("fldCharType")
        if stage == "begin":
            self._fields.append(_Field())
            if (box := element.find("ffData/checkBox")) is not None:
                state = properties(box)
                paragraph.write("☒" if is_on(state.get("checked", state.get("default"))) else "☐")
            if entries := element.xpath("ffData/ddList/listEntry/@val"):
                paragraph.write(entries[integer(properties(element.find("ffData/ddList")).get("result"))])
        elif self._fields and stage == "end":
            ended = self._fields.pop()
            if not ended.in_result and ended.code.split()[:1] in (["="], ["REF"], ["MERGEFIELD"], ["DOCPROPERTY"]):
                paragraph.omitted.append("fields without a stored result were left out")
        elif self._fields:
            self._fields[-1].in_result |= stage == "separate"
            self._fields[-1].code += element.text or ""

    def _drawing(self, element: Any, paragraph: _Paragraph) -> None:
        for child in element:
            if child.tag == "txbxContent":
                paragraph.after += self._blocks(child, paragraph.depth + 1)
            elif child.tag in ("chart", "relIds"):
                paragraph.after += (found := graphic(child, self._package, self._links, ""))
                if not found:
                    paragraph.omitted.append(CHARTS)
            elif child.tag == "textpath":  # A watermark.
                paragraph.after.append(Paragraph(child.get("string", "")))
            elif child.tag in ("blip", "imagedata", "OLEObject") and not paragraph.depth:
                paragraph.omitted.append(inline.OBJECTS if child.tag == "OLEObject" else inline.PICTURES)
            elif child.tag != "Fallback":
                self._drawing(child, paragraph)

    def _table(self, element: Any, depth: int) -> list[Block]:
        lines = []
        for row in (child for child in _children(element) if child.tag == "tr"):
            settings = properties(row.find("trPr"))
            if "del" in settings or is_on(settings.get("hidden")):
                self._content.report(inline.TRACKED if "del" in settings else visibility.HIDDEN)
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
    """Yield an element's children, looking through wrappers. Of a thing saved in two forms, yield the first."""
    for element in container:
        if element.tag == "sdt" and _is_unfilled(element):
            for index, text in enumerate(element.iter("t")):
                text.text = "" if index else "[not filled in]"
        yield from _children(element) if element.tag in _WRAPPERS else [element]


def _is_unfilled(control: Any) -> bool:
    return is_on(properties(control.find("sdtPr")).get("showingPlcHdr"))


def _is_page_field(code: str) -> bool:
    return any(word.upper() in _PAGE_FIELDS for word in code.split()[:1])


def _is_lifted(look: Properties, text: str) -> bool:
    """Say whether a run is raised by its position, in half points, as exponents are in files converted from PDF."""
    return len(text) <= 3 and integer(look.get("position")) >= 5
