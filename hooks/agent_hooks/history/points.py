"""A point of a timeline: a moment, and how the files changed on the way to it."""

from __future__ import annotations

from ..support import jsonio
from ..support.records import as_number, as_record, as_text, as_texts
from ..worktree.snapshot import Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..support.records import Record

# The kinds of point.
START, PROMPT, CALL, OUTSIDE, UNDO = "start", "prompt", "call", "outside", "undo"
CHECKS, FORMATTERS, STOP = "checks", "format", "stop"
MERGED = "merged"  # it stands for several that gave way to the size bound
# Who made a change, besides UNDO. NAMED is the agent too, with a call that named the file.
AGENT, NAMED, OTHERS, CHECKOUT = "agent", "named", "others", "checkout"
MOVED_IN = "moved-in"  # by the agent, from a place that history does not watch
_TITLES = {
    START: "session start",
    CALL: "a call that had not reported back",
    CHECKS: "the checks",
    FORMATTERS: "the formatters",
    STOP: "the turn's last calls",
    OUTSIDE: "changes by others",
    MERGED: "older points, merged to make room",
}


class FileChange:
    def __init__(self, before: Version, after: Version, by: str, is_ignored: bool = False) -> None:
        self.before = before
        self.after = after
        self.by = by
        self.is_ignored = is_ignored

    @classmethod
    def from_record(cls, saved: object) -> FileChange:
        before_id, before_mode, after_id, after_mode, by, ignored = as_texts(saved)
        return cls(Version(before_id, before_mode), Version(after_id, after_mode), by, bool(ignored))

    def record(self) -> list[str]:
        versions = [self.before.id, self.before.mode, self.after.id, self.after.mode]
        return [*versions, self.by, "ignored" if self.is_ignored else ""]

    @property
    def is_the_agents(self) -> bool:
        return self.by in (AGENT, NAMED, MOVED_IN)

    @property
    def kind(self) -> str:
        if not self.before.id or not self.after.id:
            return "added" if self.after.id else "deleted"
        return "mode" if self.before.id == self.after.id else "changed"


class Point:
    """Its attributes' names are stored."""

    def __init__(self, id: int, time: float, kind: str, label: str, changes: dict[str, FileChange]) -> None:
        self.id = id
        self.time = time
        self.kind = kind
        self.label = label  # the prompt or the call, masked
        self.changes = changes
        self.session_id = ""
        self.turn = 0
        self.branch = ""

    @classmethod
    def from_line(cls, line: str) -> Point | None:
        """None for a line that is damaged, or was cut short."""
        try:
            record = as_record(jsonio.loads(line))
            changes = {path: FileChange.from_record(saved) for path, saved in as_record(record["changes"]).items()}
            number, time = int(as_number(record["id"])), as_number(record["time"])
            point = cls(number, time, as_text(record["kind"]), as_text(record["label"]), changes)
            point.session_id, point.branch = as_text(record["session_id"]), as_text(record["branch"])
            point.turn = int(as_number(record["turn"]))
        except (ValueError, TypeError, LookupError):
            return None
        return point

    @property
    def title(self) -> str:
        if self.kind == PROMPT:
            return f'"{self.label}"'
        return self.label or _TITLES.get(self.kind, self.kind)

    def record(self) -> Record:
        return {**vars(self), "changes": {path: change.record() for path, change in self.changes.items()}}
