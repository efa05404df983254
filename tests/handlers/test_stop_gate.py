"""The stop gate blocks for the session's own failures, and never for ever."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from sample_repo import commit_all, git, write

from agent_hooks.project.project import Project
from harness import Agent, configure, log_lines
from shop import Shop, after_shell, blocked_for

BROKEN = {"a.cases": "test_total\n"}


def test_a_shell_edit_is_blocked_by_name_and_released_by_its_repair(tmp_path):
    agent = Shop(tmp_path).agent()
    assert "test_cart.py::test_total" in agent.shell(changes=BROKEN).context
    assert agent.stop().reason == (
        "[stop.checks] tests: 1 new failure since your edits: test_cart.py::test_total.\n"
        "  FAILED test_cart.py::test_total - wrong total\n"
        "Reproduce with `sh check.sh`.\n"
        "Fix this before you finish, or tell the user why you cannot. (Block 1 of 3.)"
    )
    assert "Block 2" in agent.stop(stop_hook_active=True).reason
    assert agent.shell(changes={"a.cases": "\n"}).silent
    assert agent.stop(stop_hook_active=True).silent


def test_it_lets_go_at_the_cap_and_counts_afresh_in_the_next_turn(tmp_path):
    shop = Shop(tmp_path, stop={"max_blocks": 1})
    agent = shop.agent()
    agent.shell(changes=BROKEN)
    assert blocked_for(agent.stop())
    released = agent.stop()
    assert released.decision == "pass" and "still fail" in released.notice and "test_total" in released.notice
    assert log_lines(shop.root)[-1]["event"] == "released"
    assert agent.stop().decision == "pass"
    assert "test_total" in agent.prompt("What is this?").context
    assert agent.stop().silent  # this turn changed nothing
    agent.prompt()
    agent.shell(changes={"b.cases": "\n"})
    assert "Block 1 of 1" in agent.stop().reason
    assert "Reproduce with" in released.notice
    assert agent.stop().notice.splitlines()[1:] == ["tests: 1 failure still: test_cart.py::test_total."]


@pytest.mark.parametrize("wrapper", ["{}", "Stop hook feedback:\n{}", "A wrapper that no host is known to use: {}"])
def test_a_block_sent_back_as_a_prompt_does_not_restart_the_count(tmp_path, wrapper):
    agent = Shop(tmp_path, stop={"max_blocks": 1}).agent()
    agent.shell(changes=BROKEN)
    agent.prompt(wrapper.format(agent.stop().reason))
    agent.shell(changes={"a.cases": "test_other\n"})
    assert "still fail" in agent.stop().notice


@pytest.mark.parametrize(("host", "blocks_again"), [("claude-code", True), ("gemini", False)])
def test_a_prompt_that_interrupts_a_block_restarts_the_count_where_it_must_be_typed(tmp_path, host, blocks_again):
    agent = Shop(tmp_path, stop={"max_blocks": 1}).agent()
    agent.shell(changes=BROKEN)
    assert blocked_for(agent.stop())
    Agent(agent.root, host=host).prompt("Try another way")
    agent.shell(changes={"a.cases": "test_other\n"})
    assert (agent.stop().decision == "block") == blocks_again


def test_cursor_abort_and_loop_count(tmp_path):
    agent = Shop(tmp_path).agent()
    agent.shell(changes=BROKEN)
    cursor = Agent(agent.root, host="cursor")
    fields = {"conversation_id": "one", "cursor_version": "2", "workspace_roots": [str(agent.root)]}
    assert cursor.send("stop_gate", "stop", status="aborted", loop_count=0, **fields).json == {}
    assert "followup_message" not in cursor.send("stop_gate", "stop", status="completed", loop_count=3, **fields).json
    assert "test_total" in cursor.send("stop_gate", "stop", status="completed", **fields).json["followup_message"]


def test_an_agent_that_waits_for_a_background_task_is_told_once(tmp_path):
    agent = Shop(tmp_path).agent()
    agent.shell(changes=BROKEN)
    assert blocked_for(agent.stop(background_tasks=[{"id": "1"}]))
    assert agent.stop(background_tasks=[{"id": "1"}]).silent


@pytest.mark.faults("not valid JSON")
def test_an_unknown_session_a_count_that_cannot_be_saved_and_an_own_fault_never_block(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.shell(changes=BROKEN)
    assert Agent(shop.root, "stranger").stop("All tests pass.").silent
    (shop.root / ".hook-state/sessions/one/holds.json").mkdir()
    assert "still fail" in agent.stop().notice
    shop.edit({"agent-hooks.json": "{"})
    faulty = agent.stop()
    assert faulty.decision == "pass" and "[hook.fault]" in faulty.notice


def test_an_older_failure_is_mentioned_once_and_a_new_one_beside_it_blocks(tmp_path):
    agent = Shop(tmp_path, files={"b.cases": "test_old\n"}).agent()
    assert "1 older failure (test_cart.py::test_old)" in agent.shell(changes={"a.cases": "\n"}).context
    assert agent.stop().silent
    agent.prompt()
    agent.shell(changes=BROKEN)
    reason = agent.stop().reason
    assert "1 new failure" in reason and "Not counted: 1 older failure" in reason and "test_old" not in reason


def test_unnamed_failures_are_compared_by_line_whatever_their_numbers(tmp_path):
    files = {"app.txt": "TODO old\n"}
    agent = Shop(tmp_path, files=files, check={"run": "! grep -Hn TODO app.txt"}).agent()
    agent.shell(changes={"app.txt": "\n\nTODO old\n"})
    assert agent.stop().decision == "pass"
    agent.shell(changes={"app.txt": "\n\nTODO old\nTODO new\n"})
    reason = agent.stop().reason
    assert "app.txt:4:TODO new" in reason and "TODO old" not in reason


def test_the_baseline_has_the_users_uncommitted_work_and_touches_none_of_it(tmp_path):
    shop = Shop(tmp_path, files={"gone.cases": "test_gone\n"}, check={"on": "stop"})
    shop.edit({"b.cases": "stashed\n"})
    git(shop.root, "stash", "-q")
    shop.edit({"a.cases": "test_dirty\n", "new.cases": "test_untracked\n", "b.cases": "test_staged\n"})
    git(shop.root, "add", "b.cases")
    agent = shop.agent()
    assert shop.runs == []
    (shop.root / "gone.cases").rename(shop.root / "moved.cases")
    agent.shell(changes={"a.cases": "test_dirty\ntest_total\n", "new.cases": "\ntest_untracked\n"})

    def files():
        paths = [path for path in shop.root.rglob("*") if path.is_file() and ".hook-state" not in path.parts]
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    before = files()
    assert blocked_for(agent.stop()).endswith("1 new failure since your edits: test_cart.py::test_total.")
    assert files() == before
    assert not os.path.exists(shop.runs[-1])


def test_no_baseline_runs_while_the_checks_pass(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.shell(changes={"a.cases": "\n"})
    assert agent.stop().silent and shop.runs == [str(shop.root)]


def python_project(root, folder):
    test = "import unittest\nclass T(unittest.TestCase):\n    def test_total(self):\n"
    test += "        import cart\n        self.assertEqual(cart.TOTAL, 1)\n"
    write(root, {f"{folder}/cart/__init__.py": "TOTAL = 1\n", "tests/test_cart.py": test, ".gitignore": ".venv\n"})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root / ".venv"], check=True)
    commit_all(root)
    return next(root.glob(".venv/lib/*/site-packages"))


FINDER = """\
import sys
from importlib.util import spec_from_file_location
MAPPING = {"cart": %r}
class Finder:
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, MAPPING[name] + "/__init__.py") if name in MAPPING else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("install", ["path", "finder", "none"])
def test_the_baseline_imports_what_the_project_did_with_the_changes_undone(tmp_path, install):
    root = tmp_path / "project"
    site = python_project(root, "src")
    if install == "path":
        write(site, {"cart.pth": f"{root}/src\n"})
    elif install == "finder":
        write(site, {"cart.pth": "import __editable__cart\n", "__editable__cart.py": FINDER % f"{root}/src/cart"})
    agent = Agent(root).begin()
    agent.shell(changes={"src/cart/__init__.py": "TOTAL = 2\n"})
    # A package that was never installed failed to import before, too.
    assert agent.stop().decision == ("pass" if install == "none" else "block")


