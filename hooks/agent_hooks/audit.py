"""The two audit logs: a JSON object per line, private to the user, rotated by size."""

from __future__ import annotations

import os
import time

from . import jsonio
from .effects import tool_path
from .errors import HookError
from .folders import STATE, real
from .store import FORMAT, Lock, append_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .project import Project

HOOK_LOG = "hook-audit.log"
SESSION_LOG = "session-audit.log"
ROTATE_BYTES = 5_000_000
ROTATIONS = 5


def folder(project: Project) -> str:
    try:
        configured = project.config.get("audit.dir")
    except HookError:
        configured = STATE  # a broken config is itself worth a line
    if project.store.redirected or configured == STATE:
        return project.store.folder
    return real(tool_path(configured, project.root))


def log_paths(project: Project) -> tuple[str, ...]:
    place = folder(project)
    return f"{place}/{HOOK_LOG}", f"{place}/{SESSION_LOG}"


def timestamp() -> str:
    now = time.time()
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(now)) + f".{int(now % 1 * 1000):03}Z"


def write(project: Project, log: str, record: dict[str, Any]) -> None:
    """Callers mask their text first. A failed write is dropped, since it must never change a verdict."""
    path = f"{folder(project)}/{log}"
    try:
        with Lock(project.store, "audit", wait_seconds=1):
            if os.path.isdir(project.root):
                os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
            if os.path.exists(path) and os.path.getsize(path) > ROTATE_BYTES:
                names = _oldest_first(path)
                for older, newer in zip(names, names[1:]):
                    if os.path.exists(newer):
                        os.replace(newer, older)
            append_line(path, jsonio.dumps({"timestamp": timestamp(), **record, "format": FORMAT}))
    except OSError:
        pass


def read(project: Project, log: str) -> tuple[list[dict[str, Any]], int]:
    """A log's records, oldest first, and the number of lines that are not records."""
    records, damaged = [], 0
    for path in filter(os.path.isfile, _oldest_first(f"{folder(project)}/{log}")):
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            for line in filter(str.strip, file):
                try:
                    records.append({**jsonio.loads(line)})
                except (ValueError, TypeError):
                    damaged += 1
    return records, damaged


def _oldest_first(path: str) -> list[str]:
    return [*(f"{path}.{number}" for number in range(ROTATIONS, 0, -1)), path]
