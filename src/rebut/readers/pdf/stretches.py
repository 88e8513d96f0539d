"""Cutting a page's characters into stretches: parts of a line that are drawn alike.

Many files draw every letter as an object of its own. Neighbours that nothing tells apart are joined here, in bulk, so
that the rest of the reader does its work once for a stretch and not once for a letter.
"""

from collections.abc import Mapping
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from rebut.readers.pdf.drawings import TextGroup
from rebut.readers.pdf.pdfium import by_address

_LINE_ENDS = [ord("\r"), ord("\n")]
_BLANKS = [*_LINE_ENDS, ord(" "), ord("\t")]
_TOUCHING = 0.2  # Times the height of the type. Letters of one word are no further apart, and overlap by no more.

_text_object = by_address(raw.FPDFText_GetTextObject)
_loose_box = by_address(raw.FPDFText_GetLooseCharBox)
_fill_colour = by_address(raw.FPDFPageObj_GetFillColor)
_render_mode = by_address(raw.FPDFTextObj_GetTextRenderMode)
_font = by_address(raw.FPDFTextObj_GetFont)


class Stretch(NamedTuple):
    start: int
    end: int
    objects: tuple[int, ...]  # The addresses of the text objects that draw it.


def stretches(text_page: int, text: str, groups: Mapping[int, TextGroup]) -> list[Stretch]:
    """Cut the text of the text page at this address. Stretches neither begin nor end with a blank."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    inked = np.flatnonzero(~np.isin(codes, _BLANKS))
    if not inked.size:
        return []
    lines = np.cumsum(np.isin(codes, _LINE_ENDS))[inked]
    owners = np.fromiter(map(_text_object, repeat(text_page), inked.tolist()), np.int64, inked.size)

    # A piece is what one object draws on one line.
    cuts = np.flatnonzero((owners[1:] != owners[:-1]) | (lines[1:] != lines[:-1])) + 1
    starts, ends = np.append(0, cuts), np.append(cuts, inked.size)
    firsts, lasts, objects = inked[starts], inked[ends - 1], owners[starts].tolist()

    goes_on = lines[starts[1:]] == lines[starts[:-1]]
    if goes_on.any():
        goes_on &= _are_level_and_close(text_page, firsts, lasts) & _are_painted_alike(objects, groups)
    bounds = [0, *(np.flatnonzero(~goes_on) + 1).tolist(), len(objects)]
    return [
        Stretch(int(firsts[start]), int(lasts[end - 1]) + 1, tuple(objects[start:end]))
        for start, end in pairwise(bounds)
    ]


def _are_level_and_close(text_page: int, firsts: Any, lasts: Any) -> Any:
    """Tell, for each piece after the first, whether it carries on from the one before at the same size and level."""
    left, top, right, bottom = _loose_boxes(text_page, firsts).T
    longer = firsts != lasts
    right[longer] = _loose_boxes(text_page, lasts[longer])[:, 2]
    gaps, slack = left[1:] - right[:-1], _TOUCHING * (top - bottom)[1:]
    is_after_a_space = firsts[1:] > lasts[:-1] + 1
    is_level = (top[1:] == top[:-1]) & (bottom[1:] == bottom[:-1])
    return is_level & (gaps > -slack) & (is_after_a_space | (gaps < slack))


def _loose_boxes(text_page: int, characters: Any) -> Any:
    """Return the left, top, right and bottom of each character. The height is that of its font, whatever the letter."""
    boxes = np.zeros((characters.size, 4), np.float32)
    list(map(_loose_box, repeat(text_page), characters.tolist(), _addresses(boxes)))
    return boxes


def _are_painted_alike(objects: list[int], groups: Mapping[int, TextGroup]) -> Any:
    """Tell, for each object after the first, whether it is filled in the font, colour and group of the one before."""
    colours = np.zeros((4, len(objects)), np.uint32)
    list(map(_fill_colour, objects, *map(_addresses, colours)))
    is_filled = np.array(list(map(_render_mode, objects))) == raw.FPDF_TEXTRENDERMODE_FILL
    looks = np.vstack([colours, list(map(_font, objects)), list(map(id, map(groups.get, objects)))])
    return is_filled[1:] & is_filled[:-1] & (looks[:, 1:] == looks[:, :-1]).all(axis=0)


def _addresses(array: Any) -> range:
    """Return the address of each of an array's rows, for PDFium to write to."""
    return range(array.ctypes.data, array.ctypes.data + array.nbytes, array.strides[0] or 1)
