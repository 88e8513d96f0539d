"""Characters set in symbol fonts, where "m" is µ and a letter may be a ticked box."""

_SYMBOL = dict(zip("abcdefghijklmnopqrstuvwxyzDFGLPQSWXY", "αβχδεφγηιϕκλµνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ", strict=True))
_SYMBOL |= dict(zip("-£¥¬\xad®¯°±³´·¸¹»Öå¢²@", "−≤∞←↑→↓°±≥×•÷≠≈√∑′″≅", strict=True))
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(zip("o¨qrxýþüûJL§àèáâ", "☐☐☐☐☒☒☑✓✗☺☹•→→↑↓", strict=True)),
    "wingdings 2": dict(zip("£*RSTQPO", "☐☐☑☒☒☒✓✗", strict=True)),
}


def in_font(text: str, font: str) -> str:
    """Office may also store such a character in a private range, from U+F000."""
    known = _FONTS.get(font.lower())
    if known is None:
        return text
    plain = (chr(ord(each) - 0xF000) if "\uf020" <= each <= "\uf0ff" else each for each in text)
    keeps = font.lower() == "symbol"
    return "".join(known.get(each) or (each if keeps or each == " " or each > "ÿ" else "[symbol]") for each in plain)
