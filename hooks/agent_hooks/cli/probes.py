"""Runs a registered command line on sample payloads, as its host would, leaving no trace in the logs."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ..config import FILE_NAME
from ..hosts import Host
from ..masking import excerpt

_HARMLESS: dict[str, dict[str, object]] = {
    "path_guard": {"tool_name": "Read", "tool_input": {"file_path": "README.md"}},
    "command_policy": {"command": "echo ok"},
    "quality_gate": {"tool_name": "Read", "tool_input": {"file_path": "README.md"}},
}
_FORBIDDEN: dict[str, dict[str, object]] = {
    "path_guard": {"tool_input": {"file_path": FILE_NAME}},
    "command_policy": {"command": f"touch {FILE_NAME}"},
}
_SLOW_FLOORS = 3
_FAULT = re.compile(r'\[hook\.\w+\] ((?:\\.|[^"\\\n])*)')  # to the end of its JSON string or line


class Probe:
    def __init__(self, host: Host, root: Path, script: str, command: str) -> None:
        self.host, self.root, self.script, self.command = host, root, script, command
        self.seconds = 0.0

    def _run(self, payload: dict[str, object]) -> tuple[str, str]:
        """The reply, and what went wrong."""
        with tempfile.TemporaryDirectory() as state:
            env = {name: value for name, value in os.environ.items() if not name.endswith("_PROJECT_DIR")}
            env["AGENT_HOOKS_STATE_DIR"] = state
            if self.host.project_variable:
                env[self.host.project_variable] = str(self.root)
            started = time.perf_counter()
            try:
                done = subprocess.run(
                    ["sh", "-c", self.command],
                    input=json.dumps({"cwd": str(self.root), "session_id": "doctor", **payload}).encode(),
                    capture_output=True,
                    cwd=self.root,
                    env=env,
                    timeout=40,
                )
            except (OSError, subprocess.TimeoutExpired) as error:
                return "", excerpt(str(error))
            self.seconds = time.perf_counter() - started
            fired = (Path(state) / "fired").exists()
        reply, errors = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        if done.returncode or not fired:
            return reply, excerpt("; ".join(errors.strip().splitlines()[-2:]) or f"exit code {done.returncode}", 300)
        fault = _FAULT.search(reply + errors)
        return reply, excerpt(fault[1], 300) if fault else ""

    def problem(self) -> str:
        reply, problem = self._run(_HARMLESS.get(self.script, {}))
        if problem or self.script not in _FORBIDDEN:
            return problem and f"it does not work: {problem}"
        if "Stopped" in reply:
            return "it stops a harmless sample"
        reply, problem = self._run(_FORBIDDEN[self.script])
        return problem or ("" if "[paths.hooks]" in reply else f"it lets a change to {FILE_NAME} through")

    def is_slow(self) -> bool:
        """The best of three runs, against Python's own start-up."""
        own, floor = [], []
        for _ in range(3):
            self._run(_HARMLESS[self.script])
            started = time.perf_counter()
            subprocess.run([sys.executable, "-SE", "-c", "import json"], check=False)
            own.append(self.seconds)
            floor.append(time.perf_counter() - started)
        self.seconds = min(own)
        return self.seconds > _SLOW_FLOORS * min(floor)
