"""Wildcards and .gitignore-style patterns, without the start-up cost of `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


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
        end = pattern.find("]", start + 1)
        if end > 0:
            members = pattern[start:end]
            ranges = [(members[i - 1], members[i + 1]) for i in range(1, len(members) - 1) if members[i] == "-"]
            found = char in members or any(low <= char <= high for low, high in ranges)
            return end + 1 if found != negated else 0
    return at + 1 if pattern[at] in ("?", char) else 0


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


class _Pattern:
    def __init__(self, text: str, ignore_case: bool) -> None:
        self.is_exception = text.startswith("!")
        body = (text.lower() if ignore_case else text).removeprefix("!").removeprefix("./")
        self.folders_only = body.endswith("/")
        names = [name for name in body.split("/") if name]
        self.segments = names if body.startswith("/") else ["**", *names]
        # Most paths lack this name, which spares them the full match.
        self.plain_name = next((name for name in names if not has_wildcard(name) and "\\" not in name), "")

    def covers(self, names: list[str], is_file: bool) -> bool:
        if self.plain_name and self.plain_name not in names:
            return False
        lengths = prefix_lengths(self.segments, names)
        if self.folders_only and is_file:
            lengths.discard(len(names))
        return bool(lengths)


class Patterns:
    """Globs that match at any depth unless they start with `/`. A folder covers its contents; `!` excepts."""

    def __init__(self, patterns: Iterable[str], ignore_case: bool = False) -> None:
        self._ignore_case = ignore_case
        self._patterns = [_Pattern(text, ignore_case) for text in patterns if text]

    def match(self, path: str, is_file: bool = False) -> bool:
        """The last pattern that fits decides."""
        names = (path.lower() if self._ignore_case else path).strip("/").split("/")
        for pattern in reversed(self._patterns):
            if pattern.covers(names, is_file):
                return not pattern.is_exception
        return False
