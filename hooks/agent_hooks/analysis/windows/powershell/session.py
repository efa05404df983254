"""What one PowerShell process knows at one point in a command, and the values that it works with.

A value is a list, since PowerShell treats one object much like an array of one. A file is the text of its path.
"""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ....support.errors import LimitError
from ....support.limits import NAMES
from ... import traces
from ...scope import Scope
from ..environment import variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .syntax import Block

    Value = list[object]  # of text, script blocks, and hashtables as dicts with keys in lower case

_CONSTANTS: dict[str, list[str]] = {"true": ["True"], "false": ["False"], "null": [], "pid": ["0"]}
_OUTER_SCOPES = ("script", "global")


class _NotGiven(str):
    pass


NOT_GIVEN = _NotGiven(UNKNOWN)  # a parameter without an argument: empty to a condition, and unknown as a path


def texts(value: Value) -> list[str]:
    return [item if isinstance(item, str) else UNKNOWN for item in value]


def text_of(value: Value, separator: str = " ") -> str:
    return traces.concat(texts(value), separator)


def made_from(*values: Value) -> Value:
    """An unknown value. If they hold a download or a secret, so does it."""
    return [traces.derived(traces.concat(map(text_of, values)))]


def source_of(item: object) -> traces.Source | None:
    """What an item stands for, such as the files of a listing."""
    return traces.sources_of(item).get(0) if isinstance(item, str) and item == UNKNOWN else None


class Session(Scope):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.cwd, dict(scope.variables), scope.remote)  # `variables` is the environment
        self.values: dict[str, Value] = {}
        self.functions: dict[str, Block] = {}
        self.pushed_folders: list[str] = []
        self.shared_names: set[str] = set()  # set as `$script:name`, so that they outlast a function
        self.arrays: set[str] = set()  # the names of those that `+=` adds an item to, rather than text
        self.has_left = False  # by `return`, `exit` or the like
        self.skips_after = ""  # that keyword, if the script's arguments make it certain: the rest is skipped

    def copy(self) -> Session:
        if len(self.values) + len(self.functions) + len(self.variables) + len(self.pushed_folders) > NAMES:
            raise LimitError(f"the command is past the limit of {NAMES:,} variables and functions")
        other = Session(self)
        other.values, other.functions = dict(self.values), dict(self.functions)
        other.pushed_folders = list(self.pushed_folders)
        other.shared_names, other.arrays = self.shared_names, self.arrays
        return other

    def get(self, name: str) -> Value:
        prefix, _, name = name.rpartition(":")
        if prefix.endswith("env") or name == "home":
            return [variable(self, name)]
        if name == "pwd":
            return [self.cwd]
        if name == "profile":
            return [f"{variable(self, 'HOME')}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"]
        if name in _CONSTANTS:
            return list(_CONSTANTS[name])
        return self.values.get("_" if name == "psitem" else name, [UNKNOWN])

    def assign(self, name: str, value: Value) -> None:
        """`$HOME` cannot be set: the attempt fails, and the command goes on with the real one."""
        prefix, _, name = name.rpartition(":")
        if prefix == "env":
            self.variables[name.upper()] = [text_of(value)]
        else:
            self.values[name] = value
        if prefix in _OUTER_SCOPES:
            self.shared_names.add(name)

    def merge(self, outcomes: list[Session]) -> None:
        """Go on after alternative branches: what they disagree on is no longer known."""
        remaining = [outcome for outcome in outcomes if not outcome.has_left] or outcomes
        folders = {outcome.cwd for outcome in remaining}
        self.cwd = folders.pop() if len(folders) == 1 else UNKNOWN
        for outcome in remaining:
            self.functions.update(outcome.functions)
        for name in {name for outcome in remaining for name in outcome.values}:
            self.values[name] = _agreed([outcome.values[name] for outcome in remaining if name in outcome.values])
        for name in {name for outcome in remaining for name in outcome.variables}:
            first, *others = [outcome.variables.get(name, [UNKNOWN]) for outcome in remaining]
            self.variables[name] = first if all(other == first for other in others) else [UNKNOWN]


def _agreed(values: list[Value]) -> Value:
    """An array that only some branches have added to may hold it all."""
    longest = max(values, key=len)
    if all(value is longest or all(mine is theirs for mine, theirs in zip(value, longest)) for value in values):
        return longest
    return longest if UNKNOWN not in longest and all(value == longest for value in values) else made_from(*values)
