"""Where a project's history lies, and the names of its files. Each worktree has a timeline in it."""

from __future__ import annotations

import os

from ..project.state import Slot, StateError
from ..project.state.files import FORMAT, StateFiles
from ..project.state.location import history_folder
from ..support import jsonio
from ..support.paths import holds_home
from ..support.records import as_number, quick_digest
from .latest import Latest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.project import Project
    from ..project.state.lock import Lock
    from ..support.records import Record
    from .contents import Contents
    from .points import Point

_OBJECTS = "objects"
TRIAL_SESSION = "agent-hooks-doctor"  # nothing is kept for it


def why_never_kept(root: str) -> str:
    return "the home folder, and what lies above it, is no project" if holds_home(root) else ""


def has_history(project: Project, root: str, session_id: str = "") -> bool:
    return project.config.history.is_on and session_id != TRIAL_SESSION and not why_never_kept(root)


class Usage:
    def __init__(self, record: Record) -> None:
        self.bytes = int(as_number(record.get("bytes", 0)))
        self.days = as_number(record.get("days", 0))  # for those who prune it without the project's config
        self.pruned_at = as_number(record.get("pruned_at", 0))


class Store:
    def __init__(self, folder: str, may_hold_secrets: bool = True) -> None:
        self.folder = folder
        self.files = StateFiles(folder, "/")
        self.may_hold_secrets = may_hold_secrets
        self._usage = Slot(self.files, "store")
        self._contents: Contents | None = None

    @property
    def contents(self) -> Contents:
        if self._contents is None:
            from .contents import Contents

            self._contents = Contents(self.files, _OBJECTS)
        return self._contents

    def take_added_bytes(self) -> int:
        """Of content, since this was last asked."""
        if self._contents is None:
            return 0
        added, self._contents.added_bytes = self._contents.added_bytes, 0
        return added

    def holds(self, content_id: str) -> bool:
        """As `contents.has`, but it spares a guard loading that module."""
        return self.files.has(f"{_OBJECTS}/{content_id}")

    def lock(self, wait_seconds: float) -> Lock:
        from ..project.state.lock import Lock

        return Lock(self.files, "store", wait_seconds)

    def require_known_format(self) -> None:
        try:
            stated = jsonio.loads((self.files.read("store.json") or b"{}").decode()).get("format", FORMAT)
        except (ValueError, AttributeError):
            return  # damaged, and it holds nothing that pruning cannot work out again
        if stated != FORMAT:
            raise StateError(f"the history in {self.folder} has format {stated}, which needs a newer agent-hooks")

    def usage(self) -> Usage:
        return self._usage.load(Usage) or Usage({})

    def save_usage(self, usage: Usage) -> None:
        self._usage.save(vars(usage))

    def used_at(self) -> float:
        return max([self._usage.saved_at(), *(timeline.used_at() for timeline in self.timelines())])

    def bytes(self) -> int:
        return sum(os.lstat(f"{folder}/{name}").st_size for folder, _, names in os.walk(self.folder) for name in names)

    def timelines(self) -> list[Timeline]:
        return [Timeline(self, key) for key in self.files.names("trees")]


class Timeline:
    """One checkout's points, and its files as they were last seen."""

    def __init__(self, store: Store, key: str) -> None:
        self.store = store
        self._latest = Slot(store.files, f"trees/{key}/latest")
        self._log = f"trees/{key}/points.jsonl"
        self._folder = f"trees/{key}"

    @classmethod
    def find(cls, project: Project, root: str) -> Timeline | None:
        key = quick_digest(root)
        for store in (_usual_store(project), _store_in_project(project)):
            if (timeline := cls(store, key)).exists():
                return timeline
        # A worktree that has been deleted no longer says which project it belonged to.
        timelines = [cls(store, key) for store in all_stores()]
        return next((timeline for timeline in timelines if timeline.exists()), None)

    @classmethod
    def find_or_make(cls, project: Project, root: str) -> Timeline:
        if found := cls.find(project, root):
            return found
        store = _usual_store(project)
        try:
            for folder in (os.path.dirname(history_folder()), history_folder()):
                os.makedirs(folder, 0o700, exist_ok=True)
            store.files.prepare("store.json")
        except (OSError, StateError):
            project.state.files.prepare("history/store.json")
            store = _store_in_project(project)
        return cls(store, quick_digest(root))

    def exists(self) -> bool:
        try:
            return self.store.files.has(self._folder)
        except StateError:
            return False  # a home that cannot be read holds none of ours

    def used_at(self) -> float:
        return self._latest.saved_at()

    def latest(self) -> Latest:
        """If its record is damaged, watching starts afresh, and the points stay."""
        self.store.require_known_format()
        latest = self._latest.load(Latest)
        if latest is None:
            latest = Latest({})
            latest.last_point = max((point.id for point in self.points()), default=0)
        return latest

    def save(self, latest: Latest, new_points: list[Point]) -> int:
        """Returns the bytes that the points took. If it is cut off, the next look records them again."""
        lines = "\n".join(jsonio.dumps(point.record()) for point in new_points)
        if lines:
            self.store.files.append(self._log, lines)
        self._latest.save(latest.record())
        return len(lines)

    def points(self) -> list[Point]:
        """Oldest first. A point that is recorded again replaces the first record, and all after it."""
        from .points import Point

        points: list[Point] = []
        for point in filter(None, map(Point.from_line, self.store.files.lines(self._log))):
            while points and points[-1].id >= point.id:
                points.pop()
            points.append(point)
        return points

    def replace_points(self, points: list[Point]) -> None:
        self.store.files.write(self._log, "".join(f"{jsonio.dumps(point.record())}\n" for point in points).encode())

    def latest_bytes(self) -> int:
        info = self.store.files.info(f"{self._folder}/latest.json")
        return info.st_size if info else 0

    def remove_drafts(self) -> None:
        for name in self.store.files.names(self._folder):
            if name.endswith(".tmp"):
                self.store.files.remove(f"{self._folder}/{name}")

    def remove(self) -> None:
        for name in self.store.files.names(self._folder):
            self.store.files.remove(f"{self._folder}/{name}")
        self.store.files.remove_folder(self._folder)


def all_stores() -> list[Store]:
    try:
        names = os.listdir(history_folder())
    except OSError:
        return []  # none has been made, or could be
    ours = [name for name in names if len(name) == 16 and not name.strip("0123456789abcdef")]
    return [Store(f"{history_folder()}/{name}") for name in ours]


def _usual_store(project: Project) -> Store:
    return Store(f"{history_folder()}/{quick_digest(project.checkouts[0])}")


def _store_in_project(project: Project) -> Store:
    return Store(f"{project.state.folder}/history", may_hold_secrets=False)
