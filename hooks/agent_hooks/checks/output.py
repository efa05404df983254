"""Reads a check's output: which tests failed, the lines that explain it, and signs that nothing ran."""

from __future__ import annotations

import re
from collections import defaultdict, deque

from ..support.limits import FAILURES
from ..support.masking import MASK, mask, printable
from .capture import Capture
from .counting import TestCount
from .failing_tests import BANNER, NAME_SEPARATOR, NUMBERED, FailingTests
from .prefixes import Prefixes

# A line that points at a place in a file, as a compiler's or a linter's does.
_LOCATED = re.compile(r"\w\.\w{1,5}(?::\d+|\(\d+,\d+\))|^\s+\d+:\d+\s+error")
# A line that may explain a failure.
_NOTABLE = re.compile(
    r'^[E>]  |^  File "|^\s*(?:[-+] ?\w|left:|right:)'
    r"|(?i:error|exception|assert|expected|received|actual|got:|panicked|fail)"
)
# Stack frames in libraries, bookkeeping and totals.
_NOISE = re.compile(
    r"^\s+(?:at |\d+: |File |\S+ \().*(?:node:|node_modules|/rustc/|::|/lib/python)"
    r"|^\s+(?:failureType|code|name|stack|location):|^(?:failures|stack backtrace):|^FAIL\b|^[#ℹ] fail|^=+ .* =+$"
)
_RAN_NONE = re.compile(
    r"Ran 0 tests|no tests ran|\[no test(?: file)?s(?: to run)?\]|running 0 tests|[#ℹ] tests 0|^\s*0 passing"
    r"|(?i:no tests? (?:files )?found|no test specified)|^[= ]*\d+ (?:skipped|deselected)(?:, \d+ warnings?)? in "
    r"|^0 (?:examples|runs), |No tests executed!|No test modules found|No test is available in|^Found 0 test"
    r"|^\[INFO\] No tests to run|^> Task :(?:\S+:)?test NO-SOURCE"
)
_RAN_SOME = re.compile(
    r"Ran [1-9]|running [1-9]\d* test|^ok\s+\S+\s+\S+$|^ok\s.*coverage|[#ℹ] tests [1-9]|\b[1-9]\d* pass|^PASS$"
    r"|^[1-9]\d* (?:examples?|runs), |Tests run: [1-9]|^OK \([1-9]|Passed: +[1-9]|errors? occurred outside of examples"
    r"|^> Task :(?:\S+:)?test(?: UP-TO-DATE| FROM-CACHE| FAILED)?$"
)
# The check's own tool or script is missing.
_CANNOT_RUN = re.compile(
    r"python[\d.]*(?:\.exe)?: No module named|Missing script|No rule to make target .(?:test|check)"
    r"|^make(?:\[\d+\])?: .*Error 127$|can't open file .*No such file|No module named 'django'$"
    r"|^error: Failed to spawn: |^(?:bundler: c|C)ommand not found: |npx canceled due to missing packages"
    r"|ERR_PNPM_\w+ +Command \S+ not found|^error Command \S+ not found|Couldn't find a script named"
    r"|^error: no such command: |^error: .* is not installed for the toolchain|Bundler::GemNotFound"
    r"|Run `bundle install`|^Could not open input file"
    r"|Justfile does not contain recipe|^task: Task .* does not exist|^task: .*exit status 127$"
    r"|JAVA_HOME (?:is|environment variable is) (?:not|set to an invalid)|org\.gradle\.wrapper\.Install"
    r"|^Task '.*' not found in |^Cannot locate tasks that match|A compatible \.NET SDK was not found"
    r"|This is not the tsc command you are looking for|is not recognized as an internal or external command"
)
# Some program is missing. That is less sure a sign: a script may go on, and fail for a reason of its own.
_LACKS_PROGRAM = re.compile(
    r"^\S*(?:sh|env): (?:line )?(?:\d+: )?[^:]+: (?:(?:command )?not found|No such file or \w+)$"
)
_LACKS_MODULE = re.compile(r"No module named|(?i:cannot find (?:module|package))|Failed to resolve import")
_KEY_BODY = re.compile(r"[A-Za-z0-9+/]{60,}={0,2}")
_KEPT_CHARACTERS = 400
_TAIL_CHARACTERS = 4000


