"""Parses PowerShell's statements and commands."""

from __future__ import annotations

from . import syntax
from .expression_parser import ASSIGNMENTS, ExpressionParser
from .lexer import DASHES, ENDS_A_WORD, QUOTES
from .syntax import Block, Choice, Clause, Node, Series, Text, Variable

_ENDS_A_COMMAND = ("", "\n", ";", "|", "&", ")", "}")
_NAMED_BLOCKS = ("begin", "process", "end", "clean", "dynamicparam", "try", "finally", "do", "data")
_EXITS = ("return", "exit", "throw", "break", "continue")
_LOOPS = ("while", "until", "for")
_DEFINITIONS = ("function", "filter", "param", "class", "enum")
_KEYWORDS = (*_NAMED_BLOCKS, *_EXITS, *_LOOPS, "if", "foreach", "switch", "catch", "trap", *_DEFINITIONS)
_REDIRECTS = tuple(stream + arrow for stream in ("", *"123456*") for arrow in (">&1", ">&2", ">>", ">"))


def _case(label: Node, options: list[Node]) -> Node | None:
    """The condition that a label of `switch` stands for."""
    if isinstance(label, Block):
        return label.body
    if isinstance(label, Text) and label.text.lower() == "default":
        return None
    letters = [option.text[:2].lower() for option in options if isinstance(option, Text)]
    operator = "-match" if "-r" in letters else "-like" if "-w" in letters else "-eq"
    return syntax.Operation(Variable("_"), [(operator, label)])


