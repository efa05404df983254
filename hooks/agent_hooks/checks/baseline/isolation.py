"""Starts a check in the copy so that neither its command nor its environment leads back to the real tree.

The project's path becomes the copy's in both, and `GIT_*` redirections are dropped. Python is also refused any write to
the real project or to installed packages; no other program can be.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess

from ...project.config import Check
from ...support import git
from ...support.errors import FactError
from ...support.limits import GIT_SECONDS
from ...support.paths import real, within
from .. import scripts
from ..folder import Folder, text_of
from ..launch import Launch
from . import sitecustomize_source
from .copying import Copy

_OPTIONS = r"(?:\s+-\S+)*"
# These can put the copy's code, or its path, into an environment that is not copied.
_INSTALLS_OUTSIDE = re.compile(
    rf"\b(?:pip[\d.]*|pipx|uv|uv tool|poetry|pipenv|pdm|flit|rye|conda|mamba|micromamba){_OPTIONS}\s+"
    r"(?:install|sync|add|develop|uninstall)\b|\bpip-sync\b|\b(?:setup\.py|maturin)\s+(?:develop|install)\b"
    rf"|\b(?:npm|pnpm|yarn|bun){_OPTIONS}\s+(?:link\b|global\b|(?:i|install|add)\b[^;&|\n]*\s(?:-g|--global)\b)"
    r"|\b(?:cargo|go|gem)\s+install\b|\bmvnw?\b[^;&|\n]*\sinstall\b|\bpublishToMavenLocal\b"
)
_FIND_ENVIRONMENT = {"poetry": ["env", "info", "--path"], "pipenv": ["--venv"]}


def refuse_installers(check: Check, tree: str) -> None:
    for script in scripts.reached_by(check.run, Folder(tree).at(check.cwd)):
        if found := _INSTALLS_OUTSIDE.search(script.text):
            raise FactError(f"the check installs packages (`{found[0]}`), which is not safe from a copy")


class Isolation:
    def __init__(self, copy: Copy, checkouts: list[str]) -> None:
        self._copy = copy
        self._scratch = copy.scratch
        self._checkouts = checkouts

    def launch(self, check: Check) -> Launch:
        copy, usual = self._copy, Launch.in_project(check, self._copy.root)
        cwd = copy.relocation.path(os.path.normpath(usual.cwd))
        if cwd is None or not within(real(cwd), copy.top_folder):
            raise FactError("the check runs outside the project")
        alias = f"{self._scratch}/root"
        os.symlink(copy.top_folder, alias)
        command = copy.relocation.text(usual.command, copy_alias=alias)
        if command != usual.command and shlex.quote(alias) != alias:
            raise FactError("the check names the project's path, and the temp folder's name cannot stand in for it")
        _, *inner_scripts = scripts.reached_by(command, Folder(copy.folder).at(cwd))
        for script in inner_scripts:
            if copy.relocation.text(script.text) != script.text:
                raise FactError(f"{script.name} names the project's real path, so it cannot run in a copy")
        launch = Launch(command, copy.folder, cwd, self._environment(usual, cwd))
        return launch.with_tools_of(cwd, copy.top_folder) if copy.loan else launch

    def breach(self) -> str:
        """What Python was refused, if anything."""
        return text_of(f"{self._scratch}/{sitecustomize_source.BREACH}")

    def _environment(self, usual: Launch, cwd: str) -> dict[str, str]:
        loan = self._copy.loan
        given = {**usual.environment, **({} if loan else _managed_environment(usual))}
        environment = {
            name: self._relocated(value) for name, value in given.items() if name not in git.REDIRECTING_VARIABLES
        }
        site = f"{self._scratch}/site"
        os.mkdir(site)
        shutil.copy(sitecustomize_source.__file__, f"{site}/sitecustomize.py")
        return {
            **environment,
            "PWD": cwd,
            "OLDPWD": cwd,
            "GIT_CEILING_DIRECTORIES": self._scratch,
            "PYTHONPATH": os.pathsep.join(filter(None, [site, environment.get("PYTHONPATH")])),
            "AGENT_HOOKS_COPY_OF": self._copy.top,
            "AGENT_HOOKS_COPY": self._copy.top_folder,
            "AGENT_HOOKS_LENDER": loan.lender if loan else "",
            "AGENT_HOOKS_LENT": os.pathsep.join(real(f"{loan.lender}/{name}") for name in loan.folders) if loan else "",
            "UV_NO_SYNC": "1",
            "CARGO_TARGET_DIR": f"{self._scratch}/target",
        }

    def _relocated(self, value: str) -> str:
        if not value.startswith("/"):
            return self._copy.relocation.text(value)
        if real(value) in self._checkouts:  # in a worktree, the host may still name the main checkout
            return self._copy.folder
        paths = value.split(os.pathsep)  # each may hold spaces
        return os.pathsep.join(self._copy.relocation.path(path) or self._copy.relocation.text(path) for path in paths)


def _managed_environment(usual: Launch) -> dict[str, str]:
    """Poetry and Pipenv find their environment by the project's path, so in a copy they must be told where it is."""
    for tool, query in _FIND_ENVIRONMENT.items():
        if f"{tool} run" in usual.command and shutil.which(tool):
            try:
                found = subprocess.run(
                    [tool, *query], cwd=usual.cwd, capture_output=True, timeout=GIT_SECONDS, check=True
                )
            except subprocess.SubprocessError:
                raise FactError(f"{tool} did not say where its environment is") from None
            return {"VIRTUAL_ENV": os.fsdecode(found.stdout).strip()}
    return {}
