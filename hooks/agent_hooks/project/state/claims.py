"""The board on which the installs that serve one session say who acts on each event.

It lies in the user's folder, out of every repo's reach. Each hook process adds one line, in one write.
"""

from __future__ import annotations

import os
import time

from ...support.records import quick_digest
from .files import NO_LINK, StateError, StateFiles
from .location import claims_folder

_TAIL_BYTES = 8000  # the last hundred lines or so
_KEPT_SECONDS = 7 * 24 * 3600


class Claim:
    def __init__(self, event: str, install: str, host: str, stands: bool, at: float = 0, pid: int = 0) -> None:
        self.event = event  # a digest of the script and its payload
        self.install = install
        self.host = host  # whose settings started it
        self.stands = stands  # false if this install has left the event to another
        self.at = at or time.time()
        self.pid = pid or os.getpid()

    def line(self) -> str:
        stance = "claims" if self.stands else "yields"
        return f"{self.event} {self.install} {self.host} {stance} {self.at:.3f} {self.pid}"


class Board:
    def __init__(self, root: str, session_id: str) -> None:
        self._files = StateFiles(claims_folder(), root)
        self._name = quick_digest(f"{root}\n{session_id}")

    def exists(self) -> bool:
        return self._files.has(self._name)

    def post(self, claim: Claim) -> None:
        self._files.append(self._name, claim.line())

    def latest(self) -> list[Claim]:
        """Oldest first."""
        try:
            with open(os.open(self._files.path(self._name), os.O_RDONLY | NO_LINK), "rb") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
                lines = file.read().decode(errors="replace").split("\n")[:-1]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise StateError(f"agent-hooks cannot read {self._files.folder} ({error.strerror})") from None
        return [claim for claim in map(_parsed, lines) if claim]

    def remove_old_ones(self) -> None:
        for name in self._files.names(""):
            if name != ".gitignore" and time.time() - self._files.modified_at(name) > _KEPT_SECONDS:
                self._files.remove(name)


def _parsed(line: str) -> Claim | None:
    try:
        event, install, host, stance, at, pid = line.split()
        return Claim(event, install, host, stance == "claims", float(at), int(pid))
    except ValueError:
        return None  # cut short
