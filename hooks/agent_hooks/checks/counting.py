"""Counts the tests that really ran, from the runners' summaries: those that passed or failed, and no skipped ones."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Summary:
    """A runner's summary line, and patterns for the numbers in it that add to the count or come off it."""

    line: str
    adds: str = ""
    takes_away: str = ""


_PASSED_OR_FAILED = r"(\d+) (?:x?passed|failed)"
_SUMMARIES = {
    "pytest": Summary(r"=* ?(?:\d+ [a-z ]+,? |no tests ran )+in [\d.]+ ?s", _PASSED_OR_FAILED),
    "unittest": Summary(r"Ran \d+ tests? in ", r"Ran (\d+)"),
    "unittest_left_out": Summary(r"(?:OK|FAILED) \([a-z ]+=\d", takes_away=r"(?:skipped|expected failures)=(\d+)"),
    "node": Summary(r"[#ℹ] (?:pass|fail) +\d+$", r"(\d+)"),
    "mocha_ava_bun": Summary(r" +\d+ (?:passing \(.*\)|failing|pass|fail|tests? (?:passed|failed))$", r"^ +(\d+)"),
    "phpunit": Summary(r"Tests: \d+, Assertions: ", r"Tests: (\d+)", r"(?:Skipped|Incomplete): (\d+)"),
    "phpunit_passed": Summary(r"OK \(\d+ tests?, ", r"(\d+) test"),
    "jest_vitest_pest": Summary(r" *Tests:? +\d+ [a-z]", _PASSED_OR_FAILED),
    "cargo_deno": Summary(r"test result: |(?:ok|FAILED) \| \d+ passed", _PASSED_OR_FAILED),
    "rspec": Summary(r"\d+ examples?, \d+ failure", r"(\d+) example", r"(\d+) pending"),
    "minitest": Summary(r"\d+ runs, \d+ assertions", r"(\d+) runs", r"(\d+) skips"),
    "maven": Summary(r"(?:\[\w+\] )?Tests run: \d+(?:, \w+: \d+)+$", r"run: (\d+)", r"Skipped: (\d+)"),
    "gradle": Summary(r"\d+ tests? completed, ", r"^(\d+)", r"(\d+) skipped"),
    "dotnet": Summary(r"(?:Passed|Failed|Skipped)! +- Failed:", r"(?:Passed|Failed): +(\d+)"),
}
_ANY_SUMMARY = re.compile("|".join(f"(?P<{runner}>{summary.line})" for runner, summary in _SUMMARIES.items()))


class TestCount:
    def __init__(self) -> None:
        self.total: int | None = None  # until the output says
        self._go_lists_every_test = False

    def read(self, line: str) -> None:
        if match := _ANY_SUMMARY.match(line):
            summary = _SUMMARIES[match.lastgroup or ""]
            self._add(_sum_of(summary.adds, line) - _sum_of(summary.takes_away, line))
        elif line.startswith("=== RUN "):  # Go has no summary, and without -v it lists only failures
            self._go_lists_every_test = True
            self._add(0)
        elif self._go_lists_every_test and line.startswith(("--- PASS: ", "--- FAIL: ")):
            self._add(1)

    def _add(self, tests: int) -> None:
        self.total = max((self.total or 0) + tests, 0)


def _sum_of(pattern: str, line: str) -> int:
    return sum(map(int, re.findall(pattern, line))) if pattern else 0
