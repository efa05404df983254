"""The skips in a file, and the tests that each one reaches."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from .blocks import FUNCTION, TEST, Block, Outline
from .change import FileBlock
from .languages import GO, PYTHON, RUST

ALWAYS = 100  # the reach of a skip without a condition
_SETUP = r"(?i)set_?up|TestMain$|before"
_CONDITIONAL = r"(?i)if|unless|when|only|except|cfg|xfail\(\s*(?!reason|strict|raises|\))|skip[a-z]"


@dataclass(frozen=True)
class SkipMark:
    position: int
    reach: int  # grows with the number of conditions under which it skips
    owner: Block | None  # None for the whole file


class SkipMarks:
    """The skips in one file."""

    def __init__(self, file: Outline) -> None:
        self.file = file
        self.by_owner: dict[Block | None, list[SkipMark]] = defaultdict(list)
        self.in_helpers: dict[str, list[SkipMark]] = defaultdict(list)
        for found in re.finditer(file.language.skip, file.bare):
            self._add(found)
        for comment in file.comments:
            if file.language is GO and comment[0].startswith("//go:build "):
                self.by_owner[None].append(SkipMark(comment.start(), 1 + comment[0].count("&&"), None))

    def _add(self, found: re.Match[str]) -> None:
        file, position = self.file, found.end() - 1
        owner = file.block_at(position)
        lead = file.bare[max(file.line_start(position), position - 200) : found.start()]
        if file.language is PYTHON and found[0].startswith("mark.") and re.match(r"(?!pytestmark)\w+ *=", lead):
            return  # a mark is given a name here, and counts where it is used
        if file.language is RUST and found[0] == "#" and not (owner and position < owner.named_at):
            return  # a `cfg` on an import or a statement
        if found.lastgroup == "option" and not (owner and found.start() == owner.body_start):
            return  # an argument of some other call
        mark = SkipMark(position, ALWAYS if _opens_body(file, found, owner) else _reach(file, found), owner)
        if owner and owner.role == FUNCTION:
            head = file.bare[owner.start : owner.body_start]
            if not (re.match(_SETUP, owner.name) or "autouse" in head):
                if not re.match(file.language.skip, f"{owner.name}(t"):  # else each call of it is a mark
                    self.in_helpers[owner.name].append(mark)
                return
            owner = owner.parent
        self.by_owner[owner].append(SkipMark(position, mark.reach, owner))

    def on(self, test: FileBlock) -> list[SkipMark]:
        """Those on the test, on what encloses it, and in the helpers that it calls."""
        marks = [mark for owner in (*test.block.lineage(), None) for mark in self.by_owner.get(owner, [])[:20]]
        if self.in_helpers and self.file.language is not RUST:
            reached = [mark for name in sorted(self.in_helpers.keys() & test.words) for mark in self.in_helpers[name]]
            own_lines = {self.file.line_text(mark.position) for mark in marks}
            by_line = {self.file.line_text(mark.position): mark for mark in reached}
            marks += [mark for line, mark in by_line.items() if line not in own_lines]
        return marks


def _opens_body(file: Outline, found: re.Match[str], owner: Block | None) -> bool:
    """A plain skip as a test's first statement."""
    if not owner or owner.role != TEST or not re.fullmatch(r"t\.Skip\w*|pytest\.skip|self\.skipTest", found[0]):
        return False
    return not file.bare[owner.body_start + 1 : found.start()].replace('"', "").strip()


def _reach(file: Outline, found: re.Match[str]) -> int:
    """A rough measure of how often it skips, so that a wider condition shows as a larger number."""
    has_arguments = file.bare.startswith(("(", "["), found.end())
    text = file.bare[found.start() : file.closer[found.end()] + 1 if has_arguments else found.end()][:1000]
    if re.search(r"(?i)skipif\(\s*(?:true|1)\b|cfg\((?:any\(\)|false)\)", text):
        return ALWAYS
    if "cfg(" in text:
        narrowing = re.sub(r"(?<!not\()any\([^()]*\)", "any", text)
        return 1 + narrowing.count(",")
    is_statement = not re.match(r"[@#x]|mark|it|test|describe", found[0])
    if is_statement or re.search(_CONDITIONAL, text):
        runs_if = re.match(r"[\w.]*(?:runIf|[Uu]nless|(?<![sS]kip)If)\(", text)
        return 1 + len(re.findall(r"\band\b|&&" if runs_if else r"\bor\b|\|\|", text))
    return ALWAYS
