"""Reads a check's output as it streams, keeping only a bounded part of it."""

from __future__ import annotations

import re
from collections import deque

from ..masking import MASK, mask, printable
from .names import BANNER, FailingTests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

_LOCATED = re.compile(r"\w\.\w{1,5}(?::\d+|\(\d+,\d+\))|^\s+\d+:\d+\s+error")
_NOTABLE = re.compile(
    r'^[E>]  |^  File "|^\s*(?:[-+] ?\w|left:|right:)|(?i:error|assert|expected|received|actual|panicked|fail)'
)
# Stack frames in libraries, bookkeeping and totals.
_NOISE = re.compile(
    r"^\s+(?:at |\d+: |File |\S+ \().*(?:node:|node_modules|/rustc/|::|/lib/python)"
    r"|^\s+(?:failureType|code|name|stack|location):|^(?:failures|stack backtrace):|^FAIL\b|^[#ℹ] fail|^=+ .* =+$"
)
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
_LACKS_MODULE = re.compile(r"No module named|(?i:cannot find (?:module|package))|Failed to resolve import")
_KEY_BODY = re.compile(r"[A-Za-z0-9+/]{60,}={0,2}")
_LINE_BYTES = 2000
_KEPT_CHARACTERS = 400
_TAIL_CHARACTERS = 4000


class Output:
    """One stream. `renamed` maps a scratch copy's path back to the project's, so that runs can be compared."""

    def __init__(self, renamed: tuple[str, str]) -> None:
        self.renamed = renamed
        self.last_lines: deque[str] = deque(maxlen=200)
        self.failing = FailingTests()
        self.located_lines: deque[str] = deque(maxlen=5000)
        self.notable_lines: deque[str] = deque(maxlen=1000)
        self.ran_none = self.ran_some = self.cannot_run = self.lacks_module = False
        self._value_follows = self._in_private_key = False

    def consume(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := stream.readline(_LINE_BYTES):
                self.add(printable(chunk.decode(errors="replace")).rstrip().replace(*self.renamed))
                while len(chunk) == _LINE_BYTES and not chunk.endswith(b"\n"):  # the rest of an overlong line
                    chunk = stream.readline(_LINE_BYTES)

    def add(self, line: str) -> None:
        # Lines are kept selectively, so a key's body could be parted from the header that marks it as one.
        if "PRIVATE KEY-----" in line:
            self._in_private_key = line.rfind("-----BEGIN") > line.rfind("-----END")
        elif self._in_private_key:
            line = _KEY_BODY.sub(MASK, line)
        self.last_lines.append(line)
        if not line:
            self.failing.read(line)
            return
        if len(line) > _KEPT_CHARACTERS:
            line = mask(line)[:_KEPT_CHARACTERS]  # the cut could hide what marks a secret
        name, located = self.failing.read(line), _LOCATED.search(line)
        if located:
            self.located_lines.append(line)
        notable = bool(located or _NOTABLE.search(line) or BANNER.match(line)) and not _NOISE.search(line)
        if name:
            self.notable_lines.append(name)
        has_details = f"{name} - " in line if name else notable or self._value_follows
        if has_details:
            self.notable_lines.append(line)
        self._value_follows = notable and line.endswith((":", ": |-")) and not name
        self.lacks_module |= bool(_LACKS_MODULE.search(line))
        self.ran_none |= bool(_RAN_NONE.search(line))
        self.ran_some |= bool(_RAN_SOME.search(line))
        self.cannot_run |= bool(_CANNOT_RUN.search(line))

    @property
    def tail(self) -> str:
        return mask("\n".join(self.last_lines))[-_TAIL_CHARACTERS:].strip("\n")


def masked_lines(lines: list[str]) -> list[str]:
    return [line for line in mask("\n".join(lines)).split("\n") if line.strip()]


def comparable(line: str) -> str:
    """A line of output without what differs between two runs of one failure: numbers, addresses and temp names."""
    return " ".join(re.sub(r"0x[0-9a-f]+|/tmp\w{6,}|\b\d[\d.]*(?:[mµ]?s)?\b", "N", line).split())


def comparable_name(name: str) -> str:
    """A subtest's name can hold an object's address."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", name)
