"""Bash's grammar: lists, pipelines, compound commands, functions and redirects."""

from __future__ import annotations

from . import syntax
from .lexer import METACHARACTERS, Lexer
from .syntax import Choice, Command, Node, Quoted, Redirect, Series, Subshell, Test

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..budget import Budget
    from .syntax import Word

_CLOSERS = {"then", "elif", "else", "fi", "do", "done", "esac", "}"}
# zsh, the shell on macOS, takes `!` or `|` after any of its output redirects.
_FORCED_REDIRECTS = ("&>>!", "&>>|", ">>&!", ">>&|", ">>&", "&>!", "&>|", ">&!", ">&|", ">>!", ">>|", ">!", ">|")
_REDIRECTS = (*_FORCED_REDIRECTS, "<<<", "<<-", "&>>", "<<", "<&", "<>", ">>", ">&", "&>", "<", ">")
_LONGEST_KEYWORD = len("function")
_LONGEST_SOURCE = 4000  # of a command's text, as its effects keep it


def parse(text: str, budget: Budget) -> Node:
    """As bash, or else as zsh. If neither takes it, the error is bash's."""
    try:
        return Parser(text, budget).script()
    except syntax.ParseError as error:
        from .zsh_parser import ZshParser

        try:
            return ZshParser(text, budget).script()
        except syntax.ParseError:
            raise error from None


