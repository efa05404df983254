"""What every runner of scripts is asked, and what it answers. The guards and check detection both ask."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...support.paths import join, slashed
from .. import traces
from ..options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from ...model.scripts import Script
    from .reading import Reader

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash")


class Step:
    """A script that a runner hands to a new shell."""

    def __init__(self, script: Script, folder: str, variables: Mapping[str, list[str]] | None = None) -> None:
        self.script = script
        self.folder = folder
        self.variables = variables or {}  # "@" holds its arguments


class Request:
    """One call of a runner, such as `make -C docs html`."""

    def __init__(
        self,
        program: str,
        args: Sequence[str],
        folder: str,
        reader: Reader,
        variables: Mapping[str, list[str]],
        output_of: Callable[[Step], str],
    ) -> None:
        self.program = program
        self.args = list(args)
        self.folder = folder
        self.reader = reader
        self._variables = variables
        self.output_of = output_of  # for `$(shell ...)` and the like

    def options(self, valued: str, in_order: bool = False) -> Options:
        return Options(self.args, valued, in_order=in_order)

    def path(self, *parts: str) -> str:
        path = self.folder
        for part in filter(None, parts):
            path = part if part.startswith(UNKNOWN) else join(path, part)
        return slashed(os.path.normpath(path))

    def environment(self, name: str) -> str | None:
        """None where it is not set. The hook's own value is not used, since it may be a secret."""
        if name in self._variables:
            return traces.concat(self._variables[name][:1])
        return UNKNOWN if name in os.environ else None


def runs_in_a_shell(shebang: str) -> bool:
    return any(word.rpartition("/")[2] in _SHELLS for word in shebang.removeprefix("#!").split())


def quoted(argument: str) -> str:
    return "'" + argument.replace("'", "'\\''") + "'"
