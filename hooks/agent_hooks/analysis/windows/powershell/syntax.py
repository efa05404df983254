"""The tree that PowerShell's text is parsed into. Every node has a value, statements too."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....model.scripts import ScriptLine
    from ..script_files import Spot


class Node:
    pass


class Text(Node):
    def __init__(self, text: str) -> None:
        self.text = text


class Interpolation(Node):
    def __init__(self, parts: list[Node]) -> None:
        self.parts = parts


class Variable(Node):
    def __init__(self, name: str, is_splatted: bool = False) -> None:
        self.name = name.lower()
        self.own_name = self.name.removeprefix("script:").removeprefix("global:")
        self.is_splatted = is_splatted


class TypeName(Node):
    def __init__(self, name: str) -> None:
        self.name = name.lower().removeprefix("system.")


class Series(Node):
    """Statements, or the items of an array. Its value is all of theirs."""

    def __init__(self, steps: list[Node]) -> None:
        self.steps = steps


class Table(Node):
    def __init__(self, entries: list[tuple[Node, Node]]) -> None:
        self.entries = entries


class Block(Node):
    """A script block, which runs only when something calls it."""

    def __init__(self, body: Series) -> None:
        self.body = body


class Unary(Node):
    """A cast's operator is its type in brackets."""

    def __init__(self, operator: str, operand: Node) -> None:
        self.operator = operator
        self.operand = operand


class Operation(Node):
    """Operators of one precedence, each with its right side."""

    def __init__(self, first: Node, rest: list[tuple[str, Node]]) -> None:
        self.first = first
        self.rest = rest

    @property
    def first_operator(self) -> str:
        operator, _ = self.rest[0]
        return operator

    @property
    def second(self) -> Node:
        _, operand = self.rest[0]
        return operand


class Member(Node):
    """A property or an index; with `arguments`, a method call."""

    def __init__(self, owner: Node, name: Node, arguments: list[Node] | None = None, spot: Spot | None = None) -> None:
        self.owner = owner
        self.name = name
        self.arguments = arguments
        self.spot = spot


class Flag(Node):
    """`-Name` or `-Name:value` among a command's words."""

    def __init__(self, name: str, value: Node | None = None) -> None:
        self.name = name
        self.value = value


class Command(Node):
    def __init__(self, words: list[Node], spot: Spot, is_dotted: bool = False) -> None:
        self.words = words
        self.spot = spot
        self.is_dotted = is_dotted  # `. script` keeps the script's variables


class Redirected(Node):
    def __init__(self, body: Node, redirects: list[tuple[str, Node]], spot: Spot) -> None:
        self.body = body
        self.redirects = redirects  # each operator, and its file
        self.spot = spot


class Pipeline(Node):
    def __init__(self, stages: list[Node], spot: Spot) -> None:
        self.stages = stages
        self.spot = spot


class Chain(Node):
    """Pipelines joined by `&&` and `||`."""

    def __init__(self, first: Node, rest: list[tuple[str, Node]]) -> None:
        self.first = first
        self.rest = rest


class Assignment(Node):
    def __init__(self, target: Node, operator: str, value: Node) -> None:
        self.target = target
        self.operator = operator
        self.value = value


class Clause(Node):
    def __init__(self, condition: Node | None, body: Node) -> None:
        self.condition = condition  # an `else` has none
        self.body = body


class Choice(Node):
    """Clauses that may run: those of `if`, `switch`, `while` or `catch`."""

    def __init__(self, clauses: list[Clause], place: ScriptLine | None, kind: str = "if") -> None:
        self.clauses = clauses
        self.place = place
        self.kind = kind  # "if", "switch" or "loop"


class Loop(Node):
    def __init__(self, variable: str, items: Node, body: Node, spot: Spot) -> None:
        self.variable = variable
        self.items = items
        self.body = body
        self.spot = spot


class Function(Node):
    def __init__(self, name: str, block: Block) -> None:
        self.name = name.lower()
        self.block = block


class Declaration(Node):
    """One parameter of a script, a function or a block."""

    def __init__(self, name: str, default: Node | None, is_switch: bool) -> None:
        self.name = name
        self.default = default
        self.is_switch = is_switch


class Exit(Node):
    """`return`, `exit`, `throw`, `break` or `continue`."""

    def __init__(self, keyword: str, value: Node) -> None:
        self.keyword = keyword
        self.value = value


def descendants(tree: object) -> list[Node]:
    """The node and all that is in it."""
    found, pending = [], [tree]
    while pending:
        part = pending.pop()
        if isinstance(part, Node):
            found.append(part)
            pending += vars(part).values()
        elif isinstance(part, (list, tuple)):
            pending += part
    return found


def mentions(tree: Node, variable: str) -> bool:
    return any(isinstance(node, Variable) and node.name == variable for node in descendants(tree))
