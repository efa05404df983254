"""Publishes the latest result, for other tools to read."""

from __future__ import annotations

import time

from ..events.event import Event
from ..project import audit
from ..project.config import Check
from ..support.masking import excerpt
from ..support.records import Record, as_number
from .result import Result


def outcome(result: Result) -> Record:
    return {"status": result.status, "exit_code": result.exit_code, "duration_seconds": result.duration_seconds}


def publish(event: Event, check: Check, result: Result, edited_file: str, started: float) -> None:
    state = event.project.state
    with state.lock("latest", wait_seconds=5):
        published_start = state.latest_check.load(lambda record: as_number(record["started"])) or 0
        # A start in the future comes from a clock that was set back, and must not pin the file.
        if started < published_start <= time.time():
            return
        about = {
            "name": excerpt(check.name),
            "command": excerpt(check.command, 400),
            "edited_file": excerpt(edited_file, 400),
            "fingerprint": result.snapshot_id,
            "stdout_tail": result.stdout_tail,
            "stderr_tail": result.stderr_tail,
            "session_id": excerpt(event.session_id),
            "timestamp": audit.timestamp(),
            "started": started,
        }
        state.latest_check.save({**outcome(result), **about})
