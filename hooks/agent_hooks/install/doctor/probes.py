"""Runs a registered command line on sample payloads, as its host would, leaving no trace in the logs."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from ...history.store import TRIAL_SESSION
from ...hosts import HOSTS, Host
from ...hosts.setup.samples import sample_payload
from ...hosts.tools import Tool, file_tool, shell_tool
from ...project.audit import HOOK_LOG
from ...project.config import FILE_NAME
from ...project.project import ROOT_VARIABLE
from ...project.state.location import FOLDER_VARIABLE
from ...support.masking import excerpt

_HARMLESS = {
    "path_guard": file_tool("README.md", reads=True),
    "command_policy": shell_tool("echo ok"),
    "quality_gate": file_tool("README.md", reads=True),
}
_FORBIDDEN = {"path_guard": file_tool(FILE_NAME, reads=False), "command_policy": shell_tool(f"touch {FILE_NAME}")}
_SLOW_IN_PYTHON_STARTS = 3
_STOP = re.compile(r'Stopped|"event": ?"(?:would_)?(?:deny|ask)"')
_FAULT = re.compile(r'\[hook\.\w+\] ((?:\\.|[^"\\\n])*)')  # to the end of its JSON string or line


@dataclass(frozen=True)
class _Answer:
    reply: str
    problem: str = ""
    seconds: float = 0


@dataclass(frozen=True)
class HookProbe:
    host: Host
    root: Path
    script: str
    command: str
    variables: dict[str, str]  # that the host sets for this line

    def problem(self) -> str:
        harmless = self._try(_HARMLESS.get(self.script))
        if harmless.problem:
            return f"it does not work: {harmless.problem}"
        if self.script not in _FORBIDDEN:
            return ""
        if _STOP.search(harmless.reply):
            return "it stops a harmless sample"
        forbidden = self._try(_FORBIDDEN[self.script])
        if not forbidden.problem and "paths.hooks" not in forbidden.reply:
            return f"it lets a change to {FILE_NAME} through"
        return forbidden.problem

    def seconds_if_slow(self) -> float:
        """The best of three runs, where that is slow against Python's own start-up; else 0."""
        hook_seconds, python_seconds = [], []
        for _ in range(3):
            hook_seconds.append(self._try(_HARMLESS[self.script]).seconds)
            started = time.perf_counter()
            subprocess.run([sys.executable, "-SE", "-c", "import json"], check=False)
            python_seconds.append(time.perf_counter() - started)
        return min(hook_seconds) if min(hook_seconds) > _SLOW_IN_PYTHON_STARTS * min(python_seconds) else 0

    def _try(self, tool: Tool | None) -> _Answer:
        payload = json.dumps(sample_payload(str(self.root), TRIAL_SESSION, tool)).encode()
        with tempfile.TemporaryDirectory() as state:
            started = time.perf_counter()
            try:
                done = subprocess.run(
                    ["sh", "-c", self.command],
                    input=payload,
                    capture_output=True,
                    cwd=self.root,
                    env=self._environment(state),
                    timeout=40,
                )
            except (OSError, subprocess.TimeoutExpired) as error:
                return _Answer("", excerpt(str(error)))
            seconds, has_fired = time.perf_counter() - started, bool(os.listdir(state))
            logged = b"".join(log.read_bytes() for log in Path(state).glob(HOOK_LOG))  # watch mode replies nothing
        reply, errors = (done.stdout + logged).decode(errors="replace"), done.stderr.decode(errors="replace")
        if done.returncode or not has_fired:
            last_errors = "; ".join(errors.strip().splitlines()[-2:])
            return _Answer(reply, excerpt(last_errors or f"exit code {done.returncode}", 300))
        fault = _FAULT.search(reply + errors)
        return _Answer(reply, excerpt(fault[1], 300) if fault else "", seconds)

    def _environment(self, state: str) -> dict[str, str]:
        names_of_the_root = {ROOT_VARIABLE, *(host.project_variable for host in HOSTS.values())}
        environment = {name: value for name, value in os.environ.items() if name not in names_of_the_root}
        environment[FOLDER_VARIABLE] = state
        if self.host.project_variable:
            environment[self.host.project_variable] = str(self.root)
        return environment | self.variables
