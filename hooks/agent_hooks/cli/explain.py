"""`explain`: how a call is judged, through the same route as the live hook."""

from __future__ import annotations

import contextlib
import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from ..events.event import Event
from ..hosts.tools import file_tool, shell_tool
from ..model.effects import Effect, Run, readable
from ..policy.judge import findings
from ..policy.lifting import lifting_line
from ..project.project import Project
from ..runtime.builtin_hooks import registry_for
from ..runtime.route import decide, is_watching
from ..support.masking import mask
from ..support.paths import real
from .terminal import Report, show


def report(root: Path, args: Namespace) -> Report:
    project = Project(root)
    cwd = os.getcwd() if project.checkout_of(real(".")) else project.root
    if args.command is None:
        script, tool = "path_guard", file_tool(args.path, reads=args.read)
    else:
        script, tool = "command_policy", shell_tool(args.command, args.powershell)
    with contextlib.redirect_stdout(sys.stderr):  # a plugin may print
        event, verdict = decide(registry_for(script, project), Event("PreToolUse", project=project, cwd=cwd, tool=tool))
    effects, found = ([], []) if verdict.is_fault else (event.effects, findings(event))
    warnings = verdict.warnings if verdict.decision == "pass" else []
    rule = warnings[0].rule if warnings else verdict.rule
    deciding = next((finding for finding in found if finding.rule == rule), None)
    return {
        "decision": "warn" if warnings else verdict.decision,
        "rule": rule,
        "message": verdict.notice if warnings else verdict.message,
        "commands": [_text(shlex.join(effect.argv)) for effect in effects if isinstance(effect, Run)],
        "effects": [_described(effect, project) for effect in effects if not isinstance(effect, Run)],
        "lifted": sorted({finding.rule for finding in found if finding.decision == "pass"}),
        "watching": is_watching(event),
        "config_line": lifting_line(deciding) if deciding else "",
    }


def _described(effect: Effect, project: Project) -> dict[str, str]:
    return {"kind": effect.kind, "target": _text(project.display(effect.target)), "detail": _text(effect.describe())}


def _text(text: str) -> str:
    return mask(readable(text))


def display(report: Report) -> None:
    for command in report["commands"]:
        show(command, "command")
    for effect in report["effects"]:
        detail = f"({effect['detail']})" if effect["detail"] else ""
        show(" ".join(filter(None, [effect["kind"], effect["target"], detail])), "effect")
    lifted = f"The config lifts {', '.join(report['lifted'])}." if report["lifted"] else "No rule objects."
    show(report["message"] or lifted, report["decision"])
    if report["watching"] and report["decision"] != "pass":
        show("Watch mode is on, so the call would go through, and this would only be logged.", "watch")
