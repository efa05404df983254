"""The files of an install, and what each script is for."""

from __future__ import annotations

import os

from . import limits
from .folders import real

VERSION = "0.1.0"
DEFAULT_FOLDER = ".agent-hooks"
MANIFEST = "install.json"
LAUNCHER = "launch.sh"
ENGINE = os.path.dirname(real(__file__))
HOOKS_FOLDER = os.path.dirname(ENGINE)


class Script:
    def __init__(self, event: str, deadline: float, host_timeout: int) -> None:
        self.event = event
        self.deadline = deadline
        self.host_timeout = host_timeout


SCRIPTS = {
    "session_context": Script("SessionStart", 20, 30),
    "prompt_router": Script("UserPromptSubmit", 20, 30),
    "path_guard": Script("PreToolUse", limits.GUARD_SECONDS, 30),
    "command_policy": Script("PreToolUse", limits.GUARD_SECONDS, 30),
    "quality_gate": Script("PostToolUse", limits.EDIT_CHECKS_SECONDS + 12, 120),
    "stop_gate": Script("Stop", limits.STOP_CHECKS_SECONDS + 40, 600),
    "session_audit": Script("SessionEnd", 2, 3),  # Codex allows no more than 3 s
}
FILES_BESIDE_ENGINE = [*(f"{name}.py" for name in SCRIPTS), "common.py", LAUNCHER, "agent-hooks"]
GIT_FILES = [".gitignore", ".gitattributes"]
