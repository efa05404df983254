"""Backslash escapes, as `$'...'`, `echo -e` and `printf` read them."""

from . import traces

_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "e": "\x1b", "E": "\x1b", "f": "\f", "v": "\v"}
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}


def unescape(text: str) -> str:
    pieces, at = [], 0
    while (slash := text.find("\\", at)) >= 0:
        pieces.append(text[at:slash])
        letter = text[slash + 1 : slash + 2]
        if letter in _HEX_DIGITS:
            start, base, digits, most = slash + 2, 16, "0123456789abcdefABCDEF", _HEX_DIGITS[letter]
        else:
            start, base, digits, most = slash + 1, 8, "01234567", 4 if letter == "0" else 3
        window = text[start : start + most]
        number = window[: len(window) - len(window.lstrip(digits))]
        if number:
            pieces.append(_character(int(number, base)))
            at = start + len(number)
        else:
            pieces.append(_LETTERS.get(letter) or (letter if letter in "\\'\"" else "\\" + letter))
            at = slash + 2
    return traces.edited(text, "".join(pieces) + text[at:])


def _character(code: int) -> str:
    if code == 0:
        return "\n"  # a NUL only ever separates file names, which a line break does as well
    return chr(code) if code < 0xD800 else "?"
