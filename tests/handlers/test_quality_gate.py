"""When checks run, what their results belong to, and what is said of them."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from sample_repo import commit_all, git

from agent_hooks import Event
from agent_hooks.handlers import quality_gate
from agent_hooks.project.project import Project
from harness import Agent, configure, hook, script_argv
from shop import Shop, after_shell, blocked_for, wait_for


def is_running(pipe):
    """A killed process can linger as a zombie, but it no longer holds the pipe open."""
    try:
        os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
    except OSError:
        return False
    return True


def test_an_unchanged_staged_committed_or_restored_tree_is_not_checked_again(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.shell()
    assert shop.runs == []
    (shop.root / "link").symlink_to("a.cases")
    agent.shell(changes={"a.cases": "\n", "new.txt": "x"})
    agent.shell(changes={"a.cases": "\n"})
    git(shop.root, "add", "-A")
    after_shell(agent)
    commit_all(shop.root)
    after_shell(agent)
    agent.stop()
    assert len(shop.runs) == 1
    agent.shell(changes={"a.cases": "\n\n"})
    agent.shell(changes={"a.cases": "\n"})
    agent.stop()
    assert len(shop.runs) == 2


def test_an_edit_that_keeps_size_and_time_counts(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.shell(changes={"a.cases": "\n\n"})
    before = (shop.root / "a.cases").stat()
    shop.edit({"a.cases": "t\n"})
    os.utime(shop.root / "a.cases", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "new failure" in after_shell(agent).context


def test_a_checks_output_files_are_not_changes(tmp_path):
    shop = Shop(tmp_path, files={"extra.sh": "mkdir -p coverage; echo $$ | tee report.xml coverage/view.js\n"})
    agent = shop.agent()
    agent.shell(changes={"a.cases": "\n"})
    agent.shell("sh check.sh", {"report.xml": "from the agent's own run"})
    assert agent.stop().silent and len(shop.runs) == 1


def test_a_tracked_file_is_output_once_two_runs_have_changed_it(tmp_path):
    shop = Shop(tmp_path, files={"extra.sh": "echo $$ > tracked.txt\n", "tracked.txt": ""})
    agent = shop.agent()
    agent.shell(changes={"a.cases": "\n"})
    after_shell(agent)
    after_shell(agent)
    assert agent.stop().silent and len(shop.runs) == 2
    agent.shell(changes={"tracked.txt": "an edit"})
    assert len(shop.runs) == 3


def test_a_check_runs_only_for_its_files_and_in_its_folder(tmp_path):
    shop = Shop(tmp_path, files={"api/a.txt": "", "web [1]/a.txt": ""})
    run = f"pwd >> '{tmp_path}/runs'"
    configure(shop.root, checks=[{"run": run, "cwd": "api", "files": ["/api/*.txt"]}, {"run": run, "cwd": "web [1]"}])
    agent = shop.agent()
    agent.shell(changes={"api/notes.md": "x"})
    agent.shell(changes={"api/a.txt": "x"})
    agent.shell(changes={"web [1]/a.txt": "x"})
    assert agent.stop().silent
    assert shop.runs == [f"{shop.root}/api", f"{shop.root}/web [1]"]


def test_a_slow_check_moves_to_the_stop(tmp_path, monkeypatch):
    shop = Shop(tmp_path, files={"extra.sh": f"[ -f '{tmp_path}/go' ] || sleep 60\n"}, check={"on": "auto"})
    agent = shop.agent()
    monkeypatch.setattr(quality_gate, "QUICK_CHECK_SECONDS", 0.2)

    def edit(text):
        shop.edit({"a.cases": text})
        call = {"tool": "Bash", "tool_input": {"command": "python3 tool.py"}}
        return quality_gate.handle(Event("PostToolUse", project=Project(shop.root), session_id="one", **call))

    put_off = edit("\n")
    assert "It runs again when you finish" in put_off.context and not put_off.notice
    first = shop.latest
    assert not edit("test_total\n").context and shop.latest == first
    (tmp_path / "go").touch()
    assert "test_total" in blocked_for(agent.stop())


@pytest.mark.parametrize(
    ("check", "status", "why"),
    [
        ({"run": "sleep 60", "timeout": 0.2}, "timed_out", "it timed out"),
        ({"run": "no-such-runner"}, "could_not_run", "it could not run"),
        ({"run": "python3 -m no_such_runner"}, "could_not_run", "No module named"),
        ({"cwd": "missing", "files": ["*"]}, "could_not_run", "it could not run"),
        ({"run": "python3 -m unittest"}, "no_tests", "it found no tests"),
        ({"run": "python3 -m pytest -qq"}, "no_tests", "it found no tests"),
    ],
)
def test_what_is_neither_passed_nor_failed_is_told_to_both_as_not_checked(tmp_path, check, status, why):
    shop = Shop(tmp_path, check=check)
    agent = shop.agent()
    edit, stop = agent.shell(changes={"a.cases": "\n"}), agent.stop()
    assert (shop.latest["status"], stop.decision) == (status, "pass")
    assert all("not checked" in text and why in text for text in (edit.context, edit.notice, stop.notice))


def test_a_missing_tool_is_named_once_while_other_checks_run(tmp_path):
    shop = Shop(tmp_path)
    configure(shop.root, checks=[{"run": "true"}, {"name": "types", "run": "no-such-checker"}])
    agent = shop.agent()
    assert "types: not checked" in agent.shell(changes={"a.cases": "\n"}).notice
    assert agent.stop().silent and agent.prompt("Next").silent


def test_once_an_edit_has_waited_long_enough_the_other_checks_wait_for_the_stop(tmp_path, monkeypatch):
    shop = Shop(tmp_path)
    configure(
        shop.root, checks=[{"name": "slow", "run": f"[ -f '{tmp_path}/go' ] || sleep 60"}, {"run": "sh check.sh"}]
    )
    agent = shop.agent()
    monkeypatch.setattr(quality_gate, "QUICK_CHECK_SECONDS", 0.2)
    shop.edit({"a.cases": "test_total\n"})
    call = {"tool": "Bash", "tool_input": {"command": "python3 tool.py"}}
    told = quality_gate.handle(Event("PostToolUse", project=Project(shop.root), session_id="one", **call))
    assert "slow: not checked" in told.context and shop.runs == []
    (tmp_path / "go").touch()
    assert "test_total" in blocked_for(agent.stop())


def test_a_failure_that_follows_a_pass_needs_no_copy_before_the_stop(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.write("b.cases", "\n")
    assert "1 new failure" in agent.write("a.cases", "test_total\n").context
    assert len(shop.runs) == 2
    assert "test_total" in blocked_for(agent.stop())
    assert len(shop.runs) == 3


def test_a_pass_from_before_the_users_change_blames_nobody(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.write("b.cases", "\n")
    agent.stop()
    shop.edit({"a.cases": "test_total\n"})
    agent.prompt("Next")
    assert "1 older failure" in agent.write("b.cases", "\n\n").context


def test_the_latest_result_is_published_with_bounded_tails(tmp_path):
    flood = "python3 -c \"print('line\\n' * 20000 + 'x' * 3000000)\"; echo last; echo warning >&2\n"
    shop = Shop(tmp_path, files={"extra.sh": flood})
    agent = shop.agent()
    agent.write("b.cases", "\n")
    assert (shop.latest["status"], shop.latest["exit_code"]) == ("passed", 0)
    assert len(agent.write("a.cases", "test_total\n").context) < 2000
    latest = shop.latest
    assert (latest["status"], latest["exit_code"], latest["edited_file"]) == ("failed", 1, "a.cases")
    assert latest["duration_seconds"] > 0 and latest["stderr_tail"] == "warning"
    assert "last\nFAILED" in latest["stdout_tail"] and len(latest["stdout_tail"]) <= 4000
    assert max(path.stat().st_size for path in shop.state_files()) < 50_000


def test_a_payload_typed_by_hand_runs_the_check(tmp_path):
    shop = Shop(tmp_path, files={"a.cases": "test_total\n"})
    assert "test_total" in hook(shop.root, "quality_gate", {"tool_input": {"file_path": "a.cases"}}).context


def held_until_go(folder):
    return f"until [ -f '{folder}/go' ]; do sleep 0.05; done\n"


def test_overlapping_hooks_share_one_run(tmp_path):
    shop = Shop(tmp_path, files={"extra.sh": held_until_go(tmp_path)})
    agent = shop.agent()
    shop.edit({"a.cases": "test_total\n"})
    with ThreadPoolExecutor() as pool:
        edits = [pool.submit(after_shell, agent) for _ in range(3)]
        wait_for(lambda: shop.runs)
        stop = pool.submit(agent.stop)
        (tmp_path / "go").touch()
    assert any("test_total" in edit.result().context for edit in edits) and blocked_for(stop.result())
    assert len(shop.runs) == 2 and shop.runs.count(str(shop.root)) == 1  # and one baseline


def test_an_older_result_never_replaces_a_newer_one(tmp_path):
    shop = Shop(tmp_path, files={"extra.sh": held_until_go(tmp_path)})
    slow = {"name": "slow", "run": "sh check.sh", "files": ["a.cases"], "on": "edit"}
    configure(shop.root, checks=[slow, {"name": "quick", "run": "true", "files": ["b.cases"]}])
    agent = shop.agent()
    with ThreadPoolExecutor() as pool:
        pool.submit(agent.shell, changes={"a.cases": "\n"})
        wait_for(lambda: shop.runs)
        agent.shell(changes={"b.cases": "\n"})
        (tmp_path / "go").touch()
    assert shop.latest["name"] == "quick"


def test_a_pass_does_not_cover_an_edit_made_while_it_ran(tmp_path):
    run = f"sh check.sh; code=$?; touch '{tmp_path}/read'; {held_until_go(tmp_path)} exit $code"
    shop = Shop(tmp_path, check={"run": run})
    agent = shop.agent()
    with ThreadPoolExecutor() as pool:
        pool.submit(agent.shell, changes={"a.cases": "\n"})
        wait_for((tmp_path / "read").exists)
        shop.edit({"b.cases": "test_total\n"})
        (tmp_path / "go").touch()
    after_shell(agent)
    assert "test_total" in blocked_for(agent.stop())


def with_server(folder):
    """A check that starts a child, which holds a pipe open for as long as it lives."""
    os.mkfifo(folder / "pipe")
    return f"exec 4<> '{folder}/pipe'; sleep 120 & touch '{folder}/up'\n"


@pytest.mark.parametrize("ending", ["", "sleep 120\n"])
def test_no_child_outlives_a_check_that_ends_or_times_out(tmp_path, ending):
    shop = Shop(tmp_path, files={"extra.sh": with_server(tmp_path) + ending}, check={"timeout": 1 if ending else 60})
    shop.agent().shell(changes={"a.cases": "\n"})
    assert shop.latest["status"] == ("timed_out" if ending else "passed")
    wait_for(lambda: not is_running(tmp_path / "pipe"))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_hook_killed_mid_check_takes_the_check_along_and_leaves_no_lock(tmp_path, how):
    shop = Shop(tmp_path, files={"extra.sh": with_server(tmp_path) + held_until_go(tmp_path)})
    agent = shop.agent()
    shop.edit({"a.cases": "test_total\n"})
    payload = agent.payload("PostToolUse", tool_name="Bash", tool_input={"command": "ls"})
    with subprocess.Popen(script_argv("quality_gate", "claude-code"), stdin=subprocess.PIPE, cwd=shop.root) as gate:
        gate.stdin.write(json.dumps(payload).encode())
        gate.stdin.close()
        wait_for((tmp_path / "up").exists)
        assert is_running(tmp_path / "pipe")
        gate.send_signal(how)
    wait_for(lambda: not is_running(tmp_path / "pipe"))
    (tmp_path / "go").touch()
    assert "test_total" in blocked_for(agent.stop())


def test_no_checks_means_none(tmp_path):
    shop = Shop(tmp_path, files={"Makefile": "test:\n\tfalse\n"})
    configure(shop.root, checks=[])
    agent = Agent(shop.root).begin()
    assert agent.shell(changes={"a.cases": "test_total\n"}).silent and agent.stop().silent
