"""What zsh's grammar adds to bash's. It is the shell on macOS, and gets its turn when a command is not valid bash."""

from __future__ import annotations

import re

from . import syntax
from .lexer import METACHARACTERS
from .parser import Parser
from .syntax import Choice, Command, ForLoop, Node, Opaque, Series, Substitution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..budget import Budget
    from .syntax import Word

_LONGEST_GROUP = 500
# In bash these are names like any other, so they start a loop only where they look like one.
_LOOPS = {
    "repeat": re.compile(r'repeat[ \t]+[\d$"]\S*[ \t]*\n?\s*[^\s|&>]'),
    "foreach": re.compile(r"foreach[ \t]+\w[\w \t]*\("),
}


class ZshParser(Parser):
    def __init__(self, text: str, budget: Budget) -> None:
        super().__init__(text, budget)
        self._braces_open = 0
        self._foreach_open = 0
        self._functions: set[str] = set()

    def word(self, stops: str = METACHARACTERS) -> Word:
        """A `}` closes its group with no `;` before it."""
        is_closer = self._braces_open and stops is METACHARACTERS and self.peek() == "}" and self.keyword() == "}"
        return [] if is_closer else super().word(stops)

    def _parenthesised(self, parts: Word) -> bool:
        if parts == ["="] and self.take("("):  # a temporary file that holds a command's output
            parts[:] = [Substitution(self.commands_until_parenthesis(), True, "<")]
            return True
        if self.take("(#i)"):  # what follows matches in either case
            parts.append(Opaque([]))
            return True
        return super()._parenthesised(parts) or self._alternatives(parts)

    def _alternatives(self, parts: Word) -> bool:
        """`*.(js|ts)` reaches what `*.{js,ts}` does."""
        inside, closer, _ = self.text[self.at + 1 : self.at + _LONGEST_GROUP].partition(")")
        if (
            self.peek() != "("
            or not closer
            or "|" not in inside
            or any(char in " \t\n;&(<>'\"\\$`{}," for char in inside)
        ):
            return False
        parts.append("{" + inside.replace("|", ",") + "}")
        self.at += len(inside) + 2
        return True

    def _take_ampersand(self) -> bool:
        return self.take("&|") or self.take("&!") or self.take("&")

    def _at_list_end(self) -> bool:
        is_end = self._foreach_open and self.keyword() == "end"
        return bool(is_end) or self.text.startswith(";|", self.at) or super()._at_list_end()

    def _compound(self) -> Node | None:
        if self.peek() == "(" and self._empty_parentheses():
            return self._anonymous_function()
        keyword = self.keyword()
        if keyword in _LOOPS and (keyword in self._functions or not _LOOPS[keyword].match(self.text, self.at)):
            return None
        return super()._compound()

    def _function_body(self, name: str) -> Node:
        self._functions.add(name)
        return super()._function_body(name)

    def _group(self) -> Node:
        self._braces_open += 1
        body = super()._group()
        self._braces_open -= 1
        return Series([body, self._braced()]) if self.take_keyword("always") else body

    def _braced(self) -> Node:
        if not self.take_keyword("{"):
            raise self.error("`{`")
        with self.budget.one_level_deeper():
            return self._group()

    def _function(self) -> Node:
        return self._anonymous_function() if self.keyword() == "{" else super()._function()

    def _anonymous_function(self) -> Node:
        self.skip_lines()
        call = Command()
        call.source = f"(anonymous {len(self.text)}:{self.at})"  # one inside another is no recursion
        definition = syntax.Function(call.source, self._braced())
        call.words = [[call.source], *self._words()]
        return Series([definition, call])

    def _for(self) -> Node:
        if arithmetic := self.arithmetic():
            return ForLoop("", [[arithmetic]], self._loop_body())
        names, words = self._loop_head()
        return _loop(names, words, self._loop_body())

    def _foreach(self) -> Node:
        names, words = self._loop_head()
        self.take(";")
        self._foreach_open += 1
        body = self.commands_until("end")
        self._foreach_open -= 1
        return _loop(names, words, body)

    def _loop_head(self) -> tuple[list[str], list[Word]]:
        names = [self._written_word("a variable name")]
        self.skip_blanks()
        while self.keyword() not in ("in", "do") and syntax.is_name(self.keyword()):
            names.append(self._written_word("a variable name"))
            self.skip_blanks()
        self.skip_lines()
        if self.take("("):
            return names, self._array_items()
        return names, self._words() if self.take_keyword("in") else [[syntax.Parameter("@", True)]]

    def _loop_body(self) -> Node:
        self.skip_blanks()
        self.take(";")
        self.skip_lines()
        if self.take_keyword("do"):
            return self.commands_until("done")
        with self.budget.one_level_deeper():
            return self._braced() if self.keyword() == "{" else self._and_or()

    def _repeat(self) -> Node:
        return ForLoop("", [[Opaque(self.required_word("a count"))]], self._loop_body())

    def _while(self) -> syntax.WhileLoop:
        condition = self._condition()
        return syntax.WhileLoop(condition, self._braced() if self.keyword() == "{" else self._do_block())

    def _do_block(self) -> Node:
        if not self.take_keyword("do"):
            raise self.error("`do`")
        return self.commands_until("done")

    def _if(self) -> Node:
        condition = self._condition()
        if self.take_keyword("then"):
            return self._branches(condition)
        if self.keyword() != "{":
            if not isinstance(condition, (syntax.Test, syntax.Chain)) or self._at_list_end():
                raise self.error("`then`")
            with self.budget.one_level_deeper():
                return Choice(condition, [self._and_or(), Series([])])
        first = self._braced()
        with self.budget.one_level_deeper():
            if self.take_keyword("elif"):
                return Choice(condition, [first, self._if()])
        return Choice(condition, [first, self._braced() if self.take_keyword("else") else Series([])])

    def _condition(self) -> Node:
        """After `]]` or `))`, the body may follow at once."""
        with self.budget.one_level_deeper():
            self.skip_lines()
            first = self._and_or()
        if self.peek() not in (";", "\n"):
            return first
        self.take(";")
        rest = self.commands()
        return first if isinstance(rest, Series) and not rest.steps else Series([first, rest])


def _loop(names: list[str], words: list[Word], body: Node) -> Node:
    """With several names, each round takes a value for each: which one gets which is not followed."""
    if len(names) == 1:
        return ForLoop(names[0], words, body)
    unknown = Command()
    unknown.assignments = [[f"{name}=", Opaque([])] for name in names]
    return Series([syntax.Test(words), ForLoop("", [[Opaque([])]], Series([unknown, body]))])
