"""Works out just's expressions. What cannot be worked out is UNKNOWN."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from ...model.scripts import Script
from ..escapes import unescape
from .justfile import groups, statement_at
from .steps import Step, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...model.scripts import Excerpt
    from .justfile import Justfile
    from .steps import Request


class Values:
    """As one recipe sees them."""

    def __init__(self, request: Request, justfile: Justfile, given: dict[str, str], used: Excerpt, line: int) -> None:
        self._request = request
        self._justfile = justfile
        self.known = dict(given)
        self.used = [used]
        self._line = line

    def fill_in(self, text: str) -> str:
        pieces, at = [], 0
        while (start := text.find("{{", at)) >= 0:
            pieces.append(text[at:start])
            if text.startswith("{{{{", start):
                value, at = "{{", start + 4
            else:
                tokens, at = statement_at(text, start + 2, end="}}")
                value = self.of(tokens)
            pieces.append(value)
        return "".join(pieces) + text[at:]

    def of(self, tokens: list[str]) -> str:
        """Terms joined by `+` and `/`."""
        budget = self._request.reader.budget
        budget.words.spend(len(tokens))
        with budget.one_level_deeper():
            if "if" in tokens:
                return self._chosen(groups(tokens))
            text = "".join(map(self.term, terms(tokens)))
        budget.characters.spend(len(text))
        return text

    def _chosen(self, parts: list[list[str]]) -> str:
        """`if a == b { c } else { d }`"""
        block = next((index for index, part in enumerate(parts) if part[0] == "{"), 0)
        condition = [token for part in parts[1:block] for token in part]
        operator = next((token for token in condition if token in ("==", "!=")), "")
        if parts[0] != ["if"] or not operator:
            return self.of(parts[0][1:-1]) if len(parts) == 1 and len(parts[0]) > 2 else UNKNOWN
        at = condition.index(operator)
        left, right = self.of(condition[:at]), self.of(condition[at + 1 :])
        if UNKNOWN in left + right:
            return UNKNOWN
        chosen = [parts[block]] if (left == right) == (operator == "==") else parts[block + 2 :]
        return self.of([token for part in chosen for token in part])

    def term(self, tokens: list[str]) -> str:
        first = tokens[0]
        if first in ("+", "/"):
            return first.strip("+")
        if first in ("(", "{"):
            return self.of(tokens[1:-1])
        if first[0] == "`":
            script = Script("a command in backticks", first.strip("`"), self.used[::-1], self._line)
            return self._request.output_of(Step(script, self._justfile.folder)).rstrip("\n")
        if first[0] in "'\"":
            return unescape(first.strip('"')) if first[0] == '"' else first.strip("'")
        if len(tokens) > 1:
            arguments: list[list[str]] = [[]]
            for group in groups(tokens[2:-1]):
                if group == [","]:
                    arguments.append([])
                else:
                    arguments[-1] += group
            return self._function(first, [self.of(argument) for argument in arguments])
        return self.variable(first)

    def variable(self, name: str) -> str:
        if name not in self.known:
            self.known[name] = UNKNOWN  # also for now, in case its definition refers back to it
            if definition := self._justfile.variables.get(name):
                self.used.append(definition.excerpt)
                self._line = definition.line
                self.known[name] = self.of(definition.tokens)
        return self.known[name]

    def _function(self, name: str, args: list[str]) -> str:
        request = self._request
        if name in ("env", "env_var", "env_var_or_default"):
            value = request.environment(args[0])
            may_be_in_dotenv = any(setting.startswith("dotenv") for setting in self._justfile.settings)
            if value is not None:
                return value
            return args[1] if len(args) > 1 and not may_be_in_dotenv else UNKNOWN
        results = {
            "justfile_dir": self._justfile.folder,
            "source_dir": self._justfile.folder,
            "invocation_dir": request.folder,
            "home_dir": request.environment("HOME") or UNKNOWN,
            "just_executable": "just",
            "join": "/".join(args),
            "quote": quoted(args[0]),
        }
        return results.get(name.replace("_directory", "_dir"), UNKNOWN)


def terms(tokens: list[str]) -> list[list[str]]:
    """As `groups`, with a function's name and its arguments as one."""
    found: list[list[str]] = []
    for group in groups(tokens):
        if group[0] == "(" and found and len(found[-1]) == 1 and found[-1][0].isidentifier():
            found[-1] += group
        else:
            found.append(group)
    return found