class Output:
    """What was found in one stream, standard output or standard error."""

    def __init__(self, prefixes: Prefixes) -> None:
        self._prefixes = prefixes
        self.last_lines: deque[str] = deque(maxlen=200)
        self._failing: defaultdict[str, FailingTests] = defaultdict(FailingTests)
        self.count = TestCount()
        self.located_lines: deque[str] = deque(maxlen=FAILURES)
        self.notable_lines: deque[str] = deque(maxlen=1000)
        self.ran_none = self.ran_some = self.cannot_run = self.lacks_program = self.lacks_module = False
        self.cause = ""  # the first line which says that something is missing
        self.may_lack_summaries = self.may_lack_names = self.may_lack_lines = False  # as it was too long to keep
        self.names_real_tree = False  # though it ran in a copy
        self._value_follows = self._in_private_key = False

    @property
    def names(self) -> list[str]:
        """Of the failing tests, each after its package if a workspace runner gave one."""
        return [_qualified(prefix, name) for prefix, failing in self._failing.items() for name in failing.names]

    def read(self, lines: list[str], capture: Capture, root: str, ran_in: str) -> None:
        """A run in a copy reads as if it had been in `root`, so that the two can be compared."""
        real_tree = re.compile(rf"(?<![\w.-]){re.escape(root)}(?![\w.-])")
        for line in lines:
            self.names_real_tree |= ran_in != root and bool(real_tree.search(line))
            self._in_private_key |= capture.skipped_lines  # its header may be among them
            self._add(line.replace(ran_in, root))
        self.ran_some |= capture.skipped_lines
        self.may_lack_summaries = capture.skipped_lines
        self.may_lack_names = capture.skipped_names or len(self.names) >= FAILURES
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
        prefix, line = self._prefixes.split(line)
        self.count.read(line)
        name = self._failing[prefix].read(line)
        if line:
            self._note(prefix, line, name)

    def _note(self, prefix: str, line: str, name: str) -> None:
        is_located = bool(_LOCATED.search(line))
        if is_located:
            self.located_lines.append(f"{prefix}: {line}" if prefix else line)
        is_notable = bool(is_located or _NOTABLE.search(line) or BANNER.match(line)) and not _NOISE.search(line)
        if name:
            self.notable_lines.append(_qualified(prefix, name))
            has_details = f"{name} - " in line
        else:
            has_details = is_notable or self._value_follows or bool(NUMBERED.match(line))
        if has_details:
            self.notable_lines.append(line)
        self._value_follows = is_notable and line.endswith((":", ": |-")) and not name
        self.lacks_module |= bool(_LACKS_MODULE.search(line))
        self.ran_none |= bool(_RAN_NONE.search(line))
        self.ran_some |= bool(_RAN_SOME.search(line))
        self.cannot_run |= bool(_CANNOT_RUN.search(line))
        self.lacks_program |= bool(_LACKS_PROGRAM.search(line))
        if not self.cause and (self.cannot_run or self.lacks_program):
            self.cause = line.strip()

    @property
    def tail(self) -> str:
        return mask("\n".join(self.last_lines))[-_TAIL_CHARACTERS:].strip("\n")


def read_streams(captures: list[Capture], root: str, ran_in: str) -> list[Output]:
    streams = [[printable(raw.decode(errors="replace")).rstrip() for raw in capture.finish()] for capture in captures]
    prefixes = Prefixes(line for lines in streams for line in lines)
    outputs = [Output(prefixes) for _ in captures]
    for output, lines, capture in zip(outputs, streams, captures):
        output.read(lines, capture, root, ran_in)
    return outputs


def _qualified(prefix: str, name: str) -> str:
    return prefix + NAME_SEPARATOR + name if prefix else name


def masked_lines(lines: list[str]) -> list[str]:
    return [line for line in mask("\n".join(lines)).split("\n") if line.strip()]


def comparable(line: str) -> str:
    """A line of output without what differs between two runs of one failure: numbers, addresses and temp names."""
    return " ".join(re.sub(r"0x[0-9a-f]+|/tmp\w{6,}|\b\d[\d.]*(?:[mµ]?s)?\b", "N", line).split())


def comparable_name(name: str) -> str:
    """A subtest's name can hold an object's address, or the time of the run."""
    return re.sub(r" at 0x[0-9a-fA-F]+|\d\d:\d\d:\d\d\.\d{3,}", "", name)
