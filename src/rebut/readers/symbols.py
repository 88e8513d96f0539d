"""Characters set in symbol fonts, where "m" is µ and a letter may be a ticked box."""

from rebut.readers.text import BOXES

_SYMBOL = dict(zip("abcdefghijklmnopqrstuvwxyzDFGLPQSWXY", "αβχδεφγηιϕκλµνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ", strict=True))
_SYMBOL |= dict(zip("-£¥¬\xad®¯°±³´·¸¹»Öå¢²@", "−≤∞←↑→↓°±≥×•÷≠≈√∑′″≅", strict=True))
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(zip("o¨qrxýþüûJL§àèáâ", "☐☐☐☐☒☒☑✓✗☺☹•→→↑↓", strict=True)),
    "wingdings 2": dict(zip("£*RSTQPO", "☐☐☑☒☒☒✓✗", strict=True)),
}


def bullet(sign: str, font: str = "") -> str:
    """Write the sign before a list's item. A box stays a box, and any other sign is decoration."""
    if font.lower() == "wingdings" and sign in ("q", "\uf071"):  # A shadowed square, and one of Office's stock bullets.
        return "•"
    if not font and sign >= "\uf020":
        font = "wingdings"
    shown = in_font(sign.strip(), font).rstrip("\ufe0f")
    return shown if shown in BOXES else "•"


def in_font(text: str, font: str) -> str:
    """Translate text that is set in a symbol font.

    Office may also store such characters in a private range, from U+F000.
    """
    known = _FONTS.get(font.lower())
    if known is None:
        return text
    shown = ""
    for character in text:
        if "\uf020" <= character <= "\uf0ff":
            character = chr(ord(character) - 0xF000)
        is_itself = known is _SYMBOL or character == " " or character > "ÿ"
        shown += known.get(character, character if is_itself else "[symbol]")
    return shown
