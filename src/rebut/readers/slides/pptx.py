"""PowerPoint decks: the slides that are shown, with their tables, charts and speaker's notes.

python-pptx does not serve here. It refuses slide shows and the strict format, passes over shapes that are saved in two
forms, and unpacks every picture and film with no limit on size.
"""

from collections.abc import Iterator
from typing import Any

from rebut.readers import inline, visibility
from rebut.readers.content import Content, Paragraph, compose
from rebut.readers.document import Document
from rebut.readers.maths import equation
from rebut.readers.office.charts import CHARTS, graphic
from rebut.readers.office.package import linked, opened
from rebut.readers.slides.layers import Rectangle
from rebut.readers.slides.order import HIDDEN_SLIDES, Box, add_slide, as_one_thought, check_slides
from rebut.readers.slides.visibility import SlideVisibility, Templates
from rebut.readers.symbols import bullet, in_font
from rebut.readers.tables.boxes import Block, CellBox, as_notes, placed, table
from rebut.readers.values import integer, is_on

_TITLES = ("title", "ctrTitle")
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


def read_pptx(data: bytes) -> list[Document]:
    content = Content()
    with opened(data, "a PowerPoint deck", ".pptx") as package:
        root, links = package.main("ppt/presentation.xml", "presentation")
        check_slides(len(slides := root.xpath("sldIdLst/sldId/@rid")))
        size = [integer(side) for side in root.xpath("sldSz/@cx") + root.xpath("sldSz/@cy")]
        templates = Templates(package)
        for number, name in enumerate(slides, 1):
            _Slide(templates, links[name][1], size, f"slide {number}", content).read()
        package.describe(content)
    return [compose(content)]


