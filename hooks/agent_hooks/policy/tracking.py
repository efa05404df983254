"""What git would track, and what a commit would take in, once the earlier parts of the same call have run."""

from __future__ import annotations

import os

from ..model.effects import UNKNOWN, Delete, Move, Overwrite, Write
from ..model.git_effects import Commit, Stage, Unstage
from ..support import git, git_files
from ..support.globs import Patterns, wildcard
from ..support.paths import join, real, relative_to, slashed, within
from .credential_facts import as_text, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Effect
    from .facts import Facts


class FileToCommit:
    """A file whose present content a commit would take in."""

    def __init__(self, top: str, name: str, is_new: bool, from_index: bool = False) -> None:
        self.top = top
        self.name = name
        self.path = f"{top}/{name}"
        self.is_new = is_new
        self.from_index = from_index  # the working tree has moved on since it was staged

    def text(self) -> str:
        if self.from_index:
            return as_text(git.output(self.top, "cat-file", "blob", f":0:{self.name}"))
        return "" if os.path.islink(self.path) else text_of(self.path)


def would_track(path: str, effects: list[Effect]) -> bool:
    top = git_files.top_level(os.path.dirname(path))
    if not top or _is_about_to_be_ignored(path, effects):
        return False
    return not git.output(top, "check-ignore", "--", path, may_find_nothing=True)


def files_to_commit(commit: Commit, facts: Facts) -> list[FileToCommit]:
    earlier, folder = facts.effects_before(commit), real(commit.target)
    top = git_files.top_level(folder)
    if not top:
        return _in_a_new_repo(folder, earlier, facts)
    changes = {change.path: change for change in git.status(top, "--ignore-submodules=all").changes}
    # What a merge has staged was committed on the other side.
    staged = [] if git_files.is_merging(top) else [each for each in changes.values() if each.code[0] in "AMT"]
    files = [FileToCommit(top, each.path, not each.committed_id, not each.is_wholly_staged) for each in staged]
    for effect in earlier:
        if isinstance(effect, Stage) and git_files.top_level(real(effect.target)) == top:
            added = _staged_by(effect, top, changes, earlier)
            names = {file.name for file in added}
            # `git commit PATH` leaves out what else is staged.
            is_only_these = (
                effect.origin is commit.origin and effect.pathspecs and not {"-i", "--include"} & {*commit.argv}
            )
            files = added + [file for file in files if file.name not in names and not is_only_these]
        elif isinstance(effect, Unstage):
            files = [file for file in files if not _selects(effect, file.path)]
        elif isinstance(effect, Commit) and real(effect.target) == folder:
            files = []
    return [file for file in files if file.from_index or not _is_replaced(file.path, earlier)]


def _staged_by(
    stage: Stage, top: str, changes: dict[str, git.StatusEntry], earlier: list[Effect]
) -> list[FileToCommit]:
    files = []
    for change in changes.values():
        file = FileToCommit(top, change.path, is_new=not change.committed_id)
        is_left = change.is_untracked and (not stage.includes_untracked or _is_about_to_be_ignored(file.path, earlier))
        if not is_left and _selects(stage, file.path):
            files.append(file)
    if {"-f", "--force"} & {*stage.argv}:
        ignored = git.entries(
            stage.target, "ls-files", "-oi", "--exclude-standard", "--full-name", "--", *stage.pathspecs
        )
        files += [FileToCommit(top, name, is_new=True) for name in ignored]
    return files


def _in_a_new_repo(folder: str, earlier: list[Effect], facts: Facts) -> list[FileToCommit]:
    """`git init && git add . && git commit`: there is no git to ask yet."""
    if not any(effect.origin.runs("git init") for effect in earlier):
        return []
    stages = [effect for effect in earlier if isinstance(effect, Stage) and effect.includes_untracked]
    paths = list(facts.contents(folder))
    lists = {os.path.dirname(path): _patterns(text_of(path)) for path in paths if path.endswith("/.gitignore")}
    return [
        FileToCommit(folder, relative_to(path, folder), is_new=True)
        for path in paths
        if any(_selects(stage, path) for stage in stages)
        and not any(within(path, top) and names.match(relative_to(path, top)) for top, names in lists.items())
        and not (_is_about_to_be_ignored(path, earlier) or _is_replaced(path, earlier))
    ]


def _selects(effect: Stage | Unstage, path: str) -> bool:
    """A pathspec that only running the command could tell may select anything."""
    included: list[bool] = []
    excluded: list[bool] = []
    for spec in effect.pathspecs:
        is_exclusion = spec.startswith((":!", ":^", ":(exclude)"))
        name = spec.removeprefix(":(exclude)").lstrip(":!^") if is_exclusion else spec
        pattern = slashed(os.path.normpath(join(real(effect.target), name)))
        is_open = UNKNOWN in name or name.startswith(":")
        fits = within(path, pattern) or wildcard(pattern, path) or (is_open and not is_exclusion)
        if is_exclusion:
            excluded.append(fits)
        else:
            included.append(fits)
    return (any(included) or not included) and not any(excluded)


def _is_replaced(path: str, earlier: list[Effect]) -> bool:
    """Then its present content may never be committed, and what the call writes is judged as a write."""
    return any(
        within(path, real(effect.target))
        for effect in earlier
        if isinstance(effect, (Overwrite, Delete, Move)) or (isinstance(effect, Write) and effect.origin.runs("sed"))
    )


def _is_about_to_be_ignored(path: str, effects: list[Effect]) -> bool:
    for effect in effects:
        if isinstance(effect, Write) and effect.target.endswith("/.gitignore"):
            folder = real(os.path.dirname(effect.target))
            if within(path, folder) and _patterns("".join(effect.texts)).match(relative_to(path, folder)):
                return True
    return False


def _patterns(ignore_file: str) -> Patterns:
    return Patterns(line.strip() for line in ignore_file.splitlines() if not line.startswith("#"))
