"""The benchmark's sections on stopped calls, and on looking through text for credentials."""

from __future__ import annotations

import base64
import json
import random
import re
import subprocess
import sys
from typing import TYPE_CHECKING

from sample_repo import REPO, write

if TYPE_CHECKING:
    from benchmark_tools import Bench, Job

STOPPED_COMMANDS = ("cat .env", "rm -rf ~", "git push --force", "gh pr comment 12 --body 'Ready for review'")
LARGE_BYTES = 10_000_000
# Linux charges a child with its parent's peak, so a small process starts the one that is measured.
_METER = "import os,sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"


def stops(bench: Bench) -> None:
    """Each is masked and logged, and gets its approval code. History is on."""
    bench = bench.in_a_new_repo()
    give_secrets(bench)
    write(bench.root, {"src/util.py": "x = 2\n"})  # the work that a reset would lose
    bench.begin_session()
    _play_command(bench, {})  # as in any session that is under way
    jobs = stopped_calls(bench)
    for name, job in jobs.items():
        if b'"permissionDecision"' not in _output(bench, job):
            raise SystemExit(f"The call was not stopped: {name}")
    bench.compare({"a harmless call, for comparison": bench.shell("git status --short"), **jobs})
    peak = max(_peak_megabytes(bench, job) for job in jobs.values())
    print(f"stopped calls: peak memory {peak:.1f} MB")
    _play_command(bench, {"src/util.py": "x = 3\n"})
    bench.compare({"`git push --force` after a change, with no check to run": bench.shell("git push --force")})


def _play_command(bench: Bench, changes: dict[str, str]) -> None:
    call = {"tool_name": "Bash", "tool_input": {"command": "./tool"}}
    bench.seconds(bench.script("command_policy", bench.payload("PreToolUse", "bench", **call)))
    write(bench.root, changes)
    bench.seconds(bench.script("quality_gate", bench.payload("PostToolUse", "bench", **call)))


def scans(bench: Bench) -> None:
    """The quality gate after a read has only the output to look at."""
    bench = bench.in_a_new_repo()
    give_secrets(bench)
    texts = large_texts()
    bench.compare({"4 kB of output": after_a_read(bench, texts["source code"][:4000])})
    jobs = {f"10 MB of output, {kind}": after_a_read(bench, text) for kind, text in texts.items()}
    only_parsing = [sys.executable, "-S", "-c", "import json, sys; json.load(sys.stdin.buffer)"]
    jobs["only parsing 10 MB, for comparison"] = (only_parsing, after_a_read(bench, texts["source code"])[1])
    jobs["a 10 MB write of source code"] = bench.file_write(texts["source code"])
    bench.compare(jobs, max(bench.rounds // 5, 3))


def give_secrets(bench: Bench) -> None:
    """The project's own values are looked for too."""
    dice = random.Random(1)
    values = [f"{name}={dice.randbytes(20).hex()}" for name in ("SESSION_SECRET", "PAY_API_KEY", "MAIL_TOKEN")]
    write(bench.root, {".env": "\n".join(["PORT=3000", *values, ""])})


def stopped_calls(bench: Bench) -> dict[str, Job]:
    protected = f"{bench.root}/generated/api_client.py"
    patch = f"*** Begin Patch\n*** Update File: {protected}\n@@\n-x = 1\n+x = 2\n*** End Patch\n"
    writes = {
        "claude-code": {"tool_name": "Write", "tool_input": {"file_path": protected, "content": "x = 2\n"}},
        "codex": {"tool_name": "apply_patch", "tool_input": {"command": patch}},
    }
    jobs: dict[str, Job] = {}
    for host, call in writes.items():
        calls = {f"`{command}`": bench.shell(command) for command in (*STOPPED_COMMANDS, "git reset --hard")}
        calls["a write to a protected file"] = bench.script("path_guard", bench.payload("PreToolUse", "bench", **call))
        jobs.update({f"{host}, {name}": ([*argv[:-1], host], stdin) for name, (argv, stdin) in calls.items()})
    return jobs


def after_a_read(bench: Bench, text: str) -> Job:
    arguments, response = {"file_path": f"{bench.root}/src/app.py"}, {"type": "text", "file": {"content": text}}
    payload = bench.payload("PostToolUse", tool_name="Read", tool_input=arguments, tool_response=response)
    return bench.script("quality_gate", payload)


def large_texts() -> dict[str, str]:
    dice = random.Random(1)
    source = "".join(path.read_text(encoding="utf-8") for path in sorted(REPO.glob("hooks/agent_hooks/**/*.py")))
    texts = {
        "source code": source,
        "a log": "".join(_log_line(dice) for _ in range(20_000)),
        "JSON": json.dumps(dict(_locked_package(dice) for _ in range(10_000)), indent=2),
        "minified code": _minified(source),
        "base64": base64.encodebytes(dice.randbytes(LARGE_BYTES)).decode(),
    }
    return {kind: (text * (LARGE_BYTES // len(text) + 1))[:LARGE_BYTES] for kind, text in texts.items()}


def _minified(source: str) -> str:
    """One line with no comments, in which only attributes keep their long names."""
    code = re.sub(r'""".*?"""|  # [^\n]*', "", source, flags=re.DOTALL)
    code = re.sub(r"(?<![.\w])(\w\w)\w{5,}", r"\1", code)
    return re.sub(r" ?([^\w ]) ?", r"\1", re.sub(r"\s*\n\s*", ";", code))


def _log_line(dice: random.Random) -> str:
    request = "-".join(dice.randbytes(size).hex() for size in (4, 2, 2, 2, 6))
    time = f"2025-03-14T09:{dice.randrange(60):02}:{dice.randrange(60):02}.{dice.randrange(1000):03}Z"
    url = f"https://api.example.com/v1/orders/{dice.randrange(10**6)}"
    return f"{time} INFO request_id={request} GET {url} status=200 duration={dice.randrange(900)}ms\n"


def _locked_package(dice: random.Random) -> tuple[str, object]:
    """As in npm's lock file, which is dense with URLs, `@` and hashes."""
    scope, name = dice.choice(("@babel/", "@types/", "", "")), f"plugin-{dice.randrange(10**6)}"
    return f"node_modules/{scope}{name}", {
        "version": "1.2.3",
        "resolved": f"https://registry.npmjs.org/{scope}{name}/-/{name}-1.2.3.tgz",
        "integrity": f"sha512-{base64.b64encode(dice.randbytes(64)).decode()}",
        "dependencies": {"@babel/helper-plugin-utils": "^7.24.0", "js-tokens": "^4.0.0"},
    }


def _output(bench: Bench, job: Job) -> bytes:
    argv, stdin = job
    return subprocess.run(argv, input=stdin, capture_output=True, cwd=bench.root, env=bench.env, check=True).stdout


def _peak_megabytes(bench: Bench, job: Job) -> float:
    argv, stdin = job
    peak = int(_output(bench, ([argv[0], "-S", "-c", _METER, *argv], stdin)).splitlines()[-1])
    return peak / (2**20 if sys.platform == "darwin" else 2**10)
