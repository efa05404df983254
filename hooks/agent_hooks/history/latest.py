"""A checkout as history last saw it: a commit, and an entry for each file that the commit does not account for."""

from __future__ import annotations

import os
import stat

from ..support.records import as_list, as_number, as_record, as_text, as_text_table, as_texts, quick_digest
from ..worktree.snapshot import ABSENT, EXECUTABLE, REGULAR, SYMLINK, Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..support.records import Record

NO_DATABASE, ROWS_UNKNOWN = -2, -1
_MOST_TURNS = 20


def mode_of(info: os.stat_result) -> str:
    """As git writes it, but with every permission."""
    return SYMLINK if stat.S_ISLNK(info.st_mode) else f"{info.st_mode:o}"


def signature_of(path: str, info: os.stat_result, is_database: bool = False) -> str:
    """Its size and times. What is written to a database may reach only the log beside it."""
    signature = f"{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"
    try:
        log = os.lstat(f"{path}-wal") if is_database else None
    except FileNotFoundError:
        log = None
    return f"{signature}:{log.st_size}.{log.st_mtime_ns}" if log and log.st_size else signature


def clock_tick(info: os.stat_result) -> float:
    """By which a file's times may lag behind the clock: seconds, on a coarse file system."""
    return 0.02 if info.st_ctime_ns % 10**9 else 2


def has_changed_since(info: os.stat_result, moment: float) -> bool:
    return info.st_ctime >= moment - clock_tick(info)


def editor_of(session_id: str) -> str:
    return quick_digest(f"session {session_id}")


class Entry:
    """One file as it was last seen."""

    def __init__(self, version: Version = ABSENT, signature: str = "", why_not_kept: str = "") -> None:
        self.version = version  # if it is not kept, its signature takes the place of the content's id
        self.signature = signature
        self.why_not_kept = why_not_kept  # one of bounds.py's
        self.rows = NO_DATABASE
        self.copied_in_turn = 0
        self.committed_id = ""
        self.editor = ""  # the session that changed it last
        self.inherited_id = ""  # the uncommitted content that it had before that session
        self.is_ignored = False

    @classmethod
    def from_text(cls, text: str) -> Entry:
        fields = text.split("|")
        signature, content_id, mode, why_not_kept, rows, turn, committed_id, editor, inherited_id, ignored = fields
        entry = cls(Version(content_id, mode), signature, why_not_kept)
        entry.rows, entry.copied_in_turn, entry.committed_id = int(rows), int(turn), committed_id
        entry.editor, entry.inherited_id, entry.is_ignored = editor, inherited_id, bool(ignored)
        return entry

    def text(self) -> str:
        content = f"{self.signature}|{self.version.id}|{self.version.mode}|{self.why_not_kept}|{self.rows}"
        origin = f"{self.committed_id}|{self.editor}|{self.inherited_id}|{'!' if self.is_ignored else ''}"
        return f"{content}|{self.copied_in_turn}|{origin}"

    @property
    def size(self) -> int:
        return int(self.signature.partition(":")[0] or 0)

    @property
    def is_database(self) -> bool:
        return self.rows != NO_DATABASE

    @property
    def is_as_committed(self) -> bool:
        return self.version.id == self.committed_id

    @property
    def holds_uncommitted_work(self) -> bool:
        return bool(self.version.id) and not self.is_as_committed

    @property
    def size_and_mtime(self) -> list[str]:
        """The part of its signature that a move or a chmod leaves as it is."""
        parts = self.signature.split(":")  # size, mtime, ctime, and perhaps a database's log
        return parts[:2] + parts[3:]

    def is_as_seen(self, path: str, info: os.stat_result) -> bool:
        return self.signature == signature_of(path, info, self.is_database)

    def work_before(self, editor: str) -> str:
        """The id of what it held, and git did not, before that session changed it."""
        if self.editor == editor:
            return self.inherited_id
        return "" if self.is_as_committed else self.version.id


