"""The two audit logs: a JSON object per line, private to the user, rotated by size."""

from __future__ import annotations

import os
import time

from ..support import jsonio
from ..support.errors import HookError
from ..support.paths import full_path, real, relative_to, slashed, within
from .state import STATE_FOLDER, StateError
from .state.files import FORMAT, StateFiles, append_line
from .state.location import FOLDER_VARIABLE, outside_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..support.records import Record
    from .project import Project

HOOK_LOG = "hook-audit.log"
SESSION_LOG = "session-audit.log"
ROTATE_BYTES = 5_000_000
ROTATIONS = 5


class Log:
    """One of the two. It is in the state folder or where the config says. The file itself is never a link."""

    def __init__(self, project: Project, name: str) -> None:
        self._project, self._plain_name = project, name
        folder, state_folder = _configured_folder(project), f"{project.root}/{STATE_FOLDER}"
        self._in_state = within(folder, state_folder)
        if self._in_state:
            self._files, self._name = project.state.files, relative_to(f"{folder}/{name}", state_folder)
        else:
            self._files, self._name = StateFiles(real(folder), project.root), name
        self.path = self._files.path(self._name)

    def write(self, record: Record) -> None:
        """Callers mask their text first."""
        try:
            with self._project.state.lock("audit", wait_seconds=1):
                if self._in_state:
                    self._files.prepare(self._name)
                elif os.path.isdir(self._project.root):
                    os.makedirs(self._files.folder, 0o700, exist_ok=True)
                self._rotate()
                append_line(self.path, jsonio.dumps({"timestamp": timestamp(), **record, "format": FORMAT}))
        except OSError as error:
            shown = self._project.display(self.path)
            raise StateError(f"agent-hooks cannot write to {shown} ({error.strerror})") from None

    def _rotate(self) -> None:
        info = self._files.info(self._name)
        if info and info.st_size > ROTATE_BYTES:
            names = _oldest_first(self._name)
            for older, newer in zip(names, names[1:]):
                if self._files.has(newer):
                    os.replace(self._files.path(newer), self._files.path(older))

    def read(self) -> list[Record | None]:
        """Oldest first; None stands for a line that is no record."""
        records = _records(self._files, self._name)
        outside = outside_of(self._project.root)
        if outside.path(self._plain_name) != self.path and (while_untrusted := _records(outside, self._plain_name)):
            return sorted(while_untrusted + records, key=lambda record: str((record or {}).get("timestamp", "")))
        return records


def _oldest_first(name: str) -> list[str]:
    return [*(f"{name}.{number}" for number in range(ROTATIONS, 0, -1)), name]


def _records(files: StateFiles, name: str) -> list[Record | None]:
    text = b"\n".join(files.read(part) or b"" for part in _oldest_first(name))
    return [_record(line) for line in text.splitlines() if line.strip()]


def log_paths(project: Project) -> list[str]:
    return [Log(project, name).path for name in (HOOK_LOG, SESSION_LOG)]


def timestamp() -> str:
    now = time.time()
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(now)) + f".{int(now % 1 * 1000):03}Z"


def _configured_folder(project: Project) -> str:
    try:
        configured = STATE_FOLDER if os.environ.get(FOLDER_VARIABLE) else project.config.audit_folder
    except HookError:
        configured = STATE_FOLDER  # a broken config is itself worth a line
    return slashed(os.path.normpath(full_path(configured, project.root)))


def _record(line: bytes) -> Record | None:
    try:
        record = jsonio.loads(line.decode("utf-8-sig", "replace"))
    except ValueError:
        return None
    return record if isinstance(record, dict) else None
