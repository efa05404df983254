"""`explain`: how a call is judged, through the same route as the live hook."""

from __future__ import annotations

import contextlib
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from ..assembly import registry_for
from ..effects import readable
from ..event import Event
from ..folders import real
from ..masking import mask
from ..policy.judge import findings
from ..policy.messages import lifting_line
from ..project import Project
from ..route import decide
from .terminal import show


def explain(root: Path, command: str | None, path: str | None, reads: bool) -> dict[str, Any]:
    project = Project(root)
    cwd = os.getcwd() if project.tree_of(real(".")) else project.root
    if command is None:
        script, tool, arguments = "path_guard", "Read" if reads else "Write", {"file_path": path}
    else:
        script, tool, arguments = "command_policy", "Bash", {"command": command}
    with contextlib.redirect_stdout(sys.stderr):  # a plugin may print
        asked = Event("PreToolUse", project=project, cwd=cwd, tool=tool, tool_input=arguments)
        event, verdict = decide(registry_for(script, project), asked)
    judged = not verdict.is_fault
    effects, found = (event.effects, findings(event)) if judged else ([], [])
    deciding = next((finding for finding in found if finding.rule == verdict.rule), None)
    return {
        "decision": verdict.decision,
        "rule": verdict.rule,
        "message": verdict.message,
        "commands": [_text(shlex.join(effect.argv)) for effect in effects if effect.kind == "run"],
        "effects": [
            {
                "kind": effect.kind,
                "target": _text(
                    project.display(os.path.normpath(effect.target)) if effect.target[:1] == "/" else effect.target
                ),
                "detail": _text(effect.detail) or "recursive" * effect.recursive,
            }
            for effect in effects
            if effect.kind != "run"
        ],
        "lifted": sorted({finding.rule for finding in found if finding.decision == "pass"}),
        "config_line": lifting_line(deciding, project) if deciding else "",
    }


def _text(text: str) -> str:
    return mask(readable(text))


def display(report: dict[str, Any]) -> None:
    for command in report["commands"]:
        show(command, "command")
    for effect in report["effects"]:
        show(
            f"{effect['kind']} {effect['target']}".strip() + f" ({effect['detail']})" * bool(effect["detail"]), "effect"
        )
    lifted = f"The config lifts {', '.join(report['lifted'])}." if report["lifted"] else "No rule objects."
    show(report["message"] or lifted, report["decision"])
