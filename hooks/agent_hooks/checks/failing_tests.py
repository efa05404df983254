"""Picks the names of failing tests out of the common runners' output."""

from __future__ import annotations

import re

from ..support.limits import FAILURES

_DURATION = r"(?: [(\[][\d.]+ ?m?s[)\]])?$"
_SCRIPT = r"(?:\S+ )?\S+\.[cm]?[jt]sx?"  # a test file, after its project's name if it has one
_FORMATS = {
    "pytest": r"(?:(?:SUB)?FAILED|ERROR)(?:[(\[].*?[)\]])? ((?:\S.*?\.py|\S+(?=::))(?:::[^[]+?(?:\[.*?\])?)?)(?: - |$)",
    "unittest": r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+ \(.*|[\w.]+$)",
    "go": r"\s*--- FAIL: (\S+)",
    "go_build": r"FAIL\s+(\S+ \[\w+ failed\])",
    "cargo": r"test (.+?)(?: \(line \d+\))?(?: - should panic)? \.\.\. FAILED",
    "tap": r"\s*not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+?)(?: # time=.*)?$",
    "node": rf"\s*[✖✘] (?!failing tests|\d+ (?:problem|error|test))(.+?){_DURATION}",
    "jest": r"\s*● (?!Console$|.*(?:Warning|Error):$)(.+)",
    "vitest": rf"\s*FAIL\s+({_SCRIPT} [>\[].*)",
    "bun": rf"\(fail\) (.+?){_DURATION}",
    "rspec": r"rspec \S+ # (.+)",
}
# Every line that fits a format holds one of these.
FAILURE_MARKS = [mark.encode() for mark in ("FAIL", "ERROR", "UNEXPECTED", "not ok", "✖", "✘", "●", "(fail)", "rspec ")]
_FAILING = re.compile("|".join(f"(?P<{runner}>{pattern})" for runner, pattern in _FORMATS.items()))
# Jest names the file, and tape the test, on a line above the failures.
_HEADING = re.compile(rf"\s*FAIL\s+({_SCRIPT}){_DURATION}|# (?!Subtest)(.+)|TAP version|# Subtest")
_REPEATS = ("Summary of all failing tests", "✖ failing tests:")
_MOCHA_SUMMARY = re.compile(r"\s+\d+ failing$")
_MOCHA_ENTRY = re.compile(r"  \d+\) (.+)")
BANNER = re.compile(r"(?:_+|-{4}) ([^_ ].*?)(?: stdout)? (?:_+|-{4})$")  # pytest and cargo, above a failure's details
_JOINT = " › "


class FailingTests:
    def __init__(self) -> None:
        self.names: list[str] = []
        self._depths: list[int] = []
        self._heading = ""
        self._repeating = self._in_mocha_summary = False
        self._mocha_title: list[str] = []

    def read(self, line: str) -> str:
        """Takes the next line; returns the name that it completes, if any."""
        if line in _REPEATS:
            self._repeating = True
        elif line.startswith(("Test Suites:", "ℹ tests ", "> ")):  # a run ends, or the next script starts
            self._repeating = False
        if self._repeating or len(self.names) >= FAILURES:
            return ""
        if match := _FAILING.match(line):
            runner = match.lastgroup or ""
            name = match[_FAILING.groupindex[runner] + 1]
            if runner == "go" and self.names and name.startswith(f"{self.names[-1]}/"):
                del self.names[-1], self._depths[-1]  # it only failed through this subtest
            if runner in ("jest", "tap") and self._heading:
                name = self._heading + _JOINT + name
            indentation = len(line) - len(line.lstrip())
            return self._add(name, indentation if runner in ("tap", "node") else 0)
        if heading := _HEADING.match(line):
            self._heading = heading[1] or heading[2] or ""
        return self._read_mocha(line)

    def _add(self, name: str, depth: int = 0) -> str:
        """A suite is reported after its failing tests and less indented. It only qualifies their names."""
        first = len(self.names)
        while first and self._depths[first - 1] > depth:
            first -= 1
            self.names[first], self._depths[first] = name + _JOINT + self.names[first], depth
        if first < len(self.names):
            return ""
        self.names.append(name)
        self._depths.append(depth)
        return name

    def _read_mocha(self, line: str) -> str:
        """Its summary gives a title on several lines, the last of which ends in a colon."""
        if _MOCHA_SUMMARY.match(line):
            self._in_mocha_summary = True
        elif self._in_mocha_summary and (entry := _MOCHA_ENTRY.match(line)):
            self._mocha_title = [entry[1]]
        elif self._mocha_title:
            self._mocha_title.append(line.strip())
        if not self._mocha_title or (line and not line.endswith(":") and len(self._mocha_title) < 20):
            return ""
        title, self._mocha_title = self._mocha_title, []
        return self._add(_JOINT.join(filter(None, title)).removesuffix(":"))


def details(lines: list[str], new: list[str], older: list[str]) -> list[str]:
    """The lines under the headings of the new failures. A heading is a name, or a banner that holds one."""
    is_new = {_short(name): False for name in older} | {_short(name): True for name in new}
    is_new |= dict.fromkeys(older, False) | dict.fromkeys(new, True)
    kept, keeping = [], False
    for line in lines:
        if line in is_new:
            keeping = is_new[line]
            continue
        if banner := BANNER.match(line):
            title = banner[1].partition(" (")[0]
            forms = (title, title.rpartition(" ")[2], re.sub(r"^[\w.]+\.", "", title.rpartition(" of ")[2]))
            keeping = next((is_new[form] for form in forms if form in is_new), False)
        if keeping:
            kept.append(line.strip())
    return list(dict.fromkeys(kept))


def _short(name: str) -> str:
    """The test's own name, without its file or suite."""
    return re.split(rf"::|{_JOINT}", name)[-1]