class Entries:
    """By path. Each stays text until it is needed, since every hook loads them all and few have changed."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts

    def get(self, path: str) -> Entry | None:
        try:
            return Entry.from_text(self.texts[path]) if path in self.texts else None
        except ValueError:
            return None  # damaged, so the file is read again

    def put(self, path: str, entry: Entry) -> None:
        self.texts[path] = entry.text()

    def drop(self, path: str) -> None:
        self.texts.pop(path, None)

    def paths(self, with_ignored: bool = True) -> list[str]:
        return [path for path, text in self.texts.items() if with_ignored or not text.endswith("!")]

    def under(self, folder: str) -> list[str]:
        return [path for path in self.texts if path.startswith(f"{folder}/") or not folder]

    def kept_bytes(self) -> int:
        kept = [entry for entry in self.all().values() if not entry.why_not_kept]
        return sum(entry.size for entry in kept if not entry.is_as_committed)

    def all(self) -> dict[str, Entry]:
        return {path: entry for path in self.texts if (entry := self.get(path))}


class Turn:
    """A session's latest turn in this checkout. Its attributes' names are stored."""

    def __init__(self, record: Record) -> None:
        self.id = int(as_number(record["id"]))  # of its first point
        self.began = as_number(record["began"])
        self.had_prompt = bool(record.get("had_prompt"))
        self.ran_commands = bool(record.get("ran_commands"))
        self.ended = as_number(record.get("ended", 0))


class Loss:
    """The work that one call has lost. Its attributes' names are stored."""

    def __init__(self, session_id: str, cause: str, point_before: int, losses: dict[str, str]) -> None:
        self.session_id = session_id
        self.cause = cause
        self.point_before = point_before
        self.losses = losses  # how each path was lost

    @classmethod
    def from_record(cls, record: Record) -> Loss:
        point_before, losses = int(as_number(record["point_before"])), as_text_table(record["losses"])
        return cls(as_text(record["session_id"]), as_text(record["cause"]), point_before, losses)


class Latest:
    """All that one look hands on to the next, in latest.json. Its attributes' names are stored."""

    def __init__(self, record: Record) -> None:
        self.head = as_text(record.get("head", ""))
        self.branch = as_text(record.get("branch", ""))
        self.algorithm = as_text(record.get("algorithm", "sha1"))
        self.looked_at = as_number(record.get("looked_at", 0))
        self.walked_at = as_number(record.get("walked_at", 0))  # when a look last took in the ignored files
        self.last_point = int(as_number(record.get("last_point", 0)))
        self.entries = Entries(as_text_table(record.get("entries", {})))
        self.turns = {session: Turn(turn) for session, turn in as_record(record.get("turns", {})).items()}
        self.usual_modes = as_text_table(record.get("usual_modes", {}))  # on disk, for REGULAR and EXECUTABLE
        self.skipped = as_texts(record.get("skipped", []))  # ignored paths that can be made again
        self.crowded = as_texts(record.get("crowded", []))  # ignored folders past the bound on files
        self.was_merging = bool(record.get("was_merging"))
        # From the last config that was seen, since a call may take that away with the rest.
        self.bounds = as_record(record.get("bounds", {}))
        self.secret_patterns = as_texts(record.get("secret_patterns", []))
        # The sizes of what the latest turn has replaced or deleted, for which room is held.
        self.displaced = {path: int(size) for path, size in as_record(record.get("displaced", {})).items()}
        self.displaced_in_turn = int(as_number(record.get("displaced_in_turn", 0)))
        # For each content that went into git, as into a stash: the `inherited_id` that it gets back if it returns.
        self.set_aside = as_text_table(record.get("set_aside", {}))
        # Losses that wait for the next hook of the session that caused them.
        self.untold = [Loss.from_record(loss) for loss in as_list(record.get("untold", []))]
        self.undoing = as_text_table(record.get("undoing", {}))  # the id that an undo is bringing to each path
        self.undoing_label = as_text(record.get("undoing_label", ""))
        self.undone_from = int(as_number(record.get("undone_from", 0)))  # the point before an unfinished undo

    def record(self) -> Record:
        turns = {session: vars(turn) for session, turn in list(self.turns.items())[-_MOST_TURNS:]}
        return {
            **vars(self),
            "entries": self.entries.texts,
            "turns": turns,
            "untold": [vars(loss) for loss in self.untold[-_MOST_TURNS:]],
        }

    def as_checked_out(self, committed: Version) -> Version:
        return Version(committed.id, self.usual_modes.get(committed.mode, committed.mode))

    def is_usual(self, mode: str) -> bool:
        return mode == SYMLINK or mode in (self.usual_modes.values() or (REGULAR, EXECUTABLE))
