"""Where a program runs, and the variables that it sees."""

from __future__ import annotations

import os

from ..hosts import HOSTS
from ..model.effects import UNKNOWN
from ..project.project import ROOT_VARIABLE
from ..support import paths
from . import traces
from .targets import normalised

# The agent's shell may differ from the hook's environment in anything else.
_INHERITED = ("USER", "LOGNAME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", ROOT_VARIABLE)


class Scope:
    def __init__(self, cwd: str, variables: dict[str, list[str]], remote: str = "") -> None:
        self.cwd = cwd
        self.variables = variables  # every value is an array; "@" holds the arguments
        self.remote = remote  # "container" or "machine", when the command runs elsewhere

    @classmethod
    def initial(cls, cwd: str) -> Scope:
        of_hosts = [name for host in HOSTS.values() for name in (host.project_variable, *host.relocations)]
        known = {name: os.environ[name] for name in (*_INHERITED, *of_hosts) if name in os.environ}
        known.update({"HOME": paths.home(), "TMPDIR": paths.temp(), "PWD": cwd, "$": "0"})
        return cls(cwd, {name: [value] for name, value in known.items()})

    def copy(self) -> Scope:
        return Scope(self.cwd, dict(self.variables), self.remote)

    def text(self, name: str) -> str:
        return traces.concat(self.variables.get(name, ()))

    def path(self, text: str) -> str:
        """`..` stays in, since what it means depends on the symlinks before it."""
        if text.startswith(UNKNOWN):
            return str(text)
        return paths.join(self.cwd, paths.from_host(paths.from_git_bash(str(text), self.cwd)))

    def change_folder(self, text: str) -> None:
        """As a shell does, it takes `..` by the name, whatever the links."""
        path = self.path(text)
        self.variables["OLDPWD"] = [self.cwd]
        self.cwd = normalised(path) if UNKNOWN in path else paths.slashed(os.path.normpath(path))
        self.variables["PWD"] = [self.cwd]
