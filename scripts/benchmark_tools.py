"""What every section of the benchmark needs: a repo with the hooks installed, and timing against the floor."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from sample_repo import REPO, commit_all, make_repo

PYTHON = os.path.realpath(sys.executable)
HARMLESS = "git status --short && grep -rn TODO src | head -20"
SOURCE = (REPO / "hooks/agent_hooks/analysis/call.py").read_text()
Job = tuple[Sequence[str], bytes]  # a command line, and its standard input
FLOOR: Job = ([PYTHON, "-S", "-c", "import json"], b"")


class Bench:
    def __init__(self, root: Path, rounds: int, rival: str | None) -> None:
        self.root, self.rounds, self.rival = make_repo(root), rounds, rival
        init = [PYTHON, str(REPO / "scripts/agent-hooks"), "init", str(root), "--host", "claude-code"]
        subprocess.run(init, check=True, capture_output=True)
        commit_all(root)
        (root.parent / "home").mkdir()
        self.env = {"PATH": os.environ["PATH"], "HOME": str(root.parent / "home"), "CLAUDE_PROJECT_DIR": str(root)}
        self.last_reply = b""

    def in_a_new_repo(self) -> Bench:
        """With a home of its own, beside this one's."""
        return Bench(Path(tempfile.mkdtemp(dir=self.root.parent)) / "project", self.rounds, self.rival)

    def rival_job(self, payload: bytes) -> Job:
        return ["/bin/sh", "-c", f"'{self.rival}' hook --claude-code"], payload

    def payload(self, event: str, session: str = "bench", **fields: object) -> bytes:
        return json.dumps({"session_id": session, "cwd": str(self.root), "hook_event_name": event, **fields}).encode()

    def script(self, name: str, payload: bytes) -> Job:
        return [PYTHON, "-SE", f"{self.root}/.agent-hooks/{name}.py", "--host", "claude-code"], payload

    def shell(self, command: str, session: str = "bench") -> Job:
        payload = self.payload("PreToolUse", session, tool_name="Bash", tool_input={"command": command})
        return self.script("command_policy", payload)

    def file_write(self, content: str) -> Job:
        arguments = {"file_path": f"{self.root}/src/app.py", "content": content}
        return self.script("path_guard", self.payload("PreToolUse", tool_name="Write", tool_input=arguments))

    def begin_session(self) -> list[float]:
        start = self.script("session_context", self.payload("SessionStart"))
        prompt = self.script("prompt_router", self.payload("UserPromptSubmit", prompt="Look around"))
        return [self.seconds(start), self.seconds(prompt)]

    def seconds(self, job: Job) -> float:
        started = time.perf_counter()
        done = subprocess.run(job[0], input=job[1], capture_output=True, cwd=self.root, env=self.env, check=True)
        elapsed = time.perf_counter() - started
        if b"[hook." in done.stdout or b"is off" in done.stdout:
            raise SystemExit(f"The hook did not do its work: {done.stdout.decode()}")
        self.last_reply = done.stdout
        return elapsed

    def compare(self, jobs: dict[str, Job], rounds: int = 0) -> dict[str, float]:
        """Each job's time over the floor's in the same round; returns the medians."""
        ratios: dict[str, list[float]] = {name: [] for name in jobs}
        for job in jobs.values():
            self.seconds(job)  # writes the bytecode cache
        for _ in range(rounds or self.rounds):
            for name, job in jobs.items():
                ratios[name].append(self.seconds(job) / self.seconds(FLOOR))
        for name, values in ratios.items():
            show(name, values)
        return {name: statistics.median(values) for name, values in ratios.items()}


def show(name: str, ratios: list[float]) -> None:
    p95 = statistics.quantiles(ratios, n=20, method="inclusive")[-1]
    print(f"{name}: median {statistics.median(ratios):.2f}x, 95th percentile {p95:.2f}x", flush=True)
