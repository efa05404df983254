"""Reads bash words: quoting, parameters, substitutions and here-documents."""

from __future__ import annotations

from .. import traces
from ..escapes import unescape
from .syntax import Array, Opaque, Parameter, ParseError, Quoted, Substitution, is_assignment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..budget import Budget
    from .syntax import Node, Part, Redirect, Word

METACHARACTERS = " \t\n;&|()<>"
_QUOTING = "\\'\"$`"
_NAME_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_SPECIAL_PARAMETERS = frozenset("@*#?-$!0123456789")
_OPERATORS = (":-", ":=", ":+", ":?", "##", "%%", "//", "-", "=", "+", "?", "#", "%", "/")


class Lexer:
    def __init__(self, text: str, budget: Budget) -> None:
        self.text = text
        self.at = 0
        self.budget = budget
        self.heredocs: list[tuple[Redirect, str]] = []  # their bodies start after the next line break
        self.substitutions_open = 0
        self._not_arithmetic: set[int] = set()
        self._next_position: dict[str, int] = {}

    def commands_until_parenthesis(self) -> Node:
        raise NotImplementedError("the grammar is the parser's")

    def peek(self, offset: int = 0) -> str:
        return self.text[self.at + offset : self.at + offset + 1]

    def take(self, token: str) -> bool:
        found = self.text.startswith(token, self.at)
        if found:
            self.at += len(token)
        return found

    def error(self, expected: str) -> ParseError:
        line = self.text.count("\n", 0, self.at) + 1
        return ParseError(f"expected {expected} on line {line}")

    def skip_blanks(self) -> None:
        while True:
            char = self.peek()
            if char in (" ", "\t"):
                self.at += 1
            elif char == "#":
                self.at = self._find_any("\n")
            elif char != "\\" or not self.take("\\\n"):
                return

    def skip_lines(self) -> None:
        self.skip_blanks()
        while self.take("\n"):
            for redirect, delimiter in self.heredocs:
                redirect.heredoc = self._heredoc_body(delimiter, strip_tabs=redirect.operator == "<<-")
            self.heredocs = []
            self.skip_blanks()

    def _heredoc_body(self, delimiter: str, strip_tabs: bool) -> str:
        start, end = self.at, len(self.text)
        while self.at < len(self.text):
            found = self.text.find(delimiter, self.at)
            if found < 0:
                self.at = end
                break
            line_start = self.text.rfind("\n", 0, found) + 1
            self.at = found + len(delimiter)
            indent = self.text[line_start:found]
            closes = self.peek() in ("", "\n") or (self.peek() == ")" and self.substitutions_open > 0)
            if closes and not (indent.strip("\t") if strip_tabs else indent):
                end = line_start
                self.take("\n")
                break
            self.at = min(self._find_any("\n") + 1, len(self.text))
        body = traces.cut(self.text, start, end)
        if strip_tabs:
            return traces.edited(body, "\n".join(line.lstrip("\t") for line in body.split("\n")))
        return body

    def _find_any(self, chars: str) -> int:
        """The next of these characters, or the end. Positions are kept, so long text is searched only once."""
        nearest = end = len(self.text)
        for char in chars:
            position = self._next_position.get(char, -1)
            if position < self.at:
                position = self.text.find(char, self.at)
                position = self._next_position[char] = end if position < 0 else position
            if position < nearest:
                nearest = position
        return nearest

    def word(self, stops: str = METACHARACTERS) -> Word:
        """The word that starts here; empty when there is none."""
        self.budget.words.spend()
        parts: Word = []
        text, breaks = self.text, stops + _QUOTING
        while self.at < len(text):
            end = self.at
            while end < len(text) and text[end] not in breaks:
                end += 1
            if end > self.at:
                _append_plain(parts, traces.cut(text, self.at, end))
                self.at = end
            elif text[end] in _QUOTING:
                self._quoting(parts)
            elif stops is not METACHARACTERS or not self._parenthesised(parts):
                break
        return parts

    def _parenthesised(self, parts: Word) -> bool:
        """Read a process substitution, an array or an extended glob, if one starts here."""
        opener = self.peek()
        if self.take("<(") or self.take(">("):
            parts.append(Substitution(self.commands_until_parenthesis(), True, opener))
            return True
        if opener == "<" and (end := self.end_of_number_range(self.at)):
            _append_plain(parts, "[0-9]*")  # it matches every name that the range does
            self.at = end
            return True
        if opener != "(" or not parts:
            return False
        last = parts[-1]
        if isinstance(last, str) and last.endswith("=") and is_assignment(parts):
            self.at += 1
            with self.budget.one_level_deeper():
                parts.append(Array(self._array_items()))
            return True
        if self.peek(1) == ")":
            return False
        if self._qualifiers(parts):
            return True
        if isinstance(last, str) and last[-1] in "?*+@!":
            self.at += 1
            parts[-1:] = [traces.cut(last, 0, -1), Opaque(self.balanced("(", ")"))]
            return True
        return False

    def _qualifiers(self, parts: Word) -> bool:
        from .zsh_words import qualifiers_at

        last = parts[-1]
        is_extended_glob = isinstance(last, str) and last[-1] in "+@!"
        found = None if is_extended_glob else qualifiers_at(self.text, self.at)
        if found:
            qualifiers, self.at = found
            parts.append(qualifiers)
        return bool(found)

    def end_of_number_range(self, at: int) -> int:
        """Of zsh's `<1-9>`; 0 if none starts there."""
        if not self.text.startswith("<", at) or self.text[at + 1 : at + 2] not in "-0123456789":
            return 0
        from .zsh_words import end_of_range

        return end_of_range(self.text, at)

    def _array_items(self) -> list[Word]:
        items = []
        self.skip_lines()
        while not self.take(")"):
            items.append(self.required_word("`)` to close the array"))
            self.skip_lines()
        return items

    def required_word(self, expected: str) -> Word:
        self.skip_blanks()
        word = self.word()
        if not word:
            raise self.error(expected)
        return word

    def balanced(self, opener: str, closer: str) -> Word:
        """Everything up to the `closer` that matches an `opener` just read."""
        parts: Word = []
        depth = 1
        while depth:
            parts += self.word(opener + closer)
            if not self.peek():
                raise self.error(f"`{closer}`")
            depth += 1 if self.peek() == opener else -1
            self.at += 1
        return parts

    def arithmetic(self) -> Opaque | None:
        """`(( ... ))`, unless it turns out to be two nested subshells."""
        start, heredocs = self.at, list(self.heredocs)
        if start in self._not_arithmetic or not self.take("(("):
            return None
        try:
            inner = self.balanced("(", ")")
            if self.take(")"):
                return Opaque(inner)
        except ParseError:
            pass
        self._not_arithmetic.add(start)  # or nested attempts would take exponential time
        self.at, self.heredocs, self._next_position = start, heredocs, {}
        return None

    def _quoting(self, parts: Word) -> None:
        if self.take("\\\n"):
            return
        if self.take("\\"):
            parts.append(Quoted(self.peek() or "\\"))
            self.at += len(self.peek())
        elif self.take("'"):
            parts.append(Quoted(self._until("'", escapes=False)))
        elif self.take("$'"):
            parts.append(Quoted(unescape(self._until("'", escapes=True))))
        elif self.take('"') or self.take('$"'):
            parts += self.interpolated('"')
        else:
            parts.append(self._expansion(quoted=False))

    def _until(self, closer: str, escapes: bool) -> str:
        start = self.at
        while True:
            self.at = self._find_any(closer + "\\" if escapes else closer)
            if self.take(closer):
                return traces.cut(self.text, start, self.at - 1)
            if not self.peek():
                raise self.error(f"a closing {closer}")
            self.at += 2

    def interpolated(self, closer: str = "") -> Word:
        """The inside of double quotes or, with no `closer`, of a here-document."""
        parts: Word = []
        specials = "\\$`" + closer
        while True:
            start, self.at = self.at, self._find_any(specials)
            char = self.peek()
            if start < self.at or (char == closer and not parts):
                parts.append(Quoted(traces.cut(self.text, start, self.at)))
            if char == closer:
                self.at += len(closer)
                return parts
            if not char:
                raise self.error(f"a closing {closer}")
            if char != "\\":
                parts.append(self._expansion(quoted=True))
            elif not self.take("\\\n"):
                escaped = self.peek(1) if self.peek(1) in specials else ""
                parts.append(Quoted(escaped or "\\"))
                self.at += 1 + len(escaped)

    def _expansion(self, quoted: bool) -> Part:
        if self.take("`"):
            body = self._until("`", escapes=True)
            pieces = [piece.replace("\\`", "`").replace("\\$", "$") for piece in body.split("\\\\")]
            if quoted:
                pieces = [piece.replace('\\"', '"') for piece in pieces]
            return Substitution(traces.edited(body, "\\".join(pieces)), quoted)
        self.at += 1
        char = self.peek()
        if char in _SPECIAL_PARAMETERS:
            self.at += 1
            return Parameter(char, quoted)
        if char in _NAME_CHARACTERS:
            return Parameter(self._name(), quoted)
        with self.budget.one_level_deeper():
            if self.take("{"):
                return self._braced_parameter(quoted)
            if self.take("["):
                return Opaque(self.balanced("[", "]"))
            if arithmetic := self.arithmetic():
                return arithmetic
        return Substitution(self.commands_until_parenthesis(), quoted) if self.take("(") else Quoted("$")

    def _name(self) -> str:
        start, text, end = self.at, self.text, self.at
        while end < len(text) and text[end] in _NAME_CHARACTERS:
            end += 1
        self.at = end
        return text[start:end]

    def _braced_parameter(self, quoted: bool) -> Part:
        name = self._name() or next((char for char in "@*" if self.take(char)), "")
        if self.peek() == "[" and self.peek(1) in "@*0123456789" and self.peek(2) == "]":
            name += self.text[self.at : self.at + 3]
            self.at += 3
        operator = next((operator for operator in _OPERATORS if self.take(operator)), "")
        operand = self.word("}")
        if not self.take("}"):
            raise self.error("`}`")
        if name and (operator or not operand):
            return Parameter(name, quoted, operator, operand)
        if operator in ("", "=") and operand and _may_be_zsh(name, operand[0]):
            from .zsh_words import flagged

            return flagged(name + operator, operand, quoted) or Opaque(operand)
        return Opaque(operand)


def _may_be_zsh(name: str, following: Part) -> bool:
    """Bash's own `${x:1:2}` and `${!x}` need not load the module."""
    if not isinstance(following, str):
        return not name
    if name:
        return following.startswith(":") and following[1:2].isalpha()
    return not following.startswith("!")


def _append_plain(parts: Word, text: str) -> None:
    last = parts[-1] if parts else None
    if isinstance(last, str):
        parts[-1] = traces.concat([last, text])  # a line continuation had split it
    else:
        parts.append(text)
