"""The places where a credential may stand. All text passes here, so it takes a few quick scans and no `re`.

Most text holds no clue at all, so even the tables in forms.py are loaded only at the first.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Sighting = tuple[int, str, "Form"]  # where it would start, its prefix if it has one, and its form

_ALPHANUMERIC = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
_IN_A_WORD = _ALPHANUMERIC + b"_-"
_IN_A_VALUE = _IN_A_WORD + b"+/=.~"
_AS_WORDS = bytes(ord("w") if byte in _IN_A_WORD else ord(" ") for byte in range(256))
_AFTER_A_NAME = b" \t\"'`\\]=:>,(*"
_LONG = 20  # a token has a run of this many letters, digits, `_` and `-`
_LONG_WORD = b" " + b"w" * _LONG
_NAME_ENDINGS = (b"key", b"token", b"secret")
# Through this table, each of those endings and the sign after it end in `key `. So one scan finds all three.
_AS_KEY = bytes.maketrans(b"rnt" + _AFTER_A_NAME, b"kyy".ljust(3 + len(_AFTER_A_NAME)))
_ALL_BUT_A_LOGINS_BOUNDS = bytes(range(256)).translate(None, b":@/ \n")
_PART = 250_000
_MARGIN = 2000  # no clue is this far from the start of its credential
_PIECE = 8192


class Form:
    """`pattern` is written as forms.py describes."""

    def __init__(self, label: str, pattern: str) -> None:
        self.label = label
        self.pattern = pattern


# Each of these has a clue of its own, below. All others are rows in forms.py.
PRIVATE_KEY = Form("private key", "")  # read by private_keys.py
URL_PASSWORD = Form(
    "password in a URL",
    r"""://(?P<user>[^\s/:"'<>]{0,100}):(?P<secret>[^\s/"'`<>\\]{8,200})\x40(?P<host>[\w.-]{1,200})""",
)
AZURE_SECRET = Form("Azure client secret", r"(?<![A-Za-z0-9])[\w.~-]{3}[78]Q~[\w.~-]{31,34}")
MAILCHIMP_KEY = Form("Mailchimp key", r"(?<![\w-])#{32}-us\d{1,2}(?!-)")
CONNECTION_PASSWORD = Form("password in a connection string", r"""(?i:password|pwd)=(?P<secret>[^\s;&"'`\\]{8,200})""")


def sightings(text: str) -> Iterator[Sighting]:
    """A long text is taken in parts, since copies of all of it would cost more than the scans."""
    for start in range(0, len(text), _PART):
        offset = max(start - _MARGIN, 0)
        for at, prefix, form in _in_part(text[offset : start + _PART + _MARGIN]):
            if start <= offset + at < start + _PART:
                yield offset + at, prefix, form


def _in_part(text: str) -> Iterator[Sighting]:
    data = _as_ascii(text)
    lowered = data.lower()
    words = (b" " + data).translate(_AS_WORDS)  # so a word's place in the text is that of the space before it here
    if _LONG_WORD in words:
        yield from _by_prefix(text, words)
        yield from _by_marker(lowered)
    yield from _by_name(lowered)
    if _may_hold_a_login(data):
        yield from _in_urls(text)
    yield from _in_connection_strings(lowered)
    yield from _without_a_long_word(data)


def _as_ascii(text: str) -> bytes:
    """One byte for each character, so positions stay true. In pieces, since one accent slows all that is with it."""
    return b"".join([text[at : at + _PIECE].encode("ascii", "replace") for at in range(0, len(text), _PIECE)])


def _positions(data: bytes, clue: bytes) -> Iterator[int]:
    if len(data) > _PIECE and not all(byte in data for byte in clue):  # far quicker to tell
        return
    at = data.find(clue)
    while at >= 0:
        yield at
        at = data.find(clue, at + len(clue))


def _by_prefix(text: str, words: bytes) -> Iterator[Sighting]:
    """One look-up for each long word costs far less than one scan for each prefix."""
    from .forms import BY_PREFIX

    starts, step = [], len(_LONG_WORD)
    word = -step
    for gap in words.split(_LONG_WORD)[:-1]:  # quicker than one `find` for each
        word += len(gap) + step
        if text[word] in "-_" or text[word - 1] in ".\\%[;":
            starts += _starts_near(text, words, word)
        elif text[word : word + 2] in BY_PREFIX:
            starts.append(word)
    for start in starts:
        for prefix, form in BY_PREFIX.get(text[start : start + 2], ()):
            if text.startswith(prefix, start):
                yield start, prefix, form


