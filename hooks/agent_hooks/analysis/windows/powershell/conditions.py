"""Whether a condition in a script holds for the arguments that this call gives. None where that cannot be told."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ....support.globs import wildcard
from ...options import is_count
from ...three_valued import all_hold, any_holds, opposite
from . import syntax
from .session import NOT_GIVEN, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .evaluator import Evaluator
    from .session import Value
    from .syntax import Node

_FROM_THE_CALLER = {"args", "psboundparameters", "pscmdlet", "whatifpreference"}
_OPPOSITES = {"-ne": "-eq", "-notin": "-in", "-notcontains": "-contains", "-notlike": "-like", "-notmatch": "-match"}
_OPPOSITES |= {"-le": "-gt", "-ge": "-lt"}


class Conditions:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self.chosen = set(_FROM_THE_CALLER)  # the variables that the caller's arguments have a say in
        self.unsure: set[str] = set()  # those that a part which may not run has set

    def _nodes(self, tree: Node) -> list[Node]:
        nodes = syntax.descendants(tree)
        self._evaluator.budget.characters.spend(len(nodes))
        return nodes

    def _names(self, tree: Node) -> set[str]:
        return {node.own_name for node in self._nodes(tree) if isinstance(node, syntax.Variable)}

    def is_up_to_the_caller(self, tree: Node) -> bool:
        """`Test-Path $Folder` is up to the disk, whoever names the folder."""
        commands = [node for node in self._nodes(tree) if isinstance(node, syntax.Command)]
        programs = [word.text.lower() for node in commands for word in node.words[:1] if isinstance(word, syntax.Text)]
        if programs == ["test-path"] and not any(isinstance(node, syntax.Operation) for node in self._nodes(tree)):
            return "env:" in commands[0].spot.text.lower().replace("$env:", "")
        is_own_function = any(name in self._evaluator.session.functions for name in programs)
        return is_own_function or any(name in self.chosen or name.startswith("env:") for name in self._names(tree))

    def note_assignment(self, name: str, written: Node) -> None:
        if self.is_up_to_the_caller(written):
            self.chosen.add(name)
        if not self.unsure.isdisjoint(self._names(written)):
            self.unsure.add(name)

    def mark_unsure(self, tree: Node, is_up_to_the_caller: bool = False) -> None:
        """For the variables that a part sets, when it may run never or many times."""
        for node in self._nodes(tree):
            is_counted = isinstance(node, syntax.Unary) and node.operator in ("++", "--")
            if isinstance(node, syntax.Assignment) or is_counted:
                names = self._names(node.target if isinstance(node, syntax.Assignment) else node)
                self.unsure |= names
                self.chosen |= names if is_up_to_the_caller else set()

    def outcome(self, node: Node) -> bool | None:
        if isinstance(node, syntax.Series) and len(node.steps) == 1:
            return self.outcome(node.steps[0])
        if isinstance(node, syntax.Unary) and node.operator in ("!", "-not"):
            return opposite(self.outcome(node.operand))
        if isinstance(node, syntax.Operation) and node.first_operator in ("-and", "-or"):
            holds = self.outcome(node.first)
            for operator, right in node.rest:
                both = [holds, self.outcome(right)]
                holds = any_holds(both) if operator == "-or" else all_hold(both)
            return holds if all(operator != "-xor" for operator, _ in node.rest) else None
        if isinstance(node, syntax.Operation) and len(node.rest) == 1:
            first, second = self._known(node.first), self._known(node.second)
            return None if first is None or second is None else _compared(first, node.first_operator, second)
        value = self._known(node)
        return None if value is None else value not in ([], [""], ["false"], ["0"])

    def _known(self, node: Node) -> list[str] | None:
        """Its items in lower case. Nothing is evaluated that could have an effect."""
        if isinstance(node, syntax.Series) and len(node.steps) == 1:
            return self._known(node.steps[0])
        if isinstance(node, syntax.Member):
            return self._member(node)
        plain = (syntax.Text, syntax.Variable, syntax.Interpolation, syntax.Series)
        if not all(isinstance(part, plain) for part in self._nodes(node)) or self.unsure & self._names(node):
            return None
        if isinstance(node, syntax.Series) and not node.steps:  # as for `catch`
            return None
        return _lowered(self._evaluator.value(node))

    def _member(self, node: syntax.Member) -> list[str] | None:
        name = node.name.text.lower() if isinstance(node.name, syntax.Text) else ""
        if name in ("isnullorempty", "isnullorwhitespace") and node.arguments:
            text = self._known(node.arguments[0])
            return None if text is None else [str(not "".join(text).strip()).lower()]
        if name == "containskey" and node.arguments and syntax.mentions(node.owner, "psboundparameters"):
            key = self._known(node.arguments[0])
            table = next(iter(self._evaluator.session.get("psboundparameters")), None)
            return [str(key[0] in table).lower()] if key and isinstance(table, dict) else None
        if (owner := self._known(node.owner)) is None:
            return None
        if name in ("ispresent", "tolower", "tolowerinvariant", "toupper", "toupperinvariant"):
            return owner
        if name == "count" or (name == "length" and syntax.mentions(node.owner, "args")):
            return [str(len(owner))]
        index = "".join(self._known(node.name) or ())
        return owner[int(index) : int(index) + 1] if is_count(index) else None


def _lowered(value: Value) -> list[str] | None:
    items = texts([item for item in value if item is not NOT_GIVEN])
    return None if any(UNKNOWN in item for item in items) else [item.lower() for item in items]


def _compared(left: list[str], operator: str, right: list[str]) -> bool | None:
    if operator in _OPPOSITES:
        is_a_filter = len(left) > 1 and operator != "-notcontains"
        return None if is_a_filter else opposite(_compared(left, _OPPOSITES[operator], right))
    if operator == "-in":
        left, operator, right = right, "-contains", left
    if len(right) > 1:
        return None
    wanted, items = "".join(right), left or [""]
    if operator in ("-eq", "-ieq", "-contains"):
        return wanted in items
    if operator == "-like":
        return any(wildcard(wanted, item) for item in items)
    if operator == "-match" and wanted.isalnum():
        return any(wanted in item for item in items)
    if operator in ("-gt", "-lt") and len(left) == 1 and is_count(left[0]) and is_count(wanted):
        return int(left[0]) > int(wanted) if operator == "-gt" else int(left[0]) < int(wanted)
    return None
