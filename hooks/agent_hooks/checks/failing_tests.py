"""Picks the names of failing tests out of the common runners' output."""

from __future__ import annotations

import re

from ..support.limits import FAILURES

_DURATION = r"(?: [(\[][\d.]+ ?m?s[)\]])?$"
_SCRIPT = r"(?:\S+ )?\S+\.[cm]?[jt]sx?"  # a test file, after its project's name if it has one
# The line with which each runner reports a failing test. The first group is the test's name.
_FORMATS = {
    "pytest": r"(?:(?:SUB)?FAILED|ERROR)(?:[(\[].*?[)\]])? ((?:\S.*?\.py|\S+(?=::))(?:::[^[]+?(?:\[.*?\])?)?)(?: - |$)",
    "unittest": r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+ \(.*|[\w.]+$)",
    "go": r"\s*--- FAIL: (\S+)",
    "go_build": r"FAIL\s+(\S+ \[\w+ failed\])",
    "cargo": r"test (.+?)(?: \(line \d+\))?(?: - should panic)? \.\.\. FAILED(?! \()",
    "tap": r"\s*not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+?)(?: # time=.*)?$",
    "node": rf"\s*[✖✘] (?!failing tests|\d+ (?:problem|error|test))(.+?){_DURATION}",
    "jest": r"\s*● (?!Console$|.*(?:Warning|Error):$)(.+)",
    "vitest": rf"\s*FAIL\s+({_SCRIPT} [>\[].*)",
    "bun": rf"\(fail\) (.+?){_DURATION}",
    "rspec": r"rspec \S+ # (.+)",
    "rspec_load": r"An error occurred while (loading .+)\.$",
    "phpunit": r"\d+\) ([\w\\]+::\w+(?: with data set (?:#\d+|\".*?\"))?)",
    "pest": r" +FAILED +([\w\\]+ > .+?)(?: {2,}\w+)?$",
    "gradle": r"(?!> Task )(\S.* > .+) FAILED$",
    "maven": r"(?:\[ERROR\] )?(?!Tests run:)(\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$",
    "dotnet": r" +Failed (\S.*) \[(?:< )?\d[\w ]*\]$",
    "deno": r"(\S.*) => \S+:\d+:\d+$",
}
# In very long output, only the lines that hold one of these are searched for names.
FAILURE_MARKS = [
    b"FAIL",
    b"ERROR",
    b"UNEXPECTED",
    b"not ok",
    "✖".encode(),
    "✘".encode(),
    "●".encode(),
    b"(fail)",
    b"rspec ",
    b"An error occurred",
    b"::test",
    b"Failure:",
    b"Error:",
    b"#test_",
    b"  Failed ",
    b" => ",
]
_FAILING = re.compile("|".join(f"(?P<{runner}>{pattern})" for runner, pattern in _FORMATS.items()))
# Jest names the file, and tape the test, on a line above the failures.
_HEADING = re.compile(rf"\s*FAIL\s+({_SCRIPT}){_DURATION}|# (?!Subtest)(.+)|TAP version|# Subtest")
# What follows names failures again, or lists tests that did not fail.
_RECAP_STARTS = re.compile(
    r"Summary of all failing tests$|✖ failing tests:$| FAILURES$"
    r"|There w\w+ \d+ (?:risky|skipped|incomplete|(?:PHPUnit )?(?:test runner )?(?:warning|deprecation))"
    r"|\d+ tests? triggered"
)
_RECAP_ENDS = re.compile(r"Test Suites:|ℹ tests |> |FAILED \| |There w\w+ \d+ (?:failure|error)|Tests: \d+, ")
_MINITEST_HEADING = re.compile(r"\s*(?:\d+\) )?(?:Failure|Error):$")
_MINITEST_NAME = re.compile(r"(\S.*#test_.*?)(?: \[.*\])?:$")
_MOCHA_SUMMARY = re.compile(r"\s+\d+ failing$")
NUMBERED = re.compile(r"  \d+\) (.+)")
BANNER = re.compile(r"(?:_+|-{4}) ([^_ ].*?)(?: stdout)? (?:_+|-{4})$")  # pytest and cargo, above a failure's details
NAME_SEPARATOR = " › "


