"""Works out the values of PowerShell's expressions, as far as they can be known without running anything."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ... import traces
from ...options import is_count
from ..script_files import Spot
from . import dotnet, syntax
from .session import made_from, text_of, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...call import Call
    from .session import Session, Value
    from .syntax import Node

_REGEX_CHARACTERS = frozenset("\\.^$*+?()[]{}|")
_MOST_FORMATTED = 10
_YES_OR_NO = "-eq -ne -gt -lt -ge -le -like -notlike -match -notmatch -and -or -is -in -contains".split()


class Evaluator:
    def __init__(self, call: Call, session: Session) -> None:
        self.outer = call
        self.budget = call.budget
        self.session = session
        self.spot = Spot("", call.origin.place)  # of the statement that is being judged

    def statement(self, node: Node, piped: Value | None) -> Value:
        raise NotImplementedError

    def for_each(self, items: Value, body: Node, variable: str = "_") -> Value:
        raise NotImplementedError

    def where(self, items: Value, condition: Node, variable: str = "_") -> Value:
        raise NotImplementedError

    def call(self, argv: list[str], stdin: str = "") -> Call:
        return self.spot.call(self.outer, argv, self.session, stdin)

    def value(self, node: Node, piped: Value | None = None) -> Value:
        self.budget.characters.spend(32)  # what a step costs, so that loops are bounded too
        value = self._value(node, piped)
        self.budget.characters.spend(sum(len(item) + 8 if isinstance(item, str) else 8 for item in value))
        return value

    def text(self, node: Node) -> str:
        return text_of(self.value(node))

    def _value(self, node: Node, piped: Value | None) -> Value:
        if isinstance(node, syntax.Text):
            return [node.text]
        if isinstance(node, syntax.Interpolation):
            return [traces.concat([self.text(part) for part in node.parts])]
        if isinstance(node, syntax.Variable):
            return self.session.get(node.name)
        if isinstance(node, syntax.Series):
            return [item for step in node.steps if not self.session.skips_after for item in self.value(step)]
        if isinstance(node, syntax.Block):
            return [node]
        if isinstance(node, syntax.Table):
            return [{self.text(key).lower(): self.value(entry) for key, entry in node.entries}]
        if isinstance(node, syntax.Unary):
            return self._unary(node)
        if isinstance(node, syntax.Operation):
            value = self.value(node.first)
            for operator, right in node.rest:
                value = self.combined(value, operator, self.value(right))
            return value
        if isinstance(node, syntax.Member):
            return self._member(node)
        return self.statement(node, piped)

    def _unary(self, node: syntax.Unary) -> Value:
        value = self.value(node.operand)
        if node.operator in ("++", "--") and isinstance(node.operand, syntax.Variable):
            self.session.assign(node.operand.name, [UNKNOWN])
        if node.operator in ("++", "--", "[void]"):
            return []
        if node.operator in ("!", "-not", "[bool]"):
            return [UNKNOWN]
        return value if node.operator.startswith(("[", ",")) else made_from(value)

    def combined(self, left: Value, operator: str, right: Value) -> Value:
        self.budget.characters.spend(len(left) + len(text_of(left[:1])))
        if operator == "+":
            is_text = len(left) == 1 and len(right) == 1 and isinstance(left[0], str)
            if is_text and text_of(left).isdecimal():
                return [UNKNOWN]
            return [text_of(left + right, "")] if is_text else left + right
        if operator == "-join":
            self.budget.characters.spend(len(left) * len(text_of(right)))
            return [text_of(left, text_of(right))]
        if operator == "-f":
            text = text_of(left)
            for index, argument in enumerate(texts(right[:_MOST_FORMATTED])):
                text = self.replaced(text, f"{{{index}}}", argument)
            return [text] if "{" not in text else [traces.concat([traces.partition(text, "{")[0], UNKNOWN])]
        if operator == "-replace" and right and _REGEX_CHARACTERS.isdisjoint(old := text_of(right[:1])):
            return [self.replaced(text, old, text_of(right[1:])) for text in texts(left)]
        return [UNKNOWN] if operator in _YES_OR_NO and len(left) < 2 else made_from(left, right)

    def replaced(self, text: str, old: str, new: str) -> str:
        if not old or UNKNOWN in old:
            return traces.derived(text)
        self.budget.characters.spend(text.count(old) * len(new))
        return traces.replace(text, old, new)

    def _member(self, node: syntax.Member) -> Value:
        name = self.text(node.name).lower()
        arguments = [self.value(argument) for argument in node.arguments or ()]
        if isinstance(node.owner, syntax.TypeName):
            self.spot = node.spot or self.spot
            return dotnet.static_member(self, node.owner.name, name, arguments)
        owner = self.value(node.owner)
        if node.arguments is None:
            if is_count(name) and not any(UNKNOWN in text for text in texts(owner[:1])):
                return owner[int(name) : int(name) + 1]
            return [part for item in owner for part in dotnet.property_of(item, name, self.session.cwd)]
        block = arguments[0][0] if arguments and arguments[0] else None
        if isinstance(block, syntax.Block) and name in ("foreach", "where"):
            return self.for_each(owner, block.body) if name == "foreach" else self.where(owner, block.body)
        if name in ("add", "addrange") and len(arguments) == 1 and isinstance(node.owner, syntax.Variable):
            self.session.assign(node.owner.name, owner + arguments[0])
            return []
        self.spot = node.spot or self.spot
        return [part for item in owner for part in dotnet.method(self, item, name, arguments)]
