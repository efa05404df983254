"""Session audit: one closing line, from saved state alone, since hosts allow this event very little time."""

from __future__ import annotations

import os

from ..model.verdict import Verdict
from ..project import audit
from ..support.masking import excerpt
from ..worktree.ledger import stored_entries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from ..project.state import Session
    from ..support.records import Record

_FILES_NAMED = 50


def handle(event: Event) -> Verdict:
    if not os.path.isdir(event.project.root):
        return Verdict()  # a deleted project is not made again
    about = {
        "session_id": event.session_id,
        "host": event.host,
        "reason": event.reason,
        "transcript_path": event.transcript_path,
    }
    masked = {key: excerpt(value, 1000) for key, value in about.items()}
    audit.Log(event.project, audit.SESSION_LOG).write(
        {"event": "SessionEnd", **masked, "summary": _summary(event.session), "waited": event.session.waits.totals()}
    )
    return Verdict()


def _summary(session: Session) -> Record:
    changed = sorted({path for entries in stored_entries(session) for path in (*entries.own, *entries.handed_over)})
    tally = session.counted()
    return {
        "files_changed": len(changed),
        "files": [excerpt(path, 400) for path in changed[:_FILES_NAMED]],
        "calls_stopped": tally.count("deny") + tally.count("ask") - tally.count("dialog"),
        "asks": tally.count("ask"),
        "approvals": tally.count("approval") + tally.count("dialog"),
        "checks": session.check_statuses(),
    }
