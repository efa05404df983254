"""How a test turns out, where its words alone decide. None stands for "it depends"."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...support.globs import has_wildcard, wildcard
from ..three_valued import all_hold, any_holds, opposite
from . import syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .expand import Expander
    from .syntax import Node, Word

_COMMANDS = {"true": True, ":": True, "false": False}
_NUMBER_TESTS = ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")
_MOST_DIGITS = 18  # a longer number may overflow in bash


def outcome(node: Node, expander: Expander) -> bool | None:
    if isinstance(node, syntax.Negated):
        return opposite(outcome(node.body, expander))
    if isinstance(node, syntax.Chain):
        result = outcome(node.first, expander)
        for link in node.links:
            both = [result, outcome(link.command, expander)]
            result = all_hold(both) if link.after_success else any_holds(both)
        return result
    if isinstance(node, syntax.Test):
        return _expression(node.words, expander)
    if not isinstance(node, syntax.Command) or not node.words or node.redirects or node.assignments:
        return None
    program, *words = node.words
    if program in (["["], ["test"]):
        return _expression(words[:-1] if program == ["["] else words, expander)
    return None if words else _COMMANDS.get(expander.text(program))


def _expression(words: list[Word], expander: Expander) -> bool | None:
    if any(word in (["("], ["=~"]) for word in words):
        return None
    alternatives = _split(words, (["|"], ["-o"]))
    return any_holds(
        all_hold(_comparison(part, expander) for part in _split(each, (["&"], ["-a"]))) for each in alternatives
    )


def _split(words: list[Word], separators: tuple[Word, Word]) -> list[list[Word]]:
    parts: list[list[Word]] = [[]]
    for word in words:
        if word in separators:
            parts.append([])
        else:
            parts[-1].append(word)
    return [part for part in parts if part]


def _comparison(words: list[Word], expander: Expander) -> bool | None:
    if words[0] == ["!"] and len(words) > 1:
        return opposite(_comparison(words[1:], expander))
    texts = [expander.text(word) for word in words]
    if any(UNKNOWN in each or "\n" in each for each in texts):  # lines may be what several branches would print
        return None
    if len(texts) == 1 or (len(texts) == 2 and texts[0] in ("-n", "-z")):
        return not texts[-1] if words[0] == ["-z"] else bool(texts[-1])
    if len(texts) == 2 and texts[0] in ("-h", "-L") and texts[1] in map(expander.shell.text, ("0", "BASH_SOURCE")):
        return None if os.path.islink(expander.shell.path(texts[1])) else False  # a script looks for its real folder
    if len(texts) != 3:
        return None
    left, operator, right = texts
    if operator in ("=", "==", "!="):
        is_pattern = any(isinstance(part, str) and has_wildcard(part) for part in words[2])
        is_equal = wildcard(right, left) if is_pattern else left == right
        return not is_equal if operator == "!=" else is_equal
    if operator in _NUMBER_TESTS and all(side.isdecimal() and len(side) <= _MOST_DIGITS for side in (left, right)):
        if int(left) == int(right):
            return operator in ("-eq", "-le", "-ge")
        return operator in (("-ne", "-lt", "-le") if int(left) < int(right) else ("-ne", "-gt", "-ge"))
    return None
