"""PowerShell's tokens. What a character means depends on where it stands, so the parser asks for each kind in turn."""

from __future__ import annotations

from ..script_files import Places, Spot
from .syntax import Interpolation, Node, Series, Text, Variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...budget import Budget

SINGLE_QUOTES = frozenset("'\u2018\u2019\u201a\u201b")
DOUBLE_QUOTES = frozenset('"\u201c\u201d\u201e')
QUOTES = SINGLE_QUOTES | DOUBLE_QUOTES
DASHES = frozenset("-\u2013\u2014\u2015")
_SPACES = frozenset(" \t\r\f\v\xa0")
ENDS_A_WORD = _SPACES | {"", *"\n;|&(){},"}
_PARENTHESES = {"(": 1, ")": -1}  # how each changes the depth
_BRACKETS = {"[": 1, "]": -1}
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "v": "\v"}


class Lexer:
    """It never gives up: what does not fit is counted in `faults` and stepped over, so that the rest is still read."""

    def __init__(self, text: str, budget: Budget, places: Places | None = None) -> None:
        self.places = places or Places()
        self.text = text
        self.budget = budget
        self.at = 0
        self.faults = 0
        self._last_bracket = text.rfind("]")

    def statements(self, closer: str) -> Series:
        raise NotImplementedError

    def peek(self, ahead: int = 0) -> str:
        return self.text[self.at + ahead : self.at + ahead + 1]

    def sees(self, *tokens: str) -> bool:
        return self.text.startswith(tokens, self.at)

    def take(self, *tokens: str) -> str:
        """The first of them that comes next, if any does."""
        for token in tokens:
            if self.text.startswith(token, self.at):
                self.at += len(token)
                return token
        return ""

    def fault_unless(self, is_valid: bool) -> None:
        if not is_valid:
            self.faults += 1

    def expect(self, token: str) -> bool:
        self.skip(newlines=True)
        found = bool(self.take(token))
        self.fault_unless(found)
        return found

    def skip(self, newlines: bool = False) -> None:
        """Spaces, comments and continued lines."""
        while True:
            char = self.peek()
            if char in _SPACES or (newlines and char == "\n"):
                self.at += 1
            elif char == "#":
                self.until("\n")
            elif char == "<" and self.take("<#"):
                self.until("#>")
                self.fault_unless(bool(self.take("#>")))
            elif not (char == "`" and self.take("`\n", "` ")):
                return

    def until(self, token: str) -> str:
        start, end = self.at, self.text.find(token, self.at)
        self.at = end if end >= 0 else len(self.text)
        return self.text[start : self.at]

    def name(self, also: str = "_") -> str:
        start = self.at
        while (char := self.peek()) and (char.isalnum() or char in also):
            self.at += 1
        return self.text[start : self.at]

    def spot_from(self, start: int) -> Spot:
        self.budget.characters.spend(self.at - start)
        return Spot(self.text[start : self.at].strip(), self.places.at(start))

    def keyword(self, *keywords: str) -> str:
        start = self.at
        word = self.name().lower()
        if word in keywords and (self.peek() in ENDS_A_WORD or self.peek() == "["):
            return word
        self.at = start
        return ""

    def variable(self) -> Node:
        """At a `$`: a variable, a subexpression, or just that character."""
        self.at += 1
        if self.take("("):
            return self.statements(")")
        if self.take("{"):
            name = self.until("}")
            self.expect("}")
            return Variable(name)
        name = self.take("$", "?", "^") or self.name()
        while name and self.peek() == ":" and (self.peek(1).isalnum() or self.peek(1) == "_"):
            name += self.take(":") + self.name()
        return Variable(name) if name else Text("$")

    def string(self) -> Node:
        quotes = SINGLE_QUOTES if self.peek() in SINGLE_QUOTES else DOUBLE_QUOTES
        parts: list[Node] = []
        self.at += 1
        while char := self.peek():
            if char in quotes:
                self.at += 1
                if self.peek() not in quotes:  # doubled, it stands for itself
                    return _joined(parts)
            parts.append(self._piece_of_a_string() if quotes is DOUBLE_QUOTES else self._character())
        self.faults += 1
        return _joined(parts)

    def _piece_of_a_string(self) -> Node:
        """In a string's `$(...)`, an escaped quote is a plain one."""
        if not self.sees("$("):
            return self._piece()
        end, depth = self.at + 2, 1
        while depth and end < len(self.text):  # PowerShell too counts the brackets in quotes
            depth += _PARENTHESES.get(self.text[end], 0)
            end += 1
        self.budget.characters.spend(8 * (end - self.at))
        inside = self.text[self.at + 2 : end]
        if depth or '`"' not in inside:
            return self._piece()
        inner = type(self)(inside.replace('`"', '"'), self.budget, Places(self.places.at(self.at)))
        statements = inner.statements(")")
        self.at, self.faults = end, self.faults + inner.faults
        return statements

    def here_string(self) -> Node:
        quote = self.peek(1)
        self.at += 2
        self.fault_unless(not self.until("\n").strip())
        closer, parts = f"\n{quote}@", []
        if not self.sees(closer):
            self.take("\n")
        if quote == "'":
            parts.append(_joined([Text(self.until(closer))]))
        while self.peek() and not self.sees(closer):
            parts.append(self._piece())
        self.fault_unless(bool(self.take(closer)))
        return _joined(parts)

    def bare_word(self) -> Node:
        parts: list[Node] = []
        while self.peek() not in ENDS_A_WORD and not self.sees("`\n"):
            parts.append(self.string() if self.peek() in QUOTES else self._piece())
        return _joined(parts)

    def bracketed(self) -> str:
        """The inside of a type's or an attribute's brackets."""
        start, depth = self.at, 0
        while self.at <= self._last_bracket:
            if (char := self.peek()) in QUOTES:
                self.string()
                continue
            self.at += 1
            depth += _BRACKETS.get(char, 0)
            if not depth:
                return self.text[start + 1 : self.at - 1]
        self.faults += 1
        self.budget.words.spend(self.at - start)  # it will be read again
        self.at = start + 1
        return ""

    def _piece(self) -> Node:
        if self.peek() == "$":
            return self.variable()
        if self.take("`"):
            char = self._character().text
            return Text(_ESCAPES.get(char, char))
        return self._character()

    def _character(self) -> Text:
        char = self.peek()
        self.at += len(char)
        return Text(char)


def _joined(parts: list[Node]) -> Node:
    joined: list[Node] = []
    run: list[str] = []
    for part in parts:
        if isinstance(part, Text):
            run.append(part.text)
        else:
            joined += [Text("".join(run)), part]
            run = []
    last = Text("".join(run))
    return Interpolation([*joined, last]) if joined else last