class Parser(Lexer):
    def script(self) -> Node:
        script = self.commands()
        if self.peek():
            raise self.error(f"a command before `{self.keyword() or self.peek()}`")
        return script

    def keyword(self) -> str:
        """The short bare word that starts here, which may be a reserved one."""
        window = self.text[self.at : self.at + _LONGEST_KEYWORD + 1]
        for index, char in enumerate(window):
            if char in METACHARACTERS or window.startswith("\\\n", index):
                return window[:index]
        return window

    def take_keyword(self, word: str) -> bool:
        self.skip_blanks()
        return self.text.startswith(word, self.at) and self.keyword() == word and self.take(word)

    def commands_until(self, closer: str) -> Node:
        body = self.commands()
        if not (self.take(closer) if closer == ")" else self.take_keyword(closer)):
            raise self.error(f"`{closer}`")
        return body

    def commands_until_parenthesis(self) -> Node:
        outer_heredocs, self.heredocs = self.heredocs, []
        self.substitutions_open += 1
        try:
            return self.commands_until(")")
        finally:
            self.substitutions_open -= 1
            self.heredocs = outer_heredocs + self.heredocs

    def commands(self) -> Node:
        steps: list[Node] = []
        with self.budget.one_level_deeper():
            self.skip_lines()
            while not self._at_list_end():
                steps.append(self._and_or())
                if self._at_list_end():
                    break
                if self._take_ampersand():
                    steps[-1] = Subshell(steps[-1], in_background=True)
                elif not self.take(";") and self.peek() != "\n":
                    raise self.error(f"the end of the command before `{self.peek()}`")
                self.skip_lines()
        return steps[0] if len(steps) == 1 else Series(steps)

    def _take_ampersand(self) -> bool:
        return self.take("&")

    def _at_list_end(self) -> bool:
        return self.peek() in ("", ")") or self.text.startswith((";;", ";&"), self.at) or self.keyword() in _CLOSERS

    def _and_or(self) -> Node:
        first, links = self._pipeline(), []
        while (after_success := self.take("&&")) or self.take("||"):
            self.skip_lines()
            links.append(syntax.Link(after_success, self._pipeline()))
        return syntax.Chain(first, links) if links else first

    def _pipeline(self) -> Node:
        start = self.at
        while self.take_keyword("!") or self.take_keyword("time"):
            self.take_keyword("-p")
            self.take_keyword("--")
        is_negated = self.text.count("!", start, self.at) % 2 == 1
        if self.at > start and self.peek() in ("", "\n", ";", ")"):
            return Series([])
        stages = [self._command()]
        while not self.text.startswith("||", self.at) and (self.take("|&") or self.take("|")):
            self.skip_lines()
            stages.append(self._command())
        pipeline = stages[0] if len(stages) == 1 else syntax.Pipeline(stages)
        return syntax.Negated(pipeline) if is_negated else pipeline

    def _command(self) -> Node:
        self.skip_blanks()
        start = self.at
        body = self._compound()
        if body is None:
            return self._simple()
        redirects = []
        while redirect := self._redirect():
            redirects.append(redirect)
        return syntax.Redirected(body, redirects, self.text[start : self.at], start) if redirects else body

    def _compound(self) -> Node | None:
        if self.peek() == "(":
            if arithmetic := self.arithmetic():
                return Test([[arithmetic]])
            self.at += 1
            return Subshell(self.commands_until(")"))
        keyword = self.keyword()
        if keyword in _CLOSERS:
            raise self.error(f"a command before `{keyword}`")
        if keyword not in _COMPOUNDS:
            return None
        self.at += len(keyword)
        self.skip_blanks()
        compound: Node = getattr(self, _COMPOUNDS[keyword])()
        return compound

    def _simple(self) -> Node:
        command, start = Command(), self.at
        command.offset = start
        while True:
            if redirect := self._redirect():
                command.redirects.append(redirect)
            elif word := self.word():
                if not command.words and syntax.is_assignment(word):
                    command.assignments.append(word)
                else:
                    command.words.append(word)
            else:
                break
            command.source = self.text[start : min(self.at, start + _LONGEST_SOURCE)]
        if "always" in command.source and ["}"] in command.words and ["always"] in command.words:
            raise self.error("`;` before `}`")  # leaves zsh's `{ a } always { b }` to the zsh parser
        if not command.source:
            raise self.error("a command")
        if self.peek() == "(" and len(command.words) == 1 and not command.assignments:
            if not self._empty_parentheses():
                raise self.error("`)`")
            return self._function_body(command.source)
        return command

    def _redirect(self) -> Redirect | None:
        self.skip_blanks()
        start = end = self.at
        while self.text[end : end + 1].isdigit():
            end += 1
        if self.peek() == "{" and syntax.is_name(name := self.text[start + 1 : start + 40].partition("}")[0]):
            end = start + len(name) + 2
        if not self.text.startswith(_REDIRECTS, end) or self.text.startswith(("<(", ">("), end):
            return None
        if self.end_of_number_range(end):
            return None
        operator = next(operator for operator in _REDIRECTS if self.text.startswith(operator, end))
        self.at = end + len(operator)
        self.skip_blanks()
        target_start = self.at
        target = self.required_word(f"a word after `{operator}`")
        redirect = Redirect(self.text[start:end], operator.rstrip("!|"), target)
        if operator in ("<<", "<<-"):
            self.heredocs.append((redirect, _delimiter(target, self.text[target_start : self.at])))
        return redirect

    def _if(self) -> Node:
        return self._branches(self.commands_until("then"))

    def _branches(self, first_condition: Node) -> Node:
        conditions, branches = [first_condition], [self.commands()]
        while self.take_keyword("elif"):
            conditions.append(self.commands_until("then"))
            branches.append(Series([conditions[-1], self.commands()]))
        self.take_keyword("else")
        branches.append(self.commands_until("fi"))
        return Choice(first_condition, branches, [*conditions, None])

    def _while(self) -> syntax.WhileLoop:
        return syntax.WhileLoop(self.commands_until("do"), self.commands_until("done"))

    def _until_loop(self) -> Node:
        loop = self._while()
        return syntax.WhileLoop(syntax.Negated(loop.condition), loop.body)

    def _for(self) -> Node:
        name = ""
        arithmetic = self.arithmetic()
        words: list[Word] = [[arithmetic or syntax.Parameter("@", True)]]
        if not arithmetic:
            name = self._written_word("a variable name")
            self.skip_lines()
            if self.take_keyword("in"):
                words = self._words()
        self.skip_blanks()
        self.take(";")
        self.skip_lines()
        if self.take_keyword("{"):
            return syntax.ForLoop(name, words, self.commands_until("}"))
        if not self.take_keyword("do"):
            raise self.error("`do`")
        return syntax.ForLoop(name, words, self.commands_until("done"))

    def _words(self) -> list[Word]:
        words = []
        self.skip_blanks()
        while word := self.word():
            words.append(word)
            self.skip_blanks()
        return words

    def _written_word(self, expected: str) -> str:
        start = self.at
        self.required_word(expected)
        return self.text[start : self.at]

    def _case(self) -> Node:
        words = [self.required_word("a word after `case`")]
        self.skip_lines()
        if not self.take_keyword("in"):
            raise self.error("`in`")
        branches: list[Node] = []
        tests: list[Node | None] = []
        falls_through = False
        self.skip_lines()
        while not self.take_keyword("esac"):
            self.take("(")
            patterns = self._words()
            while self.take("|"):
                patterns += self._words()
            words += patterns
            # The test that picks the branch: `[[ subject == a || subject == b ]]`.
            comparisons: list[list[Word]] = [[words[0], ["=="], pattern, ["|"]] for pattern in patterns]
            tests.append(Test([word for comparison in comparisons for word in comparison]))
            if not self.take(")"):
                raise self.error("a pattern and `)`, or `esac`")
            branches.append(self.commands())
            ending = next((ending for ending in (";;&", ";;", ";&", ";|") if self.take(ending)), ";;")
            falls_through |= ending != ";;"
            self.skip_lines()
        return Choice(Test(words), [*branches, Series([])], None if falls_through else [*tests, None])

    def _conditional(self) -> Node:
        words = []
        while not self.take_keyword("]]"):
            if not self.peek():
                raise self.error("`]]`")
            if self.peek() == "\n":
                self.skip_lines()
            elif word := self.word():
                words.append(word)
            else:
                words.append([self.peek()])  # of an operator, or a parenthesis
                self.at += 1
        return Test(words)

    def _function(self) -> Node:
        if self.keyword() == "{":
            raise self.error("a function name")
        name = self._written_word("a function name")
        self._empty_parentheses()
        return self._function_body(name)

    def _empty_parentheses(self) -> bool:
        self.skip_blanks()
        start = self.at
        if self.take("("):
            self.skip_blanks()
            if self.take(")"):
                return True
        self.at = start
        return False

    def _function_body(self, name: str) -> Node:
        self.skip_lines()
        with self.budget.one_level_deeper():
            return syntax.Function(name, self._command())

    def _coprocess(self) -> Node:
        name, _, rest = self.text[self.at : self.at + 80].partition(" ")
        if syntax.is_name(name) and name not in _COMPOUNDS and rest.startswith(("{", "(", "while ", "if ", "for ")):
            self.at += len(name)
        with self.budget.one_level_deeper():
            return Subshell(self._command(), in_background=True)

    def _group(self) -> Node:
        return self.commands_until("}")

    def _repeat(self) -> Node:
        raise self.error("a command of bash's, not a loop of zsh's,")

    _foreach = _repeat


def _delimiter(word: Word, written: str) -> str:
    """A here-document's end is never expanded; only its quotes are taken off."""
    literals = [part.text if isinstance(part, Quoted) else part for part in word if isinstance(part, (str, Quoted))]
    return "".join(literals) if len(literals) == len(word) else written.replace('"', "").replace("'", "")


# By name, so that zsh's parser can have methods of its own.
_COMPOUNDS = {
    "{": "_group",
    "if": "_if",
    "while": "_while",
    "until": "_until_loop",
    "for": "_for",
    "select": "_for",
    "case": "_case",
    "[[": "_conditional",
    "function": "_function",
    "coproc": "_coprocess",
    "repeat": "_repeat",
    "foreach": "_foreach",
}
