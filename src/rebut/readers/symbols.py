"""Characters set in symbol fonts, where "m" is µ and a letter may be a ticked box."""

_SYMBOL = dict(zip("abcdefghijklmnopqrstuvwxyzDFGLPQSWXY", "αβχδεφγηιϕκλµνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ", strict=True))
_SYMBOL |= dict(zip("-£¥¬\xad®¯°±³´·¸¹»Öå¢²@", "−≤∞←↑→↓°±≥×•÷≠≈√∑′″≅", strict=True))
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(zip("o¨qrxýþüûJL§àèáâ", "☐☐☐☐☒☒☑✓✗☺☹•→→↑↓", strict=True)),
    "wingdings 2": dict(zip("£*RSTQPO", "☐☐☑☒☒☒✓✗", strict=True)),
}


def in_font(text: str, font: str) -> str:
    """Translate text that is set in a symbol font.

    Office may also store such characters in a private range, from U+F000.
    """
    known = _FONTS.get(font.lower())
    if known is None:
        return text
    plain = (chr(ord(character) - 0xF000) if "\uf020" <= character <= "\uf0ff" else character for character in text)
    keeps = font.lower() == "symbol"
    return "".join(
        known.get(character) or (character if keeps or character == " " or character > "ÿ" else "[symbol]")
        for character in plain
    )
