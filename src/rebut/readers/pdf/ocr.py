"""Recognising text in pictures with RapidOCR, which the `ocr` extra installs together with its models."""

import io
import os
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

from rebut.readers.content import Unreadable
from rebut.readers.pdf.scans import Recognised, set_out
from rebut.readers.pdf.shapes import Box, Page, bounds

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
    """Yield the pictures of an image file, upright and on white. A TIFF may have many."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "WEBP", "BMP"]) as image:
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            if count > MAX_SCANS:
                raise Unreadable(f"it has more than {MAX_SCANS} pages; split it")
            for index in range(count):
                image.seek(index)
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
    if found and _legibility(found) < 0.6:  # It may be on its side, or upside down.
        turned = [picture.rotate(angle, expand=True) for angle in ((90, 270) if _are_on_end(found) else (180,))]
        readings = [(found, picture), *((_lines(rotated), rotated) for rotated in turned)]
        found, picture = max(readings, key=lambda reading: _legibility(reading[0]))
    scale = _HEIGHT / max(picture.size)
    page = Page(number, Box(0, 0, picture.width * scale, picture.height * scale), recognised=True)
    if any(line.confidence < _SURE and len(line.text) > 1 for line in found):
        page.left_out.append("some text was too unclear for OCR, and was left out")
    if sure := [line for line in found if line.confidence >= _SURE and line.text]:
        page.left_out.append("OCR does not see strokes through text, or ticks in boxes")
        page.words = set_out(sure, scale)
    return page


def _lines(picture: Any) -> list[Recognised]:
    with _ENGINE:
        result = _engine()(picture, return_word_box=True)
    if not getattr(result, "txts", None):
        return []
    found = zip(result.txts, result.boxes.tolist(), result.scores, result.word_results, strict=True)
    return [
        Recognised(text.strip(), corners, confidence, [(word, box) for word, _, box in words if box is not None])
        for text, corners, confidence, words in found
    ]


def _legibility(found: list[Recognised]) -> float:
    return 0 if _are_on_end(found) else sum(line.confidence >= 0.9 for line in found) / (len(found) or 1)


def _are_on_end(found: list[Recognised]) -> bool:
    boxes = [bounds((x, y) for x, y in line.corners) for line in found]
    return sum(box.height > 1.5 * box.width for box in boxes) > len(boxes) / 2
