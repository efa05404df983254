"""Finds all of a private key, whatever stands around its lines: numbers, a diff's marks, quotes or `\\n`."""

from __future__ import annotations

import re

from . import Credential
from .randomness import is_words
from .sightings import PRIVATE_KEY

_HEADER = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----|PuTTY-User-Key-File-\d: ")
_FOOTER = re.compile(r"-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----|Private-MAC: [0-9a-f]{40,64}")
_OTHER_BLOCK = re.compile(r"-----(?:BEGIN|END) |PuTTY-User-Key-File-")
_LINE = re.compile(r"[A-Za-z0-9+/\\]{39,}[A-Za-z0-9+/]={0,2}")  # in a string, `\n` joins lines and `\/` is a slash
_GAP = 400  # between two lines: paths from grep, or an encrypted key's headers
_TAIL = 8000
_SMALLEST_KEY = 60
_SMALLEST_PART = 100  # more than one line, since the first is much the same in all keys of a kind


def key_at(text: str, clue: int) -> Credential | None:
    """The key whose header or footer holds the clue. It may be cut short at either end."""
    for mark, read in ((_HEADER, _from_header), (_FOOTER, _up_to_footer)):
        for found in mark.finditer(text, max(clue - 32, 0), clue + 32):
            if found.start() <= clue < found.end():
                return read(text, found)
    return None


def _from_header(text: str, header: re.Match[str]) -> Credential | None:
    end, size, needed = header.end(), 0, _SMALLEST_PART
    while True:
        line = _LINE.search(text, end, end + _GAP)
        gap_end = line.start() if line else end + _GAP
        footer = _FOOTER.search(text, end, gap_end + 80)
        if _OTHER_BLOCK.search(text, end, min(footer.start(), gap_end) if footer else gap_end):
            break
        if footer and footer.start() <= gap_end:
            needed = needed if "..." in text[end : footer.start()] else _SMALLEST_KEY
            end = footer.end()
            break
        if not line:
            break
        line = _LINE.match(text, line.start()) or line  # all of it, beyond the gap's bound
        end = line.end()
        size += _noise_in(line[0]) if size < needed else 0
    key = Credential(header.start(), text[header.start() : end], PRIVATE_KEY.label, prefix=header[0])
    return key if size >= needed else None


def _up_to_footer(text: str, footer: re.Match[str]) -> Credential | None:
    start, size = footer.start(), 0
    reach = max(start - _TAIL, 0)
    if (dashes := text.rfind("-----", reach, start)) >= 0:
        if "BEGIN " in text[max(dashes - 50, 0) : dashes]:
            return None  # read from its header
        reach = dashes
    for line in reversed(list(_LINE.finditer(text, reach, start))):
        if start - line.end() > _GAP // 2:
            break
        start, size = line.start(), size + _noise_in(line[0])
    return Credential(start, text[start : footer.end()], PRIVATE_KEY.label) if size >= _SMALLEST_PART else None


def _noise_in(line: str) -> int:
    lowered = line.lower()
    is_noise = len(set(line)) > 20 and not ("abcdefg" in lowered or "example" in lowered or is_words(line[:200]))
    return len(line) if is_noise else 0
