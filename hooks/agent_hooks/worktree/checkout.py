"""One checkout of the project, as all sessions see it."""

from __future__ import annotations

import os
import time

from ..project import audit
from ..project.places import Places
from ..project.state.location import user_folder
from ..support import git, git_files
from ..support.paths import holds_home, real
from ..support.records import as_list, as_number, as_record, as_text, as_text_table, as_texts
from . import head_start, scanning
from .differences import Difference, differences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..project.project import Project
    from ..support.records import Record
    from .snapshot import Snapshot

ANY_CONTENT = "*"
_MOST_OUTPUTS = 5000
_CLAIM_SECONDS = 24 * 3600
_SPARSE_FROM = 1000  # unwatched files; past this many, those that are absent were never checked out


class Claim:
    """A session has taken a change for its own."""

    def __init__(self, session_id: str, at: float) -> None:
        self.session_id = session_id
        self.at = at


class Checkout:
    def __init__(self, project: Project, root: str) -> None:
        self.project = project
        self.root = root
        self.records = project.state.checkout(root)
        self.key = self.records.key
        self.places = Places(project)
        self.latest_look: Snapshot | None = None  # by this process
        self.has_run_checks = False  # in this process
        self._own_files = (*audit.log_paths(project), f"{real(user_folder())}/")

    def is_guarded(self, path: str) -> bool:
        return self.places.is_guarded([f"{self.root}/{path}"])

    def is_secret(self, path: str) -> bool:
        return self.places.is_secret([f"{self.root}/{path}"])

    def look(self, earlier: Snapshot | None) -> Snapshot:
        """`earlier` spares reading unchanged files. If it had a commit, nothing but git can be compared with it."""
        self.latest_look = self._scan(earlier)
        return self.latest_look

    def _scan(self, earlier: Snapshot | None) -> Snapshot:
        if holds_home(self.root) and not self.project.config.is_set_by_the_repo:
            return scanning.of_nothing("the home folder is no project, so only the guards are on here")
        top = git_files.top_level(self.root)
        if top is None:
            if earlier and earlier.head:
                raise git.GitError("the project's .git is gone")
            return scanning.by_walking(self.root, earlier, self._counts)
        try:
            unwatched = self._unwatched(top)
            early = head_start.early_question(self.project, self.root, earlier.taken if earlier else 0)
            question = early or head_start.about_all_files(self.root)
            self.places.hook_files()  # `_counts` will need them, and git is still at work
            return scanning.by_git(question, earlier, self._counts, unwatched)
        except git.GitError as error:
            if earlier and earlier.head:
                raise
            now = scanning.by_walking(self.root, earlier, self._counts)
            now.shortfall = now.shortfall or f"{error}, so the files are watched without git"
            return now

    def is_foreign(self, path: str) -> bool:
        """Our own files and another worktree may lie in the checkout, and are no part of it."""
        full = f"{self.root}/{path}"
        return full.startswith(self._own_files) or full in self.project.checkouts

    def _counts(self, change: git.StatusEntry) -> bool:
        if self.is_foreign(change.path):
            return False
        return not change.is_ignored or self.is_guarded(change.path)  # as .env is

    def _unwatched(self, top: str) -> list[git.StatusEntry]:
        """Git is asked only when its index has changed."""
        index = git_files.index_signature(top)

        def if_current(record: Record) -> list[git.StatusEntry] | None:
            rows = as_list(record["unwatched"])
            return [git.StatusEntry(*as_texts(row)) for row in rows] if record["index"] == index else None

        found = self.records.index_facts.load(if_current)
        if found is None:
            found = git.unwatched_files(self.root)
            if len(found) > _SPARSE_FROM:
                found = [change for change in found if os.path.lexists(f"{self.root}/{change.path}")]
            rows = [[change.path, change.code, change.committed_id, change.committed_mode] for change in found]
            self.records.index_facts.save({"index": index, "unwatched": rows})
        return found

    def changed(self, old: Snapshot, new: Snapshot) -> dict[str, Difference] | None:
        """The differences, less the checks' own output files. None when the old commit is gone."""
        found = differences(self.root, old, new)
        if not found:
            return found
        outputs = self.outputs()
        return {
            path: change for path, change in found.items() if outputs.get(path) not in (ANY_CONTENT, change.after.id)
        }

    def outputs(self) -> dict[str, str]:
        """For each file that a check writes: the id of what it left there, or ANY_CONTENT."""
        return self.records.outputs.load(lambda record: as_text_table(record["paths"])) or {}

    def add_outputs(self, outputs: dict[str, str]) -> None:
        if outputs:
            newest_last = [*self.outputs().items(), *outputs.items()]
            self.records.outputs.save({"paths": dict(newest_last[-_MOST_OUTPUTS:])})

    def forget_outputs(self, paths: set[str]) -> None:
        outputs = self.outputs() if paths else {}
        if not paths.isdisjoint(outputs):
            self.records.outputs.save({"paths": {path: left for path, left in outputs.items() if path not in paths}})

    def claims(self) -> dict[str, Claim]:
        """The latest for each path."""
        return self.records.claims.load(_parse_claims) or {}

    def add_claims(self, paths: Iterable[str], session_id: str) -> None:
        now = time.time()
        claims = {path: claim for path, claim in self.claims().items() if now - claim.at < _CLAIM_SECONDS}
        claims.update(dict.fromkeys(paths, Claim(session_id, now)))
        self.records.claims.save({"paths": {path: [claim.session_id, claim.at] for path, claim in claims.items()}})


def _parse_claims(record: Record) -> dict[str, Claim]:
    return {path: Claim(as_text(owner), as_number(at)) for path, (owner, at) in as_record(record["paths"]).items()}
