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
_LONG = 20  # every token has a run of this many letters, digits, `_` and `-`


def sightings(text: str) -> Iterator[Sighting]:
    data = text.encode("ascii", "replace")  # one byte for each character, so positions stay true
    yield from _by_prefix(text, data)
    yield from _in_urls(text)
    lowered = data.lower()
    yield from _by_name(lowered)
    yield from _in_connection_strings(lowered)
    for marker, lead, form in forms.BY_MARKER:
        for at in _positions(lowered, marker):
            yield max(at - lead, 0), "", form


def _positions(data: bytes, clue: bytes) -> Iterator[int]:
    at = data.find(clue)
    while at >= 0:
        yield at
        at = data.find(clue, at + len(clue))


def _by_prefix(text: str, data: bytes) -> Iterator[Sighting]:
    """One look-up for each long word costs far less than one scan for each prefix."""
    words, long_word = data.translate(_AS_WORDS) + b" ", b"w" * _LONG
    find, by_prefix = words.find, forms.BY_PREFIX
    word = find(long_word)
    while word >= 0:
        is_plain = text[word] not in "-_" and text[word - 1] not in ".\\%[;"
        if not is_plain or text[word : word + 2] in by_prefix:
            for start in (word,) if is_plain else _possible_starts(text, words, word):
                for prefix, form in by_prefix.get(text[start : start + 2], ()):
                    if text.startswith(prefix, start):
                        yield start, prefix, form
        word = find(long_word, find(b" ", word))


def _possible_starts(text: str, words: bytes, word: int) -> list[int]:
    before = text[word - 1 : word]
    if before == ".":  # a prefix with dots in it, as in `SG.` and `dp.st.dev.`
        starts = [word]
        while len(starts) < 4 and text[starts[-1] - 1 : starts[-1]] == ".":
            starts.append(words.rfind(b" ", 0, starts[-1] - 1) + 1)
        return [*starts, starts[-1] + 1]
    if before == "%":  # after `%3D` in a URL
        return [word, word + 2]
    if before in ("[", ";") and text[word].isdigit():  # after a terminal's colour
        return [word + text[word : word + 4].find("m") + 1]
    return [word, word + 1]  # after `\n` in a string, or a diff's `-`


def _in_urls(text: str) -> Iterator[Sighting]:
    scheme_end = text.find("://")
    while scheme_end >= 0 and (at := text.find("@", scheme_end)) >= 0:
        scheme_end = text.rfind("://", scheme_end, at)
        if text.find("/", scheme_end + 3, at) < 0:
            authority = text[scheme_end + 3 : scheme_end + 310].partition("/")[0].split(maxsplit=1)
            if authority and len(authority[0].rpartition("@")[0].partition(":")[2]) >= 8:
                yield scheme_end, "", forms.URL_PASSWORD
        scheme_end = text.find("://", at)


def _in_connection_strings(lowered: bytes) -> Iterator[Sighting]:
    for name in (b"password=", b"pwd="):
        for at in _positions(lowered, name):
            before = lowered[max(at - 200, 0) : at].rpartition(b"\n")[2]
            # A comma before it makes it an argument in code.
            if before.endswith((b";", b"&", b"?", b" ")) and not before.rstrip().endswith(b","):
                if any(word in before for word in (b"server=", b"source=", b"host=", b"address=", b"jdbc:")):
                    yield at, "", forms.CONNECTION_PASSWORD


def _by_name(lowered: bytes) -> Iterator[Sighting]:
    for ending in (b"key", b"token", b"secret"):
        for at in _positions(lowered, ending):
            end = at + len(ending)
            if lowered[end : end + 1] not in _AFTER_A_NAME:
                continue
            following = lowered[end : end + 60]
            value = following.removeprefix(b" is ").lstrip(_AFTER_A_NAME)
            if len(value) >= _LONG and not value[:_LONG].translate(None, _IN_A_VALUE):
                name = lowered[max(at - 40, 0) : end].rpartition(b"\n")[2].translate(None, b"_-. ")
                for word, form in forms.BY_NAME:
                    if word in name:
                        yield end + len(following) - len(value), "", form
