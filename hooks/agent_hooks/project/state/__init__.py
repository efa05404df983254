"""All that the hooks remember about a project. Only this package knows the names of the stored files."""

from __future__ import annotations

from ...support.records import as_text
from .files import Slot, StateError
from .location import STATE_FOLDER, locate, user_folder
from .session import Session

__all__ = ["STATE_FOLDER", "Session", "Slot", "State", "StateError"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .checkout import CheckoutRecords
    from .lock import Lock

_QUALITY_GATE_HAS_FIRED = "quality-gate-has-fired"


class State:
    def __init__(self, root: str, keeps_out: bool = False) -> None:
        self.files = locate(root, keeps_out)
        self.folder = self.files.folder

    @property
    def why_moved(self) -> str:
        """Empty while it is in its usual place."""
        if not self.folder.startswith(f"{user_folder()}/projects/"):
            return ""
        return f"{STATE_FOLDER}/ holds links or committed files, so state and logs are in {self.folder}"

    def session(self, session_id: str) -> Session:
        return Session(self.files, session_id)

    def has_sessions(self) -> bool:
        return bool(self.files.names("sessions"))

    def session_above(self, agent_id: str, parent_id: str) -> str:
        """The id of the session that a subagent works for. Its parent may be a subagent too."""
        session_id = self.session(parent_id).parent.load(lambda record: as_text(record["session_id"])) or parent_id
        link = self.session(agent_id).parent
        if not link.saved_at():
            link.save({"session_id": session_id})
        return session_id

    def is_new_prompt(self, prompt: str) -> bool:
        """Only a digest is kept, and for all sessions, since a stopped prompt may have ended its own."""
        return self.session("stopped-prompts").first_time(prompt)

    def checkout(self, root: str) -> CheckoutRecords:
        from .checkout import CheckoutRecords

        return CheckoutRecords(self.files, root)

    def lock(self, name: str, wait_seconds: float) -> Lock:
        from .lock import Lock

        return Lock(self.files, name, wait_seconds)

    @property
    def latest_check(self) -> Slot:
        return Slot(self.files, "last_quality_gate")

    def check_time(self, check_family: str) -> Slot:
        return Slot(self.files, f"trees/{check_family}/time")

    def require_writable(self) -> None:
        self.files.write("write-test", b"\n")
        self.files.remove("write-test")

    def note_fired(self, host: str, script: str) -> None:
        self.files.touch(f"fired/{host}.{script}")

    def fired_at(self, host: str, script: str) -> float:
        return self.files.modified_at(f"fired/{host}.{script}")

    def note_quality_gate(self) -> None:
        self.files.touch(_QUALITY_GATE_HAS_FIRED)

    def has_quality_gate(self) -> bool:
        return self.files.has(_QUALITY_GATE_HAS_FIRED)

    def settings_backup(self, host: str) -> bytes | None:
        return self.files.read(f"backups/{host}")

    def save_settings_backup(self, host: str, content: bytes) -> None:
        self.files.write(f"backups/{host}", content)

    def remove_settings_backup(self, host: str) -> None:
        self.files.remove(f"backups/{host}")

    def prune(self, running: Session) -> None:
        from .pruning import prune

        prune(self.files, running.folder)