class Parser(ExpressionParser):
    def statements(self, closer: str = "") -> Series:
        steps: list[Node] = []
        with self.budget.one_level_deeper():
            while True:
                self.skip(newlines=True)
                start = self.at
                if not self.peek() or self.peek() == closer:
                    self.fault_unless(self.peek() == closer)
                    self.at += len(self.peek())
                    return Series(steps)
                if not self.take(";"):
                    steps.append(self.statement())
                if self.at == start:
                    self.faults += 1
                    self.at += 1

    def statement(self) -> Node:
        self.skip(newlines=True)
        start = self.at
        self.budget.words.spend()
        if self.peek() == ":" and self.peek(1).isalpha():  # a loop's label
            self.bare_word()
            self.skip()
        if keyword := self.keyword(*_KEYWORDS):
            with self.budget.one_level_deeper():
                return self._exit(keyword) if keyword in _EXITS else self._compound(keyword, start)
        first, rest = self._pipeline(), []
        while operator := self.take("&&", "||"):
            self.skip(newlines=True)
            rest.append((operator, self._pipeline()))
        if self.at > start:
            self.take("&")
        return syntax.Chain(first, rest) if rest else first

    def _exit(self, keyword: str) -> Node:
        self.skip()
        return syntax.Exit(keyword, Series([]) if self.peek() in _ENDS_A_COMMAND else self._pipeline())

    def _compound(self, keyword: str, start: int) -> Node:
        self.skip()
        if keyword == "if":
            return self._if()
        if keyword == "foreach":
            return self._foreach(start)
        if keyword == "switch":
            return self._switch(start)
        if keyword == "param":
            return Series(self._declarations())
        if keyword in ("function", "filter"):
            name = self.name("_-:.").rpartition(":")[2]
            self.skip(newlines=True)
            declarations = self._declarations() if self.peek() == "(" else []
            return syntax.Function(name, Block(Series(declarations + self._enclosed("{", "}").steps)))
        if keyword in _LOOPS:
            condition = self._enclosed("(", ")")
            self.skip(newlines=True)
            if self.peek() != "{":  # after `do`
                return condition
            return Choice([Clause(condition, self._enclosed("{", "}"))], self.places.start, "loop")
        self.name("_.,:[] \t\n")  # the types that a `catch` takes, or a class's name
        faults = self.faults
        body = self._enclosed("{", "}")
        if keyword in ("class", "enum"):  # defining one runs nothing, and members have a grammar of their own
            self.faults = faults
            return Series([])
        return body if keyword in _NAMED_BLOCKS else Choice([Clause(Series([]), body)], self.places.start)

    def _enclosed(self, opener: str, closer: str) -> Series:
        return self.statements(closer) if self.expect(opener) else Series([])

    def _if(self) -> Choice:
        clauses = []
        keyword = "if"
        while keyword:
            condition = None if keyword == "else" else self._enclosed("(", ")")
            clauses.append(Clause(condition, self._enclosed("{", "}")))
            self.skip(newlines=True)
            keyword = self.keyword("elseif", "else") if condition else ""
        return Choice(clauses, self.places.start)

    def _foreach(self, start: int) -> Node:
        if not self.expect("("):
            return Series([])
        self.skip(newlines=True)
        variable = self.primary()
        self.skip(newlines=True)
        self.fault_unless(self.name().lower() == "in")
        items, body = self.statements(")"), self._enclosed("{", "}")
        name = variable.name if isinstance(variable, Variable) else "_"
        return syntax.Loop(name, items, body, self.spot_from(start))

    def _switch(self, start: int) -> Node:
        words = []
        while self.peek() not in (*_ENDS_A_COMMAND, "{", ","):
            words.append(self._argument())
            self.skip(newlines=True)
        clauses = []
        is_open = self.expect("{")
        while is_open:
            self.skip(newlines=True)
            if self.take(";"):
                continue
            if self.peek() in (*_ENDS_A_COMMAND, ","):
                self.expect("}")
                break
            clauses.append(Clause(_case(self._argument(), words[:-1]), self._enclosed("{", "}")))
        return syntax.Loop("_", Series(words[-1:]), Choice(clauses, self.places.start, "switch"), self.spot_from(start))

    def _declarations(self) -> list[Node]:
        declarations: list[Node] = []
        is_open, is_switch = self.expect("("), False
        while is_open:
            self.skip(newlines=True)
            if self.peek() == "[":
                is_switch |= self.bracketed().lower() == "switch"
            elif self.peek() == "$" and isinstance(variable := self.variable(), Variable):
                self.skip(newlines=True)
                default = self.expression(commas=False) if self.take("=") else None
                declarations.append(syntax.Declaration(variable.name, default, is_switch))
                is_switch = False
            elif not self.take(","):
                self.expect(")")
                break
        return declarations

    def _pipeline(self) -> Node:
        start = self.at
        if self._starts_expression():
            first = self.expression()
            if operator := self.take(*ASSIGNMENTS):
                with self.budget.one_level_deeper():
                    return syntax.Assignment(first, operator, self.statement())
            stages = [self._command(first, start)]
        else:
            stages = [self._command(None, start)]
        while self._takes_pipe():
            stages.append(self._command(None, self.at))
        return syntax.Pipeline(stages, self.spot_from(start)) if len(stages) > 1 else stages[0]

    def _takes_pipe(self) -> bool:
        start = self.at
        self.skip(newlines=True)
        if self.sees("||") or not self.take("|"):
            self.at = start
            return False
        self.skip(newlines=True)
        return True

    def _starts_expression(self) -> bool:
        char = self.peek()
        if char.isdecimal():  # `7z` is a program
            start = self.at
            number = self.name().lower()
            self.at = start
            return number.startswith("0x") or number.lstrip("0123456789") in ("", "kb", "mb", "gb", "tb", "l", "d")
        return char in QUOTES or char in DASHES or self.sees(*"$(@[{,!+")

    def _command(self, expression: Node | None, start: int) -> Node:
        """Its words and redirects. After an expression, only redirects can follow."""
        words: list[Node] = []
        redirects = []
        operator = "" if expression else self.take("&", ". ")
        while True:
            self.skip()
            self.budget.words.spend()
            if arrow := self.take(*_REDIRECTS):
                self.skip()
                if "&" not in arrow:
                    redirects.append((arrow, self._argument()))
            elif expression or self.peek() in _ENDS_A_COMMAND:
                break
            elif self.take("--%"):
                words += self._verbatim()
            elif self.take("<", ","):
                self.faults += 1
            else:
                words.append(self._word() if words or operator or self.sees("(", "{") else self.bare_word())
        spot = self.spot_from(start)
        node = expression or syntax.Command(words, spot, is_dotted=operator == ". ")
        return syntax.Redirected(node, redirects, spot) if redirects else node

    def _verbatim(self) -> list[Node]:
        """After `--%`, the rest of the line is the program's."""
        words: list[Node] = []
        word, is_quoted = "", False
        while (char := self.peek()) not in ("", "\n") and (is_quoted or char != "|"):
            self.at += 1
            is_quoted ^= char == '"'
            if char == " " and not is_quoted:
                if word:
                    words.append(Text(word))
                word = ""
            elif char != '"':
                word += char
        return [*words, Text(word)] if word else words

    def _word(self) -> Node:
        start = self.at
        if self.peek() in DASHES and self.peek(1).isalpha():
            self.at += 1
            name = self.name("_-")
            if self.take(":"):
                self.skip()
                return syntax.Flag(name, self._list())
            if self.peek() in ENDS_A_WORD:
                return syntax.Flag(name)
            self.at = start
        return self._list()

    def _list(self) -> Node:
        items = [self._argument()]
        while self.takes_comma():
            items.append(self._argument())
        return Series(items) if len(items) > 1 else items[0]

    def _argument(self) -> Node:
        """One that starts with a quote or a bracket ends with it, so `"a\\"b` is two arguments."""
        start = self.at
        self.budget.words.spend()
        if self.peek() in QUOTES or self.sees("(", "{", "$(", "@(", "@{", "@'", '@"'):
            node = self.primary()
            return self.members(node, start) if self._sees_member() else node
        if self.take("@") and (name := self.name()) and self.peek() in ENDS_A_WORD:
            return Variable(name, is_splatted=True)
        self.at = start
        if self.peek() == "$":
            node = self.variable()
            if self._sees_member():
                return self.members(node, start)
            if self.peek() in ENDS_A_WORD:
                return node
            self.at = start
        return self.bare_word()

    def _sees_member(self) -> bool:
        return self.sees("[", "::") or (self.peek() == "." and (self.peek(1).isalpha() or self.sees(".$", ".'", '."')))
