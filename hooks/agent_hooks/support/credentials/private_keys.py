"""Finds all of a private key, whatever stands around its lines: numbers, a diff's marks, quotes or `\\n`."""

from __future__ import annotations

import re

_HEADER = re.compile(r"-{4,5} ?BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}|PuTTY-User-Key-File-\d: ")
_FOOTER = re.compile(r"-{4,5} ?END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-MAC: [0-9a-f]{40,64}")
_LINE = re.compile(r"(?:[A-Za-z0-9+/]|\\/){40,}={0,2}")
_LONGEST = 30_000
_GAP = 250  # between two lines: a path from grep, or an encrypted key's headers


def span(text: str, clue: int) -> tuple[int, int, str] | None:
    """The start, the end and the header of the key whose header holds the clue."""
    header = _HEADER.search(text, max(clue - 32, 0), clue + 32)
    if not header or not header.start() <= clue < header.end():
        return None
    end, size = header.end(), 0
    while end < clue + _LONGEST:
        line = _LINE.search(text, end, end + _GAP + 40)
        gap_end = line.start() if line else end + _GAP
        if footer := _FOOTER.search(text, end, gap_end + 80):
            if footer.start() <= gap_end:
                return (
                    (header.start(), footer.end(), header[0])
                    if size >= 60 and "..." not in text[end : footer.start()]
                    else None
                )
        if not line or _HEADER.search(text, end, gap_end) or "BEGIN" in text[end:gap_end]:
            break
        line = _LINE.match(text, line.start()) or line
        end = line.end()
        size += len(line[0]) if _is_noise(line[0]) else 0
    # With no footer, it was cut short. Its first line alone is the same in all keys of a kind.
    return (header.start(), end, header[0]) if size >= 100 else None


def _is_noise(line: str) -> bool:
    return len(set(line)) > 20 and "abcdefg" not in line.lower() and "example" not in line.lower()
