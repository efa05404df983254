"""What a check said before the session: run only once it fails, in a scratch copy with the session's changes undone."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import tempfile
import time

from .. import git
from ..folders import CACHES, DEPENDENCIES, STATE, real, within
from ..limits import GIT_SECONDS
from . import originals, process, redirect, results
from .check import COULD_NOT_RUN, TIMED_OUT, Check, Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .ledger import Ledger

_LEFT_OUT = CACHES | {".git", STATE}
_LARGEST_COPIED = 50_000_000


def baseline(ledger: Ledger, check: Check, deadline: float) -> Result | None:
    name = f"baseline-{ledger.tree.key}-{check.key}"
    with ledger.tree.lock(f"baseline-{check.key}", deadline - time.monotonic()):  # overlapping hooks share one run
        saved = ledger.session.load(name)
        if saved.get("epoch") == ledger.epoch and (result := Result.restore(saved)):
            return result
        origin = ledger.origin()
        result = results.known(ledger.tree, check, origin) if origin else None
        if result is None or result.status in (COULD_NOT_RUN, TIMED_OUT):
            result = _run_in_copy(ledger, check, deadline)
        if result and result.status != COULD_NOT_RUN and not result.cut_short:
            ledger.session.save(name, {"epoch": ledger.epoch, **vars(result)})
    return result


def _run_in_copy(ledger: Ledger, check: Check, deadline: float) -> Result | None:
    tree = ledger.tree
    # A secret's earlier content is never kept, so the copy has the present one.
    undone = {path: old for path, old in ledger.own.items() if not tree.places.is_secret([f"{tree.root}/{path}"])}
    contents = {path: originals.fetch(tree, old) for path, old in undone.items() if old}
    if None in contents.values():
        return None
    try:
        scratch = real(tempfile.mkdtemp(prefix="agent-hooks-"))
    except OSError:
        return None
    copy = f"{scratch}/tree/{os.path.basename(tree.root)}"
    try:
        if os.path.exists(f"{tree.root}/.git"):  # some checks ask git for the version or the list of files
            git.ask(scratch, "clone", "--quiet", "--shared", "--no-checkout", tree.root, copy)
            git.ask(copy, "read-tree", "HEAD")
        left_out = {scratch, *tree.project.trees, *(f"{tree.root}/{path}" for path in undone)}
        _copy(tree.root, copy, left_out, deadline)
        for path, content in contents.items():
            _restore(copy, path, content or b"", like=f"{tree.root}/{path}")
        environment = _environment(check, tree.root, copy, scratch)
        return process.run(check, tree.root, deadline - time.monotonic(), copy, environment)
    except (OSError, subprocess.TimeoutExpired):
        return None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _copy(root: str, copy: str, left_out: set[str], deadline: float) -> None:
    folders = [root]
    while folders:
        folder = folders.pop()
        os.makedirs(copy + folder.removeprefix(root), exist_ok=True)
        for name in os.listdir(folder) if os.access(folder, os.R_OK) else ():
            if time.monotonic() > deadline:
                raise TimeoutError
            source = f"{folder}/{name}"
            is_rust_output = name == "target" and os.path.exists(f"{folder}/Cargo.toml")
            if name in _LEFT_OUT or source in left_out or is_rust_output:
                continue
            with contextlib.suppress(FileNotFoundError, PermissionError):  # the check could not read it either
                if not _place(source, root, copy):
                    folders.append(source)


def _place(source: str, root: str, copy: str) -> bool:
    """Copy or link one entry. False for a folder whose entries are still to be placed."""
    name, destination = os.path.basename(source), copy + source.removeprefix(root)
    if os.path.islink(source):
        target = os.readlink(source)
        os.symlink(copy + target.removeprefix(root) if within(target, root) else target, destination)
    elif name == "node_modules":
        _link_packages(source, destination)
    elif name in DEPENDENCIES or os.path.exists(f"{source}/pyvenv.cfg") or os.path.getsize(source) > _LARGEST_COPIED:
        os.symlink(source, destination)
    elif os.path.isdir(source):
        return False
    elif os.path.isfile(source):
        shutil.copy2(source, destination)
    return True


def _link_packages(source: str, target: str) -> None:
    """Link each package, but keep a workspace's relative links, which then lead into the copy."""
    os.mkdir(target)
    for entry in os.scandir(source):
        if entry.name.startswith("@") and not entry.is_symlink():
            _link_packages(entry.path, f"{target}/{entry.name}")
        elif entry.name not in (".cache", ".vite", ".vite-temp"):
            os.symlink(os.readlink(entry) if entry.is_symlink() else entry.path, f"{target}/{entry.name}")


def _restore(copy: str, path: str, content: bytes, like: str) -> None:
    destination = f"{copy}/{path}"
    if not real(destination).startswith(f"{copy}/"):
        raise PermissionError(f"{path} leads out of the copy")
    if os.path.isdir(destination):
        shutil.rmtree(destination)
    os.makedirs(os.path.dirname(destination), exist_ok=True)
    with open(destination, "wb") as file:
        file.write(content)
    if content.startswith(b"#!"):
        os.chmod(destination, 0o755)
    elif os.path.isfile(like):
        shutil.copymode(like, destination)


def _environment(check: Check, root: str, copy: str, scratch: str) -> dict[str, str]:
    """Keeps the tools from reading the real tree, and from writing the copy's state into the user's."""
    os.mkdir(f"{scratch}/site")
    shutil.copy(redirect.__file__, f"{scratch}/site/sitecustomize.py")
    environment = {
        "PYTHONPATH": os.pathsep.join(filter(None, [f"{scratch}/site", os.environ.get("PYTHONPATH")])),
        "AGENT_HOOKS_COPY_OF": root,
        "AGENT_HOOKS_COPY": copy,
        "UV_NO_SYNC": "1",
        "CARGO_TARGET_DIR": f"{scratch}/target",
    }
    for tool, query in (("poetry", "env info --path"), ("pipenv", "--venv")):  # these find it by the project's path
        if f"{tool} run" in check.run and shutil.which(tool):
            argv, folder = [tool, *query.split()], os.path.join(root, check.cwd)
            found = subprocess.run(argv, cwd=folder, capture_output=True, text=True, timeout=GIT_SECONDS)
            if found.returncode == 0:
                environment["VIRTUAL_ENV"] = found.stdout.strip()
    return environment
