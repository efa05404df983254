"""Makes the copy: the project as it stands, with the session's changes undone. It shares no file with the real one."""

from __future__ import annotations

import contextlib
import os
import shutil
import time
from dataclasses import dataclass

from ...support import git, git_files, limits
from ...support.errors import FactError
from ...support.folders import BUILD_OUTPUT
from ...support.masking import listing
from ...support.paths import real, relative_to, within
from ...worktree import originals
from ...worktree.checkout import Checkout
from ...worktree.ledger import Ledger
from ...worktree.snapshot import EXECUTABLE, SYMLINK, Version
from .listing import Entry, Lister, link_in_copy
from .relocation import Relocation

_LARGEST_LAUNCHER = 200_000


@dataclass
class Copy:
    root: str  # the real one
    folder: str
    relocation: Relocation
    doubt: str = ""  # how it differs from what the project was


def make_copy(ledger: Ledger, scratch: str, deadline: float) -> Copy:
    checkout, own = ledger.checkout, ledger.entries.own
    root, folder = checkout.root, f"{scratch}/tree/{os.path.basename(checkout.root)}"
    copy = Copy(root, folder, Relocation(root, folder))
    deadline = min(deadline, time.monotonic() + limits.COPY_SECONDS)
    has_commits = bool(ledger.entries.seen and ledger.entries.seen.head)
    undone = {path: version for path, version in own.items() if not checkout.is_secret(path)}
    skipped = {*checkout.project.checkouts, *(f"{root}/{path}" for path in undone)}
    lister = Lister(root, skipped, _ignored(root) if has_commits else BUILD_OUTPUT, copy.relocation, deadline)
    planned = lister.list_for(folder, free_bytes=shutil.disk_usage(scratch).free // 2)
    if has_commits and os.path.exists(f"{root}/.git"):
        _add_repo(root, folder, scratch)
    for path, version in undone.items():  # first, since one that was not kept makes the rest pointless
        _require_time(deadline)
        if version.id:
            _restore(copy, checkout, path, version)
    for entry in planned.entries:
        _require_time(deadline)
        with contextlib.suppress(FileNotFoundError, PermissionError):  # the check could not read it either
            _place(copy, entry)
    if planned.left_out:
        copy.doubt = f"a copy of the project has no room for {listing(planned.left_out, 3)}"
    elif secrets := [path for path in own if path not in undone]:
        copy.doubt = f"{listing(secrets, 3)} has changed, and what a secret file held before is never kept"
    return copy


def _require_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise FactError("copying the project takes too long")


def _ignored(root: str) -> set[str]:
    top = git_files.top_level(root) or root
    changes = git.status(root, "--ignored=matching", "--", ".").changes
    return {relative_to(f"{top}/{change.path}", root).rstrip("/") for change in changes if change.is_ignored}


def _add_repo(root: str, folder: str, scratch: str) -> None:
    """Some checks ask git for the version or the list of files. It reads the real objects, and has no remote."""
    git.ask(scratch, "clone", "--quiet", "--shared", "--no-checkout", "--template=", "--origin=origin", root, folder)
    git.ask(folder, "config", "--remove-section", "remote.origin")
    git.ask(folder, "read-tree", "HEAD")


def _destination(copy: Copy, path: str) -> str:
    destination = f"{copy.folder}/{path}"
    if not within(real(os.path.dirname(destination)), copy.folder):
        raise FactError(f"{path} leads out of the copy")
    return destination


def _restore(copy: Copy, checkout: Checkout, path: str, version: Version) -> None:
    destination, content = _destination(copy, path), originals.fetch(checkout, path, version)
    os.makedirs(os.path.dirname(destination), exist_ok=True)
    if version.mode == SYMLINK:
        target = link_in_copy(f"{copy.root}/{path}", os.fsdecode(content), path, copy.relocation)
        if not target:
            raise FactError(f"{path} was a link out of the project")
        os.symlink(target, destination)
        return
    with open(destination, "xb") as file:
        file.write(content)
    if version.mode == EXECUTABLE or (not version.mode and content.startswith(b"#!")):
        os.chmod(destination, 0o755)


def _place(copy: Copy, entry: Entry) -> None:
    destination = f"{copy.folder}/{entry.path}"
    if entry.is_folder:
        os.makedirs(destination, exist_ok=True)
    elif entry.link_target:
        os.symlink(entry.link_target, destination)
    elif _may_name_its_own_place(entry):
        with open(entry.source, "rb") as source:
            content = source.read()
        with open(destination, "xb") as file:
            file.write(content if b"\0" in content else os.fsencode(copy.relocation.text(os.fsdecode(content))))
        shutil.copystat(entry.source, destination)
    else:
        shutil.copy2(entry.source, destination)


def _may_name_its_own_place(entry: Entry) -> bool:
    """Installers write the full path into launchers, and into the files that make an install editable."""
    folder, name = os.path.split(entry.path)
    is_launcher = folder.endswith(("/bin", "/.bin", "/Scripts"))
    is_path_file = name.endswith((".pth", ".egg-link")) or (name.startswith("__editable__") and name.endswith(".py"))
    return entry.is_dependency and entry.size < _LARGEST_LAUNCHER and (is_launcher or is_path_file)
