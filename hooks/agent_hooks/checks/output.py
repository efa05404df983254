"""Reads a check's output: which tests failed, the lines that explain it, and signs that nothing ran."""

from __future__ import annotations

import re
from collections import deque

from ..support.limits import FAILURES
from ..support.masking import MASK, mask, printable
from .capture import Capture
from .counting import TestCount
from .failing_tests import BANNER, FailingTests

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
_KEPT_CHARACTERS = 400
_TAIL_CHARACTERS = 4000


class Output:
    """One stream."""

    def __init__(self) -> None:
        self.last_lines: deque[str] = deque(maxlen=200)
        self.failing = FailingTests()
        self.count = TestCount()
        self.may_lack_summaries = False
        self.located_lines: deque[str] = deque(maxlen=FAILURES)  # those that point at a line of a file
        self.notable_lines: deque[str] = deque(maxlen=1000)
        self.ran_none = self.ran_some = self.cannot_run = self.lacks_module = False
        self.may_lack_names = self.may_lack_lines = False
        self.names_real_tree = False
        self._value_follows = self._in_private_key = False

    def read(self, capture: Capture, root: str, ran_in: str) -> None:
        """A run in a copy reads as if it had been in `root`, so that the two can be compared."""
        real_tree = re.compile(rf"(?<![\w.-]){re.escape(root)}(?![\w.-])")
        lines = capture.finish()
        for raw in lines:
            line = printable(raw.decode(errors="replace")).rstrip()
            self.names_real_tree |= ran_in != root and bool(real_tree.search(line))
            self._in_private_key |= capture.skipped_lines  # its header may be among them
            self._add(line.replace(ran_in, root))
        self.ran_some |= capture.skipped_lines
        self.may_lack_summaries = capture.skipped_lines
        self.may_lack_names = capture.skipped_names or len(self.failing.names) >= FAILURES
        self.may_lack_lines = capture.skipped_lines or len(self.located_lines) >= FAILURES

    def _add(self, line: str) -> None:
        # Lines are kept selectively, so a key's body could be parted from the header that marks it as one.
        if "PRIVATE KEY-----" in line:
            self._in_private_key = line.rfind("-----BEGIN") > line.rfind("-----END")
        elif self._in_private_key:
            line = _KEY_BODY.sub(MASK, line)
        self.last_lines.append(line)
        if len(line) > _KEPT_CHARACTERS:
            line = mask(line)[:_KEPT_CHARACTERS]  # the cut could hide what marks a secret
        self.count.read(line)
        name = self.failing.read(line)
        if line:
            self._note(line, name)

    def _note(self, line: str, name: str) -> None:
        is_located = bool(_LOCATED.search(line))
        if is_located:
            self.located_lines.append(line)
        is_notable = bool(is_located or _NOTABLE.search(line) or BANNER.match(line)) and not _NOISE.search(line)
        if name:
            self.notable_lines.append(name)
            has_details = f"{name} - " in line
        else:
            has_details = is_notable or self._value_follows
        if has_details:
            self.notable_lines.append(line)
        self._value_follows = is_notable and line.endswith((":", ": |-")) and not name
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
