"""Parses PowerShell's expressions."""

from __future__ import annotations

from .lexer import DASHES, QUOTES, Lexer
from .syntax import Block, Member, Node, Operation, Series, Table, Text, TypeName, Unary, Variable

# From the loosest to the tightest. Comparisons, which are all the other `-word` operators, come in between.
_PRECEDENCE = {"?": 0, ":": 0, "-and": 1, "-or": 1, "-xor": 1, "??": 3, "+": 4, "-": 4, "*": 5, "/": 5, "%": 5}
_PRECEDENCE |= {"-f": 6, "..": 7}
_COMPARISON = 2
ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "??=")


class ExpressionParser(Lexer):
    def statement(self) -> Node:
        raise NotImplementedError

    def expression(self, commas: bool = True, loosest: int = 0) -> Node:
        """Between a method's arguments, `commas` make no array."""
        node = self._array() if commas else self.unary()
        level = -1
        while True:
            self.skip()
            if isinstance(node, Variable) and (step := self.take("++", "--")):  # `$count ++`
                node = Unary(step, node)
                continue
            start = self.at
            operator = self._operator()
            precedence = _PRECEDENCE.get(operator, _COMPARISON)
            if not operator or precedence < loosest:
                self.at = start
                return node
            self.skip(newlines=True)
            right = self.expression(commas, precedence + 1)
            if precedence == level and isinstance(node, Operation):
                node.rest.append((operator, right))
            else:
                node, level = Operation(node, [(operator, right)]), precedence

    def _operator(self) -> str:
        if self.sees(*ASSIGNMENTS, "*>"):
            return ""
        if self.peek() in DASHES:
            self.at += 1
            return "-" + (self.name().lower() if self.peek().isalpha() else "")
        return self.take("??", "..", "?", ":", "+", "*", "/", "%")

    def _array(self) -> Node:
        items = [self.unary()]
        while self.takes_comma():
            items.append(self.unary())
        return Series(items) if len(items) > 1 else items[0]

    def takes_comma(self) -> bool:
        self.skip()
        if not self.take(","):
            return False
        self.skip(newlines=True)
        return True

    def unary(self) -> Node:
        self.skip()
        self.budget.words.spend()
        start = self.at
        if self.peek() == "[":
            type_name = TypeName(self.bracketed())
            self.skip()
            if not (self.sees("$", "@", "(", "[", "{") or self.peek() in QUOTES or self.peek().isdecimal()):
                return self.members(type_name, start)
            operator = f"[{type_name.name}]"
        else:
            operator = self.take("++", "--", "!", ",", "+") or (self._operator() if self.peek() in DASHES else "")
        if not operator:
            return self.members(self.primary(), start)
        with self.budget.one_level_deeper():
            return Unary(operator, self.unary())

    def primary(self) -> Node:
        if self.peek() == "$":
            return self.variable()
        if self.peek() in QUOTES:
            return self.string()
        if self.sees("@'", '@"'):
            return self.here_string()
        if self.take("(", "@("):
            return self.statements(")")
        if self.take("{"):
            return Block(self.statements("}"))
        if self.take("@{"):
            return self._table()
        number = self.name()
        if self.peek() == "." and self.peek(1).isdecimal():
            number += self.take(".") + self.name()
        self.fault_unless(number.lstrip(".")[:1].isdecimal())
        return Text(number)

    def members(self, node: Node, start: int) -> Node:
        while True:
            if self.take("[", "?["):
                node = Member(node, self.statements("]"))
            elif not self.sees("..") and self.take(".", "::", "?."):
                if self.peek() == "\n":
                    self.skip(newlines=True)
                name = self.primary() if self.sees("$", "(", "'", '"') else Text(self.name())
                arguments = self._arguments()
                node = Member(node, name, arguments, None if arguments is None else self.spot_from(start))
            elif operator := self.take("++", "--"):
                return Unary(operator, node)
            else:
                return node

    def _arguments(self) -> list[Node] | None:
        if self.peek() == "{":  # `.Where{ ... }`
            return [self.primary()]
        if not self.take("("):
            return None
        arguments = []
        with self.budget.one_level_deeper():
            self.skip(newlines=True)
            while self.peek() != ")":
                arguments.append(self.expression(commas=False))
                self.skip(newlines=True)
                if not self.takes_comma():
                    break
        self.expect(")")
        return arguments

    def _table(self) -> Table:
        entries = []
        with self.budget.one_level_deeper():
            while True:
                self.skip(newlines=True)
                if self.take(";"):
                    continue
                if self.take("}"):
                    break
                word = self.name("_.-")
                key = Text(word) if word else self.unary()
                if not self.expect("="):
                    break
                entries.append((key, self.statement()))
        return Table(entries)
