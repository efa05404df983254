"""`checks.push`: the checks that are still waiting run before code goes out. No command here is executed."""

import re

import pytest
from sample_repo import commit_all, git

from harness import Agent, agent_hooks
from shop import Shop

BROKEN = {"a.cases": "test_total\n"}


def broken(tmp_path, **settings):
    shop = Shop(tmp_path, **{"check": {"on": "stop"}, **settings})
    agent = shop.agent()
    agent.shell(changes=BROKEN)
    return shop, agent


@pytest.mark.parametrize("command", ["git push", "git commit -am x && git push -u origin HEAD", "gh pr create --fill"])
def test_a_new_failure_asks(tmp_path, command):
    shop, agent = broken(tmp_path)
    commit_all(shop.root)
    reply = agent.before_shell(command)
    assert (reply.decision, reply.reason.split()[0]) == ("ask", "[checks.push]")
    assert "test_cart.py::test_total" in reply.reason
    assert ("Also [outbound.forge]" in reply.reason) == command.startswith("gh")
    assert agent.stop().decision == "block"
    assert len(shop.runs) == 2  # the stop reuses the result and its baseline


def test_the_sessions_own_commits_stay_its_own_through_a_merge(tmp_path):
    shop, agent = broken(tmp_path)
    git(shop.root, "checkout", "-qb", "topic")
    commit_all(shop.root)
    for step in (["status"], ["checkout", "main"], ["merge", "topic"]):
        git(shop.root, *step)
        agent.shell()
    assert agent.before_shell("git push").reason.startswith("[checks.push]")


def test_a_pull_request_through_a_tool_asks_too(tmp_path):
    _, agent = broken(tmp_path)
    reply = agent.send("command_policy", "PreToolUse", tool_name="mcp__github__create_pull_request", tool_input={})
    assert "[checks.push]" in reply.reason


@pytest.mark.parametrize(
    "command",
    [
        "git push --dry-run",
        "git push origin :old",
        "echo git push",
        "git -C /tmp push",
        "gh pr view",
        "cat .env; git push",
    ],
)
def test_nothing_runs_for_a_look_alike_or_a_denied_call(tmp_path, command):
    shop, agent = broken(tmp_path)
    assert "checks.push" not in agent.before_shell(command).stdout
    assert shop.runs == []


def test_older_failures_and_an_untouched_tree_pass(tmp_path):
    shop = Shop(tmp_path, files={"b.cases": "test_old\n"}, check={"on": "stop"})
    agent = shop.agent()
    assert agent.before_shell("git push").silent
    assert shop.runs == []
    agent.shell(changes={"a.cases": "\n"})
    assert agent.before_shell("git push").silent


def test_a_check_that_cannot_finish_lets_it_pass_with_a_notice(tmp_path):
    _, agent = broken(tmp_path, check={"on": "stop", "run": "sleep 60", "timeout": 0.2})
    reply = agent.before_shell("git push")
    assert (reply.decision, "not checked, because it timed out" in reply.notice) == ("pass", True)


def test_a_check_may_outlast_the_guards_own_deadline(tmp_path):
    _, agent = broken(tmp_path, check={"on": "stop", "run": "! grep . a.cases || { sleep 11; false; }"})
    assert agent.before_shell("git push").reason.startswith("[checks.push]")


@pytest.mark.parametrize(("decision", "runs"), [("pass", 0), ("deny", 2)])
def test_the_config_decides(tmp_path, decision, runs):
    shop, agent = broken(tmp_path, rules={"checks.push": decision})
    assert (agent.before_shell("git push").decision, len(shop.runs)) == (decision, runs)


def test_it_can_be_approved_where_the_host_has_no_dialog(tmp_path):
    shop, _ = broken(tmp_path)
    codex = Agent(shop.root, host="codex")
    codex.prompt(re.search(r"approve \w+", codex.before_shell("git push").reason)[0])
    assert codex.before_shell("git push").decision == "pass"


def test_explain_runs_no_check(tmp_path):
    shop, _ = broken(tmp_path)
    assert "push" in agent_hooks("explain", "git push", cwd=shop.root).stdout
    assert shop.runs == []
