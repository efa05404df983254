"""Adds up the audit trail: what the hooks did or would have done, and how long they were waited for."""

from __future__ import annotations

import re
from collections import Counter

from ..events.event import STOP_EVENTS
from ..project.project import Project
from ..support.records import Record

DONE = {
    "calls_stopped": "call(s) stopped",
    "approved_in_dialog": "call(s) approved in the host's dialog",
    "approved_by_code": "approval(s) by code",
    "passed_for_session": "call(s) let through by an approval for the session",
    "prompts_blocked": "prompt(s) blocked",
    "stops_held": "stop(s) held",
    "released": "stop(s) let go with failing checks",
    "weakened": "weakened check(s) reported",
    "warn": "warning(s)",
    "redacted": "output(s) redacted",
    "exposed": "credential(s) that reached the model",
    "lost": "loss(es) reported",
    "undone": "undo(s)",
    "fault": "fault(s) of the hooks themselves",
}
WOULD_HAVE = {
    "calls_denied": "call(s) denied",
    "calls_asked": "call(s) asked about",
    "prompts_blocked": "prompt(s) blocked",
    "stops_held": "stop(s) held",
    "warn": "warning(s)",
    "redact": "output(s) redacted",
    "rewrite": "call(s) rewritten by a plugin",
}
_WAITED = ("guarded_calls", "guard_seconds", "check_seconds", "other_seconds")


def done(events: list[Record]) -> dict[str, int]:
    counts = Counter(_outcome(str(record.get("event")), record) for record in events)
    # An ask is logged before the host shows its dialog, so one that got a yes stopped nothing.
    counts["calls_stopped"] = max(counts["calls_denied"] + counts["calls_asked"] - counts["approved_in_dialog"], 0)
    return {key: counts[key] for key in DONE}


def would_have(events: list[Record]) -> dict[str, int]:
    watched = [record for record in events if str(record.get("event")).startswith("would_")]
    counts = Counter(_outcome(str(record["event"]).removeprefix("would_"), record) for record in watched)
    return {key: counts[key] for key in WOULD_HAVE}


def in_words(counts: dict[str, int], labels: dict[str, str]) -> dict[str, int]:
    """An ending in brackets is for the plural."""
    return {re.sub(r"\((e?s)\)", "" if count == 1 else r"\1", labels[key]): count for key, count in counts.items()}


def _outcome(what: str, record: Record) -> str:
    hook, scope = record.get("hook", "PreToolUse"), record.get("scope")
    if what == "approval":
        return "approved_in_dialog" if scope == "dialog" else "approved_by_code"
    if what == "approval_used" and scope == "session":
        return "passed_for_session"
    if what not in ("deny", "ask"):
        return what
    if hook == "PreToolUse":
        return "calls_denied" if what == "deny" else "calls_asked"
    if hook == "UserPromptSubmit":
        return "prompts_blocked"
    return "stops_held" if str(hook) in STOP_EVENTS else "warn"  # a result cannot be refused, so the agent was told


def by_rule(events: list[Record], *kinds: str) -> dict[str, int]:
    return dict(Counter(str(record.get("rule")) for record in events if record.get("event") in kinds).most_common())


def waited(events: list[Record], project: Project) -> dict[str, float]:
    """From a session's state, which is up to date. Once that is pruned, from its last closing line."""
    sessions = {str(record["session_id"]) for record in events if record.get("session_id")}
    closed = {str(record.get("session_id")): record["waited"] for record in events if _has_times(record)}
    timed = [times for each in sessions if (times := project.state.session(each).waits.totals() or closed.get(each))]
    totals = {key: round(sum(times[key] for times in timed), 3) for key in _WAITED}
    return {**totals, "sessions_timed": len(timed), "sessions_not_timed": len(sessions) - len(timed)}


def _has_times(record: Record) -> bool:
    times = record.get("waited")
    return isinstance(times, dict) and all(isinstance(times.get(key), (int, float)) for key in _WAITED)
