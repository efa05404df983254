"""Takes in a check's output as fast as it comes, and keeps the part that is worth reading."""

from __future__ import annotations

import io

from ..support.limits import OUTPUT_BYTES
from .failing_tests import FAILURE_MARKS

_LONGEST_LINE = 2000
_LEAST_COST = 100  # a shorter line counts as this many bytes, or a million empty ones would be slow to read


class _Lines:
    def __init__(self) -> None:
        self.lines: list[bytes] = []
        self._room = OUTPUT_BYTES

    @property
    def has_room(self) -> bool:
        return self._room > 0

    def add(self, line: bytes) -> None:
        self.lines.append(line[:_LONGEST_LINE])
        self._room -= min(max(len(line), _LEAST_COST), _LONGEST_LINE)


class Capture:
    """The start and the end in full. From between them, the lines that may name a failing test."""

    def __init__(self) -> None:
        self._start = _Lines()
        self._picked = _Lines()
        self._rest = bytearray()
        self._rest_starts_mid_line = False
        self.skipped_lines = False

    @property
    def skipped_names(self) -> bool:
        return not self._picked.has_room

    def consume(self, stream: io.BufferedReader) -> None:
        with stream:
            while self._start.has_room and (line := stream.readline(_LONGEST_LINE)):
                self._start.add(line)
                while line and not line.endswith(b"\n"):  # the rest of an overlong line
                    line = stream.readline(OUTPUT_BYTES)
            while chunk := stream.read1(OUTPUT_BYTES):
                self._rest += chunk
                if len(self._rest) > 2 * OUTPUT_BYTES:
                    self._drop_from_rest(len(self._rest) - OUTPUT_BYTES)

    def _drop_from_rest(self, most: int) -> None:
        whole_lines = self._rest.rfind(b"\n", 0, most) + 1
        self._pick_failure_lines(bytes(self._rest[:whole_lines]))
        self._rest_starts_mid_line = not whole_lines
        del self._rest[: whole_lines or most]

    def _pick_failure_lines(self, text: bytes) -> None:
        self.skipped_lines = True
        if not self._picked.has_room:
            return
        starts = set()
        for mark in FAILURE_MARKS:
            at = text.find(mark)
            while at >= 0:
                starts.add(text.rfind(b"\n", 0, at) + 1)
                line_end = text.find(b"\n", at)
                at = text.find(mark, line_end) if line_end >= 0 else -1
        for start in sorted(starts):
            if self._picked.has_room and (start or not self._rest_starts_mid_line):
                self._picked.add(text[start : start + _LONGEST_LINE].partition(b"\n")[0])

    def finish(self) -> list[bytes]:
        """The lines that were kept, in order."""
        rest = bytes(self._rest)
        if self._rest_starts_mid_line:  # that piece could be a secret without its name
            rest, self._rest_starts_mid_line = rest.partition(b"\n")[2], False
        lines = rest.removesuffix(b"\n").split(b"\n") if rest else []
        end = _Lines()
        while lines and end.has_room:
            end.add(lines.pop())
        if lines:
            self._pick_failure_lines(b"\n".join(lines))
        return [*self._start.lines, *self._picked.lines, *reversed(end.lines)]
