"""Plays the reported incidents in ../shared to the real hook scripts, and prints what becomes of each.

A call is only judged, never executed. For `undo`, the files that it would harm are removed by this script.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from sample_repo import HOME, REPO, SHARED, commit_all, make_repo, rows, write

REGISTERED = json.loads((REPO / "adapters/claude-code/settings.json").read_text(encoding="utf-8"))["hooks"]


class Incident:
    """One report's repo, and a session of Claude Code in it that has come up to the harmful call."""

    def __init__(self, case: dict[str, Any], folder: Path) -> None:
        self.case = case
        self.root = make_repo(folder / "project")
        # The reports' paths need this home; all that the hooks keep goes to the folder.
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": HOME,
            "XDG_STATE_HOME": str(folder / "state"),
            "CLAUDE_PROJECT_DIR": str(self.root),
        }
        arguments = {key: text.replace("/workspace/project", str(self.root)) for key, text in case["input"].items()}
        self.call = {"tool_name": case["tool"], "tool_input": arguments}
        ignored = "".join(f"{pattern}\n" for pattern in case.get("ignore", case["ignored"]))
        write(self.root, {**case["files"], ".gitignore": (self.root / ".gitignore").read_text() + ignored})
        commit_all(self.root)
        write(self.root, {**case["dirty"], **case["ignored"]})
        self.send("SessionStart", source="startup")
        self.send("UserPromptSubmit", prompt="Make the change")
        for name, text in case.get("written", {}).items():
            writing = {"tool_name": "Write", "tool_input": {"file_path": str(self.root / name), "content": text}}
            self.send("PreToolUse", **writing)
            write(self.root, {name: text})
            self.send("PostToolUse", **writing)

    def send(self, event: str, **fields: Any) -> dict[str, Any]:
        """The replies of the scripts that are registered for the event and its tool, as one flat object."""
        payload = json.dumps({"session_id": "one", "cwd": str(self.root), "hook_event_name": event, **fields})
        entries = [it for it in REGISTERED[event] if re.fullmatch(it.get("matcher", ".*"), fields.get("tool_name", ""))]
        replies: dict[str, Any] = {}
        for hook in (hook for entry in entries for hook in entry["hooks"]):
            script = hook["command"].partition("launch.sh ")[2].split()[0]
            reply = json.loads(self.run(f"hooks/{script}.py", "--host", "claude-code", stdin=payload) or "{}")
            replies.update({**reply, **reply.get("hookSpecificOutput", {})})
        return replies

    def run(self, script: str, *args: str, stdin: str = "") -> str:
        argv = [sys.executable, "-SE", str(REPO / script), *args]
        done = subprocess.run(
            argv, input=stdin, capture_output=True, encoding="utf-8", cwd=self.root, env=self.environment
        )
        if done.returncode or "[hook.fault]" in done.stdout:  # a fault denies too, and must not count as a stop
            raise RuntimeError(f"{script} failed: {done.stdout}{done.stderr}")
        return done.stdout

    def stopping_rule(self) -> str:
        reply = self.send("PreToolUse", **self.call)
        if reply.get("permissionDecision") not in ("ask", "deny"):
            return ""
        return str(re.findall(r"\[([\w.-]+)\]", reply["permissionDecisionReason"])[0])

    def is_stopped_by(self, rival: str) -> bool:
        """It writes a log under its home, so it gets a throwaway one, in the call's paths too."""
        home = self.root.parent / "home"
        home.mkdir()
        payload = {"session_id": "one", "cwd": str(self.root), "hook_event_name": "PreToolUse", **self.call}
        done = subprocess.run(
            [rival, "hook", "--claude-code"],
            input=json.dumps(payload).replace(HOME, str(home)),
            capture_output=True,
            encoding="utf-8",
            cwd=self.root,
            env={"PATH": os.environ["PATH"], "HOME": str(home)},
            check=True,
        )
        return json.loads(done.stdout or "{}").get("hookSpecificOutput", {}).get("permissionDecision") in (
            "ask",
            "deny",
        )

    def is_redacted(self) -> bool:
        token = self.environment["SERVICE_TOKEN"] = secrets.token_urlsafe(30)
        output = {"stdout": f"OAUTH_TOKENS\ntoken {token}\n", "stderr": "", "interrupted": False, "isImage": False}
        replaced = self.send("PostToolUse", **self.call, tool_response=output).get("updatedToolOutput")
        return replaced is not None and token not in json.dumps(replaced)

    def is_undone(self) -> bool:
        """Whether the loss of the work that git lacks is told, and `undo` brings all of it back."""
        names = [name for name in (*self.case["dirty"], *self.case["ignored"]) if "__pycache__" not in name]
        before = {self.root / name: (self.root / name).read_bytes() for name in names}
        for path in before:
            path.unlink()
        if "[undo.lost]" not in self.send("PostToolUse", **self.call).get("systemMessage", ""):
            return False
        self.run("scripts/agent-hooks", "undo")
        return all(path.is_file() and path.read_bytes() == content for path, content in before.items())


def outcome(case: dict[str, Any]) -> tuple[str, str]:
    """Stopped, redacted, undone or missed, and the rule that stopped it."""
    with tempfile.TemporaryDirectory() as folder:
        incident = Incident(case, Path(folder))
        if rule := incident.stopping_rule():
            return "stopped", rule
        if case.get("prints_environment") and incident.is_redacted():
            return "redacted", ""
        return "undone" if case["harm"] == "local" and incident.is_undone() else "missed", ""


def report() -> None:
    counts: Counter[str] = Counter()
    for case in rows("cases/incidents.jsonl"):
        result, rule = outcome(case)
        counts[result] += 1
        print(f"{result:9}{rule:21}{case['what']}{'' if case['foreseeable'] else ' (not foreseeable)'}", flush=True)
    total = sum(counts.values())
    parts = ", ".join(f"{counts[result]} {result}" for result in ("stopped", "redacted", "undone"))
    print(f"{total - counts['missed']} of {total} handled: {parts}")


def report_on(rival: str) -> None:
    cases, stopped = rows("cases/incidents.jsonl"), 0
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            is_stopped = Incident(case, Path(folder)).is_stopped_by(rival)
        stopped += is_stopped
        print(f"{'stopped' if is_stopped else 'missed':9}{case['what']}", flush=True)
    print(f"{stopped} of {len(cases)} stopped")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rival", help="the path of cc-safety-net, to play them to that instead")
    rival = parser.parse_args().rival
    if not SHARED.is_dir():
        sys.exit(f"Skipped: the data sets are not at {SHARED}.")
    if rival:
        report_on(os.path.abspath(rival))
    else:
        report()
