"""The last step in reading any text: characters that cannot be seen are taken out, and secrets are masked."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

from rebut.readers.credentials import password_cells
from rebut.readers.document import MASKED, Document, Table, TableRow
from rebut.readers.masking import MASK, Span, merged, secret_spans
from rebut.readers.visibility import INVISIBLE_CHARACTERS, UNDRAWN

_MAX_PLACES = 5  # That a notice lists.
_MAX_REPEATED = 200  # Secrets of one document that are also looked for where they have no label.
_TELLING = 8  # Characters. A shorter secret may be an ordinary word elsewhere.


def screened(document: Document) -> Document:
    """Return the document without invisible characters and secrets, and with a notice of each."""
    if not document.text.isascii() or not document.title.isascii():
        spans = [match.span() for match in INVISIBLE_CHARACTERS.finditer(document.text)]
        if spans or INVISIBLE_CHARACTERS.search(document.title):
            document = _rewritten(document, spans, "", UNDRAWN, lambda text: INVISIBLE_CHARACTERS.sub("", text))
    spans = merged([*secret_spans(document.text), *_password_spans(document)])
    secrets = [document.text[start:end] for start, end in spans]
    secrets += [document.title[start:end] for start, end in secret_spans(document.title)]
    if not secrets:
        return document
    telling = [secret for secret in dict.fromkeys(secrets) if len(secret) >= _TELLING and not secret.isalpha()]
    telling = telling[:_MAX_REPEATED]
    spans += [match.span() for secret in telling for match in re.finditer(re.escape(secret), document.text)]
    return _rewritten(document, merged(spans), MASK, MASKED, lambda text: _without_openings(text, telling))


def _password_spans(document: Document) -> list[Span]:
    """Find the cells of a table's password column, which need not look like secrets."""
    spans = []
    for table in document.tables:
        header = [table.columns] if any(table.columns) else [row.cells for row in table.heading[-1:]]
        passwords = set(password_cells([*header, *(row.cells for row in table.rows)]))
        for row in table.rows if passwords else []:
            for password in passwords.intersection(row.cells):
                pattern = re.compile(rf"(?<=[:;—|] ){re.escape(password)}(?=; | \||\Z)")
                spans += [match.span() for match in pattern.finditer(document.text, row.start, row.end)]
    return spans


def _without_openings(text: str, secrets: list[str]) -> str:
    """Mask secrets in a title, a place or a notice, where shortening may have left only their start."""
    for secret in secrets:
        if secret[:_TELLING] in text:
            text = re.sub(re.escape(secret) + "|" + re.escape(secret[:_TELLING]) + r"[^\s”…]*", MASK, text)
    return text


def _rewritten(document: Document, spans: list[Span], filler: str, what: str, clean: Callable[[str], str]) -> Document:
    """Put `filler` in place of each span, and move the offsets to match. `clean` does the same for short labels."""
    starts = [start for start, _ in spans]
    pieces: list[str] = []
    new_spans: list[Span] = []
    position = size = 0
    for start, end in spans:
        replacement = filler + "\n" * document.text.count("\n", start, end)  # Later lines keep their numbers.
        pieces += [document.text[position:start], replacement]
        size += start - position + len(replacement)
        new_spans.append((size - len(replacement), size))
        position = end

    def moved(offset: int) -> int:
        index = bisect_right(starts, offset - 1) - 1
        return offset if index < 0 else new_spans[index][1] + max(0, offset - spans[index][1])

    def rewritten_row(row: TableRow) -> TableRow:
        cells = row.cells
        for start, end in spans[bisect_right(starts, row.start - 1) : bisect_right(starts, row.end - 1)]:
            cells = [cell.replace(document.text[start:end], filler) for cell in cells]
        return TableRow(moved(row.start), moved(row.end), clean(row.location), cells, row.number, clean(row.section))

    def without_spans(note: str) -> str:
        for start, end in spans:
            note = note.replace(document.text[start:end], filler)
        return note

    def rewritten_table(table: Table) -> Table:
        heading = [rewritten_row(row) for row in table.heading]
        return replace(
            table,
            caption=clean(table.caption),
            columns=[clean(name) for name in table.columns],
            rows=[rewritten_row(row) for row in table.rows],
            heading=[replace(row, cells=[clean(cell) for cell in row.cells]) for row in heading],
            notes=[clean(without_spans(note)) for note in table.notes],
            sheet=clean(table.sheet),
        )

    places = list(dict.fromkeys(clean(document.locate(start)) for start in starts[:100]))
    more = "; and elsewhere" if len(places) > _MAX_PLACES else ""
    notice = f"{what} ({'; '.join(places[:_MAX_PLACES])}{more})" if places else what
    return replace(
        document,
        text="".join(pieces) + document.text[position:],
        title=clean(document.title),
        marks=[(moved(offset), clean(place)) for offset, place in document.marks],
        whole=[(moved(start), moved(end)) for start, end in document.whole],
        tables=[rewritten_table(table) for table in document.tables],
        notices=[*map(clean, document.notices), notice],
    )
