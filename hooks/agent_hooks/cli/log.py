"""`log`: the audit trail as a timeline, what came of it, and what it cost in waiting."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from ..project import audit
from ..project.project import Project
from ..support.masking import excerpt
from ..support.records import Record
from . import log_totals
from .terminal import Report, show

_SCOPES = {"call": "for one call", "session": "for the session", "dialog": "in the host's dialog"}


def report(root: Path, args: Namespace) -> Report:
    project = Project(root)
    lines = [*audit.Log(project, audit.HOOK_LOG).read(), *audit.Log(project, audit.SESSION_LOG).read()]
    events = sorted((line for line in lines if line is not None), key=lambda record: str(record.get("timestamp")))
    if not args.all:
        events = _last_session(events)
    return {
        "events": events,
        "totals": log_totals.done(events),
        "would_have": log_totals.would_have(events),
        "waited": log_totals.waited(events, project),
        "rules": log_totals.by_rule(events, "deny", "ask"),
        "approved_rules": log_totals.by_rule(events, "approval"),
        "watched_rules": log_totals.by_rule(events, "would_deny", "would_ask"),
        "damaged_lines": lines.count(None),
    }


def _is_undo(record: Record) -> bool:
    return record.get("event") == "undone"


def _last_session(events: list[Record]) -> list[Record]:
    """An undo has no session, and goes with the one whose line it follows."""
    sessions = [record.get("session_id") for record in events if not _is_undo(record)] or [None]
    chosen, session = [], sessions[0]
    for record in events:
        if not _is_undo(record):
            session = record.get("session_id")
        if session == sessions[-1]:
            chosen.append(record)
    return chosen


def _described(record: Record) -> str:
    if record.get("event") == "check":
        return f"{record.get('name')}: {record.get('status')} in {record.get('duration_seconds')} s"
    if isinstance(summary := record.get("summary"), dict):
        counts = [f"{key.replace('_', ' ')}: {value}" for key, value in summary.items() if isinstance(value, int)]
        return ", ".join(counts + [f"{name}: {status}" for name, status in summary.get("checks", {}).items()])
    told = ": ".join(filter(None, [_SCOPES.get(str(record.get("scope"))), str(record.get("message", ""))]))
    return (f"[{record['rule']}] " if "rule" in record else "") + told


def display(report: Report) -> None:
    _display_timeline(report["events"])
    _display_counts("In all:", log_totals.in_words(report["totals"], log_totals.DONE))
    watched = log_totals.in_words(report["would_have"], log_totals.WOULD_HAVE)
    _display_counts("Without watch mode, there would have been:", watched)
    approved = {rule: f" (approvals: {count})" for rule, count in report["approved_rules"].items()}
    rules = {rule + approved.get(rule, ""): count for rule, count in report["rules"].items()}
    _display_counts("Rules that interrupt most:", rules)
    _display_counts("Rules that would interrupt most:", report["watched_rules"])
    _display_waiting(report["waited"])
    if report["damaged_lines"]:
        show(f"\n{report['damaged_lines']} damaged lines were skipped.")


def _display_timeline(events: list[Record]) -> None:
    session = object()  # unlike any id, and unlike the None of a line that has no id
    for record in events:
        if not _is_undo(record) and record.get("session_id") != session:
            session = record.get("session_id")
            show(excerpt(f"Session {session or '(run by hand)'}, {record.get('host')}, times in UTC"))
        when = str(record.get("timestamp"))[:19].replace("T", " ")
        show(excerpt(f"{when} {_described(record)}", 400), excerpt(str(record.get("event"))), width=13)
    if not events:
        show("Nothing is logged yet. Calls that pass leave no line.")


def _display_counts(heading: str, counts: dict[str, int]) -> None:
    if any(counts.values()):
        show(f"\n{heading}")
    for what, count in counts.items():
        if count:
            show(excerpt(what), f"{count:>5}", width=5)


def _display_waiting(waited: Report) -> None:
    if waited["sessions_timed"]:
        calls = waited["guarded_calls"]
        each = f" (calls: {calls}, {waited['guard_seconds'] / calls * 1000:.0f} ms each)" if calls else ""
        show("\nTime spent waiting:")
        show(f"{waited['guard_seconds']:>7.1f} s for guards{each}")
        show(f"{waited['check_seconds']:>7.1f} s for checks")
        show(f"{waited['other_seconds']:>7.1f} s for the rest: history, redaction, formatters and context")
    if waited["sessions_not_timed"]:
        show(f"\nSessions with no record of the time waited: {waited['sessions_not_timed']}.")
