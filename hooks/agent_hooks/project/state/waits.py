"""How long a session has waited for the hooks. Each hook process adds a line, so none waits for a lock."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .files import StateFiles

HOOK = "hook"  # a whole hook process
CHECK = "check"  # the part of one that went into a check and its baseline


class Waits:
    def __init__(self, files: StateFiles, session_folder: str) -> None:
        self._files = files
        self._name = f"{session_folder}/waits"

    def add(self, part: str, event_name: str, seconds: float) -> None:
        self._files.append(self._name, f"{part} {event_name} {round(seconds * 1000)}")

    def totals(self) -> dict[str, float]:
        """Empty if nothing was timed. The checks before a push count as checks, and not as the guards' time."""
        spans = [line.split() for line in self._files.lines(self._name)]
        whole = [span for span in spans if len(span) == 3 and span[2].isdecimal()]  # a full disk may cut a line short
        if not whole:
            return {}

        def times(part: str, before_call: bool) -> list[float]:
            return [
                int(ms) / 1000 for kind, name, ms in whole if kind == part and (name == "PreToolUse") == before_call
            ]

        guards, push_checks, other_checks = times(HOOK, True), sum(times(CHECK, True)), sum(times(CHECK, False))
        return {
            "guarded_calls": len(guards),
            "guard_seconds": round(max(sum(guards) - push_checks, 0), 3),
            "check_seconds": round(push_checks + other_checks, 3),
            "other_seconds": round(max(sum(times(HOOK, False)) - other_checks, 0), 3),
        }
