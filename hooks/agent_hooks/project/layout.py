"""The files of an install, and what each script is for."""

from __future__ import annotations

import os

from ..support import limits
from ..support.paths import real, slashed, xdg_folder

VERSION = "0.4.1"
DEFAULT_FOLDER = ".agent-hooks"
MANIFEST = "install.json"
USER_MARK = "user-wide"  # a file in the copy that `init --user` makes, which belongs to no repo
LAUNCHER = "launch.sh"
WINDOWS_LAUNCHER = "launch.ps1"
OWN_COPY = "copy"
USER_WIDE = "user"
PLUGIN = "plugin"
SHARED_INSTALLS = (USER_WIDE, PLUGIN)  # these serve every repo, so a repo must be trusted
ENGINE = os.path.dirname(os.path.dirname(real(__file__)))
HOOKS_FOLDER = os.path.dirname(ENGINE)


def user_copy_folder() -> str:
    """Where `init --user` puts its copy."""
    return slashed(os.path.normpath(xdg_folder("XDG_DATA_HOME", ".local/share") + "/agent-hooks"))


class HookScript:
    def __init__(
        self, handler: str, events: list[str], *, deadline: float, host_timeout: int, longest: float = 0
    ) -> None:
        self.handler = handler  # its module under handlers/
        self.events = events
        self.deadline = deadline  # seconds after which it gives up, and answers before the host's time-out
        self.host_timeout = host_timeout
        self.longest = longest or deadline  # seconds to which it may extend its deadline

    @property
    def usual_event(self) -> str:
        return self.events[0]


SCRIPTS = {
    "session_context": HookScript("session_context", ["SessionStart", "SubagentStart"], deadline=20, host_timeout=30),
    "prompt_router": HookScript("prompt_router", ["UserPromptSubmit"], deadline=20, host_timeout=30),
    "path_guard": HookScript("guards", ["PreToolUse"], deadline=limits.GUARD_SECONDS, host_timeout=30),
    "command_policy": HookScript(  # before a push, it runs the checks
        "guards",
        ["PreToolUse"],
        deadline=limits.GUARD_SECONDS,
        host_timeout=600,
        longest=limits.STOP_CHECKS_SECONDS + 40,
    ),
    "quality_gate": HookScript(  # a failed shell call can edit, too
        "quality_gate", ["PostToolUse", "Error"], deadline=limits.EDIT_CHECKS_SECONDS + 12, host_timeout=120
    ),
    "stop_gate": HookScript(
        "stop_gate", ["Stop", "SubagentStop"], deadline=limits.STOP_CHECKS_SECONDS + 40, host_timeout=600
    ),
    "session_audit": HookScript("session_audit", ["SessionEnd"], deadline=2, host_timeout=3),  # Codex allows no more
}
FILES_BESIDE_ENGINE = [*(f"{name}.py" for name in SCRIPTS), "common.py", LAUNCHER, WINDOWS_LAUNCHER, "agent-hooks"]
