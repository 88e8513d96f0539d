"""A quotation in its source: in the text and tables around it, and on the picture of its page."""

import re
from base64 import b64encode
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.sources import CaseSources, named_by, version_of
from rebut.errors import NoSuchRun
from rebut.readers.document import Document
from rebut.record import runs
from rebut.record.files import has_original, load_files, original
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.report.sharing.passages import Surroundings
from rebut.sources.identity import Source, identify

_PAGE = re.compile(r"page (\d+)")
_LEAD_IN = 600  # Characters before a quotation, which tell it from a repetition of its words on the page.


class Prose(BaseModel):
    kind: Literal["prose"] = "prose"
    before: str
    quote: str = ""
    after: str = ""


class ExcerptRow(BaseModel):
    cells: list[str]
    quoted: bool
    number: int = Field(default=0, description="Its row in a sheet.")


class Excerpt(BaseModel):
    """Some rows of a table. `omitted` counts the others."""

    kind: Literal["table"] = "table"
    caption: str
    columns: list[str]
    rows: list[ExcerptRow]
    omitted: int
    heading: list[list[str]] = Field(default=[], description="The rows above the body. A site leaves them out.")
    letters: list[str] = Field(default=[], description="Those of the columns, in a sheet.")


class Passage(BaseModel):
    """A span of a source, as the run read it, between the text around it."""

    source: str
    before: str
    quote: str
    after: str
    parts: list[Prose | Excerpt] = Field(default=[], description="The same text with its tables, if it has any.")
    pages: list[int] = Field(default=[], description="The pages of a PDF that it is on, if their pictures can be had.")
    is_earlier_version: bool = Field(default=False, description="The file has changed since it was quoted.")


class Highlight(BaseModel):
    """One line of a quotation, in fractions of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float


class PagePicture(BaseModel):
    page: int
    image: str = Field(description="WebP, in base64.")
    boxes: list[Highlight] = Field(description="Empty if the quotation's place is not known, as on a scan.")


def passage(place: Surroundings, *, with_headings: bool = False) -> Passage:
    text = place.document.text
    before = ("…" if place.first > 0 else "") + text[place.first : place.start]
    after = text[place.end : place.last] + ("…" if text[place.last :].strip() else "")
    quote = text[place.start : place.end]
    return Passage(source=place.source, before=before, quote=quote, after=after, parts=_parts(place, with_headings))


def stored_passage(
    store: Store, run: StoredRun, source: str, version: str | None, start: int, end: int, reach: int
) -> Passage:
    known = runs.case_of(store, run).sources
    quoted, end = _quoted_source(store, known, source, version), max(start, end)
    first, last = max(0, start - reach), min(len(quoted.document.text), end + reach)
    found = passage(Surroundings(quoted.name, quoted.document, start, end, first, last), with_headings=True)
    found.is_earlier_version = version_of(quoted.digest) != version_of(known.files[quoted.file].digest)
    if quoted.name == quoted.file and has_original(store, quoted.digest):
        found.pages = sorted({number for number, *_ in _by_page(quoted.document, start, end)})
    return found


def page_picture(
    store: Store, run: StoredRun, source: str, version: str | None, start: int, end: int, page: int
) -> PagePicture:
    from rebut.readers.pdf.pictures import picture

    quoted = _quoted_source(store, runs.case_of(store, run).sources, source, version)
    document, data = quoted.document, original(store, quoted.digest)
    spans = [(first, last) for number, first, last in _by_page(document, start, end) if number == page]
    if not data or not spans:
        raise NoSuchRun("This run keeps no picture of such a page for that quotation.")
    first, last = spans[0][0], spans[-1][1]
    lead_in = _as_printed(document, max(0, first - _LEAD_IN), first)
    drawn = picture(data, page, _as_printed(document, first, last), lead_in)
    return PagePicture(
        page=page, image=b64encode(drawn.image).decode(), boxes=[Highlight(**box._asdict()) for box in drawn.boxes]
    )


def _quoted_source(store: Store, known: CaseSources, name: str, version: str | None) -> Source:
    """Find a source in the version that was quoted, or else in the one that the run had."""
    sources = identify(load_files(store, known.files.values()))
    current = sources[_named(name, sources)]
    quoted = known.version_called(current.file, version) if version is not None else None
    if quoted is None or quoted.digest == current.digest:
        return current
    sources = identify(load_files(store, [quoted]))
    return sources[_named(name, sources)]


def _named(source: str, sources: Collection[str]) -> str:
    """Resolve a source's name.

    A memo leaves out the shared folder, so the shortest path that ends so is the one meant.
    """
    if (name := min(named_by(source, sources), key=len, default=None)) is None:
        raise NoSuchRun("This run does not keep that source.")
    return name


def _parts(place: Surroundings, with_headings: bool) -> list[Prose | Excerpt]:
    """Split the text around a quotation into prose and tables. With no table there, the list is empty."""
    document, start, end = place.document, place.start, place.end
    text, parts = document.text, list[Prose | Excerpt]()
    position, limit = place.first, place.last

    def add_prose(first: int, last: int) -> None:
        if not (words := text[first:last].strip()):
            return
        opening = "…" if not parts and first > 0 else ""
        ending = "…" if last == limit < len(text) else ""
        first = text.index(words, first)
        left, right = (min(max(offset - first, 0), len(words)) for offset in (start, end))
        parts.append(Prose(before=opening + words[:left], quote=words[left:right], after=words[right:] + ending))

    for table in document.tables:
        near = [row for row in table.rows if row.end > position and row.start < limit]
        if not near:
            continue
        rows = [
            ExcerptRow(cells=row.cells, quoted=quoted, number=row.number)
            for row in near
            if (quoted := row.start < end and start < row.end) or (row.start >= position and row.end <= limit)
        ]
        # Heading rows may be sentences too. One that is quoted stays in the prose, where it is marked.
        heading = table.heading if with_headings and rows else []
        spoken = [row for row in heading if row.start < row.end]
        is_heading_quoted = any(row.start < end and start < row.end for row in spoken)
        top = spoken[0] if spoken and not is_heading_quoted else near[0]
        add_prose(position, max(position, top.start))
        if rows:
            excerpt = Excerpt(
                caption=table.caption,
                columns=table.columns,
                rows=rows,
                omitted=len(table.rows) - len(rows),
                heading=[row.cells for row in heading],
                letters=table.letters,
            )
            parts.append(excerpt)
        position = min(near[-1].end, limit)
    add_prose(position, limit)
    return parts if any(isinstance(part, Excerpt) for part in parts) else []


def _by_page(document: Document, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Yield each page that a span is on, with the span's part there."""
    for (first, place), (last, _) in pairwise([*document.marks, (len(document.text), "")]):
        if first < end and start < last and (match := _PAGE.match(place)):
            yield int(match[1]), max(first, start), min(last, end)


def _as_printed(document: Document, start: int, end: int) -> str:
    """Return a span's text as its page prints it, without the caption and names that a row's sentence repeats."""
    rows = [row for table in document.tables for row in table.rows if row.start < end and start < row.end]
    printed, position = "", start
    for row in rows:
        printed += document.text[position : max(position, row.start)] + " ".join(row.cells)
        position = row.end
    return printed + document.text[position : max(position, end)]
