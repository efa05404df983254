"""Writes down what the hooks saw and did: the audit trail, and the facts that the gates later rely on."""

from __future__ import annotations

from ..model.effects import Delete, Move, Read, Write
from ..project.state import StateError
from ..project.state import turn as marks
from ..support.globs import Patterns
from ..support.paths import real

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Effect
    from ..model.verdict import Verdict
    from .event import Event


def log(event: Event, what: str, **details: object) -> None:
    from ..project import audit
    from ..support.masking import excerpt

    record = {"event": what, "session_id": event.session_id, "host": event.host, **details}
    masked = {key: excerpt(value, 400) if isinstance(value, str) else value for key, value in record.items()}
    audit.Log(event.project, audit.HOOK_LOG).write(masked)


def log_if_possible(event: Event, what: str, **details: object) -> None:
    """A log that cannot be written must not change what a hook does. The session's end names that failure."""
    try:
        log(event, what, **details)
    except StateError:
        pass


def record_wait(event: Event, part: str, seconds: float) -> None:
    try:
        if event.session_id and event.session.is_known:  # timing alone makes no state
            event.session.waits.add(part, event.name, seconds)
    except StateError:
        pass  # the gates name that failure


def record_verdict(event: Event, verdict: Verdict) -> None:
    tool = event.tool.name if event.tool else ""
    if verdict.is_fault:
        log(event, "fault", hook=event.name, decision=verdict.decision, message=verdict.message or verdict.notice)
    elif verdict.decision != "pass":
        log(event, verdict.decision, hook=event.name, rule=verdict.rule, tool=tool, message=verdict.headline)
    if verdict.decision != "deny":
        for warning in verdict.warnings:
            log(event, "warn", hook=event.name, rule=warning.rule, tool=tool, message=warning.why)
    if verdict.decision != "pass" and event.name == "PreToolUse":
        event.session.count(verdict.decision)


def record_call(event: Event) -> list[str]:
    """Note what kind of call goes ahead, and return the paths that it writes.

    Its arguments may hold secrets, and are not kept.
    """
    if event.tool is None:
        return []
    turn = event.session.turn
    turn.mark(marks.OPEN_ENDED_CALL if event.tool.kind in ("shell", "mcp") else marks.FILE_CALL)
    try:
        effects = event.effects
    except Exception:  # the guard has already reported that; here the call counts as open-ended
        turn.mark(marks.OPEN_ENDED_CALL)
        return []
    _record_evidence(event, effects)
    changed = [each.target for each in _typed(effects) if isinstance(each, (Write, Delete, Move)) and each.resolved]
    written = [real(path) for path in changed]
    if written:
        turn.note_writes(written)
    return written


def _typed(effects: list[Effect]) -> list[Effect]:
    """Those outside scripts. The agent does not see what a script reads, and not all that one writes is judged."""
    return [effect for effect in effects if not effect.origin.place]


def _record_evidence(event: Event, effects: list[Effect]) -> None:
    turn, evidence = event.session.turn, event.project.config.evidence
    if read := [event.project.display(effect.target) for effect in _typed(effects) if isinstance(effect, Read)]:
        turn.mark(marks.READ_FILE)
        if any(map(Patterns(evidence.sources).match, read)):
            turn.mark(marks.READ_SOURCE)
    if any(effect.origin.runs(phrase) for phrase in evidence.verifiers for effect in effects):
        turn.mark(marks.RAN_VERIFIER)
