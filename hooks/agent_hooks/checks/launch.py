"""How a check is started: with the project's own tools first on PATH, so that its command need not name them."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass

from ..project.config import Check
from ..support import git_files
from ..support.paths import real, within
from .folder import Folder

VIRTUAL_ENVIRONMENTS = (".venv", "venv", "env")
# CI=1 keeps test runners out of watch mode. Cached bytecode can hide an edit made within the same second.
_ENVIRONMENT = {"CI": "1", "NO_COLOR": "1", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONIOENCODING": "utf-8"}
_PYTHON_MANAGER = re.compile(r"(uv|poetry|pipenv) run (?:--frozen |--all-packages )*(?!-)")


@dataclass(frozen=True)
class Launch:
    """In the project, or in a copy of it."""

    command: str
    tree: str
    cwd: str
    environment: dict[str, str]

    @classmethod
    def in_project(cls, check: Check, root: str) -> Launch:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("AGENT_HOOKS_")}
        cwd = os.path.join(root, check.cwd)
        return cls(check.run, root, cwd, {**inherited, **_ENVIRONMENT}).with_tools_of(cwd, _top_of_tools(root))

    @classmethod
    def for_formatter(cls, check: Check, root: str) -> Launch:
        """It must rewrite the real files, and imports none of them. So a worktree uses the main checkout's tools."""
        launch, main = cls.in_project(check, root), main_checkout(root)
        if not main:
            return launch
        borrowed = launch.with_tools_of(main + launch.cwd.removeprefix(_top_of_tools(root)), main)
        return borrowed.with_tools_of(launch.cwd, _top_of_tools(root))

    def with_tools_of(self, cwd: str, top: str) -> Launch:
        """Those in `cwd` or a folder above it, up to `top`; the nearest first."""
        folders = Folder(top).at(cwd).lineage
        tools = [f"{folder.path}/node_modules/.bin" for folder in folders if folder.has("node_modules/.bin")]
        command, environment = self.command, dict(self.environment)
        if programs := python_programs(folders):
            tools.insert(0, programs)
            environment["VIRTUAL_ENV"] = os.path.dirname(programs)
            manager = _PYTHON_MANAGER.match(command)
            if manager and not shutil.which(manager[1]):  # a host that was started from a desktop may not see it
                command = command[manager.end() :]
        if sys.platform == "win32":  # its environments have no python3
            command = re.sub(r"^python3 ", "python ", command)
        environment["PATH"] = os.pathsep.join([*tools, environment.get("PATH", os.defpath)])
        return Launch(command, self.tree, self.cwd, environment)


def python_programs(folders: list[Folder]) -> str:
    """The folder of programs in the first virtual environment among them, if there is one."""
    for folder in folders:
        for name in VIRTUAL_ENVIRONMENTS:
            for python in ("bin/python", "Scripts/python.exe"):
                if folder.has(f"{name}/{python}"):
                    return os.path.dirname(f"{folder.path}/{name}/{python}")
    return ""


def main_checkout(root: str) -> str:
    """Its top folder; empty unless `root` lies in a linked worktree."""
    top = git_files.top_level(root)
    main = git_files.worktrees(top)[0] if top and git_files.is_linked_worktree(top) else ""
    return main if main != top and os.path.isdir(main) else ""


def _top_of_tools(root: str) -> str:
    """A project inside a larger repo may share that repo's tools, unless the repo is the home folder."""
    top = git_files.top_level(root)
    return top if top and not within(real(os.path.expanduser("~")), top) else root


def command_to_type(check: Check, root: str) -> str:
    """For a shell at the project's root, in which the virtual environment is not active."""
    folder = Folder(_top_of_tools(root)).at(root).at(check.cwd)
    programs, program = python_programs(folder.lineage), check.run.partition(" ")[0]
    if not programs or "/" in program or not os.path.isfile(f"{programs}/{program}"):
        return check.command
    return check.command.removesuffix(check.run) + f"{shlex.quote(folder.way_to(folder.at(programs)))}/{check.run}"
