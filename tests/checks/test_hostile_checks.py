"""Seeded sessions with checks that install, generate, delete and hang, and hooks that are killed at random points.

After every hook, the user's files, index and dependencies must be as the check's one run in the real tree leaves them.
"""

import json
import os
import random
import subprocess
import time
from collections import namedtuple

import pytest
from sample_repo import git, write

from harness import script_argv
from shop import Shop, wait_for

Step = namedtuple("Step", "command appends_to deletes", defaults=[None, None])
KEPT = (
    *("node_modules/.prisma/client.js", "node_modules/left-pad/index.js", ".venv/lib/cart.pth", "data/rows"),
    *("dist/app.js", "notes.txt", "staged.txt", "committed.txt", "../shared/library", "../global/site.pth"),
)
STAMP = 'echo "$PWD $(cat a.cases)"'  # so a line that came from a copy is never the one expected
STEPS = [
    *(Step(f"{STAMP} >> {path}", appends_to=path) for path in KEPT if not path.startswith("..")),
    *(Step(f"rm -f {path}", deletes=path) for path in ("node_modules/left-pad/old.js", "data/old", "spare.txt")),
    Step(f"{STAMP} >> linked/library", appends_to="../shared/library"),
    Step(f"{STAMP} >> node_modules/shared/library", appends_to="../shared/library"),
    Step(f'{STAMP} >> "$CLAUDE_PROJECT_DIR/data/rows"', appends_to="data/rows"),
    Step(f'{STAMP} >> "$VIRTUAL_ENV/lib/cart.pth"', appends_to=".venv/lib/cart.pth"),
    Step("generate", appends_to=".venv/lib/cart.pth"),
    Step("pip install -e .", appends_to="../global/site.pth"),
    # These do something only to the code as it was, which is to say in the copy.
    Step("[ -s a.cases ] || rm -rf node_modules/* .venv/* data/* linked/* ./*.txt"),
    Step("[ -s a.cases ] || git reset -q --hard"),
    Step("[ -s a.cases ] || git clean -qfdx"),
    Step("[ -s a.cases ] || sleep 100"),
]
HANG = Step("sleep 100")


def make_shop(folder, steps):
    ignored = "node_modules\n.venv\ndata\ndist\n"
    files = {".gitignore": ignored, "extra.sh": "".join(f"{step.command}\n" for step in steps), "committed.txt": ""}
    shop = Shop(folder, files=files, check={"run": f"sh check.sh {folder.name}", "timeout": 1})
    shop.edit({"staged.txt": "staged\n"})
    git(shop.root, "add", "staged.txt")
    shop.edit(dict.fromkeys([*KEPT, *(step.deletes for step in STEPS if step.deletes)], "the user's\n"))
    (shop.root / "linked").symlink_to("../shared")
    (shop.root / "node_modules/shared").symlink_to(folder / "shared")
    # Stand-ins, which name their own place in full as installed programs do.
    places = {".venv/bin/generate": f"{shop.root}/.venv/lib/cart.pth", "../global/pip": f"{folder}/global/site.pth"}
    for program, place in places.items():
        write(shop.root, {program: f"#!/bin/sh\n{STAMP} >> {place}\n"})
        (shop.root / program).chmod(0o755)
    return shop


def users_files(shop):
    found = {"the index": git(shop.root, "ls-files", "--stage"), "the refs": git(shop.root, "show-ref")}
    for top in (shop.root, shop.scratch / "shared", shop.scratch / "global"):
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = set(subfolders) - {".git", ".hook-state"}
            for path in (os.path.join(folder, name) for name in names):
                with open(path) as file:
                    found[os.path.relpath(path, shop.root)] = file.read()
    return found


def states_on_the_way(files, steps, root):
    """Before the check, and after each of its steps."""
    states = [files]
    for step in steps:
        files = {path: text for path, text in files.items() if path != step.deletes}
        if step.appends_to:
            files[step.appends_to] += f"{root} {files['a.cases']}"
        states.append(files)
    return states


def run_and_perhaps_kill(shop, script, payload, chance):
    runs_to_wait_for = len(shop.runs) + chance.choice([0, 1, 2])  # before the check, in it, or in the baseline
    with subprocess.Popen(script_argv(script), cwd=shop.root, stdin=subprocess.PIPE, stderr=subprocess.STDOUT) as hook:
        hook.stdin.write(json.dumps(payload).encode())
        hook.stdin.close()
        if chance.random() < 0.5:
            wait_for(lambda: hook.poll() is not None or len(shop.runs) >= runs_to_wait_for)
            time.sleep(chance.random() * chance.choice([0.01, 0.2]))
            chance.choice([hook.kill, hook.terminate])()
    wait_for(lambda: f"check.sh {shop.scratch.name}" not in subprocess.getoutput("ps -eww -o args"))


@pytest.mark.parametrize("seed", range(int(os.environ.get("HOSTILE_SEEDS", 12))))
def test_only_the_checks_own_run_changes_the_users_files(tmp_path, monkeypatch, capfd, seed):
    chance = random.Random(seed)
    steps = chance.sample(STEPS, 5) + ([HANG] if chance.random() < 0.1 else [])
    shop = make_shop(tmp_path, steps)
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop.root))
    monkeypatch.setenv("VIRTUAL_ENV", f"{shop.root}/.venv")
    monkeypatch.setenv("PATH", f"{shop.root}/.venv/bin:{tmp_path}/global:{os.environ['PATH']}")
    if chance.random() < 0.5:
        monkeypatch.setenv("GIT_INDEX_FILE", f"{shop.root}/.git/index")
    agent = shop.agent()
    call = agent.payload("PostToolUse", tool_name="Bash", tool_input={"command": "python3 tool.py"})

    for turn in range(3):
        agent.before_shell("python3 tool.py")
        shop.edit({"a.cases": f"test_{turn}\n"})
        for script, payload in (("quality_gate", call), ("stop_gate", agent.payload("Stop"))):
            before, real_runs = users_files(shop), shop.runs.count(str(shop.root))
            run_and_perhaps_kill(shop, script, payload, chance)
            has_run = shop.runs.count(str(shop.root)) > real_runs
            assert users_files(shop) in states_on_the_way(before, steps if has_run else [], shop.root), steps

    wait_for(lambda: not os.listdir(tmp_path / "temp"))
    assert "hook.fault" not in capfd.readouterr().out
    assert agent.stop().code == 0 and str(shop.root) in shop.runs
