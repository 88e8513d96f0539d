"""Web pages: all that a reader sees, but for menus. Losing content is worse than keeping a menu."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from rebut.readers.content import Content, Paragraph, Unreadable, compose
from rebut.readers.document import HIDDEN, Document
from rebut.readers.html.marks import box_of, comments_in, is_note_mark, is_reply
from rebut.readers.inline import COMMENTS, PICTURES, STRUCK, OpenParagraph, joined, numeral, script_of
from rebut.readers.maths import equation
from rebut.readers.plain import decode
from rebut.readers.tables.boxes import Block, CellBox, Grid, check_nesting, placed, table
from rebut.readers.text import BOXES
from rebut.readers.values import integer, iso_date

# In Markdown that was converted to HTML, these say where the text that follows stood, and what was left out.
PLACE, OMITTED = "data-rebut-place", "data-rebut-omitted"

MENUS = "menus and the small print of footers were left out"

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt", "fieldset",
    "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "ol", "p", "pre",
    "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_UNSEEN = {"title", "script", "style", "template", "datalist", "rt", "rp", "desc", "xml"}
_OF_TABLE = {"caption", "thead", "tbody", "tfoot", "tr", "td", "th"}
_WITHOUT_VALUE = {"checkbox", "radio", "hidden", "password", "submit", "button", "reset", "image", "search"}
_MENU_ROLES = {"navigation", "search", "menu", "menubar"}
_FURNITURE = {"mw-editsection", "mw-cite-backlink", "mw-jump-link", "skip-link", "katex-html"}
_SMALL_PRINT = re.compile(r"©|cookie|privacy|rights reserved|copyright", re.IGNORECASE)
_CHARSET = re.compile(rb"""<(?:meta|\?xml)\s[^>]*(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_DATES = ("article:modified_time", "article:published_time", "date", "dc.date", "dcterms.date", "datepublished")


def read_html(data: bytes) -> list[Document]:
    page, content = decode_page(data), Content()
    if "\ufffd" in page:
        content.report("some characters could not be read in the declared character set")
    root = _parse(page)
    reader = _Page(root, content)
    content.parts = placed(reader.read(root))
    content.date = _date(root)
    content.title = root.findtext("head/title") or reader.heading
    return [compose(content)]


def decode_page(data: bytes, charset: str | None = None) -> str:
    """Turn a page into text, in the character set that its email gives, or else the one that it declares itself."""
    declared = _CHARSET.search(data[:4_096])
    return decode(data, charset or (declared[1].decode() if declared else None))


def _date(root: Any) -> str:
    metas = {
        (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower(): meta.get("content", "")
        for meta in root.iter("meta")
    }
    dates = [metas.get(name, "") for name in _DATES] + root.xpath("//time[@pubdate]/@datetime")
    return next(filter(None, map(iso_date, dates)), "")


def html_blocks(page: str, content: Content, *, converted: bool = False) -> list[Block]:
    """Read HTML that is inside another kind of file, adding what is left out to `content`.

    Only Markdown that was `converted` may use `PLACE` and `OMITTED`.
    """
    root = _parse(page)
    return _Page(root, content, converted).read(root)


def _parse(page: str) -> Any:
    from lxml import etree

    # The parser drops what follows these closing tags, which a browser shows.
    page = re.sub(r"</(?:body|html)\s*>|\A\s*<\?xml[^>]*>", "", page, flags=re.IGNORECASE)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(page.encode(errors="replace") + b"<p></p>", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise Unreadable("its elements are nested more than 2,000 deep")
    return etree.Element("html") if root is None else root


@dataclass(slots=True)
class StyledParagraph(Paragraph):
    """A paragraph with its stretches of text and the look of each. In an email, a look may tell two writers apart."""

    looks: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class _Flow(OpenParagraph):
    """The blocks of the page or of one cell, and the paragraph that is still open."""

    depth: int = 0
    blocks: list[Block] = field(default_factory=list)
    looks: list[tuple[str, str]] = field(default_factory=list)
    marker: str = ""
    unlinked: bool = False  # Whether the open paragraph has any words outside links.

    @property
    def opens_with_box(self) -> bool:
        return self.marker.rstrip()[-1:] in BOXES


class _Page:
    def __init__(self, root: Any, content: Content, converted: bool = False) -> None:
        from rebut.readers.html.styles import HtmlStyles

        self.heading = ""  # The first of the highest rank.
        self._styles = HtmlStyles(root)
        self._comments = comments_in(root)
        self._content, self._is_converted = content, converted
        self._place = ""
        self._has_main = bool(root.xpath("//main | //*[@role='main']"))
        self._numbers: dict[Any, int] = {}
        self._open: Counter[str] = Counter()  # How many elements of each sort enclose the one in hand.

    def read(self, top: Any, depth: int = 0) -> list[Block]:
        """Read an element's blocks. The walk keeps its own stack, since unclosed tags nest very deeply."""
        check_nesting(depth)
        flow = _Flow(depth=depth)
        self._write_own(flow, top.text, top)
        pending: list[tuple[Any, list[str] | None]] = [(child, None) for child in reversed(top)]
        while pending:
            element, sorts = pending.pop()
            if sorts is None and (sorts := self._enter(element, flow)) is not None:
                self._open.update(sorts)
                self._write_own(flow, element.text, element)
                pending += [(element, sorts), *((child, None) for child in reversed(element))]
                continue
            if sorts is not None:
                self._leave(element, flow)
                self._open.subtract(sorts)
            self._write_own(flow, element.tail, element.getparent())
        self._close(flow)
        return flow.blocks

    def _enter(self, element: Any, flow: _Flow) -> list[str] | None:
        """Begin an element. Return what sorts of element it is, or None if there is nothing more to read inside it."""
        tag, role = element.tag, element.get("role")
        classes = element.get("class", "").split()
        if tag in _UNSEEN or not _FURNITURE.isdisjoint(classes):
            return None
        if self._is_converted and element.get(OMITTED):
            flow.omitted.append(element.get(OMITTED))
        effect = self._styles.effect(element)
        omitted = COMMENTS if element in self._comments else self._styles.why_removed(element)
        if omitted or (tag == "table" and effect == STRUCK):
            if any(text.strip() for text in element.itertext()):
                flow.omitted.append(omitted or STRUCK)
            return None
        box = box_of(element, self._styles.sign_before(element))
        if tag in _BLOCKS and not (tag == "dd" and flow.runs and flow.runs[-1][0] == ": "):
            self._close(flow, opens_block=True)
        if self._is_converted:
            self._place = element.get(PLACE, self._place)
        if tag == "li":
            flow.marker = self._marker(element)
        if box:
            self._write_box(flow, box)
        is_picture_of_box = tag == "img" and (box or element.get("aria-roledescription") == "checkbox")
        if is_picture_of_box or is_note_mark(element, effect) or self._read_whole(element, flow):
            return None
        also = {
            "heading": tag in _HEADINGS,
            "main": role == "main",
            "nav": role in _MENU_ROLES or "navbox" in classes,
            "footer": role == "contentinfo",
            "reply": is_reply(element),
            "drawn box": bool(box) and tag != "li" and not element.xpath("normalize-space()"),
        }
        return [tag, effect, *(sort for sort, applies in also.items() if applies)]

    def _why_omitted(self, element: Any) -> str:
        """Say why all that is inside the element is left out, or return ""."""
        return self._styles.why_removed(element) or (STRUCK if self._styles.effect(element) == STRUCK else "")

    def _leave(self, element: Any, flow: _Flow) -> None:
        following = element.getnext()
        if element.tag == "dt" and following is not None and following.tag == "dd" and (term := joined(flow.runs)):
            flow.runs = [(term.rstrip(":"), ""), (": ", "")]
        elif element.tag in _BLOCKS:
            self._close(flow, opens_block=element.tag != "li" and bool(self._open["drawn box"]))
            flow.marker = "" if element.tag == "li" else flow.marker
        elif element.tag in ("button", "label", "text"):
            self._write(flow, " ")
        elif following is not None and not element.tail and (element.text or "")[-1:].isdigit():
            # Two labels that styles set apart must not run into one number.
            apart = element.get("class") and following.get("class") not in (None, element.get("class"))
            if apart and (following.text or "")[:1].isdigit() and not self._styles.effect(following):
                self._write(flow, " ")

    def _read_whole(self, element: Any, flow: _Flow) -> bool:
        match element.tag:
            case "table" if element.get("role") not in ("presentation", "none"):
                place, blocks = self._place, self._table(element, flow)
                for block in blocks:
                    for part in block.rows if isinstance(block, Grid) else [block]:
                        part.location = part.location or place
                flow.blocks += blocks
            case "br":
                flow.write("\n", is_struck=bool(self._open[STRUCK]))
            case "math":
                self._write_own(flow, equation(element), element)
            case "img":
                is_speck = min(integer(element.get("width"), 2), integer(element.get("height"), 2)) < 2
                if (description := element.get("alt", "").strip()) and not is_speck:
                    self._write(flow, f" [picture: {description}] ")
                if next(element.iterancestors("figure"), None) is not None or integer(element.get("width")) > 300:
                    self._content.report(PICTURES)
            case "iframe" | "object" | "canvas":
                self._content.report("frames and embedded objects were not read")
            case "select":
                chosen = element.xpath(".//option[@selected]")
                self._write(flow, f" {', '.join(option.text or '' for option in chosen) or '[not filled in]'} ")
            case "input":
                if element.get("type", "text").lower() not in _WITHOUT_VALUE:
                    self._write_own(flow, f" {element.get('value', '')} ", element)
            case _:
                return False
        return True

    def _table(self, element: Any, flow: _Flow) -> list[Block]:
        own = [child for child in element.iter("tr", "caption") if next(child.iterancestors("table")) is element]
        captions = [child for child in own if child.tag == "caption"] or element.xpath("parent::figure/figcaption")
        named = [block for caption in captions for block in self.read(caption, flow.depth + 1)]
        rows = sorted((child for child in own if child.tag == "tr"), key=lambda row: row.getparent().tag == "tfoot")
        lines = []
        for row in rows:
            if omitted := self._why_omitted(row) or self._why_omitted(row.getparent()):
                flow.omitted.append(omitted)
            else:
                cells = row.xpath("td | th | *[not(self::td or self::th or self::table)]/*[self::td or self::th]")
                lines.append([box for cell in cells if (box := self._box(cell, flow))])
        # Browsers show whatever strays between the rows above the table.
        inner = element.xpath("(. | tbody | tr | tbody/tr)/*[self::table or not(.//td or .//th)]")
        strays = [child for child in inner if child.tag not in _OF_TABLE and child.tag not in _UNSEEN]
        before = [block for stray in strays for block in self.read(stray, flow.depth + 1)]
        for holder in element.xpath("(. | tbody | tr | tbody/tr)[text()[normalize-space()]]"):
            if unseen := self._styles.why_unseen(holder):
                flow.omitted.append(unseen)
            else:
                before += [Paragraph(" ".join(text.split())) for text in holder.xpath("text()")]
        return before + table(lines, " ".join(block.text for block in named if isinstance(block, Paragraph)))

    def _box(self, cell: Any, flow: _Flow) -> CellBox | None:
        if omitted := self._why_omitted(cell):
            flow.omitted.append(omitted)
        if omitted == HIDDEN:  # The cells after it close up. One that is only transparent keeps its place.
            return None
        down = integer(cell.get("rowspan"), 1)
        return CellBox(
            [] if omitted else self.read(cell, flow.depth + 1),
            across=max(1, integer(cell.get("colspan"), 1)),
            down=down or 10**9,  # Zero means all the rest.
            header=cell.tag == "th" or cell.getparent().getparent().tag == "thead",
            bold=len(cell) == 1 and cell[0].tag in ("b", "strong") and not (cell.text or "").strip(),
        )

    def _marker(self, item: Any) -> str:
        outer = item.getparent()
        if outer.tag != "ol":
            return "• "
        step = 1 if outer.get("reversed") is None else -1
        if outer not in self._numbers:
            self._numbers[outer] = integer(outer.get("start"), 1 if step > 0 else len(outer.findall("li"))) - step
        self._numbers[outer] = integer(item.get("value"), self._numbers[outer] + step)
        return f"{numeral(self._numbers[outer], outer.get('type', '1'))}. "

    def _write_own(self, flow: _Flow, text: str | None, owner: Any) -> None:
        """Write text that has the styles of `owner`, if it can be seen."""
        if not text:
            return
        if unseen := text.strip() and self._styles.why_unseen(owner):
            flow.write(text, unseen=unseen)
            return
        if not self._open[STRUCK]:
            emphasis = " ".join(tag for tag in ("b", "strong", "i", "em") if self._open[tag])
            flow.looks.append((text, "" if self._open["a"] else self._styles.colours(owner) or emphasis))
        self._write(flow, text)

    def _write_box(self, flow: _Flow, box: str) -> None:
        """Write a box. One that opens a paragraph takes the place of its bullet, and is written only once."""
        if any(map(self._open.get, ("del", "s", "strike"))) or joined(flow.runs):
            self._write(flow, f" {box} ")
        elif not flow.opens_with_box:
            flow.marker = f"{flow.marker.removeprefix('• ')}{box} "

    def _write(self, flow: _Flow, text: str) -> None:
        script = script_of(self._open["raised"] or -self._open["lowered"])
        flow.write(text if self._open["pre"] else text.replace("\n", " "), script, is_struck=bool(self._open[STRUCK]))
        flow.unlinked = flow.unlinked or (not self._open["a"] and any(map(str.isalnum, text)))

    def _close(self, flow: _Flow, *, opens_block: bool = False) -> None:
        """End the open paragraph. If it is only a box and another block opens, the box goes with that block."""
        has_struck = bool(joined(flow.struck))
        reports = Content() if self._open["nav"] else self._content  # What a menu hides is not worth a notice.
        text = flow.close(reports, flow.marker, self._place)
        if not text and not opens_block and flow.opens_with_box:
            text, flow.marker = "" if has_struck else flow.marker.strip(), ""
        if text and self._is_furniture(text, flow):
            self._content.report(MENUS)
        elif text:
            paragraph = StyledParagraph(flow.marker + text, self._place, looks=flow.looks)
            paragraph.quoted = self._open["reply"]
            if self._open["heading"] and not flow.depth:
                paragraph.kind = "heading"
            elif flow.marker:
                paragraph.kind = "item"
            flow.blocks.append(paragraph)
            if self._open["h1"] and not self.heading:
                self.heading = text
            flow.marker = ""
        flow.looks, flow.unlinked = [], False

    def _is_furniture(self, text: str, flow: _Flow) -> bool:
        """Say whether text belongs to a menu, or is a short link or small print outside the main content."""
        if self._is_converted:
            return False
        if self._open["nav"]:
            return not (flow.unlinked and len(text.split()) > 4 and "." in text)
        if flow.depth or any(map(self._open.get, ("main", "article", "section", "figure", "blockquote"))):
            return False
        short = len(text.split()) < 4 and len(text) < 30 and not re.search(r"\d", text)
        if self._open["footer"]:
            return short or not flow.unlinked or (len(text) < 200 and bool(_SMALL_PRINT.search(text)))
        return short and not flow.unlinked and bool(self._has_main or self._open["header"])
