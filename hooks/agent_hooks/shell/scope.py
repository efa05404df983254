"""What a shell knows at one point in a command: its folder, variables and functions."""

from __future__ import annotations

import os

from .. import folders
from ..effects import UNKNOWN
from ..errors import LimitError
from ..limits import NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .syntax import Node

# The agent's shell may differ from the hook's environment in anything else.
_INHERITED = ("USER", "LOGNAME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")


class Scope:
    def __init__(self, cwd: str, variables: dict[str, list[str]]) -> None:
        self.cwd = cwd
        self.variables = variables  # every value is an array, as in bash; "@" holds the arguments
        self.functions: dict[str, Node] = {}
        self.pushed: list[str] = []
        self.remote = ""  # "container" or "machine", when the command runs elsewhere

    @classmethod
    def initial(cls, cwd: str) -> Scope:
        inherited = {
            name: os.environ[name] for name in os.environ if name in _INHERITED or name.endswith("_PROJECT_DIR")
        }
        known = {**inherited, "HOME": folders.home(), "TMPDIR": folders.temp(), "PWD": cwd, "$": "0"}
        return cls(cwd, {name: [value] for name, value in known.items()})

    def copy(self) -> Scope:
        if len(self.variables) + len(self.functions) > NAMES:
            raise LimitError(f"the command is past the limit of {NAMES:,} variables and functions")
        other = Scope(self.cwd, dict(self.variables))
        other.functions, other.pushed, other.remote = dict(self.functions), list(self.pushed), self.remote
        return other

    def merge(self, outcomes: list[Scope]) -> None:
        """Go on after alternative branches: what they disagree on is no longer known."""
        self.cwd = outcomes[0].cwd if all(other.cwd == outcomes[0].cwd for other in outcomes) else UNKNOWN
        merged: dict[str, list[str]] = {}
        for outcome in outcomes:
            self.functions.update(outcome.functions)
            for name, value in outcome.variables.items():
                if merged.setdefault(name, value) != value:
                    merged[name] = [UNKNOWN]
        self.variables.update(merged)

    def lookup(self, name: str) -> list[str] | None:
        """None when the command itself has not set it."""
        if name.isdigit() and name != "0" and len(name) < 10 and "@" in self.variables:
            arguments = self.variables["@"]
            return arguments[int(name) - 1 : int(name)] or ([UNKNOWN] if UNKNOWN in arguments else [])
        if name in ("@", "*"):
            return self.variables.get("@")
        name, _, subscript = name.removesuffix("]").partition("[")
        values = self.variables.get(name)
        if values is None or subscript in ("@", "*") or (subscript and UNKNOWN in values):
            return values
        index = int(subscript or 0)
        return values[index : index + 1]

    def text(self, name: str) -> str:
        return "".join(self.variables.get(name, ()))

    def path(self, text: str) -> str:
        """`..` stays in, since what it means depends on the symlinks before it."""
        return text if text.startswith(UNKNOWN) else folders.join(self.cwd, folders.from_host(text))

    def change_folder(self, text: str) -> None:
        self.variables["OLDPWD"] = [self.cwd]
        self.cwd = folders.slashed(os.path.normpath(self.path(text)))
        if not folders.is_absolute(self.cwd) and UNKNOWN not in self.cwd:
            self.cwd = UNKNOWN  # the parent of an unknown folder
        self.variables["PWD"] = [self.cwd]
