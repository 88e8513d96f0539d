"""Web pages: all that a reader sees, but for menus. Losing content is worse than keeping a menu."""

import re
from dataclasses import dataclass, field
from typing import Any

from rebut.record.documents import Document
from rebut.sources.readers.boxes import Block, Box, check_nesting, placed, table
from rebut.sources.readers.content import Content, Paragraph, Unreadable, compose
from rebut.sources.readers.inline import PICTURES, STRUCK, Run, Script, joined, left_out, numeral
from rebut.sources.readers.maths import equation
from rebut.sources.readers.plain import decode_declared
from rebut.sources.readers.values import integer, iso_date
from rebut.sources.readers.visibility import HIDDEN

_CHARSET = re.compile(rb"""<(?:meta\b[^>]{0,300}charset|\?xml[^>]{0,100}encoding)\s*=\s*["']?([\w:.-]+)""", re.I)
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt", "fieldset"),
    *(
        "figcaption",
        "figure",
        "footer",
        "form",
        "header",
        "hr",
        "legend",
        "li",
        "main",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
    ),
    *("summary", "table", "td", "th", "tr", "ul"),
}
_UNSEEN = {"title", "script", "style", "template", "datalist", "rt", "rp", "desc", "xml"}
_MENU_ROLES = {"navigation", "search", "menu", "menubar"}
_FURNITURE = {"mw-editsection", "mw-cite-backlink", "navbox", "mw-jump-link", "skip-link", "katex-html"}
_SMALL_PRINT = re.compile(r"©|cookie|privacy|rights reserved|copyright", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\W*(?:note |nb )?\w{1,3}\W*|\W+")
_DATES = ("article:modified_time", "article:published_time", "date", "dc.date", "dcterms.date", "datepublished")


def read_html(data: bytes) -> list[Document]:
    declared = _CHARSET.search(data[:4096])
    page, content = decode_declared(data, declared and declared[1].decode()), Content()
    content.unplaced += [("some characters could not be read in the declared character set", "")] * ("\ufffd" in page)
    root = _parse(page)
    reader = _Page(root, content)
    content.parts = placed(reader.read(root))
    named = {
        (each.get("property") or each.get("name") or each.get("itemprop") or "").lower(): each
        for each in root.iter("meta")
    }
    dates = [named[name].get("content", "") for name in _DATES if name in named] + root.xpath(
        "//time[@pubdate]/@datetime"
    )
    content.date = next(filter(None, map(iso_date, dates)), "")
    content.title = root.findtext("head/title") or reader.heading
    return [compose(content)]


def html_blocks(page: str, content: Content) -> list[Block]:
    """For HTML inside another kind of file. What is left out is added to `content`."""
    root = _parse(page)
    return _Page(root, content).read(root)


def _parse(page: str) -> Any:
    from lxml import etree

    # The parser drops what follows these closing tags, which a browser shows.
    page = re.sub(r"</(?:body|html)\s*>|\A\s*<\?xml[^>]*>", "", page, flags=re.IGNORECASE)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(page.encode(errors="replace") + b"<p></p>", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise Unreadable("its elements are nested more than 2,000 deep")
    return etree.Element("html") if root is None else root


@dataclass
class _Flow:
    """The blocks of the page or of one cell, and the paragraph that is still open."""

    depth: int
    blocks: list[Block] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    marker: str = ""
    omitted: list[str] = field(default_factory=list)
    unlinked: bool = False  # Whether the open paragraph has any words outside links.


class _Page:
    def __init__(self, root: Any, content: Content) -> None:
        from rebut.sources.readers.html_styles import Styles

        self.heading = ""  # The first of the highest rank.
        self._styles = Styles(root)
        self._content = content
        self._earlier = ""  # The last paragraph that was kept.
        self._has_main = bool(root.xpath("//main | //*[@role='main']"))
        self._numbers: dict[Any, int] = {}
        self._open: dict[str, int] = {}  # How many elements of each sort enclose the one in hand.

    def read(self, top: Any, depth: int = 0) -> list[Block]:
        """The walk keeps its own stack, since a page that never closes its tags nests very deeply."""
        check_nesting(depth)
        flow = _Flow(depth)
        self._write_own(flow, top.text, top)
        pending: list[tuple[Any, list[str] | None]] = [(child, None) for child in reversed(top)]
        while pending:
            element, sorts = pending.pop()
            if sorts is None and (sorts := self._enter(element, flow)) is not None:
                self._count(sorts, 1)
                self._write_own(flow, element.text, element)
                pending += [(element, sorts), *((child, None) for child in reversed(element))]
                continue
            if sorts is not None:
                self._leave(element, flow)
                self._count(sorts, -1)
            self._write_own(flow, element.tail, element.getparent())
        self._close(flow)
        return flow.blocks

    def _enter(self, element: Any, flow: _Flow) -> list[str] | None:
        """What sorts of element it is, or None if there is nothing more to read inside it."""
        tag, role = element.tag, element.get("role")
        if tag in _UNSEEN or not _FURNITURE.isdisjoint(element.get("class", "").split()):
            return None
        effect = self._styles.effect(element)
        if omitted := self._why_omitted(element):
            if any(text.strip() for text in element.itertext()):
                flow.omitted.append(omitted)
            return None
        if _is_note_mark(element, effect) or self._read_whole(element, flow):
            return None
        if tag in _BLOCKS and not (tag == "dd" and flow.runs and flow.runs[-1][0] == ": "):
            self._close(flow)
        if tag == "li":
            flow.marker = self._marker(element)
        sorts = [tag, effect, "heading" * (tag in _HEADINGS), "main" * (role == "main"), "nav" * (role in _MENU_ROLES)]
        return [*sorts, "footer" * (role == "contentinfo"), "reply" * _is_reply(element)]

    def _why_omitted(self, element: Any) -> str:
        """Say why all that is inside the element is left out, or return ""."""
        return self._styles.why_removed(element) or (STRUCK if self._styles.effect(element) == STRUCK else "")

    def _leave(self, element: Any, flow: _Flow) -> None:
        following = element.getnext()
        if element.tag == "dt" and following is not None and following.tag == "dd" and (term := joined(flow.runs)):
            flow.runs = [(term.rstrip(":"), ""), (": ", "")]
        elif element.tag in _BLOCKS:
            self._close(flow)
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
                self._close(flow)
                flow.blocks += self._table(element, flow)
            case "br":
                flow.runs.append(("\n", ""))
            case "math":
                self._write_own(flow, equation(element), element)
            case "img":
                is_speck = min(integer(element.get("width"), 2), integer(element.get("height"), 2)) < 2
                if (description := element.get("alt", "").strip()) and not is_speck:
                    self._write(flow, f" [picture: {description}] ")
                if next(element.iterancestors("figure"), None) is not None or integer(element.get("width")) > 300:
                    self._content.unplaced.append((PICTURES, ""))
            case "iframe" | "object" | "canvas":
                self._content.unplaced.append(("frames and embedded objects were not read", ""))
            case "select":
                chosen = element.xpath(".//option[@selected]")
                self._write(flow, f" {', '.join(each.text or '' for each in chosen) or '[not filled in]'} ")
            case "input":
                kind = element.get("type", "text").lower()
                if kind in ("checkbox", "radio"):
                    self._write(flow, " ☐ " if element.get("checked") is None else " ☒ ")
                elif kind not in ("hidden", "password", "submit", "button", "reset", "image", "search"):
                    self._write_own(flow, f" {element.get('value', '')} ", element)
            case _:
                return False
        return True

    def _table(self, element: Any, flow: _Flow) -> list[Block]:
        own = [each for each in element.iter("tr", "caption") if next(each.iterancestors("table")) is element]
        captions = [each for each in own if each.tag == "caption"] or element.xpath("parent::figure/figcaption")
        named = [block for each in captions for block in self.read(each, flow.depth + 1)]
        rows = sorted((each for each in own if each.tag == "tr"), key=lambda row: row.getparent().tag == "tfoot")
        lines = []
        for row in rows:
            if omitted := self._why_omitted(row) or self._why_omitted(row.getparent()):
                flow.omitted.append(omitted)
            else:
                cells = row.xpath("td | th | *[not(self::td or self::th or self::table)]/*[self::td or self::th]")
                lines.append([box for cell in cells if (box := self._box(cell, flow))])
        # Browsers show whatever strays between the rows above the table.
        strays = element.xpath("(. | tbody | tr | tbody/tr)/*[self::p or self::div or self::ul][not(.//td)]")
        before = [block for each in strays for block in self.read(each, flow.depth + 1)]
        for holder in element.xpath("(. | tbody | tr | tbody/tr)[text()[normalize-space()]]"):
            if unseen := self._styles.why_unseen(holder):
                flow.omitted.append(unseen)
            else:
                before += [Paragraph(" ".join(text.split())) for text in holder.xpath("text()")]
        return before + table(lines, " ".join(each.text for each in named if isinstance(each, Paragraph)))

    def _box(self, cell: Any, flow: _Flow) -> Box | None:
        if omitted := self._why_omitted(cell):
            flow.omitted.append(omitted)
        if omitted == HIDDEN:  # The cells after it close up. One that is only transparent keeps its place.
            return None
        down = integer(cell.get("rowspan"), 1)
        return Box(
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
        if text and text.strip() and (unseen := self._styles.why_unseen(owner)):
            if any(map(str.isalnum, text)):
                flow.omitted.append(unseen)
            text = " " if text != text.strip() else ""
        self._write(flow, text)

    def _write(self, flow: _Flow, text: str | None) -> None:
        if text:
            script: Script = "raised" if self._open.get("raised") else "lowered" if self._open.get("lowered") else ""
            flow.runs.append((text if self._open.get("pre") else text.replace("\n", " "), script))
            flow.unlinked = flow.unlinked or (not self._open.get("a") and any(map(str.isalnum, text)))

    def _close(self, flow: _Flow) -> None:
        text = joined(flow.runs)
        self._content.unplaced += [
            left_out(what, text, self._earlier) for what in flow.omitted if not self._open.get("nav")
        ]
        if text and not self._is_furniture(text, flow):
            heading = self._open.get("heading") and not flow.depth
            paragraph = Paragraph(flow.marker + text, quoted=self._open.get("reply", 0))
            paragraph.kind = "heading" if heading else "item" if flow.marker else "paragraph"
            flow.blocks.append(paragraph)
            self._earlier = text
            if self._open.get("h1") and not self.heading:
                self.heading = text
            flow.marker = ""
        flow.runs, flow.omitted, flow.unlinked = [], [], False

    def _is_furniture(self, text: str, flow: _Flow) -> bool:
        """All of a menu but its prose. Outside the main content, a short link or the small print of a footer."""
        if self._open.get("nav"):
            return not (flow.unlinked and len(text.split()) > 4 and "." in text)
        if flow.depth or any(map(self._open.get, ("main", "article", "section", "figure", "blockquote"))):
            return False
        short = len(text.split()) < 4 and len(text) < 30 and not re.search(r"\d", text)
        if self._open.get("footer"):
            return short or not flow.unlinked or (len(text) < 200 and bool(_SMALL_PRINT.search(text)))
        return short and not flow.unlinked and bool(self._has_main or self._open.get("header"))

    def _count(self, sorts: list[str], change: int) -> None:
        for each in sorts:
            self._open[each] = self._open.get(each, 0) + change


def _is_reply(element: Any) -> bool:
    """As mail programs mark the message that is answered."""
    cites = (
        element.get("type") == "cite"
        or "quote" in element.get("class", "")
        or "border-left" in element.get("style", "")
    )
    return bool(element.tag == "blockquote" and cites)


def _is_note_mark(element: Any, effect: str) -> bool:
    """A short raised link within the page."""
    if element.get("role") == "doc-noteref" or (effect == "raised" and "reference" in element.get("class", "")):
        return True
    if element.tag == "a":
        linked = element.get("href", "").startswith("#") and element.find("sup") is not None
    else:
        linked = effect == "raised" and bool(element.xpath(".//a[starts-with(@href, '#')]"))
    return linked and bool(_NOTE_MARK.fullmatch("".join(element.itertext())))
