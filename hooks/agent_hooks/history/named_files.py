"""Keeps the files that a call names before it runs. Most are as the last look saw them, which takes no lock to tell."""

from __future__ import annotations

import os

from ..support import limits
from ..support.errors import FactError, describe
from ..support.paths import is_under, relative_to, slashed
from ..worktree.snapshot import is_object_id
from . import bounds, worth
from .latest import Entry, Latest, editor_of, has_changed_since, mode_of
from .store import Timeline, has_history

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..project.project import Project


class NotKept:
    def __init__(self, path: str, why: str, is_older: bool) -> None:
        self.path = path  # a full one
        self.why = why
        self.is_older = is_older  # it holds work from before the session, and that is kept nowhere


class NamedFiles:
    """With no session, as in `explain`, nothing is written, and a file counts as kept if a guard could keep it."""

    def __init__(self, project: Project, session_id: str) -> None:
        self._project = project
        self._session_id = session_id
        self._has_history: dict[str, bool] = {}

    def covers(self, path: str) -> bool:
        root = self._project.checkout_of(path)
        if root is not None and root not in self._has_history:
            self._has_history[root] = has_history(self._project, root, self._session_id)
        return root is not None and self._has_history[root]

    def keep(self, paths: list[str], always: bool = False) -> list[NotKept]:
        """Paths are full and real, and a folder stands for the work in it. `always` keeps a committed file too."""
        by_checkout: dict[str, list[str]] = {}
        for path in paths:
            if self.covers(path) and os.path.lexists(path):
                root = self._project.checkout_of(path) or ""
                by_checkout.setdefault(root, []).append(relative_to(path, root))
        return [left for root, names in by_checkout.items() for left in self._keep_in(root, names, always)]

    def undo_line(self, paths: list[str], cwd: str) -> str:
        """Empty unless all of them are kept as they stand, in one checkout."""
        from .undo_command import undo_line

        root = self._project.checkout_of(paths[0]) or ""
        if not all(self.covers(path) and self._project.checkout_of(path) == root for path in paths):
            return ""
        names = [relative_to(path, root) for path in paths]
        try:
            timeline = Timeline.find(self._project, root)
            entries = (timeline.latest() if timeline else Latest({})).entries
            for name, path in zip(names, paths):
                entry = entries.get(name)
                if entry is None or entry.why_not_kept or not entry.is_as_seen(path, os.lstat(path)):
                    return ""
        except (FactError, OSError):
            return ""
        return undo_line(root, cwd == root == self._project.root, names, most=3)

    def _keep_in(self, root: str, names: list[str], always: bool) -> list[NotKept]:
        failure = ""
        try:
            timeline = Timeline.find(self._project, root)
            latest = timeline.latest() if timeline else Latest({})
        except FactError as error:
            timeline, latest, failure = None, Latest({}), describe(error)
        files = dict(_files(root, names, latest))
        stale = {
            path: info for path, info in files.items() if always or _needs_copying(root, path, info, latest, timeline)
        }
        known = {path: latest.entries.get(path) for path in stale}
        config = self._project.config.history
        reasons = {path: bounds.why_config_leaves_out(config, path, info.st_size) for path, info in stale.items()}
        wanted = [path for path, why in reasons.items() if not why]
        if wanted and self._session_id:
            try:
                reasons.update(self._copy(root, wanted))
            except (FactError, OSError) as error:
                reasons.update(dict.fromkeys(wanted, bounds.FAILED))
                failure = describe(error)
        in_words = {**bounds.IN_WORDS, bounds.FAILED: failure} if failure else bounds.IN_WORDS
        return [
            NotKept(f"{root}/{path}", in_words[why], self._holds_older_work(known[path], stale[path]))
            for path, why in reasons.items()
            if why
        ]

    def _copy(self, root: str, paths: list[str]) -> dict[str, str]:
        from ..worktree.checkout import Checkout
        from .history import History

        with History(Checkout(self._project, root), Timeline.find_or_make(self._project, root)) as history:
            history.keep_now(paths)
            history.save()
            history.prune_if_due(by_age=False)
            if history.failure:
                raise history.failure
            return {path: entry.why_not_kept for path in paths if (entry := history.latest.entries.get(path))}

    def _holds_older_work(self, entry: Entry | None, info: os.stat_result) -> bool:
        if entry and entry.editor == editor_of(self._session_id):  # only kept content has an object id
            return bool(entry.inherited_id) and not is_object_id(entry.inherited_id)
        if entry:
            return True
        began = self._project.state.session(self._session_id).first_seen_at() if self._session_id else 0
        return not began or info.st_ctime < began


def _needs_copying(root: str, path: str, info: os.stat_result, latest: Latest, timeline: Timeline | None) -> bool:
    if entry := latest.entries.get(path):
        is_held = entry.is_as_committed or (timeline and timeline.store.holds(entry.version.id))
        return not is_held or not entry.is_as_seen(f"{root}/{path}", info)
    is_committed = not has_changed_since(info, latest.walked_at) and not is_under(path, latest.crowded)
    return not (is_committed and latest.is_usual(mode_of(info)))


def _files(root: str, names: list[str], latest: Latest) -> Iterator[tuple[str, os.stat_result]]:
    """Git is not asked which are ignored. The last look has noted those that are, and can be made again."""
    skipped = set(latest.skipped)
    for name in names:
        is_folder = os.path.isdir(f"{root}/{name}") and not os.path.islink(f"{root}/{name}")
        for path in {*_work_under(root, name, skipped), *latest.entries.under(name)} if is_folder else [name]:
            is_work = path in latest.entries.texts or (worth.may_be_work(path) and not is_under(path, skipped))
            if is_work and not worth.is_sidecar(f"{root}/{path}") and os.path.lexists(f"{root}/{path}"):
                yield path, os.lstat(f"{root}/{path}")


def _work_under(root: str, name: str, skipped: set[str]) -> Iterator[str]:
    seen = 0
    for folder, subfolders, files in os.walk(f"{root}/{name}"):
        place = relative_to(slashed(folder), root)
        if (
            is_under(place, skipped)
            or not worth.may_be_work(f"{place}/file")
            or worth.holds_no_work(subfolders + files)
        ):
            subfolders.clear()
            continue
        yield from (f"{place}/{file}".lstrip("/") for file in files)
        seen += len(files)
        if seen > limits.FILES_SEARCHED:
            return
