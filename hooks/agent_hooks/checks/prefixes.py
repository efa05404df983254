"""A workspace runner mixes its packages' output, and marks each line with a prefix. This parts the two again."""

from __future__ import annotations

import re
from collections.abc import Iterable

# `word: text` is common in any output, so such a prefix counts only once its runner has announced it.
_ANNOUNCEMENT = re.compile(
    r"(?P<pnpm>[\w.@][^$:]* [\w:.-]+?) ?\$ \S"
    r"|(?P<turbo>\S+:\S+): cache (?:miss|hit|bypass)"
    r"|(?P<lerna_nx>[\w@/.-]+): (?:> |\$ |yarn run )"
)
_IN_BRACKETS = re.compile(r"\[([a-z@][\w@/.:-]*|\d)\]:?(?: |$)")  # Task, concurrently and Yarn


class Prefixes:
    def __init__(self, lines: Iterable[str]) -> None:
        """It needs both streams, since a prefix may be announced in one and used in the other."""
        announcements = filter(None, map(_ANNOUNCEMENT.match, lines))
        self._announced = {found[found.lastgroup or 0] for found in announcements}

    def split(self, line: str) -> tuple[str, str]:
        """The package or task, if the line names one, and the line as its program printed it."""
        if found := _IN_BRACKETS.match(line):
            return found[1], line[found.end() :]
        prefix, separator, rest = f"{line} ".partition(": ")
        return (prefix, rest.rstrip()) if separator and prefix in self._announced else ("", line)
