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
    """`module` is its handler under handlers/. It gives up at `deadline`, before the host's time-out in seconds."""

    def __init__(self, module: str, events: list[str], deadline: float, host_timeout: int) -> None:
        self.module, self.events = module, events
        self.deadline, self.host_timeout = deadline, host_timeout


SCRIPTS = {
    "session_context": Script("context", ["SessionStart"], 20, 30),
    "prompt_router": Script("prompts", ["UserPromptSubmit"], 20, 30),
    "path_guard": Script("guard", ["PreToolUse"], limits.GUARD_SECONDS, 30),
    "command_policy": Script("guard", ["PreToolUse"], limits.GUARD_SECONDS, 30),
    # A failed shell call can edit, too.
    "quality_gate": Script("quality", ["PostToolUse", "Error"], limits.EDIT_CHECKS_SECONDS + 12, 120),
    "stop_gate": Script("stop", ["Stop"], limits.STOP_CHECKS_SECONDS + 40, 600),
    "session_audit": Script("summary", ["SessionEnd"], 2, 3),  # Codex allows no more than 3 s
}
FILES_BESIDE_ENGINE = [*(f"{name}.py" for name in SCRIPTS), "common.py", LAUNCHER, "agent-hooks"]
GIT_FILES = [".gitignore", ".gitattributes"]
