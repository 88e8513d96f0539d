"""OpenDocument text, as LibreOffice saves it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rebut.readers import inline, visibility
from rebut.readers.content import Content, Paragraph, Unreadable, compose
from rebut.readers.document import Document
from rebut.readers.maths import equation
from rebut.readers.office.package import Package, opened
from rebut.readers.opendocument.visibility import Look, OdfVisibility, backdrop
from rebut.readers.symbols import bullet, in_font
from rebut.readers.tables.boxes import (
    MAX_SPAN,
    Block,
    CellBox,
    as_notes,
    check_nesting,
    margin_notes,
    placed,
    rejoined,
    table,
)
from rebut.readers.values import integer

_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_UNSEEN = (
    "page-number", "page-count", "note-ref", "ruby-text", "title", "desc", "number", "sequence-decls", "forms",
    "note-citation",
)  # fmt: skip
_MARGINS = [side + pages for side in ("header", "footer") for pages in ("", "-left", "-first")]


def read_odt(data: bytes) -> list[Document]:
    with opened(data, "an OpenDocument text", ".odt") as package:
        reader = TextReader(package)
        root = package.xml("content.xml")
        reader.learn(root)
        [body] = root.xpath("body/text")
        reader.content.parts = placed(rejoined(reader.blocks(body, 0))) + placed(margin_notes(reader.margins()))
        package.describe(reader.content)
    return [compose(reader.content)]


def _settings(style: Any) -> Look:
    """Read a style's settings. A strike may be given by its style, its type or both, so it gets one name."""
    found = {name: value for part in style.iterdescendants() for name, value in part.items()}
    if not style.xpath("text-properties/@opacity"):  # A fill has an opacity too, under the same name.
        found.pop("opacity", None)
    if opacity := style.xpath("string(graphic-properties/@opacity)"):
        found["fill-opacity"] = opacity
    if "color" in found:
        found = {"use-window-font-color": "false", "opacity": "100%"} | found
    strike = {found.get(f"text-line-through-{setting}") for setting in ("style", "type")} - {None}
    return found | ({"struck": "" if "none" in strike else "yes"} if strike else {})


@dataclass
class _Paragraph(inline.OpenParagraph):
    depth: int = 0
    after: list[Block] = field(default_factory=list)  # Its notes and frames.


