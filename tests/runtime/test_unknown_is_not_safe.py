"""When git, the disk or the state fails, a guard that needs the fact asks, and a gate says "not checked"."""

import os
import shutil

import pytest
from sample_repo import git, judge, write

from agent_hooks.support import limits
from harness import Agent, run_process, script_argv
from shop import Shop, after_shell, blocked_for

BROKEN = {"a.cases": "test_total\n"}


def another_owner(root, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return "dubious ownership"


def corrupt_index(root, monkeypatch):
    write(root, {".git/index": "damaged"})
    return "index"


def missing_filter(root, monkeypatch):
    write(root, {".git/info/attributes": "* filter=gone\n"})
    git(root, "config", "filter.gone.process", "no-such-filter")
    git(root, "config", "filter.gone.required", "true")
    for path in git(root, "ls-files").splitlines():
        os.utime(root / path, (1, 1))
    return "git"


def no_git(root, monkeypatch):
    (root.parent / "bin").mkdir()
    for program in ("sh", "cat", "grep", "sed"):
        (root.parent / "bin" / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(root.parent / "bin"))
    return "git"


every_failure = pytest.mark.parametrize("failure", [another_owner, corrupt_index, missing_filter, no_git])


@every_failure
@pytest.mark.parametrize("command", ["rm -rf src", "git reset --hard", "git checkout -- src"])
def test_a_guard_asks_and_names_the_cause(repo, monkeypatch, failure, command):
    write(repo, {"src/app.py": "x = 2\n"})
    cause = failure(repo, monkeypatch)
    reply = Agent(repo).before_shell(command)
    assert reply.decision == "ask"
    assert cause in reply.reason.partition("It is not known what it would lose, because")[2]


@every_failure
def test_a_call_that_needs_no_fact_still_passes(repo, monkeypatch, failure):
    failure(repo, monkeypatch)
    for command in ("ls src", "rm -rf node_modules", "echo x > src/new.py"):
        assert Agent(repo).before_shell(command).silent


@every_failure
@pytest.mark.faults("git")
def test_the_gates_say_that_they_have_not_checked(tmp_path, monkeypatch, failure):
    shop = Shop(tmp_path)
    agent = shop.agent()
    cause = failure(shop.root, monkeypatch)
    for reply in (agent.shell(changes=BROKEN), agent.stop()):
        assert reply.decision == "pass"
        assert cause in reply.notice.partition("The changes are not checked, because")[2]


@every_failure
def test_where_git_fails_from_the_start_the_files_are_watched_without_it(tmp_path, monkeypatch, failure):
    shop = Shop(tmp_path)
    failure(shop.root, monkeypatch)
    agent = Agent(shop.root)
    assert "the files are watched without git" in agent.start().notice
    agent.prompt()
    agent.shell(changes=BROKEN)
    assert "test_total" in blocked_for(agent.stop())


@pytest.mark.faults("cannot write to .hook-state/")
@pytest.mark.parametrize("has_started", [True, False])
def test_a_full_disk_is_named_by_both_gates(tmp_path, has_started):
    shop = Shop(tmp_path)
    agent = shop.agent() if has_started else Agent(shop.root)
    shop.edit(BROKEN)
    call = agent.payload("PostToolUse", tool_name="Bash", tool_input={"command": "make"})
    for script, payload in (("quality_gate", call), ("stop_gate", agent.payload("Stop"))):
        full_disk = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *script_argv(script, "claude-code")]
        assert "not checked, because agent-hooks cannot write" in run_process(full_disk, payload, shop.root).notice


def test_a_lost_ledger_holds_the_agent_once_and_blames_nobody(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.shell(changes=BROKEN)
    shutil.rmtree(shop.root / ".hook-state")
    after_shell(agent)
    assert "It is not known whose failure this is" in blocked_for(agent.stop())
    assert agent.stop().decision == "pass"


def test_a_large_clean_asks_when_its_time_runs_out(repo, monkeypatch):
    write(repo, {f"scratch/{number}.txt": "" for number in range(50)})
    monkeypatch.setattr(limits, "LOSS_SECONDS", -1)
    verdict = judge(repo, "git clean -fd")
    assert (verdict.decision, verdict.rule) == ("ask", "git.discard")
    assert "It is not known what it would lose" in verdict.reason