def _starts_near(text: str, words: bytes, word: int) -> list[int]:
    """Where a token may start, if its long word comes after something that could be part of it."""
    starts: list[int] = []
    while len(starts) < 3 and text[word - 1 : word] == ".":  # a prefix may have dots, as in `SG.` and `dp.st.dev.`
        starts.append(word)
        word = words.rfind(b" ", 0, word)
    before = text[word - 1 : word]
    if before == "%":  # after `%3D` in a URL
        return [*starts, word, word + 2]
    if before in ("[", ";") and text[word].isdigit():  # after a terminal's colour
        return [*starts, word + text[word : word + 4].find("m") + 1]
    return [*starts, word, word + 1]  # after `\n` in a string, or a diff's `-`


def _by_marker(lowered: bytes) -> Iterator[Sighting]:
    from .forms import AFTER_A_MARKER

    for label, marker, pattern in AFTER_A_MARKER:
        for at in _positions(lowered, marker.encode()):
            yield at, "", Form(label, pattern)
    for at in _positions(lowered, b"-us"):
        if at >= 32 and lowered[at - 32 : at].isalnum():
            yield at - 32, "", MAILCHIMP_KEY


def _without_a_long_word(data: bytes) -> Iterator[Sighting]:
    """Other characters may break these up anywhere."""
    for at in _positions(data, b"PRIVATE KEY"):
        yield at, "", PRIVATE_KEY
    for at in _positions(data, b"~"):
        if at >= 5 and data[at - 2 : at] in (b"7Q", b"8Q"):
            yield at - 5, "", AZURE_SECRET


def _may_hold_a_login(data: bytes) -> bool:
    """A lock file has an `@` on most lines. One scan then costs less than a look at each."""
    has_few = data.count(b"@", 0, _PIECE) < 20
    return has_few or b":@" in data.translate(None, _ALL_BUT_A_LOGINS_BOUNDS)


def _in_urls(text: str) -> Iterator[Sighting]:
    """A login stands between `://` and `@`, and holds no slash."""
    previous, at = 0, text.find("@")
    while at >= 0:
        slash = text.rfind("/", previous, at)
        if slash >= 2 and text[slash - 2 : slash] == ":/":
            authority = text[slash + 1 : slash + 308].partition("/")[0].split(maxsplit=1)
            if authority and len(authority[0].rpartition("@")[0].partition(":")[2]) >= 8:
                yield slash - 2, "", URL_PASSWORD
        previous, at = at, text.find("@", at + 1)


def _in_connection_strings(lowered: bytes) -> Iterator[Sighting]:
    for name in (b"password=", b"pwd="):
        for at in _positions(lowered, name):
            before = lowered[max(at - 200, 0) : at].rpartition(b"\n")[2]
            # A comma before it makes it an argument in code.
            if before.endswith((b";", b"&", b"?", b" ")) and not before.rstrip().endswith(b","):
                if any(word in before for word in (b"server=", b"source=", b"host=", b"address=", b"jdbc:")):
                    yield at, "", CONNECTION_PASSWORD


def _by_name(lowered: bytes) -> Iterator[Sighting]:
    for at in _positions(lowered.translate(_AS_KEY), b"key "):
        end = at + len(b"key")
        following = lowered[end : end + 60]
        value = following.removeprefix(b" is ").lstrip(_AFTER_A_NAME)
        if len(value) >= _LONG and not value[:_LONG].translate(None, _IN_A_VALUE):
            for form in _forms_for_name(lowered, end):
                yield end + len(following) - len(value), "", form


def _forms_for_name(lowered: bytes, end: int) -> list[Form]:
    ending = next((ending for ending in _NAME_ENDINGS if lowered.endswith(ending, 0, end)), None)
    if ending is None:
        return []
    from .forms import AFTER_A_NAME

    name = lowered[max(end - len(ending) - 40, 0) : end].rpartition(b"\n")[2].translate(None, b"_-. ").decode()
    return [
        Form(label, pattern) for label, words, pattern in AFTER_A_NAME if any(map(name.__contains__, words.split()))
    ]
