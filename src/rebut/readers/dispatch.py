"""One reader for each kind of file. Each turns bytes into documents, or raises `Unreadable`."""

import re
from collections.abc import Callable
from pathlib import PurePath

from rebut.readers.chats import read_json
from rebut.readers.credentials import refuse_credentials
from rebut.readers.document import Document
from rebut.readers.html.page import read_html
from rebut.readers.mail.messages import mailbox_documents, message_documents
from rebut.readers.markdown import read_markdown
from rebut.readers.opendocument.odp import read_odp
from rebut.readers.opendocument.ods import read_ods
from rebut.readers.opendocument.odt import read_odt
from rebut.readers.pdf import read_image, read_pdf
from rebut.readers.pdf.extra import IMAGES, has_ocr, ocr_advice
from rebut.readers.plain import read_code, read_text
from rebut.readers.screening import screened
from rebut.readers.sheets.xls import read_xls
from rebut.readers.sheets.xlsx import read_xlsx
from rebut.readers.slides.pptx import read_pptx
from rebut.readers.tabular import read_corpus, read_csv
from rebut.readers.word.docx import read_docx
from rebut.readers.word.rtf import read_rtf

Reader = Callable[[bytes], list[Document]]

# Part of every file's digest. Raise it when a reader's output changes, so that stored text is not reused.
VERSION = 6
OTHER_TYPE = "its type is not one that Rebut reads"

_CODE = """
    c cc cpp cxx h hpp cs go rs java kt kts scala groovy gradle swift m mm dart zig py pyi rb php pl pm lua r jl ex exs
    erl hs ml clj lisp f90 vb js jsx mjs cjs ts tsx vue svelte css scss less sh bash zsh ps1 bat sql graphql proto tf
    hcl nix cmake mk jsonc json5 yaml yml toml ini cfg conf properties xml log diff patch ics srt vtt
"""
_PROSE_NAME = re.compile(
    r"(?:readme|licen[cs]e|copying|notice|authors|contributors|contributing|changelog|changes|history|news|notes|todo"
    r"|install|maintainers|security|version)(?:[-_][\w-]+|\.(?:1st|[a-z]{2}))?"
)
_CODE_NAME = re.compile(
    r"(?:make|gnumake|docker|container|gem|rake|proc|jenkins|just|vagrant)file|codeowners|go\.mod|.*\.log\.[\d-]+"
)
_SAVE_AS = {
    ".doc": ".docx",
    ".xlsb": ".xlsx",
    ".ppt": ".pptx",
}


def read_mail(data: bytes) -> list[Document]:
    return message_documents(data, reader_for)


def read_mailbox(data: bytes) -> list[Document]:
    return mailbox_documents(data, reader_for)


READERS: dict[str, Reader] = {
    **dict.fromkeys([f".{suffix}" for suffix in _CODE.split()], read_code),
    **dict.fromkeys([".txt", ".text", ".rst", ".adoc", ".org", ".tex"], read_text),
    **dict.fromkeys([".md", ".markdown", ".mdx"], read_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    **dict.fromkeys([".csv", ".tsv"], read_csv),
    **dict.fromkeys([".jsonl", ".ndjson"], read_corpus),
    **dict.fromkeys([".docx", ".docm", ".dotx"], read_docx),
    **dict.fromkeys([".xlsx", ".xlsm", ".xltx"], read_xlsx),
    **dict.fromkeys([".pptx", ".pptm", ".ppsx"], read_pptx),
    ".odt": read_odt,
    ".odp": read_odp,
    ".xls": read_xls,
    ".ods": read_ods,
    ".rtf": read_rtf,
    ".json": read_json,
    ".eml": read_mail,
    ".msg": read_mail,
    ".mbox": read_mailbox,
    ".pdf": read_pdf,
}


def reader_for(name: str) -> Reader | None:
    """Choose a reader by the file's extension, or by a customary name such as README or Makefile."""
    path = PurePath(name.lower())
    if path.suffix in READERS:
        return READERS[path.suffix]
    if path.suffix in IMAGES:
        return read_image if has_ocr() else None
    if path.name == "mbox":
        return read_mailbox
    if _PROSE_NAME.fullmatch(path.name):
        return read_markdown
    return read_code if _CODE_NAME.fullmatch(path.name) else None


def read(reader: Reader, name: str, data: bytes) -> list[Document]:
    """Read a file for use. This is the one way in, since a reader alone leaves secrets in its text."""
    refuse_credentials(name, data)
    return [document for document in map(screened, reader(data)) if document.text.strip()]


def version_of(reader: Reader) -> str:
    """Name a reader's version. It changes once OCR is installed, so that a file that may hold scans is read again."""
    with_ocr = reader in (read_pdf, read_mail, read_mailbox) and has_ocr()
    return f"{reader.__name__}-{VERSION}{'-ocr' if with_ocr else ''}"


def wrong_type(name: str) -> str:
    """Say why a file of this name is not read, or return an empty string if it is."""
    if name.lower().endswith(IMAGES) and not has_ocr():
        return f"its type is an image; {ocr_advice()}"
    if reader_for(name):
        return ""
    newer = _SAVE_AS.get(PurePath(name).suffix.lower())
    return f"{OTHER_TYPE}; save it as {newer}" if newer else OTHER_TYPE
