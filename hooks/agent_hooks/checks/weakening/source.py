"""A source file with its comments, strings and brackets told apart: all the parsing that the review needs."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from .languages import Language

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BRACKET = re.compile(r"[()\[\]{}]")
_STATEMENT_STOP = re.compile(r"[()\[\]{};]|(?<![\\&|+])\n(?!\s{0,200}(?:\??\.\w|->|&&|\|\|))")


class _Line(NamedTuple):
    start: int
    indent: int


class Span(NamedTuple):
    start: int
    end: int


class Source:
    """Three views of a file. Blanks stand for what a view leaves out, so a position means the same in each.

    text:  greet("a (b")  # hello
    code:  greet("a (b")
    bare:  greet("    ")
    """

    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        self.comments: list[re.Match[str]] = []
        code, bare, done = [], [], 0
        for found in re.finditer(rf"(?P<comment>{language.comment})|{language.string}", text):
            between, piece, done = text[done : found.start()], found[0], found.end()
            if found["comment"]:
                self.comments.append(found)
                piece = blanked = "\n".join(" " * len(line) for line in piece.split("\n"))
            else:
                blanked = '"' + " " * (len(piece) - 2) + '"' if len(piece) > 1 else piece
            code += [between, piece]
            bare += [between, blanked]
        self.code = "".join(code) + text[done:]
        self.bare = "".join(bare) + text[done:]
        self.closer: dict[int, int] = {}  # from the position of an opening bracket to that of its partner
        self.opener: dict[int, int] = {}  # and back
        self.is_balanced = self._pair_brackets()

    def _pair_brackets(self) -> bool:
        still_open = []
        for found in _BRACKET.finditer(self.bare):
            position = found.start()
            if found[0] in _CLOSERS:
                still_open.append(position)
            elif still_open and _CLOSERS[self.bare[still_open[-1]]] == found[0]:
                self.opener[position] = still_open.pop()
                self.closer[self.opener[position]] = position
            else:
                return False
        return not still_open

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def line_at(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def line_start(self, position: int) -> int:
        return self._line_starts[self.line_at(position) - 1]

    def line_text(self, position: int) -> str:
        return self.text[max(self.line_start(position), position - 200) : position + 200].partition("\n")[0].strip()

    def find_outside_brackets(self, stop: re.Pattern[str], start: int, limit: int = 4000) -> int:
        """`stop` must match opening brackets too, so that what they hold is passed over."""
        end = min(start + limit, len(self.bare))
        while found := stop.search(self.bare, start, end):
            if found.start() not in self.closer:
                return found.start()
            start = self.closer[found.start()] + 1
        return max(start, end)

    def statement_end(self, start: int) -> int:
        return self.find_outside_brackets(_STATEMENT_STOP, start)

    def split(self, start: int, end: int, separator: str = ",") -> list[Span]:
        """The spans between those separators that no bracket encloses."""
        stop = re.compile(rf"[(\[{{]|{separator}")
        spans = []
        while start < end:
            part_end = min(self.find_outside_brackets(stop, start, end - start), end)
            if self.bare[start:part_end].strip():
                spans.append(Span(start, part_end))
            found = stop.match(self.bare, part_end)
            start = found.end() if found else end
        return spans

    @cached_property
    def _logical_lines(self) -> list[_Line]:
        """The lines that begin a statement, in a language that indents its blocks."""
        lines, resume = [], 0
        for found in re.finditer(r"(?m)^(?<!\\\n)[ \t]*(?=\S)|[(\[{]", self.bare):
            if found.start() < resume:
                continue
            if found[0].strip():
                resume = self.closer[found.start()] + 1
            else:
                lines.append(_Line(found.start(), len(found[0])))
        return lines or [_Line(0, 0)]

    def _line_index(self, position: int) -> int:
        return max(bisect_right(self._logical_lines, (position, len(self.bare))) - 1, 0)

    def decorators_start(self, position: int) -> int:
        lines, index = self._logical_lines, self._line_index(position)
        while index and self.bare[lines[index - 1].start + lines[index - 1].indent] == "@":
            index -= 1
        return lines[index].start

    def indented_block_end(self, position: int) -> int:
        lines, first = self._logical_lines, self._line_index(position)
        later = (lines[index] for index in range(first + 1, len(lines)))
        return next((line.start for line in later if line.indent <= lines[first].indent), len(self.bare))

    def body_end(self, head_end: int) -> int:
        """Where the body of an `if` or a `try` ends, given the position of its colon or its brace."""
        if self.language.is_indented:
            return self.indented_block_end(head_end)
        return self.closer.get(head_end, head_end) + 1

    def squeezed(self, start: int, end: int) -> str:
        return squeezed(self.code[start : min(end, start + 4000)])


def squeezed(code: str) -> str:
    """Without what a formatter would change: white space, the style of quotes and trailing commas."""
    code = "".join(code.split()).replace("'", '"')
    return code.replace(",)", ")").replace(",]", "]").replace(",}", "}").rstrip(";,")


def words_in(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))
