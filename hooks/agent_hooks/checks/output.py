"""Reads a check's output as it streams, keeping only a bounded part of it."""

from __future__ import annotations

import re
from collections import deque

from ..masking import mask, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

_DURATION = r"(?: [(\[][\d.]+ ?m?s[)\]])?$"
_FAILING_TEST = {
    "pytest": r"(?:(?:SUB)?FAILED|ERROR)(?:[(\[].*?[)\]])? (\S.*?\.py(?:::.+?)?)(?: - .*)?$",
    "unittest": r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+ \(.*|[\w.]+$)",
    "go": r"\s*--- FAIL: (\S+)",
    "go build": r"FAIL\s+(\S+ \[\w+ failed\])",
    "cargo": r"test (.+?)(?: \(line \d+\))? \.\.\. FAILED",
    "tap": r"\s*not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+?)(?: # time=.*)?$",
    "node, ava": rf"\s*[✖✘] (?!failing tests|\d+ (?:problem|error|test))(.+?){_DURATION}",
    "jest": r"\s*● (?!Console)(.+)",
    "jest file, vitest": rf"\s*FAIL\s+((?:\S+ )?\S+\.[cm]?[jt]sx?\b.*?){_DURATION}",
    "mocha": r"\s+\d+\) (.+)",
    "bun": rf"\(fail\) (.+?){_DURATION}",
    "rspec": r"rspec \S+ # (.+)",
}
_ANY_FAILING_TEST = re.compile("|".join(_FAILING_TEST.values()))
_LOCATED = re.compile(r"\w\.\w{1,5}(?::\d+|\(\d+,\d+\))|^\s+\d+:\d+\s+error")
_NOTABLE = re.compile(r"^[E>] |^_{3,} .* _{3,}$|(?i:error|assert|expected|received|actual|panicked|fail)|^\s+[-+] \S")
_RAN_NONE = re.compile(
    r"Ran 0 tests|no tests ran|\[no test(?: file)?s(?: to run)?\]|running 0 tests|[#ℹ] tests 0|^\s*0 passing"
    r"|(?i:no tests? (?:files )?found|no test specified)|^[= ]*\d+ (?:skipped|deselected)(?:, \d+ warnings?)? in "
)
_RAN_SOME = re.compile(
    r"Ran [1-9]|running [1-9]\d* test|^ok\s+\S+\s+\S+$|^ok\s.*coverage|[#ℹ] tests [1-9]|\b[1-9]\d* pass|^PASS$"
)
_CANNOT_RUN = re.compile(
    r"python[\d.]*(?:\.exe)?: No module named|Missing script|No rule to make target .(?:test|check)"
    r"|^make(?:\[\d+\])?: .*Error 127$|can't open file .*No such file"
)
_LINE_BYTES = 2000
_TAIL_CHARACTERS = 4000


class Output:
    """One stream. `renamed` maps a scratch copy's path back to the project's, so that runs can be compared."""

    def __init__(self, renamed: tuple[str, str]) -> None:
        self.renamed = renamed
        self.last_lines: deque[str] = deque(maxlen=200)
        self.test_names: deque[str] = deque(maxlen=5000)
        self.located_lines: deque[str] = deque(maxlen=5000)
        self.notable_lines: deque[str] = deque(maxlen=300)
        self.ran_none = self.ran_some = self.cannot_run = False

    def consume(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := stream.readline(_LINE_BYTES):
                self.add(printable(chunk.decode(errors="replace")).rstrip().replace(*self.renamed))
                while len(chunk) == _LINE_BYTES and not chunk.endswith(b"\n"):  # the rest of an overlong line
                    chunk = stream.readline(_LINE_BYTES)

    def add(self, line: str) -> None:
        self.last_lines.append(line)
        line = line[:400]
        failing, located = _ANY_FAILING_TEST.match(line), _LOCATED.search(line)
        if failing:
            self.test_names.append(failing[failing.lastindex or 0])
        if located:
            self.located_lines.append(line)
        if failing or located or _NOTABLE.search(line):
            self.notable_lines.append(line)
        self.ran_none |= bool(_RAN_NONE.search(line))
        self.ran_some |= bool(_RAN_SOME.search(line))
        self.cannot_run |= bool(_CANNOT_RUN.search(line))

    @property
    def tail(self) -> str:
        return mask("\n".join(self.last_lines)[-4 * _TAIL_CHARACTERS :])[-_TAIL_CHARACTERS:].strip("\n")


def masked_lines(lines: list[str]) -> list[str]:
    return [line for line in mask("\n".join(lines)).split("\n") if line.strip()]


def comparable(line: str) -> str:
    """A line of output without what differs between two runs of one failure: numbers, addresses and temp names."""
    return " ".join(re.sub(r"0x[0-9a-f]+|/tmp/tmp\w+|\b\d[\d.]*(?:[mµ]?s)?\b", "N", line).split())
