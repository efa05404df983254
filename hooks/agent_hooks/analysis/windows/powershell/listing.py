"""What `Get-ChildItem` lists and `Where-Object` keeps of it, as a search that is looked up only when it is acted on."""

from __future__ import annotations

import os

from ....model.effects import UNKNOWN
from ....support.globs import wildcard
from ....support.paths import slashed
from ... import traces
from ...search import ANY_DEPTH, Search, Term, regex_fits
from ...three_valued import any_holds
from . import syntax
from .session import texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...call import Call
    from .session import Value

_NOT_KNOWN = "-newer"  # a test that a search cannot decide


class Listing(Search):
    def __init__(self, call: Call, folder: str, tests: list[Term], depth: int) -> None:
        self._folder, self._tests, self._depth = call.path(folder).removesuffix("/."), tests, depth
        action, bounds = Term("-print"), [Term("-mindepth", ["1"]), Term("-maxdepth", [str(depth)])]
        super().__init__(call, [self._folder], Term("and", terms=[*bounds, *tests, action]), action)

    def narrowed(self, test: Term | None = None) -> str:
        """With no test, it stands for an unknown part of the files."""
        self._call.budget.words.spend(len(self._tests))
        tests = [*self._tests, test or Term(_NOT_KNOWN)]
        return traces.standing_for(Listing(self._call, self._folder, tests, self._depth))

    def lists_only(self, folder: str) -> bool:
        return self._depth == 1 and self._folder == folder


class _Visible(Term):
    """Without `-Force`, `.git` is left out. It is named `-true`, so the listing still counts as a whole folder."""

    def evaluate(self, path: str, is_folder: bool) -> tuple[bool | None, list[Term]]:
        return (False, [Term("-prune")]) if path.endswith("/.git") else (True, [])


def listing(
    call: Call,
    folder: str,
    *,
    names: Sequence[str] = (),
    included: Sequence[str] = (),
    excluded: Sequence[str] = (),
    kind: str = "",
    is_recursive: bool = False,
    with_hidden: bool = False,
) -> str:
    """A file must fit all of `names`, and one of `included`. `kind` is "f" or "d"."""
    tests: list[Term] = [] if with_hidden else [_Visible("-true")]
    tests += [Term("-iname", [name]) for name in names if name not in ("*", "*.*")]
    tests += [Term("or", terms=[Term("-iname", [name]) for name in included])] if included else []
    tests += [Term("not", terms=[Term("-iname", [name])]) for name in excluded]
    tests += [Term("-type", [kind])] if kind else []
    return traces.standing_for(Listing(call, folder, tests, ANY_DEPTH if is_recursive else 1))


class Comparison(Term):
    """A file's property against known values, as in `$_.Name -like '*.pyc'`."""

    def __init__(self, property_name: str, operator: str, values: list[str]) -> None:
        super().__init__("-compare", values)
        self._property = property_name
        self._operator = operator

    def evaluate(self, path: str, is_folder: bool) -> tuple[bool | None, list[Term]]:
        path, name = slashed(path).lower(), os.path.basename(path).lower()
        stem, dot, extension = name.rpartition(".")
        known = {"name": name, "fullname": path, "": path, "psiscontainer": str(is_folder).lower()}
        known |= {"extension": dot + extension if dot else "", "basename": stem or name}
        known["directoryname"] = known["directory"] = os.path.dirname(path)
        if self._property not in known or any(UNKNOWN in value for value in self.args):
            return None, []
        return any_holds(self._fits(known[self._property], value) for value in self.args), []

    def _fits(self, text: str, value: str) -> bool | None:
        if self._operator == "match":
            pattern = value.replace("\\\\", "/")
            return regex_fits(f"(?i).*(?:{pattern}).*", text)
        value = value.lower().replace("\\", "/")
        if self._operator == "like":
            return wildcard(value, text)
        outcomes = {"startswith": text.startswith(value), "endswith": text.endswith(value), "contains": value in text}
        return text == value if self._operator in ("eq", "in") else outcomes.get(self._operator)


def as_test(node: syntax.Node, variable: str, evaluate: Callable[[syntax.Node], Value]) -> Term:
    """A condition on the file in `variable`."""
    if isinstance(node, syntax.Series) and len(node.steps) == 1:
        return as_test(node.steps[0], variable, evaluate)
    if isinstance(node, syntax.Unary) and node.operator in ("!", "-not"):
        return Term("not", terms=[as_test(node.operand, variable, evaluate)])
    if isinstance(node, syntax.Operation) and node.first_operator in ("-and", "-or"):
        test = as_test(node.first, variable, evaluate)
        for operator, right in node.rest:
            test = Term("and" if operator == "-and" else "or", terms=[test, as_test(right, variable, evaluate)])
        return test
    if isinstance(node, syntax.Operation) and len(node.rest) == 1:
        left, operator, right = node.first, node.first_operator, node.second
        if operator.endswith("contains"):
            left, operator, right = right, operator.replace("contains", "in"), left
        if (name := _property(left, variable)) is not None:
            return _compared(name, operator, texts(evaluate(right)))
    if isinstance(node, syntax.Member) and node.arguments and isinstance(node.name, syntax.Text):
        if (name := _property(node.owner, variable)) is not None:
            return Comparison(name, node.name.text.lower(), texts(evaluate(node.arguments[0])))
    if _property(node, variable) == "psiscontainer":
        return Comparison("psiscontainer", "eq", ["true"])
    return Term(_NOT_KNOWN)


def _compared(name: str, operator: str, values: list[str]) -> Term:
    operator = operator[1:] if operator == "-in" else operator[1:].removeprefix("i")
    if (name, operator, values) == ("length", "eq", ["0"]):
        return Term("-empty")
    if operator == "ne" or operator.startswith("not"):
        return Term("not", terms=[Comparison(name, operator[len("not") :] or "eq", values)])
    return Comparison(name, operator, values)


def _property(node: syntax.Node, variable: str) -> str | None:
    """Which of the variable's properties the node is. Empty for the variable itself."""
    if isinstance(node, syntax.Variable):
        return "" if node.name.replace("psitem", "_") == variable else None
    if isinstance(node, syntax.Member) and node.arguments is None and isinstance(node.name, syntax.Text):
        return node.name.text.lower() if _property(node.owner, variable) == "" else None
    return None
