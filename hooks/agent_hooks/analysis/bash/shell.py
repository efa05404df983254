"""What one bash process knows at one point in a command."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from ...support.errors import LimitError
from ...support.limits import NAMES
from .. import traces
from ..options import is_count
from ..scope import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .syntax import Node
    from .walker import Walker


class Function:
    def __init__(self, body: Node, walker: Walker) -> None:
        self.body = body
        self.walker = walker  # of the text that defines it


class Shell(Scope):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.cwd, dict(scope.variables), scope.remote)
        self.functions: dict[str, Function] = {}
        self.running_functions: tuple[str, ...] = ()
        self.pushed_folders: list[str] = []
        self.has_left = False  # by `exit`, `return`, `break` or `continue`
        self.may_have_left = False  # in a branch, so that what follows may not run
        self.has_exited = False  # by a script's `exit`, which also ends the functions and loops around it
        self.hidden_by_locals: dict[str, list[str] | None] = {}  # the values that the running function's `local` hides
        self._merged_into: Shell | None = None

    def copy(self) -> Shell:
        if len(self.variables) + len(self.functions) > NAMES:
            raise LimitError(f"the command is past the limit of {NAMES:,} variables and functions")
        other = Shell(self)
        other.functions = dict(self.functions)
        other.running_functions = self.running_functions
        other.pushed_folders = list(self.pushed_folders)
        other.hidden_by_locals = self.hidden_by_locals
        return other

    def latest(self) -> Shell:
        """The same process, after the branches that it was in."""
        return self._merged_into.latest() if self._merged_into else self

    def merge(self, outcomes: list[Shell]) -> None:
        """Go on after alternative branches: what they disagree on is no longer known."""
        self.may_have_left |= any(outcome.has_left or outcome.may_have_left for outcome in outcomes)
        remaining = [outcome for outcome in outcomes if not outcome.has_left] or outcomes
        folders = {outcome.cwd for outcome in remaining}
        self.cwd = folders.pop() if len(folders) == 1 else UNKNOWN
        for outcome in remaining:
            outcome._merged_into = self
            self.functions.update(outcome.functions)
        names = {name for outcome in remaining for name in outcome.variables}
        changed = [name for name in names if any(self._differs(outcome, name) for outcome in remaining)]
        for name in changed:
            self.variables[name] = _agreed([outcome.variables.get(name, [UNKNOWN]) for outcome in remaining])

    def _differs(self, other: Shell, name: str) -> bool:
        return self.variables.get(name) is not other.variables.get(name)

    def lookup(self, name: str) -> list[str] | None:
        """None when the command itself has not set it."""
        if name == "#":
            arguments = self.variables.get("@", [UNKNOWN])
            return None if UNKNOWN in arguments else [str(len(arguments))]
        if name in ("@", "*"):
            return self.variables.get("@")
        if is_count(name) and name != "0" and "@" in self.variables:
            return self._argument(int(name))
        name, _, subscript = name.removesuffix("]").partition("[")
        values = self.variables.get(name)
        if values is None or subscript in ("@", "*") or (subscript and UNKNOWN in values):
            return values
        index = int(subscript or 0)
        return values[index : index + 1]

    def _argument(self, number: int) -> list[str]:
        arguments = self.variables["@"]
        if number <= len(arguments):
            return [arguments[number - 1]]
        return [UNKNOWN] if UNKNOWN in arguments else []  # an unknown one may be several


def _agreed(values: list[list[str]]) -> list[str]:
    first, *others = values
    if UNKNOWN not in first and all(other == first for other in others):
        return first
    return [traces.derived(traces.concat(text for value in values for text in value))] if others else first
