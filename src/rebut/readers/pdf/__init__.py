"""PDF files and images. The rest of this folder is imported on first use, since PDFium takes time to load."""

from rebut.readers.document import Document

ATTACHED = "files that are attached to it were not read"


def read_pdf(data: bytes) -> list[Document]:
    from rebut.readers.pdf.document import read

    return [read(data)]


def read_image(data: bytes) -> list[Document]:
    from rebut.readers.pdf.document import read_pictures

    return [read_pictures(data)]
