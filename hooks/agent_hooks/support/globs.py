"""Wildcards and .gitignore-style patterns, without the start-up cost of `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

_CLASSES: dict[str, Callable[[str], bool]] = {
    "alpha": str.isalpha,
    "digit": str.isdigit,
    "alnum": str.isalnum,
    "lower": str.islower,
    "upper": str.isupper,
    "space": str.isspace,
}


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def escape(text: str) -> str:
    for special in "\\*?[":
        text = text.replace(special, "\\" + special)
    return text


def wildcard(pattern: str, text: str) -> bool:
    """Whether all of `text` fits a pattern with `*`, `?`, `[a-z]` and backslash escapes."""
    if "?" in pattern or "[" in pattern or "\\" in pattern or pattern.count("*") > 1:
        return _backtrack(pattern, text)
    head, star, tail = pattern.partition("*")
    if not star:
        return pattern == text
    return len(text) >= len(head) + len(tail) and text.startswith(head) and text.endswith(tail)


def _backtrack(pattern: str, text: str) -> bool:
    """`at` is in the pattern, and `index` in the text. On a mismatch, the last star takes one more character."""
    at = index = retry_index = 0
    after_star = -1
    while index < len(text):
        if pattern.startswith("*", at):
            at = after_star = at + 1
            retry_index = index
        elif at < len(pattern) and (following := _match_one(pattern, at, text[index])):
            at, index = following, index + 1
        elif after_star >= 0:
            retry_index += 1
            at, index = after_star, retry_index
        else:
            return False
    return not pattern[at:].strip("*")


def _match_one(pattern: str, at: int, char: str) -> int:
    """Where the pattern goes on after matching `char`, or 0."""
    if pattern[at] == "\\" and at + 1 < len(pattern):
        return at + 2 if pattern[at + 1] == char else 0
    if pattern[at] == "[":
        negated = pattern.startswith(("!", "^"), at + 1)
        start = at + 2 if negated else at + 1
        found, end = _in_set(pattern, start, char)
        if end < len(pattern):
            return end + 1 if found != negated else 0
    return at + 1 if pattern[at] in ("?", char) else 0


def _in_set(pattern: str, start: int, char: str) -> tuple[bool, int]:
    """Whether the bracket expression holds the character, and where its `]` is; past the end if it has none."""
    found, at = False, start
    while at < len(pattern) and (pattern[at] != "]" or at == start):
        name = pattern[at + 2 : at + 10].partition(":]")[0] if pattern.startswith("[:", at) else ""
        if name in _CLASSES:
            found, at = found or _CLASSES[name](char), at + len(name) + 4
            continue
        if pattern[at] == "\\":
            at += 1
        low = high = pattern[at : at + 1]
        if pattern.startswith("-", at + 1) and pattern[at + 2 : at + 3] not in ("", "]"):
            high, at = pattern[at + 2], at + 2
        found, at = found or low <= char <= high, at + 1
    return found, at


def prefix_lengths(segments: Sequence[str], names: Sequence[str]) -> set[int]:
    """How many leading names the segments can match; `**` stands for any number of them."""
    lengths = {0}
    for segment in segments:
        if segment == "**":
            lengths = set(range(min(lengths), len(names) + 1))
        else:
            lengths = {n + 1 for n in lengths if n < len(names) and wildcard(segment, names[n])}
        if not lengths:
            break
    return lengths


def best_match(table: dict[str, str], name: str) -> str | None:
    """The value under the most specific wildcard key that fits `name`."""
    keys = [key for key in table if wildcard(key, name)]
    return table[max(keys, key=lambda key: (key == name, len(key)))] if keys else None


def _comparable(text: str, ignore_case: bool) -> str:
    if not text.isascii():  # an accent can be spelled in two ways, which macOS takes for the same name
        from unicodedata import normalize

        text = normalize("NFC", text)
    return text.lower() if ignore_case else text


class _Pattern:
    def __init__(self, text: str, ignore_case: bool) -> None:
        self.is_exception = text.startswith("!")
        self._body = _comparable(text, ignore_case).removeprefix("!").removeprefix("./")
        last_name = self._body.rstrip("/").rpartition("/")[2]
        # Most paths lack this name, which spares them the full match.
        self._plain_name = "" if has_wildcard(last_name) or "\\" in last_name else last_name

    def covers(self, names: list[str], is_file: bool) -> bool:
        if self._plain_name and self._plain_name not in names:
            return False
        segments = [segment for segment in self._body.split("/") if segment]
        lengths = prefix_lengths(segments if self._body.startswith("/") else ["**", *segments], names)
        if self._body.endswith("/") and is_file:
            lengths.discard(len(names))
        return bool(lengths)


class Patterns:
    """Globs that match at any depth unless they start with `/`. A folder covers its contents; `!` excepts."""

    def __init__(self, patterns: Iterable[str], ignore_case: bool = False) -> None:
        self._ignore_case = ignore_case
        self._patterns = [_Pattern(text, ignore_case) for text in patterns if text]

    def match(self, path: str, is_file: bool = False) -> bool:
        """The last pattern that fits decides."""
        names = _comparable(path, self._ignore_case).strip("/").split("/")
        for pattern in reversed(self._patterns):
            if pattern.covers(names, is_file):
                return not pattern.is_exception
        return False
