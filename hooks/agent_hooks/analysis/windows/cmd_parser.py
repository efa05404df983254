"""Parses cmd. Only `"` quotes and only `^` escapes; a backslash is never special. Nothing is an error."""

from __future__ import annotations

from .script_files import Places, Spot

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
        self.condition: list[str] = []  # of an `if`
        self.otherwise: list[Command] = []  # after `else`
        self.label = ""
        self.spot = Spot("", None)


class Parser:
    def __init__(self, text: str, budget: Budget, places: Places | None = None) -> None:
        self._places = places or Places()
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

    def _skip_blanks(self) -> None:
        while self._text.startswith((" ", "\t"), self._at):
            self._at += 1

    def _sees(self, *tokens: str) -> bool:
        self._skip_blanks()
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
                if "&" not in operator:
                    command.redirects.append((operator, self._word()))
                continue
            command.words.append(self._word())
            keyword = command.words[0].lower()
            if keyword == "rem" or keyword.startswith(":"):
                end = self._text.find("\n", self._at)
                self._at = end if end >= 0 else len(self._text)
                command.words, command.redirects = [], []
                command.label = keyword[1:] if keyword[0] == ":" else ""
                return command
            if keyword in ("if", "for", "else"):
                self._compound(keyword, command)
                break
        self._budget.characters.spend(self._at - start)
        command.spot = Spot(self._text[start : self._at].strip(), self._places.at(start))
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
            command.condition = self._condition()
        if keyword == "else":
            command.words, command.otherwise = [], self.commands(one_line=True)
            return
        command.body += self.commands(one_line=True)
        if keyword == "if" and not command.body[0].words:  # the group has taken the `else`
            command.otherwise, command.body[0].otherwise = command.body[0].otherwise, []

    def _condition(self) -> list[str]:
        words = [self._word()]
        while words[-1].lower() in ("/i", "not"):
            words.append(self._word())
        if "==" not in words[-1] and words[-1].lower() not in ("exist", "defined", "errorlevel"):
            words.append(self._word())
        if words[-1].lower() in ("exist", "defined", "errorlevel", *_COMPARISONS) or words[-1].endswith("=="):
            words.append(self._word())
        return words

    def _word(self) -> str:
        self._budget.words.spend()
        self._skip_blanks()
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
