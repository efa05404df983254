"""Make's variables and the commonest of its functions. What cannot be worked out is UNKNOWN."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...model.scripts import Script
from ..globbing import find_matches
from .steps import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ...model.scripts import Excerpt
    from .steps import Request

_BUILT_IN = {"MAKE": "make", "RM": "rm -f", "CC": "cc", "CXX": "c++", "AR": "ar", "SHELL": "/bin/sh"}
_CLOSERS = {"(": ")", "{": "}"}


class Variable:
    def __init__(self, text: str, excerpt: Excerpt, line: int, earlier: Variable | None) -> None:
        self.text = text
        self.excerpt = excerpt
        self.line = line
        self.earlier = earlier  # what its own name stands for in its text


class Variables:
    """A value is worked out only when a command needs it."""

    def __init__(self, request: Request, folder: str, given: dict[str, str]) -> None:
        self._request = request
        self._folder = folder
        self.given = {**given, "CURDIR": folder}  # these outrank the file's
        self.defined: dict[str, Variable] = {}
        self.are_all_known = True  # false once something that was not read may have defined more
        self.used: list[Excerpt] = []  # the text being expanded first, then the definitions that it needed
        self.line = 1
        self._outputs: dict[str, str] = {}

    def is_set(self, name: str) -> bool:
        return name in self.defined or name in self.given or self._request.environment(name) is not None

    def value(self, name: str) -> str:
        if name in self.given:
            return self.given[name]
        variable = self.defined.pop(name, None)  # taken out while it is expanded, so that it cannot refer to itself
        if variable is None:
            inherited = _BUILT_IN.get(name) or self._request.environment(name)
            if inherited is not None:
                return inherited
            return "" if self.are_all_known else UNKNOWN
        self.used.append(variable.excerpt)
        if variable.earlier:
            self.defined[name] = variable.earlier
        outer_line, self.line = self.line, variable.line
        try:
            return self.expand(variable.text)
        finally:
            self.defined[name], self.line = variable, outer_line

    def expand(self, text: str) -> str:
        pieces, at, budget = [], 0, self._request.reader.budget
        while (dollar := text.find("$", at)) >= 0:
            opener = text[dollar + 1 : dollar + 2]
            end = closing_bracket(text, dollar + 1) if opener in _CLOSERS else dollar + 1
            budget.words.spend()
            with budget.one_level_deeper():
                inside = text[dollar + 2 : end] if opener in _CLOSERS else opener
                pieces += [text[at:dollar], "$" if opener == "$" else self._reference(inside)]
            budget.characters.spend(len(pieces[-1]) + end - dollar)
            at = end + 1
        return "".join(pieces) + text[at:]

    def _reference(self, text: str) -> str:
        function, space, rest = text.replace("\t", " ", 1).partition(" ")
        if space and "$" not in function:
            return self._call(function, rest.lstrip())
        name, colon, edit = self.expand(text).partition(":")
        value = UNKNOWN if UNKNOWN in name else self.value(name)
        old, _, new = edit.partition("=")
        if not colon:
            return value
        return _substituted(old, new, value) if "%" in old else _substituted(f"%{old}", f"%{new}", value)

    def _call(self, function: str, text: str) -> str:
        if function == "shell":
            return self._shell(self.expand(text))
        if function in ("info", "warning", "error"):
            return ""
        first, *others = split_outside_references(text, ",")
        first = self.expand(first)
        if function == "if" and others and UNKNOWN not in first:
            return self.expand(others[0] if first.strip() else ",".join(others[1:]))
        if function == "foreach" and len(others) > 1:
            body = ",".join(others[1:])
            return " ".join(self._with({first: word}, body) for word in self.expand(others[0]).split())
        args = [first, *map(self.expand, others)]
        if function == "call":
            return self._with({str(number): arg for number, arg in enumerate(args)}, f"$({first.strip()})")
        if function == "eval":
            self.are_all_known = False
        return self._plain_function(function, args)

    def _with(self, values: dict[str, str], text: str) -> str:
        outer, self.given = self.given, {**self.given, **values}
        try:
            return self.expand(text)
        finally:
            self.given = outer

    def _plain_function(self, function: str, args: list[str]) -> str:
        if function in _FOR_EACH_WORD:
            return " ".join(_FOR_EACH_WORD[function](args[0], word) for word in args[-1].split())
        if function == "patsubst" and len(args) == 3:
            return _substituted(*args)
        if UNKNOWN in "".join(args):
            return UNKNOWN
        words = args[-1].split()
        if function in ("abspath", "realpath"):
            return " ".join(self._request.path(self._folder, word) for word in words)
        if function == "wildcard":
            budget = self._request.reader.budget
            return " ".join(path for word in words for path in find_matches(word, self._folder, budget))
        if function == "subst" and len(args) == 3:
            self._request.reader.budget.characters.spend(args[2].count(args[0]) * len(args[1]))
            return args[2].replace(args[0], args[1])
        return " ".join(_ON_KNOWN_TEXT[function](args, words)) if function in _ON_KNOWN_TEXT else UNKNOWN

    def _shell(self, command: str) -> str:
        if command not in self._outputs:
            script = Script("`$(shell)`", command, self.used[::-1], self.line)
            self._outputs[command] = " ".join(self._request.output_of(Step(script, self._folder)).split())
        return self._outputs[command]


def pattern_stem(pattern: str, word: str) -> str | None:
    """What `%` stands for; None where the word does not fit."""
    start, percent, end = pattern.partition("%")
    if not percent:
        return "" if word == pattern else None
    fits = word.startswith(start) and word[len(start) :].endswith(end)
    return word[len(start) : len(word) - len(end)] if fits else None


def _substituted(old: str, new: str, text: str) -> str:
    stems = [(word, pattern_stem(old.strip(), word)) for word in text.split()]
    return " ".join(word if found is None else new.strip().replace("%", found, 1) for word, found in stems)


def _filtered(args: list[str], words: list[str], keeps: bool) -> list[str]:
    patterns = args[0].split()
    return [word for word in words if any(pattern_stem(pattern, word) is not None for pattern in patterns) == keeps]


_FOR_EACH_WORD: dict[str, Callable[[str, str], str]] = {
    "strip": lambda _, word: word,
    "sort": lambda _, word: word,
    "addprefix": lambda prefix, word: prefix.strip() + word,
    "addsuffix": lambda suffix, word: word + suffix.strip(),
}
_ON_KNOWN_TEXT: dict[str, Callable[[list[str], list[str]], list[str]]] = {
    "dir": lambda _, words: [f"{os.path.dirname(word) or '.'}/" for word in words],
    "notdir": lambda _, words: [os.path.basename(word) for word in words],
    "firstword": lambda _, words: words[:1],
    "lastword": lambda _, words: words[-1:],
    "filter": lambda args, words: _filtered(args, words, keeps=True),
    "filter-out": lambda args, words: _filtered(args, words, keeps=False),
    "findstring": lambda args, _: args[:1] if args[0] in args[-1] else [],
    "or": lambda args, _: [arg for arg in args if arg.strip()][:1],
    "and": lambda args, _: args[-1:] if all(arg.strip() for arg in args) else [],
}


def closing_bracket(text: str, opening: int) -> int:
    """Where the bracket at `opening` is closed; the end of the text if it is not."""
    opener, at, depth = text[opening], opening, 1
    while depth:
        close = text.find(_CLOSERS[opener], at + 1)
        if close < 0:
            return len(text)
        depth += text.count(opener, at + 1, close) - 1
        at = close
    return at


def positions_outside_references(text: str, wanted: str) -> Iterator[int]:
    at = 0
    while at < len(text):
        if text[at] in wanted:
            yield at
        at = closing_bracket(text, at) + 1 if text[at] in _CLOSERS else at + 1


def split_outside_references(text: str, separator: str) -> list[str]:
    cuts = [-1, *positions_outside_references(text, separator), len(text)]
    return [text[start + 1 : end] for start, end in zip(cuts, cuts[1:])]
