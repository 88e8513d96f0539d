"""Recognising text in pictures with RapidOCR, which the `ocr` extra installs together with its models."""

import io
import math
import os
import threading
from collections.abc import Iterator
from functools import cache
from statistics import median
from typing import Any

from rebut.sources.readers.content import Unreadable
from rebut.sources.readers.pdf.shapes import Box, Page, Word, bounds

MAX_SCANS = 200  # Of one file. Each takes several seconds.
MAX_PIXELS = 80_000_000
_ICON = 200  # Pixels.
_SIDE = 2_000  # Pixels on the longer side, which is the most that RapidOCR looks at.
_HEIGHT = 800  # Points. The layout's thresholds expect a page of about this size.
_SURE = 0.8  # RapidOCR's confidence in a line.
_ENGINE = threading.Lock()


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from rapidocr import RapidOCR

    onnxruntime.disable_telemetry_events()
    return RapidOCR(params={"Global.use_cls": False, "Global.log_level": "critical", "Global.text_score": 0.0})


def picture_of(page: Any) -> Any:
    return page.render(scale=_SIDE / max(page.get_size())).to_pil().convert("RGB")


def frames(data: bytes) -> Iterator[Any]:
    """The pictures of an image file, upright and on white. A TIFF may have many."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "WEBP", "BMP"]) as image:
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            if count > MAX_SCANS:
                raise Unreadable(f"it has more than {MAX_SCANS} pages; split it")
            for n in range(count):
                image.seek(n)
                if image.width * image.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                if max(image.size) < _ICON:
                    raise Unreadable("it is an image too small to hold a document")
                frame = ImageOps.exif_transpose(image).convert("RGBA")
                frame.thumbnail((_SIDE, _SIDE))
                yield Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame).convert("RGB")
    except Image.DecompressionBombError as error:
        raise Unreadable(f"it has more than {MAX_PIXELS // 10**6} million pixels; scale it down") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Unreadable("it is corrupt, or not an image") from error


def recognise(picture: Any, number: int) -> Page:
    found = _lines(picture)
    if _share_sure(found) < 0.6 or _are_on_end(found):
        turned = (_lines(picture.rotate(angle, expand=True)) for angle in (90, 180, 270)) if found else ()
        found = max([found, *turned], key=lambda each: _share_sure(each) * (not _are_on_end(each)))
    scale = _HEIGHT / max(picture.size)
    page = Page(number, Box(0, 0, picture.width * scale, picture.height * scale), recognised=True)
    sure = [(corners, text) for corners, text, score in found if score >= _SURE and text.strip()]
    if any(score < _SURE and len(text) > 1 for _, text, score in found):
        page.left_out.append("some text was too unclear for OCR, and was left out")
    if sure:
        page.words = _in_reading_order(_words(sure, scale))
    return page


Found = list[
    tuple[list[list[float]], str, float]
]  # Each line's corners, clockwise from its top left; text; confidence.


def _lines(picture: Any) -> Found:
    with _ENGINE:
        result = _engine()(picture)
    return (
        list(zip(result.boxes.tolist(), result.txts, result.scores, strict=True))
        if getattr(result, "txts", None)
        else []
    )


def _share_sure(found: Found) -> float:
    return sum(score >= 0.9 for *_, score in found) / (len(found) or 1)


def _are_on_end(found: Found) -> bool:
    boxes = [bounds((x, y) for x, y in corners) for corners, *_ in found]
    return sum(box.height > 1.5 * box.width for box in boxes) > len(boxes) / 2


def _words(lines: list[tuple[list[list[float]], str]], scale: float) -> list[Word]:
    """One word for each run of text, with the page's slant taken out so that a table's rows are level."""
    longest = sorted((corners for corners, _ in lines), key=lambda each: each[0][0] - each[1][0])[:9]
    slant = median(math.atan2(b[1] - a[1], b[0] - a[0]) for a, b, *_ in longest)
    cos, sin = math.cos(slant) * scale, math.sin(slant) * scale
    boxes = [bounds((x * cos + y * sin, y * cos - x * sin) for x, y in corners) for corners, _ in lines]
    usual = median(box.height for box in boxes)
    words = []
    for box, (_, text) in zip(boxes, lines, strict=True):
        size = 0.8 * (box.height if box.height > 1.45 * usual else usual)  # A box's height depends on its letters.
        words.append(Word(text.strip(), box.left, box.right, (box.top + box.bottom) / 2 + 0.3 * size, size, 0))
    return words


def _in_reading_order(words: list[Word]) -> list[Word]:
    """Row by row, except that prose in columns is read down each column."""
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda each: each.base):
        if rows and word.base - rows[-1][0].base < 0.55 * word.size:
            word.base = rows[-1][0].base
            rows[-1].append(word)
        else:
            rows.append([word])
    ordered = _by_column([word for row in rows for word in sorted(row, key=lambda each: each.left)])
    for n, word in enumerate(ordered):
        word.order = n
    return ordered


def _by_column(words: list[Word]) -> list[Word]:
    """Find a gutter with prose on both sides. The few lines that cross it, such as titles, part the columns."""
    long = [word for word in words if len(word.text) >= 24]
    for edge in sorted({round(word.left) - 2 for word in long}):
        crossing = [word for word in words if word.left < edge < word.right]
        left, right = [w for w in words if w.right <= edge], [w for w in words if w.left >= edge]
        prose = all(sum(len(word.text) >= 24 for word in side) > max(3, 0.6 * len(side)) for side in (left, right))
        if prose and len(crossing) < min(len(left), len(right)):
            ordered: list[Word] = []
            top = -math.inf
            for across in [*crossing, None]:
                bottom = across.base if across else math.inf
                ordered += [word for word in left if top < word.base <= bottom]
                ordered += _by_column([word for word in right if top < word.base <= bottom])
                ordered += [across] if across else []
                top = bottom
            return ordered
    return words
