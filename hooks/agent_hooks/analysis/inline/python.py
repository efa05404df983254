"""Follows inline Python's variables, loops and functions to the calls that python_calls.py knows."""

from __future__ import annotations

import _ast as ast  # the node classes alone; the `ast` module's imports would cost more than the parse
import os

from ...model.effects import UNKNOWN
from .. import traces
from . import orm
from .python_calls import WORTH_PARSING, DictItems, Handle, PathText, as_text, is_download, perform, result_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from .python_calls import Value

_CONDITIONAL = (ast.If, ast.IfExp, ast.BoolOp, ast.While, ast.ExceptHandler, ast.Lambda)


def scan(call: Call, code: str, argv: list[str]) -> None:
    orm.scan(call, code)
    if not any(word in code for word in WORTH_PARSING):
        return
    import warnings

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # or an odd escape in the code is reported on the hook's stderr
            tree = compile(code, "<inline>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, MemoryError):
        return  # Python would refuse it too
    call.scope = call.child_scope()
    scanner = _Scanner(call, code, argv)
    scanner.value(tree)
    while scanner.uncalled:  # a callback or a method may still run
        with call.branch():
            scanner.enter(next(iter(scanner.uncalled)), [], {})
    call.output = UNKNOWN


class _Scanner:
    def __init__(self, call: Call, code: str, argv: list[str]) -> None:
        self.call, self.code, self.budget = call, code, call.budget
        self.variables: dict[str, Value] = {"sys.argv": list(argv)}
        self.imported = {"Path": "pathlib.Path"}
        self.functions: dict[str, ast.FunctionDef] = {}
        self.uncalled: dict[ast.FunctionDef, None] = {}  # in source order
        self._active: set[ast.FunctionDef] = set()

    def text(self, node: object) -> str:
        return as_text(self.value(node))

    def value(self, node: object) -> Value:
        """Visit a node once, in source order; returns its value as far as that is text or lists of text."""
        if isinstance(node, ast.Constant):
            if not isinstance(node.value, str):
                return UNKNOWN
            return traces.literal_in(self.code, node.value.replace("\0", ""))
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
            return [self.value(item) for item in node.elts]
        if isinstance(node, ast.Dict):
            return DictItems([self.value(key), self.value(item)] for key, item in zip(node.keys, node.values))
        if isinstance(node, ast.JoinedStr):
            return self._counted(traces.concat(map(self.text, node.values)))
        if isinstance(node, ast.FormattedValue):
            return self.text(node.value)
        if isinstance(node, ast.BinOp):
            return self._operation(node)
        if isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)):
            return self._reference(node)
        if isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
            first, *inner = node.generators
            return self._loop(first.target, first.iter, [*first.ifs, *inner, node.elt])
        self._statement(node)
        return UNKNOWN

    def _counted(self, text: str) -> str:
        self.budget.characters.spend(len(text))
        return text

    def _operation(self, node: ast.BinOp) -> str:
        left, right = self.text(node.left), self.text(node.right)
        if isinstance(node.op, ast.Div):
            return PathText(self._counted(traces.join_paths(left, right)))
        if isinstance(node.op, ast.Mod) and "%s" in left:
            before, _, after = traces.partition(left, "%s")
            return self._counted(traces.concat([before, right, traces.replace(after, "%s", UNKNOWN)]))
        return self._counted(traces.concat([left, right])) if isinstance(node.op, ast.Add) else UNKNOWN

    def _reference(self, node: ast.Name | ast.Attribute | ast.Subscript) -> Value:
        if isinstance(node, ast.Name) or self._name(node) in self.variables:
            return self.variables.get(self._name(node), UNKNOWN)
        owner = self.value(node.value)
        if is_download(owner):
            return traces.FETCHED
        if isinstance(node, ast.Attribute):
            known = isinstance(owner, PathText) and node.attr == "parent" and UNKNOWN not in owner
            return PathText(os.path.dirname(os.path.normpath(self.call.path(str(owner))))) if known else UNKNOWN
        index = getattr(node.slice, "value", None)
        if self._name(node.value) == "os.environ":
            return self.call.scope.text(str(index)) or UNKNOWN
        return owner[index] if type(owner) is list and isinstance(index, int) and index < len(owner) else UNKNOWN

    def _statement(self, node: object) -> None:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            self.imported.update({alias.asname or alias.name: module + alias.name for alias in node.names})
        elif isinstance(node, ast.Assign):
            value = self.value(node.value)
            for target in node.targets:
                self._bind(target, value)
        elif isinstance(node, ast.withitem):
            self._bind(node.optional_vars, self.value(node.context_expr))
        elif isinstance(node, ast.For):
            self._loop(node.target, node.iter, [node.body])
        elif isinstance(node, ast.comprehension):
            self._loop(node.target, node.iter, [node.ifs])
        elif isinstance(node, ast.FunctionDef):
            self.functions[node.name] = node
            self.uncalled[node] = None
        elif isinstance(node, ast.Return):
            self.variables["return"] = self.value(node.value)
        elif isinstance(node, ast.arg):
            self.variables[node.arg] = UNKNOWN
        elif isinstance(node, list):
            for child in node:
                self.value(child)
        elif isinstance(node, _CONDITIONAL):
            for field in node._fields:
                with self.call.branch():
                    self.value(getattr(node, field))
        elif isinstance(node, ast.AST):
            self._statement([getattr(node, field, None) for field in node._fields])

    def _bind(self, target: object, value: Value) -> None:
        if isinstance(target, (ast.Tuple, ast.List)):
            for index, inner in enumerate(target.elts):
                self._bind(inner, value[index] if isinstance(value, list) and index < len(value) else UNKNOWN)
        elif name := self._name(target):
            self.variables[name] = value

    def _loop(self, target: object, source: object, steps: list[object]) -> list[Value]:
        """Returns the last step's value in each round."""
        items = self.value(source)
        if isinstance(items, DictItems):
            items = [key for key, _ in items]
        results = []
        for item in items if isinstance(items, list) and items else [UNKNOWN]:
            self.budget.commands.spend()
            self._bind(target, item)
            with self.call.branch():
                *_, last = [self.value(step) for step in steps]
            results.append(last)
        return results

    def enter(self, function: ast.FunctionDef, values: list[Value], keywords: dict[str, Value]) -> Value:
        self.budget.commands.spend()
        self.uncalled.pop(function, None)
        outer = self.variables
        names = [parameter.arg for parameter in function.args.args]
        defaults = dict(zip(reversed(names), map(self.value, reversed(function.args.defaults))))
        unknown = dict.fromkeys([*names, "return"], UNKNOWN)
        self.variables = {**outer, **unknown, **defaults, **dict(zip(names, values)), **keywords}
        self._active.add(function)
        self._statement(function.body)
        self._active.discard(function)
        inner, self.variables = self.variables, outer
        outer.update({name: value for name, value in inner.items() if name.startswith("self.")})
        return inner["return"]

    def _name(self, node: object) -> str:
        if isinstance(node, ast.Name):
            return self.imported.get(node.id, node.id)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "__import__" and node.args:
            return str(getattr(node.args[0], "value", ""))
        return f"{owner}.{node.attr}" if isinstance(node, ast.Attribute) and (owner := self._name(node.value)) else ""

    def _call(self, node: ast.Call) -> Value:
        name = self._name(node.func)
        owner = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else UNKNOWN
        values = [self.value(arg) for arg in node.args]
        keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        if name in self.functions and self.functions[name] not in self._active:
            return self.enter(self.functions[name], values, keywords)
        if isinstance(node.func, ast.Attribute):
            if isinstance(owner, Handle):
                name = f"{owner.kind}.{node.func.attr}"
            elif isinstance(owner, PathText):
                name, values = f".{node.func.attr}", [owner, *values]
            elif owner != UNKNOWN:
                name, values = f"value.{node.func.attr}", [owner, *values]
        perform(self.call, name, values, keywords)
        return traces.FETCHED if is_download(owner) else result_of(self.call, name, values)
