"""Whether scans and images are read. Asking loads nothing."""

import os
from functools import cache
from importlib.util import find_spec

IMAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp")


@cache
def _is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


def has_ocr() -> bool:
    return os.environ.get("REBUT_OCR", "").lower() != "off" and _is_installed()


def ocr_advice() -> str:
    if _is_installed():
        return "the ocr extra reads those, but REBUT_OCR is off"
    return 'the ocr extra reads those: run pip install ".[ocr]" in the checkout'
