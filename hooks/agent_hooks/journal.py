"""Writes down what the hooks saw and did: the audit trail, and the facts that the gates later rely on."""

from __future__ import annotations

from .folders import real
from .globs import Patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Event
    from .verdict import Verdict

# Facts about a turn.
FILE_CALL = "file-call"
OPEN_ENDED_CALL = "open-ended-call"  # a shell or MCP call, which may change files that it does not name
READ_FILE = "read-file"
READ_SOURCE = "read-source"
RAN_VERIFIER = "ran-verifier"
RAN_CHECK = "ran-check"


def log(event: Event, what: str, **details: object) -> None:
    from . import audit
    from .masking import excerpt

    record = {"event": what, "session_id": event.session_id, "host": event.host, **details}
    masked = {key: excerpt(value, 400) if isinstance(value, str) else value for key, value in record.items()}
    audit.write(event.project, audit.HOOK_LOG, masked)


def record_verdict(event: Event, verdict: Verdict) -> None:
    if verdict.is_fault:
        log(event, "fault", hook=event.name, decision=verdict.decision, message=verdict.message or verdict.notice)
    elif verdict.decision != "pass":
        tool, headline = event.tool.name if event.tool else "", verdict.reason.partition("\n")[0]
        log(event, verdict.decision, hook=event.name, rule=verdict.rule, tool=tool, message=headline)
    if verdict.decision != "pass" and event.name == "PreToolUse":
        event.session.count(verdict.decision)


def record_call(event: Event) -> None:
    """Note what kind of call goes ahead, and what it writes. Its arguments may hold secrets and are not kept."""
    if event.tool is None:
        return
    session = event.session
    session.mark(OPEN_ENDED_CALL if event.tool.kind in ("shell", "mcp") else FILE_CALL)
    try:
        effects, config = event.effects, event.project.config
    except Exception:  # the guard has had its say on that, and a note never changes a verdict
        return
    if written := [real(effect.target) for effect in effects if effect.kind in ("write", "delete", "move")]:
        session.note_writes(written)
    if read := [effect.target for effect in effects if effect.kind == "read"]:
        session.mark(READ_FILE)
        if any(map(Patterns(config.get("evidence.sources")).match, map(event.project.display, read))):
            session.mark(READ_SOURCE)
    if any(effect.runs(phrase) for phrase in config.get("evidence.run", ()) for effect in effects):
        session.mark(RAN_VERIFIER)
