"""Why a file that is worth keeping is not kept."""

from __future__ import annotations

from ..support import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.config import HistoryBounds

EXCLUDED, TOO_LARGE, NO_ROOM, CROWDED, SECRET = "excluded", "large", "room", "crowded", "secret"
WAITING, ONCE_A_TURN, BUSY, UNREADABLE, FAILED = "waiting", "turn", "busy", "unreadable", "failed"
NO_SQLITE = "sqlite"
DUE_TO_CONFIG = (EXCLUDED, TOO_LARGE)
IN_WORDS = {
    EXCLUDED: "`history.exclude` names it",
    TOO_LARGE: "it is over `history.max_file_mb`",
    NO_ROOM: "it does not fit in `history.max_total_mb`",
    CROWDED: f"it is past the first {limits.IGNORED_FILES_KEPT:,} ignored files",
    SECRET: "it is secret, and history lies in the project, for lack of a writable home",
    WAITING: "there has been no time to keep it yet",
    ONCE_A_TURN: "it is large, and has changed again since it was kept in this turn",
    BUSY: "it was being written",
    UNREADABLE: "it cannot be read",
    NO_SQLITE: "it is a database, and the hooks' Python lacks the sqlite3 module",
    FAILED: "the history cannot be written",
}


def why_config_leaves_out(bounds: HistoryBounds, path: str, size: int) -> str:
    if bounds.excluded.match(path, is_file=True):
        return EXCLUDED
    return TOO_LARGE if size > bounds.file_bytes else ""
