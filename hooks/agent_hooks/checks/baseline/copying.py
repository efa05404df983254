"""Makes the copy: the project as it stands, with the session's changes undone.

Work that was uncommitted before the session is in it. Undone files are as a checkout would write them, with filters,
line ends, modes and links. The project's path becomes the copy's in ignored files, `.env` files, and installed
launchers and editable installs.
"""

from __future__ import annotations

import contextlib
import os
import shlex
import shutil
import time
from dataclasses import dataclass

from ...history.for_baseline import content_before_session
from ...history.worth import is_log
from ...support import git, git_files, limits
from ...support.errors import FactError
from ...support.folders import BUILD_OUTPUT
from ...support.masking import listing
from ...support.paths import holds_home, real, relative_to, within
from ...worktree.checkout import Checkout
from ...worktree.ledger import Ledger
from ...worktree.snapshot import EXECUTABLE, SYMLINK, Version
from .borrowing import Loan
from .listing import Entry, Lister, Listing, link_in_copy, require_time
from .relocation import Relocation

_LARGEST_LAUNCHER = 200_000
_CLOCK_TICK = 0.02  # by which a file's time can lag
_BUILT_FROM_CODE = {"build", "dist", "target", "out", "lib", "bin", "obj", "generated"}


@dataclass
class Copy:
    root: str  # the real project
    top: str  # the real folder that is copied: the project, or the repo around it
    scratch: str
    loan: Loan | None = None
    doubt: str = ""  # how it differs from what the project was

    def __post_init__(self) -> None:
        # With a loan it takes the main checkout's name: launchers work with that, and the worktree's may need quotes.
        self.top_folder = f"{self.scratch}/tree/{os.path.basename(self.loan.lender if self.loan else self.top)}"
        self.folder = self.top_folder + self.root.removeprefix(self.top)
        self.relocation = Relocation(self.top, self.top_folder, self.loan.lender if self.loan else "")


def copy_as_it_stands(root: str, loan: Loan, scratch: str, deadline: float) -> Copy:
    repo = git_files.top_level(root)
    copy = Copy(root, repo or root, scratch, loan)
    deadline = min(deadline, time.monotonic() + limits.COPY_SECONDS)
    _fill(copy, _plan(copy, repo, set(), deadline), deadline)
    return copy


def make_copy(ledger: Ledger, loan: Loan | None, scratch: str, failed_at: float, deadline: float) -> Copy:
    """`failed_at` is when the run began that it is to be compared with."""
    checkout, root, own = ledger.checkout, ledger.checkout.root, ledger.entries.own
    has_commits = ledger.entries.seen and ledger.entries.seen.head
    repo = git_files.top_level(root) if loan or has_commits else None
    # The repo around the project is copied too, unless that would be the whole home folder.
    top = repo if repo and (loan or not holds_home(repo)) else root
    copy = Copy(root, top, scratch, loan)
    deadline = min(deadline, time.monotonic() + limits.COPY_SECONDS)
    undone = {path: version for path, version in own.items() if not checkout.is_secret(path)}
    planned = _plan(copy, repo, {f"{root}/{path}" for path in undone}, deadline)
    for path, version in undone.items():  # first: if one cannot be restored, copying the rest is wasted
        require_time(deadline)
        if version.id and not is_log(path):  # history keeps no logs
            _restore(copy, checkout, path, version)
    _fill(copy, planned, deadline)

    began, ended = ledger.session.first_seen_at(), failed_at - _CLOCK_TICK
    if needed := [path for path in planned.left_out if not is_log(path)]:
        copy.doubt = f"a copy of the project has no room for {listing(needed, 3)}"
    elif secrets := [path for path in own if path not in undone]:
        copy.doubt = f"{listing(secrets, 3)} has changed, and what a secret file held before is never kept"
    elif rebuilt := [entry.path for entry in planned.data if _is_built(entry) and began < entry.modified < ended]:
        copy.doubt = f"{listing(rebuilt, 3)} was built in this session, and is not kept as it was"
    return copy