class _Slide:
    def __init__(self, templates: Templates, path: str, size: list[int], location: str, content: Content) -> None:
        self._package, self._location, self._content = templates.package, location, content
        self._root, self._links = self._package.xml(path), self._package.links(path)
        self._templates = templates
        self._visibility = SlideVisibility(self._root, self._links, templates, size)

    def read(self) -> None:
        if not is_on(self._root.get("show", "1")):
            self._report(HIDDEN_SLIDES)
            return
        titles, boxes = [], []
        for shape in self._shapes(self._root.findall("cSld/spTree/*")):
            blocks = self._blocks(shape)
            if _role(shape) in _TITLES:
                titles += [block.text for block in blocks if isinstance(block, Paragraph)]
            else:
                boxes.append(Box(self._visibility.frame(shape) or Rectangle(0, 0, 0, 0), blocks))
        add_slide(self._content, titles, boxes, self._location)
        self._content.parts += self._template_text()
        if linked(self._links, "comments"):
            self._report(inline.COMMENTS)
        self._location += ", notes"
        for notes in map(self._package.xml, linked(self._links, "notesSlide")):
            for body in notes.xpath("//sp[not(nvSpPr//ph) or nvSpPr//ph/@type = 'body']/txBody"):
                self._content.parts += placed(as_notes(self._paragraphs(body), self._location))

    def _template_text(self) -> Iterator[Paragraph]:
        """Read each text of the layouts and masters once, since one may say "Draft" or give the units."""
        for shape in self._visibility.template_shapes:
            text = "".join(shape.xpath("txBody//t/text()"))
            if text and text not in self._templates.read and not self._visibility.layers.why_removed(shape):
                self._templates.read.add(text)
                for paragraph in self._paragraphs(shape.find("txBody")):
                    yield Paragraph(paragraph.text, f"{self._location}, its template", "note")

    def _shapes(self, shapes: list[Any]) -> Iterator[Any]:
        """Yield the shapes that can be seen, with groups taken apart, and report the others."""
        for shape in shapes:
            if shape.xpath("*/cNvPr[@hidden = '1' or @hidden = 'true']"):
                self._report(visibility.HIDDEN)
            elif removed := self._visibility.layers.why_removed(shape):
                if shape.xpath(".//t[normalize-space()] | .//chart | .//relIds"):
                    self._report(removed)
            elif shape.tag in ("grpSp", "AlternateContent", "Choice"):
                yield from self._shapes(list(shape))
            else:
                yield shape

    def _blocks(self, shape: Any) -> list[Block]:
        if shape.tag == "graphicFrame":
            return self._frame(shape)
        if shape.tag == "pic":
            self._report(inline.PICTURES)
        body, role = shape.find("txBody"), _role(shape)
        if body is None or (role in ("dt", "sldNum") and body.find("p/fld") is not None):  # Set by the program.
            return []
        paragraphs = self._paragraphs(body, bulleted=role in ("body", "obj"))
        return [*(paragraphs if role else as_one_thought(paragraphs))]

    def _frame(self, frame: Any) -> list[Block]:
        if (grid := frame.find(".//tbl")) is not None:
            return table([self._row(row) for row in grid.iterfind("tr")], location=self._location)
        pointers = frame.xpath(".//chart | .//relIds")
        blocks = [
            block for pointer in pointers for block in graphic(pointer, self._package, self._links, self._location)
        ]
        if not blocks:
            self._report(CHARTS if pointers else inline.OBJECTS)
        return blocks

    def _row(self, row: Any) -> list[CellBox]:
        line: list[CellBox] = []
        for cell in row.iterfind("tc"):
            if line and is_on(cell.get("hMerge")):
                line[-1].across += 1
            else:
                # A table's style sets its first row in bold, if the table says that it has a header row.
                is_styled = row.xpath("not(preceding-sibling::tr) and ../tblPr[@firstRow = '1' or @firstRow = 'true']")
                bold = is_styled or not cell.xpath(".//r[not(rPr/@b = '1')]")
                line.append(CellBox([*self._paragraphs(cell)], joins_above=is_on(cell.get("vMerge")), bold=bold))
        return line

    def _paragraphs(self, body: Any, bulleted: bool = False) -> list[Paragraph]:
        found, counts = [], dict[int, int]()
        unseen = self._visibility.unseen_runs(body)
        for paragraph in body.iter("p"):
            written = inline.OpenParagraph()
            for run in paragraph:
                is_struck = _look(run).get("strike", "noStrike") != "noStrike"
                written.write(*_run(run), is_struck=is_struck, unseen=unseen.get(run, ""))
            sign, font = ("".join(paragraph.xpath(path)) for path in ("pPr/buChar/@char", "pPr/buFont/@typeface"))
            text = written.close(self._content, bullet(sign, font), self._location)
            if not text:
                continue
            depth = integer("".join(paragraph.xpath("pPr/@lvl")))
            counts = {level: count for level, count in counts.items() if level <= depth}
            if (numbered := paragraph.find("pPr/buAutoNum")) is not None:
                counts[depth] = counts.get(depth, integer(numbered.get("startAt"), 1) - 1) + 1
                label = _number_label(counts[depth], numbered.get("type", ""))
            else:
                counts.pop(depth, None)
                label = f"{bullet(sign, font)} " if sign or (bulleted and depth) else ""
            found.append(Paragraph(label + text, self._location, "item" if label else "paragraph"))
        return found

    def _report(self, what: str) -> None:
        self._content.report(what, self._location)


def _run(run: Any) -> inline.Run:
    if run.tag == "br":
        return "\n", ""
    if run.tag not in ("r", "fld") or run.get("type") == "slidenum":
        return "".join(map(equation, run.iter("oMath"))), ""
    text = run.findtext("t") or ""
    font = run.xpath("rPr/sym/@typeface" if "\uf020" <= text[:1] <= "\uf0ff" else "rPr/latin/@typeface")
    return in_font(text, "".join(font)), inline.script_of(integer(_look(run).get("baseline")))


def _number_label(count: int, style: str) -> str:
    """Write an item's number in a style such as `alphaLcParenBoth`."""
    number = inline.numeral(count, _NUMERALS.get(style[:7], "1"))
    if "ParenBoth" in style:
        return f"({number}) "
    return f"{number}) " if "Paren" in style else f"{number}. "


def _look(run: Any) -> dict[str, str]:
    return {name: value for settings in run.xpath("../pPr/defRPr | rPr") for name, value in settings.items()}


def _role(shape: Any) -> str:
    holder = shape.find("nvSpPr/nvPr/ph")
    return "" if holder is None else str(holder.get("type", "obj"))
