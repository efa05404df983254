"""One exchange with a host: its flag and payload in, a reply that it obeys out."""

from __future__ import annotations

import os
import sys

from . import jsonio
from .errors import HookError, LimitError
from .event import EVENTS, Event
from .hosts import DEFAULT_HOST, HOSTS, Host, identify
from .layout import SCRIPTS
from .limits import PAYLOAD_BYTES
from .project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .verdict import Verdict


class Exchange:
    """Until the input has been read, it assumes the script's usual event and the default host."""

    def __init__(self, script: str) -> None:
        self.script = script
        self.flagged: Host | None = None
        self.host = DEFAULT_HOST
        self.payload: dict[str, Any] = {}
        self.event_name = SCRIPTS[script].events[0]
        self._its_event_name = ""

    def read(self, args: list[str]) -> None:
        words = [word for arg in args for word in arg.split("=", 1)]
        if words and (words[0] != "--host" or len(words) != 2 or words[1] not in HOSTS):
            raise HookError(f"unknown arguments `{' '.join(args)}`; the only one is --host {'|'.join(HOSTS)}")
        if words:
            self.host = self.flagged = HOSTS[words[1]]
        self.payload = _read_payload()
        self.host = identify(self.payload, self.flagged)
        if its_name := self.host.event_name(self.payload):
            if its_name not in EVENTS and its_name not in self.host.known_events():
                raise HookError(f"the payload's event `{its_name}` is not one that {self.host.name} sends")
            self.event_name, self._its_event_name = self.host.events.get(its_name, its_name), its_name

    def project(self) -> Project:
        return Project.among(self.host.workspace_roots(self.payload), self.host.folder(self.payload))

    def event(self, project: Project) -> Event:
        return Event(project=project, host=self.host.name, **self.host.read(self.payload, self.event_name))

    def is_duplicate(self, project: Project) -> bool:
        """Whether this came through another host's settings, and the real host's own register the same script."""
        if self.flagged in (None, self.host):
            return False
        try:
            return f"{self.script}.py" in jsonio.dumps(jsonio.load(os.path.join(project.root, self.host.settings_file)))
        except (OSError, ValueError):
            return False

    def answer(self, verdict: Verdict) -> int:
        """Print the reply; returns the exit code."""
        if verdict.decision == "deny" and not self.flagged and self.host.blocks_on_exit_2:
            _write(2, verdict.message)
            return 2
        if verdict.notice and (not self.host.shows_notices or self.event_name == "SessionEnd"):
            _write(2, verdict.notice)
        usual_name = next(name for name, _, script in self.host.registrations if script == self.script)
        for line in self.host.reply(self.event_name, self._its_event_name or usual_name, verdict):
            _write(1, jsonio.dumps(line))
        return 0


def _read_payload() -> dict[str, Any]:
    raw = sys.stdin.buffer.read(PAYLOAD_BYTES + 1)
    if len(raw) > PAYLOAD_BYTES:
        raise LimitError(f"the payload is past the limit of {PAYLOAD_BYTES:,} bytes")
    text = raw.decode("utf-8-sig", "replace")
    if not text or text.isspace():
        raise HookError("the payload on standard input is empty")
    try:
        payload = jsonio.loads(text)
    except (ValueError, RecursionError) as error:
        raise HookError(f"the payload is not valid JSON: {error}") from None
    if not isinstance(payload, dict):
        raise HookError(f"the payload must be a JSON object, not {type(payload).__name__}")
    return payload


def _write(descriptor: int, line: str) -> None:
    with open(descriptor, "w", encoding="utf-8", errors="replace", closefd=False) as stream:
        stream.write(line + "\n")
