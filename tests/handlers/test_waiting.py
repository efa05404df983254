"""Waiting is a budget, and the agent hears nothing twice."""

import json
import time
from types import SimpleNamespace

import pytest

from agent_hooks import Event
from agent_hooks.checks import pacing
from agent_hooks.handlers import quality_gate
from agent_hooks.hosts import HOSTS
from agent_hooks.project.project import Project
from harness import Agent, agent_hooks, configure
from shop import Shop

CHECK = "sh check.sh"


@pytest.fixture
def edit_at(monkeypatch):
    """An edit at a given second of the session, so that no test hangs on this machine's speed."""
    clock = SimpleNamespace(time=time.time)
    monkeypatch.setattr(pacing, "time", clock)

    def edit(shop, second, text):
        clock.time = lambda: 1e9 + second
        shop.edit({"a.cases": text})
        call = {"tool": "Edit", "tool_input": {"file_path": "a.cases"}}
        return quality_gate.handle(Event("PostToolUse", project=Project(shop.root), session_id="one", **call))

    return edit


def test_sixteen_quick_edits_cost_a_one_second_suite_three_runs(tmp_path, edit_at):
    shop = Shop(tmp_path, files={"extra.sh": "sleep 1\n"}, check={"on": "auto"})
    agent = shop.agent()
    told = [edit_at(shop, second, "test_total\n" + "\n" * second).context for second in range(15)]
    edit_at(shop, 15, "\n")
    assert agent.stop().silent
    assert (len(shop.runs), len(list(filter(None, told)))) == (3, 1)


def test_it_runs_again_once_the_wait_has_been_earned(tmp_path, edit_at):
    shop = Shop(tmp_path, files={"extra.sh": "sleep 0.6\n"}, check={"on": "auto"})
    shop.agent()
    for second in (0, 1, 3600, 3601):
        edit_at(shop, second, "\n" * (second + 1))
    assert len(shop.runs) == 2


def test_an_instant_check_always_runs(tmp_path, edit_at, monkeypatch):
    monkeypatch.setattr(pacing.limits, "INSTANT_CHECK_SECONDS", 9)
    shop = Shop(tmp_path, check={"on": "auto"})
    shop.agent()
    for number in range(1, 4):
        edit_at(shop, 0, "\n" * number)
    assert len(shop.runs) == 3


def test_a_check_that_is_known_to_be_slow_is_not_started(tmp_path, edit_at, monkeypatch):
    monkeypatch.setattr(pacing.limits, "QUICK_CHECK_SECONDS", 0.5)
    shop = Shop(tmp_path, files={"extra.sh": "sleep 0.6\n"}, check={"on": "auto"})
    agent_hooks("check", shop.root)
    shop.agent()
    edit_at(shop, 0, "\n")
    assert len(shop.runs) == 1


HANGS_ON_REQUEST = {"extra.sh": "[ ! -f hang ] || sleep 60\n"}


def stop_after(agent, changes):
    agent.prompt()
    agent.shell(changes=changes)
    return agent.stop()


def test_a_suite_that_never_finishes_is_waited_for_twice_and_then_once_in_a_session(tmp_path):
    shop = Shop(tmp_path, files={**HANGS_ON_REQUEST, "hang": ""}, check={"on": "stop", "timeout": 0.5})
    agent = shop.agent()
    first, *later = (stop_after(agent, {"a.cases": "\n" * lines}).notice for lines in (1, 2, 3))
    assert "tests: not checked, because it timed out" in first and "a narrower `run`" in first
    assert all("so this session no longer runs it" in notice for notice in later) and len(shop.runs) == 2
    another = shop.agent("two")
    for lines in (1, 2):
        stop_after(another, {"b.cases": "\n" * lines})
    assert len(shop.runs) == 3


@pytest.mark.parametrize(("has_finished_before", "hangs"), [(False, 1), (True, 2)])
def test_a_check_is_run_again_after_a_hang(tmp_path, has_finished_before, hangs):
    shop = Shop(tmp_path, files=HANGS_ON_REQUEST, check={"on": "stop", "timeout": 2})
    if has_finished_before:
        assert agent_hooks("check", shop.root).returncode == 0
    agent = shop.agent()
    for number in range(hangs):
        assert "it timed out" in stop_after(agent, {"hang": str(number)}).notice
    (shop.root / "hang").unlink()
    assert stop_after(agent, {"a.cases": "test_total\n"}).decision == "block"


