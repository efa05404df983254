"""The tree that the parser builds. It keeps what bears on effects and drops the rest."""

from __future__ import annotations


class ParseError(Exception):
    pass


class Quoted:
    """Literal text that no expansion touches. A `str` in a word is unquoted."""

    def __init__(self, text: str) -> None:
        self.text = text


class Parameter:
    def __init__(self, name: str, quoted: bool, operator: str = "", operand: Word | None = None) -> None:
        self.name, self.quoted, self.operator, self.operand = name, quoted, operator, operand or []


class Substitution:
    """`$(...)`, `<(...)` or `>(...)`. Backticks keep their text, which bash parses only when it gets there."""

    def __init__(self, body: Node | str, quoted: bool, opener: str = "$") -> None:
        self.body, self.quoted, self.opener = body, quoted, opener


class Opaque:
    """Arithmetic or an extended glob: its value is not worked out, but substitutions in it still run."""

    def __init__(self, inner: Word) -> None:
        self.inner = inner


class Flagged(Opaque):
    """zsh's `${(f)x}` or `${x:h}`."""

    def __init__(self, subject: Part, flags: str, modifiers: str, is_pattern: bool) -> None:
        self.inner, self.flags, self.modifiers, self.is_pattern = [subject], flags, modifiers, is_pattern


class Qualifiers(Opaque):
    """What ends a pattern in zsh, as in `*.py(N)`."""

    def __init__(self, tests: list[str], modifiers: str) -> None:
        self.inner, self.tests, self.modifiers = [], tests, modifiers


class Array:
    def __init__(self, items: list[Word]) -> None:
        self.items = items


class Redirect:
    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor, self.operator, self.target = descriptor, operator, target
        self.heredoc = ""


class Node:
    pass


class Command(Node):
    def __init__(self) -> None:
        self.assignments: list[Word] = []
        self.words: list[Word] = []
        self.redirects: list[Redirect] = []
        self.source = ""
        self.offset = 0  # in the text that was parsed


class Series(Node):
    def __init__(self, steps: list[Node]) -> None:
        self.steps = steps


class Pipeline(Node):
    def __init__(self, stages: list[Node]) -> None:
        self.stages = stages


class Negated(Node):
    def __init__(self, body: Node) -> None:
        self.body = body


class Link:
    """A command after `&&`, or else after `||`."""

    def __init__(self, after_success: bool, command: Node) -> None:
        self.after_success, self.command = after_success, command


class Chain(Node):
    def __init__(self, first: Node, links: list[Link]) -> None:
        self.first, self.links = first, links


class Choice(Node):
    """`if` or `case`: one of the branches runs, the first if the condition succeeds."""

    def __init__(self, condition: Node, branches: list[Node], tests: list[Node | None] | None = None) -> None:
        self.condition, self.branches = condition, branches
        self.tests = tests or []  # what picks each branch, where that can be said; None picks the last


class Subshell(Node):
    def __init__(self, body: Node, in_background: bool = False) -> None:
        self.body, self.in_background = body, in_background


class Redirected(Node):
    def __init__(self, body: Node, redirects: list[Redirect], source: str, offset: int) -> None:
        self.body, self.redirects, self.source, self.offset = body, redirects, source, offset


class ForLoop(Node):
    def __init__(self, name: str, words: list[Word], body: Node) -> None:
        self.name, self.words, self.body = name, words, body


class WhileLoop(Node):
    def __init__(self, condition: Node, body: Node) -> None:
        self.condition, self.body = condition, body


class Function(Node):
    def __init__(self, name: str, body: Node) -> None:
        self.name, self.body = name, body


class Test(Node):
    """Words that are expanded but not run: `[[ ]]`, `(( ))` and the subject and patterns of `case`."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words


TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    Part = Union[str, Quoted, Parameter, Substitution, Opaque, Array]
    Word = list[Part]


def is_name(text: str) -> bool:
    return text.isidentifier() and text.isascii()


def is_assignment(word: Word) -> bool:
    first = word[0] if word else None
    if not isinstance(first, str):
        return False
    name, equals, _ = first.partition("=")
    if "[" in name:
        closes = any(isinstance(part, str) and ("]=" in part or "]+=" in part) for part in word)
        return closes and is_name(name.partition("[")[0])
    return bool(equals) and is_name(name.removesuffix("+"))
