"""The last step in reading any text: characters that cannot be seen are taken out, and secrets are masked."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from rebut.readers.credentials import password_cells
from rebut.readers.document import MASKED, Document, Table, TableRow
from rebut.readers.masking import MASK, Span, masked, merged, secret_spans
from rebut.readers.visibility import INVISIBLE_CHARACTERS, UNDRAWN

_MAX_PLACES = 5  # That a notice lists.
_MAX_REPEATED = 200  # Secrets of one document that are also looked for where they have no label.
_TELLING = 8  # Characters. A shorter secret may be an ordinary word elsewhere.


def screened(document: Document) -> Document:
    """Return the document without invisible characters and secrets, and with a notice of each."""
    if not document.text.isascii() or not document.title.isascii():
        spans = [match.span() for match in INVISIBLE_CHARACTERS.finditer(document.text)]
        if spans or INVISIBLE_CHARACTERS.search(document.title):
            document = _Rewriter(document, spans, "", lambda text: INVISIBLE_CHARACTERS.sub("", text)).apply(UNDRAWN)
    spans = merged([*secret_spans(document.text), *_password_spans(document)])
    secrets = [document.text[start:end] for start, end in spans]
    secrets += [document.title[start:end] for start, end in secret_spans(document.title)]
    if not secrets:
        return document
    telling = [secret for secret in dict.fromkeys(secrets) if len(secret) >= _TELLING and not secret.isalpha()]
    telling = telling[:_MAX_REPEATED]
    spans += [match.span() for secret in telling for match in re.finditer(re.escape(secret), document.text)]
    return _Rewriter(document, merged(spans), MASK, cache(lambda text: _masked_label(text, telling))).apply(MASKED)


def _password_spans(document: Document) -> list[Span]:
    """Find the cells of a table's password column, which need not look like secrets."""
    spans = []
    for table in document.tables:
        header = [table.columns] if any(table.columns) else [row.cells for row in table.heading[-1:]]
        passwords = set(password_cells([*header, *(row.cells for row in table.rows)]))
        for row in table.rows:
            for password in passwords.intersection(row.cells):
                pattern = re.compile(rf"(?<=[:;—|] ){re.escape(password)}(?=; | \||\Z)")
                spans += [match.span() for match in pattern.finditer(document.text, row.start, row.end)]
    return spans


def _masked_label(text: str, secrets: list[str]) -> str:
    """Mask secrets in a title, a place or a notice, where shortening may have left only their start."""
    for secret in secrets:
        if secret[:_TELLING] in text:
            text = re.sub(re.escape(secret) + "|" + re.escape(secret[:_TELLING]) + r"[^\s”…]*", MASK, text)
    return masked(text)


class _Rewriter:
    """Puts `filler` in place of spans of a document, and moves its offsets to match.

    `clean` does the same for the short texts that are stored beside the text, such as captions and places.
    """

    def __init__(self, document: Document, spans: list[Span], filler: str, clean: Callable[[str], str]) -> None:
        self._document, self._spans, self._filler, self._clean = document, spans, filler, clean
        self._starts = [start for start, _ in spans]
        self._new_ends: list[int] = []
        pieces: list[str] = []
        position = size = 0
        for start, end in spans:
            replacement = filler + "\n" * document.text.count("\n", start, end)  # Later lines keep their numbers.
            pieces += [document.text[position:start], replacement]
            size += start - position + len(replacement)
            self._new_ends.append(size)
            position = end
        self._text = "".join(pieces) + document.text[position:]

    def apply(self, notice: str) -> Document:
        document, clean = self._document, self._clean
        if places := list(dict.fromkeys(clean(document.locate(start)) for start in self._starts[:100])):
            more = "; and elsewhere" if len(places) > _MAX_PLACES else ""
            notice += f" ({'; '.join(places[:_MAX_PLACES])}{more})"
        return replace(
            document,
            text=self._text,
            title=clean(document.title),
            marks=[(self._moved(offset), clean(place)) for offset, place in document.marks],
            whole=[(self._moved(start), self._moved(end)) for start, end in document.whole],
            headings=[(self._moved(start), self._moved(end)) for start, end in document.headings],
            tables=[self._table(table) for table in document.tables],
            notices=[*map(clean, document.notices), notice],
        )

    def _moved(self, offset: int) -> int:
        index = bisect_left(self._starts, offset) - 1
        return offset if index < 0 else self._new_ends[index] + max(0, offset - self._spans[index][1])

    def _without(self, text: str, spans: list[Span]) -> str:
        for start, end in spans:
            text = text.replace(self._document.text[start:end], self._filler)
        return text

    def _row(self, row: TableRow) -> TableRow:
        spans = self._spans[bisect_left(self._starts, row.start) : bisect_left(self._starts, row.end)]
        cells = [self._without(cell, spans) for cell in row.cells]
        start, end = self._moved(row.start), self._moved(row.end)
        return TableRow(start, end, self._clean(row.location), cells, row.number, self._clean(row.section))

    def _table(self, table: Table) -> Table:
        clean = self._clean
        return replace(
            table,
            caption=clean(table.caption),
            columns=[clean(name) for name in table.columns],
            rows=[self._row(row) for row in table.rows],
            heading=[replace(row, cells=[clean(cell) for cell in row.cells]) for row in map(self._row, table.heading)],
            notes=[clean(self._without(note, self._spans)) for note in table.notes],
            sheet=clean(table.sheet),
        )
