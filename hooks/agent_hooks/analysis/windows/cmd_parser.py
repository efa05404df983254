"""Parses cmd. Only `"` quotes and only `^` escapes; a backslash is never special. Nothing is an error."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..budget import Budget

_SEPARATORS = ("&&", "||", "&", "|", "\n")
_REDIRECTS = (">&1", ">&2", "2>&1", "1>&2", "1>>", "2>>", "1>", "2>", ">>", ">", "<")
_COMPARISONS = ("==", "equ", "neq", "lss", "leq", "gtr", "geq")


class Command:
    """Words keep their quotes. An `if`, a `for` and a group have `body`; a `for` has `items` too."""

    def __init__(self, separator: str) -> None:
        self.separator = separator  # the one before it
        self.words: list[str] = []
        self.redirects: list[tuple[str, str]] = []
        self.items: list[str] = []
        self.body: list[Command] = []
        self.source = ""


class Parser:
    def __init__(self, text: str, budget: Budget) -> None:
        self._text = text
        self._budget = budget
        self._at = 0
        self._open_groups = 0

    def commands(self, one_line: bool = False) -> list[Command]:
        commands, separator = [], "\n"
        with self._budget.one_level_deeper():
            while separator:
                commands.append(self._command(separator))
                separator = "" if one_line and self._sees("\n") else self._take(*_SEPARATORS)
        return commands

    def _sees(self, *tokens: str) -> bool:
        while self._text.startswith((" ", "\t"), self._at):
            self._at += 1
        return self._text.startswith(tokens, self._at)

    def _take(self, *tokens: str) -> str:
        token = next((token for token in tokens if self._sees(token)), "")
        self._at += len(token)
        return token

    def _is_at_end(self) -> bool:
        closes = self._open_groups and self._sees(")")
        return bool(self._sees(*_SEPARATORS) or closes or self._at >= len(self._text))

    def _command(self, separator: str) -> Command:
        command = Command(separator)
        self._take("@")
        start = self._at
        if self._take("("):
            command.body = self._group()
        while not self._is_at_end():
            if operator := self._take(*_REDIRECTS):
                command.redirects += [] if "&" in operator else [(operator, self._word())]
                continue
            command.words.append(self._word())
            keyword = command.words[0].lower()
            if keyword == "rem" or keyword.startswith(":"):
                end = self._text.find("\n", self._at)
                self._at = end if end >= 0 else len(self._text)
                return Command(separator)
            if keyword in ("if", "for", "else"):
                self._compound(keyword, command)
                break
        self._budget.characters.spend(self._at - start)
        command.source = self._text[start : self._at].strip()
        return command

    def _group(self) -> list[Command]:
        self._open_groups += 1
        commands = self.commands()
        self._open_groups -= 1
        self._take(")")
        return commands

    def _compound(self, keyword: str, command: Command) -> None:
        if keyword == "for":
            while not self._is_at_end() and not self._take("("):
                command.words.append(self._word() or self._take(">", "<"))
            self._open_groups += 1
            while not self._is_at_end():
                command.items.append(self._word() or self._take(">", "<"))
            self._open_groups -= 1
            self._take(")")
            self._word()  # `do`
        elif keyword == "if":
            self._condition()
        command.body += self.commands(one_line=True)

    def _condition(self) -> None:
        word = self._word().lower()
        while word in ("/i", "not"):
            word = self._word().lower()
        if word in ("exist", "defined", "errorlevel") or word.endswith("=="):
            self._word()
        elif "==" not in word and self._word().lower() in _COMPARISONS:
            self._word()

    def _word(self) -> str:
        self._budget.words.spend()
        self._sees()
        chars, is_quoted = [], False
        ends = " \t&|<>)" if self._open_groups else " \t&|<>"
        while self._at < len(self._text):
            char = self._text[self._at]
            if char == "\n" or (char in ends and not is_quoted):
                break
            self._at += 1
            is_quoted ^= char == '"'
            if char == "^" and not is_quoted:
                char = self._text[self._at : self._at + 1].strip("\n")
                self._at += 1
            chars.append(char)
        return "".join(chars)
