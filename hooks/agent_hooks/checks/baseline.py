"""What a check said before the session: run only once it fails, in a scratch copy with the session's changes undone."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import time

from .. import git
from ..folders import CACHES, DEPENDENCIES, STATE, real
from . import originals, process, results
from .check import COULD_NOT_RUN, TIMED_OUT, Check, Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .ledger import Ledger

_LEFT_OUT = CACHES | {".git", STATE}
_LARGEST_COPIED = 50_000_000


def baseline(ledger: Ledger, check: Check, deadline: float) -> Result | None:
    name = f"baseline-{ledger.tree.key}-{check.key}"
    saved = ledger.session.load(name)
    if saved.get("epoch") == ledger.epoch:
        return Result(**saved)
    origin = ledger.origin()
    result = results.known(ledger.tree, check, origin) if origin else None
    if result is None or result.status in (COULD_NOT_RUN, TIMED_OUT):
        result = _run_in_copy(ledger, check, deadline)
    if result and not result.cut_short:
        ledger.session.save(name, {"epoch": ledger.epoch, **vars(result)})
    return result


def _run_in_copy(ledger: Ledger, check: Check, deadline: float) -> Result | None:
    tree = ledger.tree
    # A secret's earlier content is never kept, so the copy has the present one.
    undone = {path: old for path, old in ledger.own.items() if not tree.places.is_secret([f"{tree.root}/{path}"])}
    contents = {path: originals.fetch(tree, old) for path, old in undone.items() if old}
    if None in contents.values():
        return None
    scratch = real(tempfile.mkdtemp(prefix="agent-hooks-"))
    copy = f"{scratch}/{os.path.basename(tree.root)}"
    try:
        if os.path.exists(f"{tree.root}/.git"):  # some checks ask git for the version or the list of files
            git.ask(scratch, "clone", "--quiet", "--shared", "--no-checkout", tree.root, copy)
            git.ask(copy, "read-tree", "HEAD")
        _copy(tree.root, copy, {f"{tree.root}/{path}" for path in undone} | set(tree.project.trees), deadline)
        for path, content in contents.items():
            _restore(copy, path, content or b"", like=f"{tree.root}/{path}")
        environment = _environment(ledger, check, copy)
        return process.run(check, tree.root, deadline - time.monotonic(), copy, environment)
    except OSError:
        return None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _copy(source: str, target: str, left_out: set[str], deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TimeoutError
    os.makedirs(target, exist_ok=True)
    for entry in os.scandir(source):
        destination = f"{target}/{entry.name}"
        is_rust_output = entry.name == "target" and os.path.exists(f"{source}/Cargo.toml")
        if entry.name in _LEFT_OUT or f"{source}/{entry.name}" in left_out or is_rust_output:
            continue
        if entry.is_symlink():
            os.symlink(os.readlink(entry), destination)
        elif entry.name == "node_modules":
            _link_packages(entry.path, destination)
        elif (
            entry.name in DEPENDENCIES
            or entry.stat().st_size > _LARGEST_COPIED
            or os.path.exists(f"{entry.path}/pyvenv.cfg")
        ):
            os.symlink(entry.path, destination)
        elif entry.is_dir():
            _copy(entry.path, destination, left_out, deadline)
        elif entry.is_file():
            shutil.copy2(entry, destination)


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
    if os.path.isfile(like):
        shutil.copymode(like, destination)


def _environment(ledger: Ledger, check: Check, copy: str) -> dict[str, str]:
    """An editable install points at the real tree, so the copy's packages must come first."""
    root = ledger.tree.root
    import_roots = [path for path in (os.path.join(copy, check.cwd, "src"), f"{copy}/src") if os.path.isdir(path)]
    import_roots = [path for path in import_roots if not os.path.exists(f"{path}/__init__.py")]
    for path in (path for path in ledger.own if path.endswith(".py")):
        folder = package = os.path.dirname(f"{copy}/{path}")
        while os.path.exists(f"{folder}/__init__.py"):
            folder = os.path.dirname(folder)
        import_roots += [folder] * (folder != package or folder == copy)
    inherited = os.environ.get("PYTHONPATH", "").replace(root, copy).split(os.pathsep)
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, dict.fromkeys(inherited + import_roots)))}
    environment["UV_NO_SYNC"] = "1"  # or uv would point the user's environment at the copy
    for tool, query in (("poetry", "env info --path"), ("pipenv", "--venv")):  # these find it by the project's path
        if f"{tool} run" in check.run and shutil.which(tool):
            folder = os.path.join(root, check.cwd)
            found = subprocess.run([tool, *query.split()], cwd=folder, capture_output=True, text=True)
            environment["VIRTUAL_ENV"] = found.stdout.strip()
    return environment
