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
from collections.abc import Iterator
from pathlib import Path

from sample_repo import REPO, SHARED, commit_all, rows, write

from agent_hooks import Event
from agent_hooks.events import journal
from agent_hooks.hosts.setup import SETUPS
from agent_hooks.install.launcher import command_line
from agent_hooks.project.project import Project
from benchmark_session import only_reading, session
from benchmark_stops import scans, stops
from benchmark_tools import FLOOR, HARMLESS, PYTHON, SOURCE, Bench, Job, show


def guards(bench: Bench) -> None:
    scripts = {"pretest": "rm -rf coverage", "test": "tsc --noEmit && vitest run", "build": "tsc"}
    write(bench.root, {"package.json": json.dumps({"name": "app", "scripts": scripts}, indent=2)})
    commit_all(bench.root)
    jobs = {
        "command policy, harmless call": bench.shell(HARMLESS),
        "command policy, a package script": bench.shell("npm test"),
        "path guard, harmless call": bench.file_write("x"),
    }
    bench.compare(jobs)
    # Linux charges a child with its parent's peak, so a small process starts the one that is measured.
    meter = "import os,sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    for name, (argv, stdin) in jobs.items():
        peak = subprocess.run([PYTHON, "-S", "-c", meter, *argv], input=stdin, capture_output=True, env=bench.env)
        print(f"{name}: peak memory {int(peak.stdout) / (2**20 if sys.platform == 'darwin' else 2**10):.1f} MB")


def shared(bench: Bench) -> None:
    bench = bench.in_a_new_repo()
    argv, stdin = bench.shell(HARMLESS)
    user_wide: Job = ([*argv, "--install", "user"], stdin)
    bench.compare({"own copy": (argv, stdin)})
    bench.compare({"user-wide, not trusted": user_wide})
    trust = [PYTHON, str(REPO / "scripts/agent-hooks"), "trust", str(bench.root)]
    subprocess.run(trust, check=True, capture_output=True, env=bench.env)
    bench.compare({"user-wide, trusted": user_wide})


def imports(bench: Bench) -> None:
    """What the guards would pay for the modules that they do without."""
    modules = ("os", "os, json", "os, subprocess", "os, dataclasses")
    bench.compare({f"import {names}": ([PYTHON, "-SE", "-c", f"import {names}"], b"") for names in modules})


def corpus(bench: Bench) -> None:
    if not SHARED.is_dir():
        print(f"real commands: skipped, since the corpus is not at {SHARED}")
        return
    sample = random.Random(1).sample(rows("corpus/agent_commands.jsonl"), min(bench.rounds * 10, 4000))
    jobs = [bench.shell(row["command"].replace("/workspace/project", str(bench.root))) for row in sample]
    # The median of five for each command, so that the tail shows slow commands rather than a busy machine.
    ratios = [statistics.median(bench.seconds(job) / bench.seconds(FLOOR) for _ in range(5)) for job in jobs]
    show(f"command policy, {len(jobs)} real commands", ratios)


def launcher(bench: Bench) -> None:
    stdin = bench.shell(HARMLESS)[1]
    ours = "registered command line"
    line = command_line(SETUPS["claude-code"], ".agent-hooks", "command_policy")
    jobs: dict[str, Job] = {ours: (["/bin/sh", "-c", line], stdin)}
    if bench.rival:
        jobs["cc-safety-net"] = bench.rival_job(stdin)
    # `python3` becomes a shim that takes as long as pyenv's, and leads to this interpreter.
    shims = bench.root.parent / "shims"
    write(shims, {"python3": f'#!/bin/sh\nsleep 0.1\nexec "{PYTHON}" "$@"\n'})
    (shims / "python3").chmod(0o755)
    bench.env["PATH"] = f"{shims}:{bench.env['PATH']}"
    medians = bench.compare(dict(jobs))
    if bench.rival:
        print(f"{ours}: {medians['cc-safety-net'] / medians[ours]:.1f} times as fast as cc-safety-net")


def history(bench: Bench) -> None:
    for name, calls in (("short", 10), ("long", 10_000)):
        for number in range(calls):
            arguments = {"command": f"cat src/{number}.py > src/{number}.txt"}
            call = Event("PreToolUse", project=Project(bench.root), session_id=name, tool="Bash", tool_input=arguments)
            journal.record_call(call)
    command = "cat src/app.py > src/copy.py"
    bench.compare({"after 10 calls": bench.shell(command, "short"), "after 10,000 calls": bench.shell(command, "long")})