def test_the_agent_is_told_only_what_has_changed(tmp_path):
    agent = Shop(tmp_path).agent()
    assert "test_a" in agent.shell(changes={"a.cases": "test_a\n"}).context
    assert agent.shell(changes={"a.cases": "test_a\n\n"}).silent
    more = agent.shell(changes={"a.cases": "test_a\ntest_b\n"}).context
    assert ("test_b" in more, "test_a" in more) == (True, False)
    fewer = agent.shell(changes={"a.cases": "test_b\n"}).context
    assert fewer == "[checks] tests: of the failures reported earlier, 1 fixed and 1 left."
    assert agent.shell(changes={"a.cases": "\n"}).silent
    assert "test_b" in agent.shell(changes={"a.cases": "test_b\n"}).context


def result_fields(host, code, folder):
    transcript = folder / "rollout-1.jsonl"
    transcript.write_text(json.dumps({"payload": {"type": "item_completed", "item": {"id": "c1", "exit_code": code}}}))
    exit_line = f"Exit Code: {code}\n" if code else ""
    return {
        "claude-code": {"error": "Exit code 1"} if code else {"tool_response": {"stdout": "", "interrupted": False}},
        "codex": {"tool_response": "", "tool_use_id": "c1", "transcript_path": str(transcript)},
        "copilot": {"tool_result": {"text_result_for_llm": f"ok\n<shellId: 0 completed with exit code {code}>"}},
        "cursor": {"tool_output": json.dumps({"exitCode": code})},
        "devin": {"tool_response": {"success": True, "output": f"ok\n\nExit code: {code}"}},
        "gemini": {"tool_response": {"llmContent": f"Output: ok\n{exit_line}Process Group PGID: 7"}},
    }[host]


def runs_after_the_agents_own(tmp_path, command, fields, host="claude-code", meanwhile=None, **check):
    shop = Shop(tmp_path, check={"on": "stop", **check}, files={"api/check.sh": ""})
    agent = shop.agent()
    agent.shell(changes={"a.cases": "\n", "api/a.txt": ""})
    shop.edit(meanwhile or {})
    call = {"tool_name": "Bash", "tool_input": {"command": command}, **fields}
    Agent(shop.root, host=host).send("quality_gate", HOSTS[host].usual_name("PostToolUse"), **call)
    assert agent.stop().decision == "pass"
    return len(shop.runs)


@pytest.mark.parametrize("code", [0, 1])
@pytest.mark.parametrize("host", HOSTS)
def test_the_agents_own_run_counts_where_the_host_shows_that_it_passed(tmp_path, host, code):
    assert runs_after_the_agents_own(tmp_path, CHECK, result_fields(host, code, tmp_path), host) == code


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        *((command, True) for command in (f"{CHECK} 2>&1", f"cd . && {CHECK}")),
        *((f"{CHECK}{tail}", False) for tail in (" | tail", " || true", " -k one", " &", "; true")),
        *((command, False) for command in (f"cd api && {CHECK}", f"SKIP=1 {CHECK}", f"echo {CHECK}")),
    ],
)
def test_it_must_be_the_very_same_check(tmp_path, command, counts):
    assert runs_after_the_agents_own(tmp_path, command, result_fields("claude-code", 0, tmp_path)) == int(not counts)


def test_it_does_not_count_if_a_parallel_call_changed_the_tree(tmp_path):
    agent = Shop(tmp_path, check={"on": "stop"}).agent()
    agent.before_shell(CHECK)
    agent.write("a.cases", "test_total\n")
    call = {"tool_name": "Bash", "tool_input": {"command": CHECK}, **result_fields("claude-code", 0, tmp_path)}
    agent.send("quality_gate", "PostToolUse", **call)
    assert agent.stop().decision == "block"


def test_it_does_not_count_in_the_background_or_on_a_tree_that_changed_meanwhile(tmp_path):
    launched = {"tool_response": {"stdout": "", "backgroundTaskId": "b1"}}
    assert runs_after_the_agents_own(tmp_path / "one", CHECK, launched) == 1
    passed = result_fields("claude-code", 0, tmp_path)
    assert runs_after_the_agents_own(tmp_path / "two", CHECK, passed, meanwhile={"b.cases": "\n"}) == 1


def test_a_missing_linter_beside_a_working_check_is_named_at_one_stop(tmp_path):
    shop = Shop(tmp_path)
    configure(shop.root, checks=[{"run": CHECK, "on": "stop"}, {"run": "no-such-linter", "on": "stop"}])
    agent, notices = shop.agent(), []
    for text in ("\n", "\n\n"):
        agent.shell(changes={"a.cases": text})
        notices.append(agent.stop().notice)
    assert ["could not run" in notice for notice in notices] == [True, False]
