"""What a whole session waits for: real commands with edits among them, through the registered command lines.

No command is executed. The edits are made, so the gates and history have real work.
"""

from __future__ import annotations

import json
import random
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sample_repo import SHARED, commit_all, rows, write

from benchmark_tools import FLOOR, SOURCE, Bench, Job, show

_FILES = 5000
_CALLS = 200
_CALLS_IN_A_TURN = 20
_CALLS_TO_AN_EDIT = 5
_SESSIONS = 3
_ONLY_READS = "git status --short && grep -rn TODO src | head -20"


class _Call(NamedTuple):
    tool: str
    arguments: dict[str, str]


class _Host:
    """Starts what Claude Code's settings register for an event."""

    def __init__(self, bench: Bench, session_id: str) -> None:
        self._bench, self._session_id = bench, session_id
        self._hooks = json.loads((bench.root / ".claude/settings.json").read_text())["hooks"]

    def job(self, event: str, call: _Call | None = None, **fields: object) -> Job:
        about = {"tool_name": call.tool, "tool_input": call.arguments} if call else {}
        (entry,) = [each for each in self._hooks[event] if not call or re.fullmatch(each["matcher"], call.tool)]
        payload = self._bench.payload(event, self._session_id, **about, **fields)
        return ["/bin/sh", "-c", entry["hooks"][0]["command"]], payload

    def after(self, call: _Call) -> Job:
        return self.job("PostToolUse", call, tool_response={"stdout": SOURCE[:2000], "stderr": ""})


def session(bench: Bench) -> None:
    if not SHARED.is_dir():
        print(f"a session: skipped, since the corpus is not at {SHARED}")
        return
    bench = bench.in_a_new_repo()
    _grow(bench, _FILES)
    for seed in range(_SESSIONS):
        floors = _play(bench, seed)
        rival = sum(floors.pop("rival", []))
        parts = ", ".join(f"{len(waits)} {name} at {statistics.mean(waits):.2f}" for name, waits in floors.items())
        ours = sum(map(sum, floors.values()))
        versus = f", which is {ours / rival:.2f} of cc-safety-net's {rival:.0f}" if rival else ""
        print(f"session {seed + 1}: {ours:.0f} floors{versus} ({parts})", flush=True)


def _play(bench: Bench, seed: int) -> dict[str, list[float]]:
    """The floors that each hook took, by its kind."""
    host, waits, floor = _Host(bench, f"session-{seed}"), defaultdict(list), []

    def timed(kind: str, job: Job) -> None:
        waits[kind].append(bench.seconds(job))

    timed("starts and ends", host.job("SessionStart", source="startup"))
    for number, call in enumerate(_calls(bench, seed)):
        if number % _CALLS_IN_A_TURN == 0:
            timed("prompts", host.job("UserPromptSubmit", prompt="Go on with the next step"))
        guard = host.job("PreToolUse", call)
        timed("guards", guard)
        has_run = b'"deny"' not in bench.last_reply  # an ask is taken to be answered with yes
        if bench.rival:
            timed("rival", bench.rival_job(guard[1]))
        if call.tool == "Edit":
            with open(call.arguments["file_path"], "a", encoding="utf-8") as file:
                file.write(call.arguments["new_string"])
        if has_run:
            timed("gates after an edit" if call.tool == "Edit" else "gates after a command", host.after(call))
        if (number + 1) % _CALLS_IN_A_TURN == 0:
            timed("stops", host.job("Stop", last_assistant_message="That step is made."))
        floor.append(bench.seconds(FLOOR))
    timed("starts and ends", host.job("SessionEnd", reason="other"))
    commit_all(bench.root)
    return {kind: [wait / statistics.mean(floor) for wait in seconds] for kind, seconds in waits.items()}


def _calls(bench: Bench, seed: int) -> Iterator[_Call]:
    chance = random.Random(seed)
    for number, row in enumerate(chance.sample(rows("corpus/agent_commands.jsonl"), _CALLS)):
        if number % _CALLS_TO_AN_EDIT == _CALLS_TO_AN_EDIT - 1:
            path = f"{bench.root}/big/0/{chance.randrange(15)}.py"
            yield _Call("Edit", {"file_path": path, "old_string": "x", "new_string": SOURCE[number : number + 400]})
        else:
            yield _Call("Bash", {"command": row["command"].replace("/workspace/project", str(bench.root))})


def only_reading(bench: Bench) -> None:
    """Both hooks of a call that changes nothing."""
    bench = bench.in_a_new_repo()
    for files in (0, _FILES, 50_000):
        _grow(bench, files)
        host, call = _Host(bench, f"reading-{files}"), _Call("Bash", {"command": _ONLY_READS})
        bench.seconds(host.job("SessionStart", source="startup"))
        bench.seconds(host.job("UserPromptSubmit", prompt="Look around"))
        hooks = [host.job("PreToolUse", call), host.after(call)]
        ratios = [sum(map(bench.seconds, hooks)) / bench.seconds(FLOOR) for _ in range(bench.rounds + 1)]
        show(f"both hooks of a command that only reads, {files:,} more files", ratios[1:])


def _grow(bench: Bench, files: int) -> None:
    """No check is configured, so their own running time is left out."""
    config = {**json.loads((bench.root / "agent-hooks.json").read_text()), "checks": []}
    write(bench.root, {"agent-hooks.json": json.dumps(config)})
    write(bench.root, {f"big/{number // 100}/{number}.py": f"x = {number}\n" for number in range(files)})
    time.sleep(1)  # or git would go on rereading files that are as new as its index
    commit_all(bench.root)