class TextReader:
    def __init__(self, package: Package) -> None:
        if package.xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
            raise Unreadable("it is encrypted; save a copy without a password")
        self.package, self.content = package, Content()
        self.location = ""
        self._styles: dict[str, Any] = {}
        self._looks: dict[str | None, Look] = {}
        self._lists: dict[str, Any] = {}
        self._counts: dict[str, list[int]] = {}
        self._boxes: dict[str, bool] = {}
        self.shared = package.xml("styles.xml")
        self.visibility_check = OdfVisibility(self.look)
        self.learn(self.shared)

    def learn(self, root: Any) -> None:
        self._looks = {}
        self._styles |= {style.get("name"): style for style in root.iter("style")}
        self._lists |= {style.get("name"): style for style in root.iter("list-style")}
        self._lists[""] = next(root.iter("outline-style"), self._lists.get("", []))
        self._boxes |= {box.get("id"): box.get("current-state") == "checked" for box in root.iter("checkbox")}
        self.visibility_check.learn(root)

    def look(self, style: str | None) -> Look:
        if style not in self._looks:
            found: Look = {}
            chain = [style]
            while chain[-1] in self._styles and chain[-1] not in chain[:-1]:
                element = self._styles[chain[-1] or ""]
                found = _settings(element) | found
                chain.append(element.get("parent-style-name"))
            self._looks[style] = found | backdrop(found)
        return self._looks[style]

    def margins(self) -> Iterator[tuple[str, list[Block]]]:
        self.learn(self.shared)
        for part in self.shared.iter(*_MARGINS):
            if part.get("display") != "false":
                yield f"the {part.tag.partition('-')[0]}", self.blocks(part, 1)

    def blocks(self, container: Any, depth: int, look: Look | None = None, label: str = "") -> list[Block]:
        """Read an element's children. They inherit `look`, and `label` is the bullet that they stand behind."""
        check_nesting(depth)
        look = look or {}
        blocks: list[Block] = []
        for element in container:
            if element.tag in ("p", "h"):
                blocks += self._paragraph(element, depth, look, label)
            elif element.tag == "list":
                blocks += self._list(element, depth, look, "", [])
            elif element.tag == "table":
                rows = element.xpath("table-row | */table-row")
                lines = [self._row(row, depth + 1) for row in rows]
                blocks += table(lines, location=self.location)
            elif element.tag == "tracked-changes":
                if len(element):
                    self.content.report(inline.TRACKED)
            elif element.tag == "annotation":
                self.report(inline.COMMENTS)
            elif element.get("display") == "none" or element.get("is-hidden") == "true":
                self.report(visibility.HIDDEN)
            elif self.visibility_check.is_off_page(element):
                self.report(visibility.OFF_PAGE)
            elif element.tag in ("image", "object", "object-ole"):
                self.report(inline.PICTURES if element.tag == "image" else inline.OBJECTS)
            elif element.tag not in _UNSEEN and not element.tag.endswith("-source"):
                blocks += self.blocks(element, depth, look)
        return blocks

    def _paragraph(self, element: Any, depth: int, look: Look, label: str) -> list[Block]:
        paragraph = _Paragraph(depth=depth)
        self._inline(element, look, paragraph)
        text = paragraph.close(self.content, label, self.location)
        if element.tag == "h" and element.getparent().tag != "list-item" and element.get("is-list-header") != "true":
            level, counts = min(10, max(1, integer(element.get("outline-level"), 1))), self._counts.setdefault("", [])
            counts[:] = [*counts, *[0] * level][:level]
            counts[-1] += 1
            text = text and f"{self._label('', counts)} {text}".strip()
        if element.get("style-name") == "Title":
            self.content.title = self.content.title or text
        is_heading = (element.tag == "h" or element.get("style-name") == "Title") and not depth
        return [Paragraph(text, self.location, "heading" if is_heading else "paragraph"), *paragraph.after]

    def _inline(self, element: Any, look: Look, paragraph: _Paragraph) -> None:
        look = look | self.look(element.get("style-name"))
        self._write(element.text, element, look, paragraph)
        for child in element:
            if child.tag in _SPACES:
                if look.get("display") != "none":
                    paragraph.write(_SPACES[child.tag], is_struck=bool(look.get("struck")))
            elif child.tag == "annotation":
                paragraph.omitted.append(inline.COMMENTS)
            elif child.tag == "hidden-text" and child.get("is-hidden") == "true":
                paragraph.omitted.append(visibility.HIDDEN)
            elif child.tag == "note":
                if look.get("display") != "none" and not look.get("struck"):
                    paragraph.after += as_notes(self.blocks(child, paragraph.depth + 1))
            elif (state := self._state(child)) is not None:
                paragraph.write(state)
            elif child.tag in ("frame", "custom-shape", "g", "rect"):
                paragraph.after += self.blocks([child], paragraph.depth + 1)
            elif child.tag not in _UNSEEN:
                self._inline(child, look, paragraph)
            self._write(child.tail, element, look, paragraph)

    def _write(self, text: str | None, element: Any, look: Look, paragraph: _Paragraph) -> None:
        if not text:
            return
        if look.get("display") == "none":
            paragraph.write(text.strip(), unseen=visibility.HIDDEN)
            return
        position = look.get("text-position", "0")
        lift = {"super": 1, "sub": -1}.get(position.partition(" ")[0], integer(position))
        unseen = text.strip() and self.visibility_check.why_unseen(element, look)
        text = in_font(text.replace("\n", " "), look.get("font-name", ""))
        paragraph.write(text, inline.script_of(lift), is_struck=bool(look.get("struck")), unseen=unseen)

    def _state(self, element: Any) -> str | None:
        """Return what a box, an empty field or an equation shows."""
        if element.tag == "control" and element.get("control") in self._boxes:
            return "☒" if self._boxes[element.get("control")] else "☐"
        if element.tag == "fieldmark" and "CHECKBOX" in element.get("type", ""):
            return "☒" if element.xpath("param[@name = 'Checkbox_Checked'][@value = 'true']") else "☐"
        if element.tag == "placeholder" or element.get("showing-place-holder") == "true":
            return "[not filled in]"
        for path in element.xpath("object/@href") if element.tag == "frame" else []:
            if (root := self.package.xml(f"{path.removeprefix('./')}/content.xml")).tag == "math":
                return equation(root)
        return None

    def _list(self, element: Any, depth: int, look: Look, style: str, outer: list[int]) -> list[Block]:
        style = element.get("style-name", style)
        continues = element.get("continue-numbering") == "true" or element.get("continue-list")
        last = self._counts.get(style or "?", [])
        count = last[len(outer)] if (continues or outer) and last[: len(outer)] == outer and last[len(outer) :] else 0
        blocks: list[Block] = []
        for item in element:
            if opens := item.tag == "list-item" and len(item) > 0 and item[0].tag != "list":
                start = self._level(style, len(outer)).get("start-value", "1")
                count = integer(item.get("start-value"), count + integer(start)) - integer(start) + 1
                self._counts[style or "?"] = [*outer, count]
            label = self._label(style, [*outer, count]) if opens else ""
            for child in item:
                if child.tag == "list":
                    blocks += self._list(child, depth, look, style, [*outer, count or 1])
                    continue
                for block in self.blocks([child], depth, look, label):
                    if label and isinstance(block, Paragraph) and block.text:
                        block.text, label = f"{label} {block.text}", ""
                        block.kind = "item" if block.kind == "paragraph" else block.kind
                    blocks.append(block)
        return blocks

    def _level(self, style: str, depth: int) -> Look:
        levels = self._lists.get(style, [])
        return next((dict(level.items()) for level in levels if level.get("level") == str(depth + 1)), {})

    def _label(self, style: str, counts: list[int]) -> str:
        level = self._level(style, len(counts) - 1)
        if not level.get("num-format"):
            return bullet(level.get("bullet-char", "")) if "bullet-char" in level or (style and not level) else ""
        numbers = []
        for depth, count in enumerate(counts):
            settings = self._level(style, depth)
            numbers.append(
                inline.numeral(count + integer(settings.get("start-value"), 1) - 1, settings.get("num-format", "1"))
            )
        shown = ".".join(numbers[-integer(level.get("display-levels"), 1) :])
        return f"{level.get('num-prefix', '')}{shown}{level.get('num-suffix', '')}".strip()

    def _row(self, row: Any, depth: int) -> list[CellBox]:
        header = row.getparent().tag == "table-header-rows"
        return [
            CellBox(
                self.blocks(cell, depth),
                max(1, integer(cell.get("number-columns-spanned"), 1)),
                integer(cell.get("number-rows-spanned"), 1),
                header=header,
            )
            for cell in row.iterfind("table-cell")
            for _ in range(min(MAX_SPAN, integer(cell.get("number-columns-repeated"), 1)))
        ]

    def report(self, what: str) -> None:
        if self.location:
            self.content.report(what, self.location)
        else:
            self.content.report_near(what, "")
