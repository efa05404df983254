"""Session audit: one closing line, from saved state alone, since hosts allow this event very little time."""

from __future__ import annotations

from .. import audit
from ..checks.shapes import field, fits
from ..masking import excerpt
from ..verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event

_FILES_NAMED = 50


def handle(event: Event) -> Verdict:
    session = event.session
    changed: set[str] = set()
    for ledger in session.records("ledger-"):
        changed.update(field(ledger, "own", dict, ()), field(ledger, "handed_over", [str], ()))
    checks = [check for check in session.records("check-") if fits(check, {"name": str, "status": str})]
    tally = session.counted()
    summary = {
        "files_changed": len(changed),
        "files": [excerpt(path, 400) for path in sorted(changed)[:_FILES_NAMED]],
        "calls_stopped": tally.count("deny") + tally.count("ask"),
        "asks": tally.count("ask"),
        "approvals": tally.count("approval"),
        "checks": {check["name"]: check["status"] for check in checks},
    }
    about = {"session_id": event.session_id, "host": event.host, "reason": event.reason}
    about["transcript_path"] = event.transcript_path
    record = {"event": "SessionEnd", **{key: excerpt(value, 1000) for key, value in about.items()}, "summary": summary}
    audit.write(event.project, audit.SESSION_LOG, record)
    return Verdict()
