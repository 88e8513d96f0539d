"""One reader for each kind of file. Each turns bytes into documents, or raises `Unreadable`."""

from collections.abc import Callable

from rebut.record.documents import Document
from rebut.sources.readers.docx import read_docx
from rebut.sources.readers.html import read_html
from rebut.sources.readers.pdf import read_pdf
from rebut.sources.readers.plain import read_text
from rebut.sources.readers.tabular import read_corpus, read_csv

# Part of every file's digest. Raise it when a reader's output changes, so that stored text is not reused.
VERSION = 2

READERS: dict[str, Callable[[bytes], list[Document]]] = {
    **dict.fromkeys([".txt", ".text", ".md", ".markdown", ".rst"], read_text),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    **dict.fromkeys([".csv", ".tsv"], read_csv),
    **dict.fromkeys([".jsonl", ".ndjson"], read_corpus),
    ".pdf": read_pdf,
    ".docx": read_docx,
}
