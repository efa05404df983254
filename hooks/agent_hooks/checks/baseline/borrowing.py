"""A linked worktree often has no environment of its own, and the main checkout's leads to the main checkout's code.

So its check runs in a copy of the worktree, with the main checkout's dependencies. Editable installs, launchers and
workspace links are made to lead to that copy, so a command that names `.venv/bin/python` works too.
"""

from __future__ import annotations

import glob
import os
from dataclasses import dataclass
from urllib.parse import unquote

from ...analysis.scripts.reading import table
from ...project.config import Check
from ...support import git_files
from ...support.errors import FactError
from ...support.paths import from_host, real, relative_to, within
from .. import scripts
from ..folder import Folder
from ..launch import main_checkout, python_programs

_SITE_PACKAGES = ("lib/*/site-packages", "Lib/site-packages")  # the second on Windows
_PYTHON_USERS = {".py", "python", "python3", "uv", "poetry", "pipenv"}
_NODE_USERS = {".js", ".mjs", ".cjs", "node", "npx", "bunx", *scripts.NODE_RUNNERS, *scripts.WORKSPACE_RUNNERS}


@dataclass(frozen=True)
class Loan:
    lender: str  # the main checkout's top folder
    folders: list[str]  # relative to it


def loan_for(check: Check, root: str) -> Loan | None:
    """None unless the check uses dependencies that this worktree lacks and the main checkout has."""
    lender = main_checkout(root)
    if not lender:
        return None
    top, main = Folder(git_files.top_level(root) or root), Folder(lender)
    cwd = top.at(root).at(check.cwd)
    if not cwd.is_in_project:
        return None
    words = [word for script in scripts.reached_by(check.run, cwd) for word in script.words]
    names = {name for word in words for name in (*word.split("/"), os.path.splitext(word)[1])}
    folders = [*_python(cwd, main, names), *_node(cwd, main, names), *_composer(cwd, main, names)]
    return Loan(lender, folders) if folders else None


def _python(cwd: Folder, main: Folder, names: set[str]) -> list[str]:
    own, lent = python_programs(cwd.lineage), python_programs(main.at(cwd.relative).lineage)
    if not lent or (own and real(own) != real(lent)):
        return []
    environment = main.at(lent).at("..")
    programs = [name for name in main.at(lent).names if not name.startswith("activate")]
    if names.isdisjoint([environment.name, *programs, *_PYTHON_USERS]):
        return []
    _refuse_fixed_installs(environment, main)
    return [environment.relative]


def _refuse_fixed_installs(environment: Folder, main: Folder) -> None:
    """An install that is not editable is a copy of the main checkout's code, which the tests would run instead."""
    patterns = [f"{glob.escape(environment.path)}/{site}/*.dist-info/direct_url.json" for site in _SITE_PACKAGES]
    for path in (path for pattern in patterns for path in glob.glob(pattern)):
        origin = main.json(relative_to(path, main.path))
        source = real(from_host(unquote(str(origin.get("url")))))
        if "dir_info" in origin and not table(origin["dir_info"]).get("editable") and within(source, main.path):
            package = os.path.basename(os.path.dirname(path)).partition("-")[0]
            raise FactError(f"`{package}` is installed there from the main checkout's code, and is not editable")


def _node(cwd: Folder, main: Folder, names: set[str]) -> list[str]:
    programs = [name for folder in main.at(cwd.relative).lineage for name in folder.at("node_modules/.bin").names]
    if names.isdisjoint(["node_modules", *programs, *_NODE_USERS]):
        return []
    if any(_has_its_own(folder, main, "node_modules") for folder in cwd.lineage):
        return []
    packages = dict.fromkeys([*cwd.lineage, *cwd.root.node_packages])
    lent = [main.at(package.relative).at("node_modules") for package in packages]
    return [folder.relative for folder in lent if folder.names]


def _composer(cwd: Folder, main: Folder, names: set[str]) -> list[str]:
    lent = main.at(cwd.relative).at("vendor")
    is_used = lent.has("autoload.php") and not names.isdisjoint(["vendor", "php", "composer"])
    return [lent.relative] if is_used and not _has_its_own(cwd, main, "vendor") else []


def _has_its_own(folder: Folder, main: Folder, name: str) -> bool:
    """A link to the main checkout's is not, nor is a folder that holds only a tool's cache."""
    own, lent = folder.at(name), main.at(folder.relative).at(name)
    return real(own.path) != real(lent.path) and any(inner == ".bin" or inner[0] != "." for inner in own.names)