def sizes(bench: Bench) -> None:
    line = "total = price * quantity  # 'quoted' $HOME text\n"
    jobs = {}
    for megabytes in (1, 2):
        body = line * (megabytes * 10**6 // len(line))
        jobs[f"{megabytes} MB heredoc"] = bench.shell(f"cat > src/big.txt <<'EOF'\n{body}EOF")
        jobs[f"{megabytes} MB heredoc with variables"] = bench.shell(f"cat > src/big.txt <<EOF\n{body}EOF")
        jobs[f"{megabytes}0 MB file write"] = bench.file_write(body * 10)
    bench.compare(jobs, max(bench.rounds // 5, 3))


def floods(bench: Bench) -> None:
    rounds, config = max(bench.rounds // 20, 2), bench.root / "agent-hooks.json"
    write(bench.root, {f"scratch/{number // 100}/{number}.txt": "" for number in range(10_000)})
    bench.compare({"git clean -fd over 10,000 files": bench.shell("git clean -fd")}, rounds)
    shutil.rmtree(bench.root / "scratch")
    # A check runs once for each tree, so each round first makes another.
    flood = "yes 'tests/test_cart.py::test_total PASSED' | head -c 200000000"
    usual_config = config.read_text()
    config.write_text(json.dumps({"checks": [{"run": flood, "on": "edit"}]}))
    edit = bench.payload("PostToolUse", tool_name="Write", tool_input={"file_path": "src/app.py"})
    gate, stdin = bench.script("quality_gate", edit)
    after_an_edit = ["sh", "-c", 'echo >> src/app.py; exec "$@"', "sh", *gate]
    jobs = {
        "a check that prints 200 MB, alone": (["sh", "-c", f"{flood} | cat > /dev/null"], b""),
        "the quality gate running it": (after_an_edit, stdin),
    }
    bench.compare(dict(jobs), rounds)
    config.write_text(usual_config)


def grow_to_50_000_files(bench: Bench) -> None:
    if not (bench.root / "big").exists():
        write(bench.root, {f"big/{number // 100}/{number}.py": f"x = {number}\n" for number in range(50_000)})
        time.sleep(1)  # or git would go on rereading files that are as new as its index
        commit_all(bench.root)


def keeping(bench: Bench) -> None:
    """The same edit, with history on and off by turns. No check is configured."""
    grow_to_50_000_files(bench)
    configs = {"on": {"checks": []}, "off": {"checks": [], "history": False}}
    edit = bench.payload("PostToolUse", tool_name="Edit", tool_input={"file_path": "src/app.py"})
    write(bench.root, {"agent-hooks.json": json.dumps(configs["on"])})
    bench.begin_session()
    ratios: dict[str, list[float]] = {name: [] for name in configs}
    for number in range(bench.rounds):
        for name, config in configs.items():
            write(bench.root, {"agent-hooks.json": json.dumps(config)})
            bench.seconds(bench.script("quality_gate", edit))  # takes in the change of config
            write(bench.root, {"src/app.py": f"{SOURCE}# {name} {number}\n"})
            ratios[name].append(bench.seconds(bench.script("quality_gate", edit)) / bench.seconds(FLOOR))
    for name, values in ratios.items():
        show(f"quality gate after an edit, 50,000 files, history {name}", values)
    added = statistics.median(on - off for on, off in zip(ratios["on"], ratios["off"]))
    print(f"keeping the edit adds {added:.2f} floors")
    write(bench.root, {"agent-hooks.json": json.dumps(configs["on"])})


def storage(bench: Bench) -> None:
    for files, size in ((20, 50_000_000), (10_000, 100_000)):
        ignored_data(bench.in_a_new_repo(), files, size)
    for bound in (2000, 2):
        long_session(bench.in_a_new_repo(), bound)


def ignored_data(bench: Bench, files: int, size: int) -> None:
    write(bench.root, {".gitignore": "data/\n", "data/README": ""})
    for number in range(files):
        (bench.root / f"data/{number}.bin").write_bytes(os.urandom(size))
    waits = bench.begin_session()
    after_call = bench.script(
        "quality_gate", bench.payload("PostToolUse", tool_name="Bash", tool_input={"command": "ls"})
    )
    while stored_bytes(bench) < files * size and len(waits) < 100:
        waits.append(bench.seconds(after_call))
    print(f"1 GB of ignored data in {files:,} files")
    print(f"  the session's start waits {waits[0]:.2f} s, and the first prompt {waits[1]:.2f} s")
    print(f"  all is kept after {len(waits)} hooks, of which the longest took {max(waits):.2f} s")
    bench.compare({"  quality gate from then on": after_call}, max(bench.rounds // 5, 3))


def long_session(bench: Bench, bound_mb: int) -> None:
    """Every other call changes one of 50 source files."""
    write(bench.root, {"agent-hooks.json": json.dumps({"checks": [], "history": {"max_total_mb": bound_mb}})})
    bench.begin_session()
    written = largest = 0
    for number in range(2000):
        name = f"src/{number // 2 % 50}.py"
        call = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
        if number % 2:
            write(bench.root, {name: f"{SOURCE}# {number}\n"})
            call = {"tool_name": "Edit", "tool_input": {"file_path": name}}
            written += (bench.root / name).stat().st_size
        bench.seconds(bench.script("quality_gate", bench.payload("PostToolUse", "bench", **call)))
        largest = max(largest, stored_bytes(bench))
    told = f"2,000 calls that wrote {written / 1e6:.1f} MB, with a bound of {bound_mb:,} MB"
    print(f"{told}: the store reached {largest / 1e6:.2f} MB")


def stored_bytes(bench: Bench) -> int:
    return sum(path.stat().st_size for path in Path(bench.env["HOME"]).rglob("*") if path.is_file())


def gates(bench: Bench) -> None:
    grow_to_50_000_files(bench)
    bench.begin_session()
    after_call = bench.payload("PostToolUse", tool_name="Bash", tool_input={"command": "ls"})
    jobs = {
        "git status, 50,000 files": (["git", "status"], b""),
        "quality gate, nothing to do": bench.script("quality_gate", after_call),
        "stop gate, nothing to do": bench.script("stop_gate", bench.payload("Stop", last_assistant_message="Done.")),
    }
    status, *gates = bench.compare(dict(jobs)).values()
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


def main() -> None:
    on_one_core = [guards, shared, stops, scans, imports, corpus, history, sizes, storage]
    on_every_core = [session, only_reading, launcher, floods, gates, keeping]  # git, Node and checks use several
    sections = {section.__name__: section for section in [*on_one_core, *on_every_core]}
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
        for section in [sections[name] for name in args.sections or sections]:
            with one_core() if section in on_one_core else contextlib.nullcontext():
                section(bench)


if __name__ == "__main__":
    main()
