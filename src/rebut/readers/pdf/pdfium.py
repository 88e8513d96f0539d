"""Opening a file with PDFium, which only one thread may call at a time."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pypdfium2

from rebut.readers.content import Unreadable
from rebut.readers.pdf.shapes import Box, upright_box
from rebut.readers.visibility import BLACK, Colour

LOCK = threading.RLock()


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    """Hold `LOCK` for each use of the document, so that a long file does not hold up other threads."""
    try:
        with LOCK:
            pdf = pypdfium2.PdfDocument(data)
            if pdf.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
        try:
            yield pdf
        finally:
            with LOCK:
                pdf.close()
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower() or "security" in str(error).lower()
        reason = "it is encrypted; save a copy without a password" if locked else "it is corrupt, or not a PDF"
        raise Unreadable(reason) from error


@contextmanager
def page_of(pdf: Any, number: int) -> Iterator[Any]:
    with LOCK:
        page = pdf[number - 1]
        try:
            yield page
        finally:
            page.close()


def by_address(function: Any) -> Callable[..., int]:
    """Return one of PDFium's functions with plain numbers for its pointers. That is several times as fast to call."""

    def plain(kind: Any) -> Any:
        return ctypes.c_ssize_t if hasattr(kind, "contents") else kind

    return ctypes.cast(function, ctypes.PYFUNCTYPE(plain(function.restype), *map(plain, function.argtypes)))


def object_at(address: int) -> Any:
    return ctypes.cast(address, pypdfium2.raw.FPDF_PAGEOBJECT)


def string(function: Callable[..., int], *arguments: object) -> str:
    """Call one of the functions that are asked first for a length, then for UTF-16 text."""
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def colour(function: Callable[..., int], *arguments: object) -> Colour:
    """Call one of the functions that give a colour. One that cannot be told counts as black."""
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    if not function(*arguments, red, green, blue, alpha):
        return BLACK
    return Colour(red.value, green.value, blue.value, alpha.value / 255)


def box_of(handle: Any, matrix: Any, turns: int) -> Box:
    """Give the bounds of one of a page's objects. `matrix` is that of the group that it is in."""
    left, bottom, right, top = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    pypdfium2.raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    x0, y0, x1, y1 = matrix.on_rect(left.value, bottom.value, right.value, top.value)
    return upright_box(x0, y0, x1, y1, turns)