def test_installing_a_missing_module_releases_the_agent(tmp_path):
    root = tmp_path / "project"
    site = python_project(root, ".")
    agent = Agent(root).begin()
    agent.shell(changes={"cart/__init__.py": "from prices import TOTAL\n"})
    assert "No module named 'prices'" in agent.stop().reason
    write(site, {"prices.py": "TOTAL = 1\n"})
    agent.shell("pip install prices")
    assert agent.stop().silent


def test_what_the_user_breaks_between_turns_is_not_the_agents(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.shell(changes={"a.cases": "\n"})
    agent.stop()
    shop.edit({"a.cases": "test_by_hand\n"})
    agent.prompt()
    agent.shell(changes={"a.cases": "test_by_hand\n\n"})
    assert agent.stop().decision == "pass"


def test_with_only_file_tools_only_the_named_files_are_the_agents(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.write("b.cases", "\n")
    agent.prompt()
    shop.edit({"b.cases": "test_by_hand\n"})
    agent.write("a.cases", "\n")
    assert agent.stop().decision == "pass"
    agent.write("a.cases", "test_total\n")
    assert "test_by_hand" not in blocked_for(agent.stop())


def test_without_the_quality_gate_any_change_in_the_turn_counts(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    shop.edit(BROKEN)
    assert "test_total" in blocked_for(agent.stop())


def test_what_a_checkout_brings_is_not_the_agents_but_its_commits_are(tmp_path):
    shop = Shop(tmp_path)
    git(shop.root, "checkout", "-qb", "theirs")
    shop.edit({"b.cases": "test_theirs\n"})
    commit_all(shop.root)
    git(shop.root, "checkout", "-q", "main")
    agent = shop.agent()
    git(shop.root, "checkout", "-q", "theirs")
    shop.edit(BROKEN)
    commit_all(shop.root)
    git(shop.root, "checkout", "-qb", "mine")
    after_shell(agent)
    assert blocked_for(agent.stop()).endswith("1 new failure since your edits: test_cart.py::test_total.")


def test_a_rebase_leaves_the_agent_its_own_commits(tmp_path):
    shop = Shop(tmp_path)
    git(shop.root, "branch", "mine")
    shop.edit({"b.cases": "test_theirs\n"})
    commit_all(shop.root)
    git(shop.root, "checkout", "-q", "mine")
    agent = shop.agent()
    shop.edit(BROKEN)
    commit_all(shop.root)
    after_shell(agent)
    git(shop.root, "rebase", "-q", "main")
    after_shell(agent)
    assert blocked_for(agent.stop()).endswith("1 new failure since your edits: test_cart.py::test_total.")


def test_another_sessions_failure_is_not_ours(tmp_path):
    shop = Shop(tmp_path)
    ours, theirs = shop.agent(), shop.agent("two")
    ours.shell(changes={"a.cases": "\n"})
    theirs.shell(changes={"b.cases": "test_theirs\n"})
    ours.shell()
    assert ours.stop().decision == "pass"
    assert "test_theirs" in blocked_for(theirs.stop())


def test_a_file_taken_for_ours_goes_back_to_the_session_that_wrote_it(tmp_path):
    shop = Shop(tmp_path)
    ours, theirs = shop.agent(), shop.agent("two")
    shop.edit({"b.cases": "test_theirs\n"})
    ours.shell()
    theirs.write("b.cases", "test_theirs\n")
    assert ours.stop().decision == "pass"
    assert "test_theirs" in blocked_for(theirs.stop())


@pytest.mark.parametrize("place", ["shop/.claude/worktrees/topic", "beside"])
def test_a_worktree_entered_mid_turn_is_checked_on_its_own(tmp_path, place):
    shop = Shop(tmp_path)
    agent, other = shop.agent(), shop.agent("two")
    agent.cwd = shop.root.parent / place
    git(shop.root, "worktree", "add", "-q", str(agent.cwd))
    agent.shell(changes=BROKEN)
    assert shop.runs[0] == str(agent.cwd)
    other.shell()
    assert other.stop().silent
    agent.cwd = shop.root
    assert "test_total" in blocked_for(agent.stop())
    shutil.rmtree(shop.root.parent / place)
    assert agent.stop().silent


def test_older_work_in_an_entered_worktree_stays_the_users(tmp_path):
    shop, worktree = Shop(tmp_path), tmp_path.resolve() / "beside"
    git(shop.root, "worktree", "add", "-q", str(worktree))
    write(worktree, {"b.cases": "test_dirty\n", "notes/idea.md": "Mine.\n"})
    agent = shop.agent()
    agent.cwd = worktree
    agent.shell(changes={"a.cases": "\n"})
    assert agent.stop().decision == "pass"
    assert agent.before_shell("rm -rf notes").decision == "ask"


def test_a_protected_file_that_changes_unseen_is_told_once_to_each_and_kept(tmp_path):
    shop = Shop(tmp_path, files={"generated/api.py": "old\n", ".env": "A=1\n"})
    agent = shop.agent()
    told = agent.shell("node fix.mjs", {"generated/api.py": "new\n", ".env": "A=hunter2hunter2\n"}).context
    assert ".env, generated/api.py" in told
    assert agent.shell("node fix.mjs", {"generated/api.py": "newer\n"}).silent
    stop = agent.stop()
    assert stop.decision == "pass" and ".env, generated/api.py" in stop.notice
    assert agent.stop().silent
    assert (shop.root / "generated/api.py").read_text() == "newer\n"
    assert not any(b"hunter2" in path.read_bytes() for path in shop.state_files())


def test_a_protected_file_that_a_check_rewrites_is_told_too(tmp_path):
    agent = Shop(tmp_path, files={"generated/api.txt": "old\n", "extra.sh": "echo new > generated/api.txt\n"}).agent()
    agent.shell(changes={"a.cases": "\n"})
    assert "generated/api.txt" in agent.stop().notice


def test_the_closing_line_sums_up_the_session(tmp_path):
    shop = Shop(tmp_path)
    checks = json.loads((shop.root / "agent-hooks.json").read_text())["checks"]
    configure(shop.root, checks=[*checks, {"name": "slow", "run": "true", "on": "stop"}])
    agent = shop.agent()
    agent.shell(changes={"b.cases": "\n"})
    agent.stop()
    shop.edit({"b.cases": "\n\n"})
    agent.prompt()
    agent.shell(changes=BROKEN)
    agent.before_shell("cat .env")
    runs = shop.runs
    assert agent.end().silent and shop.runs == runs
    [line] = log_lines(shop.root, "session-audit.log")
    assert (line["event"], line["session_id"], line["reason"]) == ("SessionEnd", "one", "other")
    assert line["summary"] == {
        "files_changed": 2,
        "files": ["a.cases", "b.cases"],
        "calls_stopped": 1,
        "asks": 0,
        "approvals": 0,
        "checks": {"tests": "failed", "slow": "not_run"},
    }


def test_the_closing_line_has_a_checks_latest_status_among_worktrees(repo):
    session = Project(repo).state.session("one")
    for checkouts in ("ab", "ba"):
        for checkout, status in zip(checkouts, ("failed", "passed")):
            session.note_check(checkout, "key", "tests", status)
            time.sleep(0.02)
        assert session.check_statuses() == {"tests": "passed"}


def test_the_closing_line_counts_approvals(tmp_path):
    shop = Shop(tmp_path)
    agent = Agent(shop.root, host="codex").begin()
    code = agent.before_shell("git push --force").reason.partition("approve ")[2].split()[0].strip('`."')
    agent.prompt(f"approve {code}")
    agent.end()
    assert log_lines(shop.root, "session-audit.log")[0]["summary"]["approvals"] == 1
