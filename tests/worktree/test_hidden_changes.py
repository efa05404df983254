"""A breaking edit runs the checks, also where `git status` does not show it in the usual way."""

import json
import os
import sys

import pytest
from sample_repo import commit_all, git, write

from guard_tables import outcome
from harness import hook
from shop import Shop, blocked_for

BROKEN = {"a.cases": "test_total\n"}
NEW = "1 new failure since your edits: test_cart.py::test_total"


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_a_file_that_git_is_told_to_overlook(tmp_path, flag):
    shop = Shop(tmp_path)
    git(shop.root, "update-index", flag, "a.cases")
    agent = shop.agent()
    assert NEW in agent.shell(changes=BROKEN).context
    assert NEW in blocked_for(agent.stop())


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_deleting_an_overlooked_edit_asks(repo, flag):
    git(repo, "update-index", flag, "src/app.py")
    assert outcome(repo, "rm -rf src") == "pass"
    write(repo, {"src/app.py": "x = 2\n"})
    assert outcome(repo, "rm -rf src") == "delete.uncommitted"


def test_a_submodule_whose_changes_git_ignores(tmp_path):
    write(tmp_path / "library", {"c.cases": ""})
    commit_all(tmp_path / "library")
    shop = Shop(tmp_path, files={"extra.sh": "cd library\n"})
    git(shop.root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library")
    git(shop.root, "config", "-f", ".gitmodules", "submodule.library.ignore", "dirty")
    commit_all(shop.root)
    agent = shop.agent()
    agent.shell(changes={"library/c.cases": "test_total\n"})
    assert "test_total" in blocked_for(agent.stop())


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_a_repos_first_commit(tmp_path, object_format):
    shop = Shop(tmp_path, git=False)
    git(shop.root, "init", "-q", f"--object-format={object_format}")
    agent = shop.agent()
    shop.edit(BROKEN)
    commit_all(shop.root)
    agent.shell()
    assert NEW in blocked_for(agent.stop())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_root_that_is_not_utf8(tmp_path):
    shop = Shop(tmp_path, name=os.fsdecode(b"caf\xe9"))

    def send(script, event, **fields):
        payload = json.dumps({"session_id": "one", "hook_event_name": event, "cwd": f"{tmp_path}/ROOT", **fields})
        return hook(shop.root, script, payload.encode().replace(b"ROOT", b"caf\xe9"), "claude-code")

    call = {"tool_name": "Write", "tool_input": {"file_path": f"{tmp_path}/ROOT/a.cases"}}
    send("session_context", "SessionStart")
    assert send("path_guard", "PreToolUse", **call).silent
    shop.edit(BROKEN)
    send("quality_gate", "PostToolUse", **call)
    assert NEW in blocked_for(send("stop_gate", "Stop"))
