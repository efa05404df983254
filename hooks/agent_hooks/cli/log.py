"""`log`: the audit trail as a timeline, and the rules that interrupt most."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from pathlib import Path

from ..project import audit
from ..project.project import Project
from ..support.masking import excerpt
from ..support.records import Record
from .terminal import Report, show


def report(root: Path, args: Namespace) -> Report:
    project = Project(root)
    lines = [*audit.Log(project, audit.HOOK_LOG).read(), *audit.Log(project, audit.SESSION_LOG).read()]
    events = sorted((line for line in lines if line is not None), key=lambda record: str(record.get("timestamp")))
    if events and not args.all:
        events = [record for record in events if record.get("session_id") == events[-1].get("session_id")]
    rules = Counter(str(record.get("rule")) for record in events if record.get("event") in ("deny", "ask"))
    return {"events": events, "rules": dict(rules.most_common()), "damaged_lines": lines.count(None)}


def _described(record: Record) -> str:
    if record.get("event") == "check":
        return f"{record.get('name')}: {record.get('status')} in {record.get('duration_seconds')} s"
    if isinstance(summary := record.get("summary"), dict):
        counts = [f"{key.replace('_', ' ')}: {value}" for key, value in summary.items() if isinstance(value, int)]
        return ", ".join(counts + [f"{name}: {status}" for name, status in summary.get("checks", {}).items()])
    return (f"[{record['rule']}] " if "rule" in record else "") + str(record.get("message", ""))


def display(report: Report) -> None:
    session = object()
    for record in report["events"]:
        if record.get("session_id") != session:
            session = record.get("session_id")
            show(excerpt(f"Session {session or '(run by hand)'}, {record.get('host')}, times in UTC"))
        when = str(record.get("timestamp"))[:19].replace("T", " ")
        show(excerpt(f"{when} {_described(record)}", 400), excerpt(str(record.get("event"))), width=13)
    if not report["events"]:
        show("Nothing is logged yet. Calls that pass leave no line.")
    if report["rules"]:
        show("\nRules that interrupt most:")
    for rule, count in report["rules"].items():
        show(excerpt(rule), f"{count:>5}", width=5)
    if report["damaged_lines"]:
        show(f"\n{report['damaged_lines']} damaged lines were skipped.")
