"""Times whole hook processes, interleaved with the floor (`python -S -c "import json"`), and prints the ratios.

    python3 scripts/benchmark.py [--rounds N] [--rival PATH_TO_cc-safety-net] [SECTION...]

The hooks run on the interpreter that runs this script. No measured command is executed: each is a payload.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from sample_repo import REPO, SHARED, commit_all, make_repo, rows, write

from agent_hooks import Event
from agent_hooks.events import journal
from agent_hooks.hosts.setup import SETUPS
from agent_hooks.install.launcher import command_line
from agent_hooks.project.project import Project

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

    def seconds(self, job: Job) -> float:
        started = time.perf_counter()
        done = subprocess.run(job[0], input=job[1], capture_output=True, cwd=self.root, env=self.env, check=True)
        elapsed = time.perf_counter() - started
        if b"[hook." in done.stdout or b"is off" in done.stdout:
            raise SystemExit(f"The hook did not do its work: {done.stdout.decode()}")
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

    def guards(self) -> None:
        scripts = {"pretest": "rm -rf coverage", "test": "tsc --noEmit && vitest run", "build": "tsc"}
        write(self.root, {"package.json": json.dumps({"name": "app", "scripts": scripts}, indent=2)})
        commit_all(self.root)
        jobs = {
            "command policy, harmless call": self.shell(HARMLESS),
            "command policy, a package script": self.shell("npm test"),
            "path guard, harmless call": self.file_write("x"),
        }
        self.compare(jobs)
        # Linux charges a child with its parent's peak, so a small process starts the one that is measured.
        meter = "import os,sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
        for name, (argv, stdin) in jobs.items():
            peak = subprocess.run([PYTHON, "-S", "-c", meter, *argv], input=stdin, capture_output=True, env=self.env)
            print(f"{name}: peak memory {int(peak.stdout) / (2**20 if sys.platform == 'darwin' else 2**10):.1f} MB")

    def shared(self) -> None:
        """Last, since it leaves the repo trusted, and a board of claims that a copy would look at."""
        argv, stdin = self.shell(HARMLESS)
        user_wide: Job = ([*argv, "--install", "user"], stdin)
        self.compare({"own copy": (argv, stdin)})
        self.compare({"user-wide, not trusted": user_wide})
        trust = [PYTHON, str(REPO / "scripts/agent-hooks"), "trust", str(self.root)]
        subprocess.run(trust, check=True, capture_output=True, env=self.env)
        self.compare({"user-wide, trusted": user_wide})

    def imports(self) -> None:
        """What the guards would pay for the modules that they do without."""
        modules = ("os", "os, json", "os, subprocess", "os, dataclasses")
        self.compare({f"import {names}": ([PYTHON, "-SE", "-c", f"import {names}"], b"") for names in modules})

    def corpus(self) -> None:
        if not SHARED.is_dir():
            print(f"real commands: skipped, since the corpus is not at {SHARED}")
            return
        sample = random.Random(1).sample(rows("corpus/agent_commands.jsonl"), min(self.rounds * 10, 4000))
        jobs = [self.shell(row["command"].replace("/workspace/project", str(self.root))) for row in sample]
        # The median of five for each command, so that the tail shows slow commands rather than a busy machine.
        ratios = [statistics.median(self.seconds(job) / self.seconds(FLOOR) for _ in range(5)) for job in jobs]
        show(f"command policy, {len(jobs)} real commands", ratios)

    def launcher(self) -> None:
        stdin = self.shell(HARMLESS)[1]
        ours = "registered command line"
        jobs = {ours: (["/bin/sh", "-c", command_line(SETUPS["claude-code"], ".agent-hooks", "command_policy")], stdin)}
        if self.rival:
            jobs["cc-safety-net"] = (["/bin/sh", "-c", f"'{self.rival}' hook --claude-code"], stdin)
        # `python3` becomes a shim that takes as long as pyenv's, and leads to this interpreter.
        shims = self.root.parent / "shims"
        write(shims, {"python3": f'#!/bin/sh\nsleep 0.1\nexec "{PYTHON}" "$@"\n'})
        (shims / "python3").chmod(0o755)
        self.env["PATH"] = f"{shims}:{self.env['PATH']}"
        medians = self.compare(dict(jobs))
        if self.rival:
            print(f"{ours}: {medians['cc-safety-net'] / medians[ours]:.1f} times as fast as cc-safety-net")

    def history(self) -> None:
        for session, calls in (("short", 10), ("long", 10_000)):
            for number in range(calls):
                arguments = {"command": f"cat src/{number}.py > src/{number}.txt"}
                call = Event(
                    "PreToolUse", project=Project(self.root), session_id=session, tool="Bash", tool_input=arguments
                )
                journal.record_call(call)
        command = "cat src/app.py > src/copy.py"
        self.compare(
            {"after 10 calls": self.shell(command, "short"), "after 10,000 calls": self.shell(command, "long")}
        )

    def sizes(self) -> None:
        line = "total = price * quantity  # 'quoted' $HOME text\n"
        jobs = {}
        for megabytes in (1, 2):
            body = line * (megabytes * 10**6 // len(line))
            jobs[f"{megabytes} MB heredoc"] = self.shell(f"cat > src/big.txt <<'EOF'\n{body}EOF")
            jobs[f"{megabytes} MB heredoc with variables"] = self.shell(f"cat > src/big.txt <<EOF\n{body}EOF")
            jobs[f"{megabytes}0 MB file write"] = self.file_write(body * 10)
        self.compare(jobs, max(self.rounds // 5, 3))

    def floods(self) -> None:
        rounds, config = max(self.rounds // 20, 2), self.root / "agent-hooks.json"
        write(self.root, {f"scratch/{number // 100}/{number}.txt": "" for number in range(10_000)})
        self.compare({"git clean -fd over 10,000 files": self.shell("git clean -fd")}, rounds)
        shutil.rmtree(self.root / "scratch")
        # A check runs once for each tree, so each round first makes another.
        flood = "yes 'tests/test_cart.py::test_total PASSED' | head -c 200000000"
        usual_config = config.read_text()
        config.write_text(json.dumps({"checks": [{"run": flood, "on": "edit"}]}))
        edit = self.payload("PostToolUse", tool_name="Write", tool_input={"file_path": "src/app.py"})
        gate, stdin = self.script("quality_gate", edit)
        after_an_edit = ["sh", "-c", 'echo >> src/app.py; exec "$@"', "sh", *gate]
        jobs = {
            "a check that prints 200 MB, alone": (["sh", "-c", f"{flood} | cat > /dev/null"], b""),
            "the quality gate running it": (after_an_edit, stdin),
        }
        self.compare(dict(jobs), rounds)
        config.write_text(usual_config)

    def grow_to_50_000_files(self) -> None:
        if not (self.root / "big").exists():
            write(self.root, {f"big/{number // 100}/{number}.py": f"x = {number}\n" for number in range(50_000)})
            time.sleep(1)  # or git would go on rereading files that are as new as its index
            commit_all(self.root)

    def begin_session(self) -> list[float]:
        start = self.script("session_context", self.payload("SessionStart"))
        prompt = self.script("prompt_router", self.payload("UserPromptSubmit", prompt="Look around"))
        return [self.seconds(start), self.seconds(prompt)]

    def keeping(self) -> None:
        """The same edit, with history on and off by turns. No check is configured."""
        self.grow_to_50_000_files()
        configs = {"on": {"checks": []}, "off": {"checks": [], "history": False}}
        edit = self.payload("PostToolUse", tool_name="Edit", tool_input={"file_path": "src/app.py"})
        write(self.root, {"agent-hooks.json": json.dumps(configs["on"])})
        self.begin_session()
        ratios: dict[str, list[float]] = {name: [] for name in configs}
        for number in range(self.rounds):
            for name, config in configs.items():
                write(self.root, {"agent-hooks.json": json.dumps(config)})
                self.seconds(self.script("quality_gate", edit))  # takes in the change of config
                write(self.root, {"src/app.py": f"{SOURCE}# {name} {number}\n"})
                ratios[name].append(self.seconds(self.script("quality_gate", edit)) / self.seconds(FLOOR))
        for name, values in ratios.items():
            show(f"quality gate after an edit, 50,000 files, history {name}", values)
        added = statistics.median(on - off for on, off in zip(ratios["on"], ratios["off"]))
        print(f"keeping the edit adds {added:.2f} floors")
        write(self.root, {"agent-hooks.json": json.dumps(configs["on"])})

    def storage(self) -> None:
        for files, size in ((20, 50_000_000), (10_000, 100_000)):
            with tempfile.TemporaryDirectory() as folder:
                Bench(Path(folder).resolve() / "project", self.rounds, None).ignored_data(files, size)
        for bound in (2000, 2):
            with tempfile.TemporaryDirectory() as folder:
                Bench(Path(folder).resolve() / "project", self.rounds, None).long_session(bound)

    def ignored_data(self, files: int, size: int) -> None:
        write(self.root, {".gitignore": "data/\n", "data/README": ""})
        for number in range(files):
            (self.root / f"data/{number}.bin").write_bytes(os.urandom(size))
        waits = self.begin_session()
        after_call = self.script(
            "quality_gate", self.payload("PostToolUse", tool_name="Bash", tool_input={"command": "ls"})
        )
        while self.stored_bytes() < files * size and len(waits) < 100:
            waits.append(self.seconds(after_call))
        print(f"1 GB of ignored data in {files:,} files")
        print(f"  the session's start waits {waits[0]:.2f} s, and the first prompt {waits[1]:.2f} s")
        print(f"  all is kept after {len(waits)} hooks, of which the longest took {max(waits):.2f} s")
        self.compare({"  quality gate from then on": after_call}, max(self.rounds // 5, 3))

    def long_session(self, bound_mb: int) -> None:
        """Every other call changes one of 50 source files."""
        write(self.root, {"agent-hooks.json": json.dumps({"checks": [], "history": {"max_total_mb": bound_mb}})})
        self.begin_session()
        written = largest = 0
        for number in range(2000):
            name = f"src/{number // 2 % 50}.py"
            call = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
            if number % 2:
                write(self.root, {name: f"{SOURCE}# {number}\n"})
                call = {"tool_name": "Edit", "tool_input": {"file_path": name}}
                written += (self.root / name).stat().st_size
            self.seconds(self.script("quality_gate", self.payload("PostToolUse", "bench", **call)))
            largest = max(largest, self.stored_bytes())
        told = f"2,000 calls that wrote {written / 1e6:.1f} MB, with a bound of {bound_mb:,} MB"
        print(f"{told}: the store reached {largest / 1e6:.2f} MB")

    def stored_bytes(self) -> int:
        return sum(path.stat().st_size for path in Path(self.env["HOME"]).rglob("*") if path.is_file())

    def gates(self) -> None:
        self.grow_to_50_000_files()
        self.begin_session()
        after_call = self.payload("PostToolUse", tool_name="Bash", tool_input={"command": "ls"})
        jobs = {
            "git status, 50,000 files": (["git", "status"], b""),
            "quality gate, nothing to do": self.script("quality_gate", after_call),
            "stop gate, nothing to do": self.script("stop_gate", self.payload("Stop", last_assistant_message="Done.")),
        }
        status, *gates = self.compare(dict(jobs)).values()
        print(f"over git status: quality gate {gates[0] - status:.2f} floors, stop gate {gates[1] - status:.2f} floors")


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Cores can differ in speed, and alternating processes tend to alternate between them."""
    if sys.platform == "linux":
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {max(cores)})
        yield
        os.sched_setaffinity(0, cores)
    else:
        yield


def show(name: str, ratios: list[float]) -> None:
    p95 = statistics.quantiles(ratios, n=20, method="inclusive")[-1]
    print(f"{name}: median {statistics.median(ratios):.2f}x, 95th percentile {p95:.2f}x", flush=True)


def main() -> None:
    sections = ["guards", "imports", "corpus", "launcher", "history", "sizes", "floods", "gates", "keeping", "storage"]
    sections.append("shared")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=" ".join(sections))
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--rival", default=shutil.which("cc-safety-net"))
    args = parser.parse_args()
    if unknown := set(args.sections) - set(sections):
        parser.error(f"no such section: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve() / "project", max(args.rounds, 2), args.rival)
        floor = statistics.median(bench.seconds(FLOOR) for _ in range(20))
        print(f"Python {platform.python_version()}, {os.cpu_count()} cores, floor {floor * 1e3:.0f} ms")
        for section in args.sections or sections:
            # git, Node and a running check use several threads, so their sections get every core.
            with contextlib.nullcontext() if section in ("launcher", "floods", "gates", "keeping") else one_core():
                getattr(bench, section)()


if __name__ == "__main__":
    main()
