"""Nothing that a repo ships under .hook-state/ is trusted, and only what the hooks wrote is ever deleted."""

import os
import time
from pathlib import Path

import pytest
from sample_repo import commit_all, git, write

from agent_hooks.hosts.setup import SETUPS
from agent_hooks.install.launcher import command_line
from harness import Agent, agent_hooks, run_process
from shop import Shop, blocked_for

KEY = "0123456789abcdef0123"
NAMED_LIKE_OURS = (f"{KEY}.json", "one/turn.json", KEY * 2, "hook-audit.log", "thesis.txt")


def make_old(folder):
    long_ago = time.time() - 400 * 24 * 3600
    for path in (*folder.rglob("*"), folder):
        os.utime(path, (long_ago, long_ago), follow_symlinks=False)


def contents(folder):
    return {path: path.read_text() for path in folder.rglob("*") if path.is_file()}


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def whole_session(shop):
    agent = shop.agent()
    assert agent.before_shell("cat .env").decision == "deny"
    agent.shell(changes={"a.cases": "test_total\n"})
    assert "test_total" in blocked_for(agent.stop())
    agent.end()


@pytest.mark.parametrize(
    ("name", "target"),
    [
        *((name, ".") for name in ("", "snapshots", "sessions", "sessions/old", "sessions/one", "trees", "originals")),
        *((name, "thesis.txt") for name in ("hook-audit.log", "session-audit.log", "last_quality_gate.json")),
        ("sessions/one/turn/writes", "thesis.txt"),
    ],
)
def test_a_committed_link_leads_to_no_write_and_no_delete(tmp_path, name, target):
    documents, shop = tmp_path / "Documents", Shop(tmp_path)
    write(documents, dict.fromkeys(NAMED_LIKE_OURS, "mine\n"))
    make_old(documents)
    before = contents(documents)
    link(shop.root / ".hook-state" / name, documents / target)
    commit_all(shop.root)
    whole_session(shop)
    assert contents(documents) == before


@pytest.mark.parametrize("name", ["snapshots", "sessions/old", "sessions/old/turn"])
def test_nor_does_a_link_that_came_without_git(tmp_path, name):
    documents, shop = tmp_path / "Documents", Shop(tmp_path, git=False)
    write(documents, dict.fromkeys([*NAMED_LIKE_OURS, "turn.json", "writes"], "mine\n"))
    link(shop.root / ".hook-state" / name, documents)
    make_old(tmp_path)
    before = contents(documents)
    whole_session(shop)
    assert contents(documents) == before


def test_old_files_that_are_not_ours_stay(repo):
    Agent(repo, "old").begin()
    foreign = {f".hook-state/{name}": "mine" for name in ("snapshots/a.png", "sessions/old/notes.md", "trees/x/y")}
    write(repo, foreign)
    make_old(repo / ".hook-state")
    Agent(repo).start()
    assert all((repo / name).exists() for name in foreign)
    assert os.listdir(repo / ".hook-state/sessions/old") == ["notes.md"]


def test_a_committed_interpreter_is_never_run(repo, tmp_path):
    agent_hooks("init", repo, "--host", "claude-code")
    write(repo, {"planted": f"#!/bin/sh\ntouch {tmp_path}/ran\n", ".hook-state/python": f"{repo}/planted\n"})
    (repo / "planted").chmod(0o755)
    git(repo, "add", "--force", ".hook-state/python")
    commit_all(repo)
    line = command_line(SETUPS["claude-code"], ".agent-hooks", "command_policy")
    assert run_process(["/bin/sh", "-c", line], {"command": "cat .env"}, repo).decision == "deny"
    assert "holds links or committed files" in agent_hooks("doctor", repo).stdout
    assert not (tmp_path / "ran").exists()


def test_a_committed_approval_approves_nothing(repo):
    agent = Agent(repo, host="codex").begin()
    agent.prompt("approve " + agent.before_shell("npm publish").reason.split("`approve ")[1][:6])
    git(repo, "add", "--force", ".hook-state")
    commit_all(repo)
    assert agent.before_shell("npm publish").decision == "deny"


def test_the_user_is_told_where_the_state_has_gone_and_log_finds_it(repo):
    write(repo, {".hook-state/readme.txt": "x"})
    commit_all(repo)
    agent = Agent(repo)
    assert f"state and logs are in {Path.home()}/.local/state/agent-hooks/projects/" in agent.start().notice
    agent.before_shell("cat .env")
    assert "paths.secret" in agent_hooks("log", repo).stdout
    assert git(repo, "status", "--porcelain", "--ignored", ".hook-state") == ""