class FailingTests:
    def __init__(self) -> None:
        self.names: list[str] = []
        self._depths: list[int] = []
        self._heading = self._previous = ""
        self._in_recap = self._in_deno_errors = self._in_mocha_summary = False
        self._mocha_title: list[str] = []

    def read(self, line: str) -> str:
        """Takes the next line; returns the name that it completes, if any."""
        previous, self._previous = self._previous, line
        if _RECAP_STARTS.match(line):
            self._in_recap = True
        elif _RECAP_ENDS.match(line):  # a run ends, or the next script starts
            self._in_recap = False
        if self._in_recap or len(self.names) >= FAILURES:
            return ""
        if _MINITEST_HEADING.match(previous) and (minitest := _MINITEST_NAME.match(line)):
            return self._add(minitest[1])
        if match := _FAILING.match(line):
            runner = match.lastgroup or ""
            name = match[_FAILING.groupindex[runner] + 1]
            if runner == "deno" and not self._in_deno_errors:  # anything may print an arrow and a place
                return ""
            if runner == "go" and self.names and name.startswith(f"{self.names[-1]}/"):
                del self.names[-1], self._depths[-1]  # it only failed through this subtest
            if runner in ("jest", "tap") and self._heading:
                name = self._heading + NAME_SEPARATOR + name
            indentation = len(line) - len(line.lstrip())
            return self._add(name, indentation if runner in ("tap", "node") else 0)
        self._in_deno_errors |= line == " ERRORS"
        if heading := _HEADING.match(line):
            self._heading = heading[1] or heading[2] or ""
        return self._read_mocha(line)

    def _add(self, name: str, depth: int = 0) -> str:
        """A suite is reported after its failing tests and less indented. It only qualifies their names."""
        first = len(self.names)
        while first and self._depths[first - 1] > depth:
            first -= 1
            self.names[first], self._depths[first] = name + NAME_SEPARATOR + self.names[first], depth
        if first < len(self.names):
            return ""
        self.names.append(name)
        self._depths.append(depth)
        return name

    def _read_mocha(self, line: str) -> str:
        """Its summary gives a title on several lines, the last of which ends in a colon."""
        if _MOCHA_SUMMARY.match(line):
            self._in_mocha_summary = True
        elif self._in_mocha_summary and (entry := NUMBERED.match(line)):
            self._mocha_title = [entry[1]]
        elif self._mocha_title:
            self._mocha_title.append(line.strip())
        if not self._mocha_title or (line and not line.endswith(":") and len(self._mocha_title) < 20):
            return ""
        title, self._mocha_title = self._mocha_title, []
        return self._add(NAME_SEPARATOR.join(filter(None, title)).removesuffix(":"))


def details_of(lines: list[str], new: list[str], older: list[str]) -> list[str]:
    """The lines under the headings of the new failures. A heading is a name, or a banner that holds one."""
    is_new = {_own_name(name): False for name in older} | {_own_name(name): True for name in new}
    is_new |= dict.fromkeys(older, False) | dict.fromkeys(new, True)
    kept, keeping = [], False
    for line in lines:
        if line in is_new:
            keeping = is_new[line]
            continue
        if (entry := NUMBERED.match(line)) and entry[1] in is_new:  # rspec explains a failure before it names it
            keeping = is_new[entry[1]]
            continue
        if banner := BANNER.match(line):
            title = banner[1].partition(" (")[0]
            forms = (title, title.rpartition(" ")[2], re.sub(r"^[\w.]+\.", "", title.rpartition(" of ")[2]))
            keeping = next((is_new[form] for form in forms if form in is_new), False)
        if keeping:
            kept.append(line.strip())
    return list(dict.fromkeys(kept))


def _own_name(name: str) -> str:
    """Without its file or suite."""
    return re.split(rf"::|{NAME_SEPARATOR}", name)[-1]