def _plan(copy: Copy, repo: str | None, skipped: set[str], deadline: float) -> Listing:
    root, loan = copy.root, copy.loan
    other_worktrees = set(git_files.worktrees(repo) if repo else ()) - {repo}
    replaced = {f"{copy.top}/{folder}" for folder in loan.folders} if loan else set()
    ignored = _ignored(root, repo) if repo else {f"{root}/{name}" for name in BUILD_OUTPUT}
    lister = Lister(root, copy.top_folder, skipped | other_worktrees | replaced, ignored, copy.relocation, deadline)
    free_bytes = shutil.disk_usage(copy.scratch).free // 2
    planned = lister.list_for(copy.top, free_bytes)
    if loan:
        planned.entries += lister.list_borrowed(loan.lender, loan.folders, free_bytes)
    if repo == copy.top:
        _add_repo(copy)
    return planned


def _fill(copy: Copy, planned: Listing, deadline: float) -> None:
    data = set(planned.data)
    for entry in planned.entries:
        require_time(deadline)
        with contextlib.suppress(FileNotFoundError, PermissionError):  # the check could not read it either
            _place(copy, entry, is_data=entry in data)


def _ignored(root: str, repo: str) -> set[str]:
    changes = git.status(root, "--ignored=matching", "--", ".").changes
    return {f"{repo}/{change.path}".rstrip("/") for change in changes if change.is_ignored}


def _is_built(entry: Entry) -> bool:
    return not entry.is_folder and not _BUILT_FROM_CODE.isdisjoint(entry.path.split("/"))


def _add_repo(copy: Copy) -> None:
    """Some checks ask git for the version or the list of files. It reads the real objects, and has no remote."""
    options = ["--quiet", "--shared", "--no-checkout", "--template=", "--origin=origin"]
    git.ask(copy.scratch, "clone", *options, copy.top, copy.top_folder)
    git.ask(copy.top_folder, "config", "--remove-section", "remote.origin")
    git.ask(copy.top_folder, "read-tree", "HEAD")


def _restore(copy: Copy, checkout: Checkout, path: str, version: Version) -> None:
    source, destination = f"{copy.root}/{path}", f"{copy.folder}/{path}"
    if not within(real(os.path.dirname(destination)), copy.folder):
        raise FactError(f"{path} leads out of the copy")
    content = content_before_session(checkout, path, version)
    os.makedirs(os.path.dirname(destination), exist_ok=True)
    if version.mode == SYMLINK:
        target = link_in_copy(source, os.fsdecode(content), relative_to(source, copy.top), copy.relocation)
        if not target:
            raise FactError(f"{path} was a link out of the project")
        os.symlink(target, destination)
        return
    with open(destination, "xb") as file:
        file.write(content)
    if version.mode == EXECUTABLE or (not version.mode and content.startswith(b"#!")):
        os.chmod(destination, 0o755)


def _place(copy: Copy, entry: Entry, is_data: bool) -> None:
    destination = f"{copy.top_folder}/{entry.path}"
    if entry.is_folder:
        os.makedirs(destination, exist_ok=True)
    elif entry.link_target:
        os.symlink(entry.link_target, destination)
    elif is_data or _holds_full_paths(entry):
        with open(entry.source, "rb") as source, open(destination, "xb") as file:
            file.write(_relocated(copy, entry, source.read()))
        shutil.copystat(entry.source, destination)
    else:
        shutil.copy2(entry.source, destination)


def _relocated(copy: Copy, entry: Entry, content: bytes) -> bytes:
    """A build file, a launcher or an .env that names the real tree would lead the check back into it.

    Source code is left as it is: in a project at /app, that text is as likely a URL's path.
    """
    if b"\0" in content or not (os.fsencode(copy.top) in content or _holds_full_paths(entry)):
        return content
    relocated = os.fsencode(copy.relocation.text(os.fsdecode(content)))
    if relocated != content and shlex.quote(copy.scratch) != copy.scratch:
        raise FactError(f"{entry.path} names the project's path, and the temp folder's name cannot stand in for it")
    return relocated


def _holds_full_paths(entry: Entry) -> bool:
    """Launchers, what makes an install editable, and .env files. They may name the project through a link."""
    folder, name = os.path.split(entry.path)
    is_launcher = folder.endswith(("/bin", "/.bin", "/Scripts"))
    is_path_file = name.endswith((".pth", ".egg-link")) or ("editable" in name and name.endswith(".py"))
    is_installed = entry.is_dependency and (is_launcher or is_path_file)
    return entry.size < _LARGEST_LAUNCHER and (is_installed or name.startswith(".env"))
