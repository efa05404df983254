"""The places where a credential may stand. All text passes here, so it takes a few quick scans and no `re`."""

from __future__ import annotations

from . import forms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Sighting = tuple[int, str, forms.Form]  # where the form's pattern would start, and the clue that led there

_ALPHANUMERIC = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
_IN_A_WORD = _ALPHANUMERIC + b"_-"
_IN_A_VALUE = _IN_A_WORD + b"+/=.~"
_AS_WORDS = bytes(ord("w") if byte in _IN_A_WORD else ord(" ") for byte in range(256))
_AFTER_A_NAME = b" \t\"'`\\]=:>,(*"
LONG = 20  # every token has a run of this many letters, digits, `_` and `-`


def sightings(text: str) -> Iterator[Sighting]:
    data = text.encode("ascii", "replace")  # one byte for each character, so positions stay true
    yield from _by_prefix(text, data)
    yield from _in_urls(text)
    lowered = data.lower()
    yield from _by_name(lowered)
    for marker, form in forms.BY_MARKER:
        for at in _positions(lowered, marker):
            yield at, "", form


def _positions(data: bytes, clue: bytes) -> Iterator[int]:
    at = data.find(clue)
    while at >= 0:
        yield at
        at = data.find(clue, at + len(clue))


def _by_prefix(text: str, data: bytes) -> Iterator[Sighting]:
    """One look-up for each long word costs far less than one scan for each prefix."""
    words, long_word = data.translate(_AS_WORDS) + b" ", b"w" * LONG
    word = words.find(long_word)
    while word >= 0:
        is_plain = text[word] != "-" and text[word - 1] not in ".\\%[;"
        for start in (word,) if is_plain else _possible_starts(text, words, word):
            for prefix, form in forms.BY_PREFIX.get(text[start : start + 2], ()):
                if text.startswith(prefix, start):
                    yield start, prefix, form
        word = words.find(long_word, words.find(b" ", word))


def _possible_starts(text: str, words: bytes, word: int) -> list[int]:
    before = text[word - 1] if word else ""
    if before == ".":  # as in `SG.` and `dp.pt.`
        reach = max(word - 8, 0)
        return [word, *(at for at in range(reach, word - 2) if words[at - 1 : at + 1] in (b" w", b""))]
    if before == "\\":  # after `\n` in a string
        return [word, word + 1]
    if before == "%":  # after `%3D` in a URL
        return [word, word + 2]
    if before in ("[", ";"):  # after a terminal's colour
        return [word, word + text[word : word + 4].find("m") + 1, word + 1]
    return [word, word + 1]  # on a line that a diff removes


def _in_urls(text: str) -> Iterator[Sighting]:
    at = text.find("@")
    while at >= 0:
        scheme_end = text.rfind("://", max(at - 300, 0), at)
        if scheme_end >= 0:
            user = text[scheme_end + 3 : at]
            if "/" not in user and " " not in user and len(user.partition(":")[2]) >= 8:
                yield scheme_end, "", forms.URL_PASSWORD
        at = text.find("@", at + 1)


def _by_name(lowered: bytes) -> Iterator[Sighting]:
    for ending in (b"key", b"token", b"secret"):
        for at in _positions(lowered, ending):
            end = at + len(ending)
            if lowered[end : end + 1] not in _AFTER_A_NAME:
                continue
            following = lowered[end : end + 60]
            value = following.lstrip(_AFTER_A_NAME)
            if len(value) >= LONG and not value[:LONG].translate(None, _IN_A_VALUE):
                name = lowered[max(at - 40, 0) : end].rpartition(b"\n")[2].translate(None, b"_-. ")
                for word, form in forms.BY_NAME:
                    if word in name:
                        yield end + len(following) - len(value), "", form
