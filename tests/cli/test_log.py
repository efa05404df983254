"""`log` says what came of the hooks, and what they cost in waiting."""

import json
import re
import shutil

from sample_repo import write

from harness import Agent, agent_hooks, configure, log_lines
from sample_keys import TOKEN
from shop import Shop, after_shell

COMMENT = "gh pr comment 12 --body Done"
OLD = {"session_id": "old", "host": "codex", "format": 1}


def report(root, *flags):
    return json.loads(agent_hooks("log", root, "--json", *flags).stdout)


def nonzero(counts):
    return {key: count for key, count in counts.items() if count}


def ran(agent, command, output=""):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output}}
    return agent.send("quality_gate", "PostToolUse", **call)


def test_it_counts_what_came_of_a_session(repo):
    configure(repo, checks=[])
    write(repo, {"draft.md": "Only here.\n"})
    agent = Agent(repo).begin()
    agent.before_shell("cat .env")
    agent.before_shell("npm publish")  # the user says no
    code = re.search(r"approve \w+ session", agent.before_shell(COMMENT).reason)[0]
    ran(agent, COMMENT)
    agent.prompt(code)
    agent.shell(COMMENT)
    ran(agent, "python3 tool.py", TOKEN)
    agent.before_shell("python3 tool.py")
    (repo / "draft.md").unlink()
    after_shell(agent)
    agent.end()
    agent_hooks("undo", "draft.md", "--dry-run", cwd=repo)
    agent_hooks("undo", "draft.md", cwd=repo)
    approvals = {"approved_in_dialog": 1, "approved_by_code": 1, "passed_for_session": 1}
    assert nonzero(report(repo)["totals"]) == {"calls_stopped": 2, **approvals, "redacted": 1, "lost": 1, "undone": 1}
    shown = agent_hooks("log", repo).stdout
    for text in ("2 calls stopped", "1 outbound.forge (approvals: 2)", "Undid draft.md.", "s for guards (calls: 5, "):
        assert text in shown
    assert (shown.count("Session "), "watch" in shown) == (1, False)
    Agent(repo, "next").before_shell("cat .env")
    assert [report(repo, *flags)["totals"]["undone"] for flags in ([], ["--all"])] == [0, 1]


def test_what_watch_mode_let_through_is_counted_apart(tmp_path):
    shop = Shop(tmp_path, mode="watch")
    agent = shop.agent()
    agent.shell("cat .env", changes={"a.cases": "test_total\n"})
    agent.before_shell("npm publish")
    agent.stop()
    found = report(shop.root)
    assert (found["totals"]["calls_stopped"], found["totals"]["stops_held"], found["rules"]) == (0, 0, {})
    assert nonzero(found["would_have"]) == {"calls_denied": 1, "calls_asked": 1, "stops_held": 1}
    assert "1 stop.checks" in agent_hooks("log", shop.root).stdout.partition("would interrupt most")[2]


def test_the_time_waited_is_split_and_outlives_the_state(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.shell(changes={"a.cases": "test_total\n"})
    stored = shop.root / ".hook-state/sessions/one/waits"
    assert {"hook PreToolUse", "hook PostToolUse", "check PostToolUse"} <= set(
        re.findall(r"\w+ \w+", stored.read_text())
    )
    stored.write_text(
        "hook PreToolUse 40\ncheck PreToolUse 5000\nhook PreToolUse 5060\ncheck Stop 2000\nhook Stop 2300\nhook"
    )
    times = {"guarded_calls": 2, "guard_seconds": 0.1, "check_seconds": 7, "other_seconds": 0.3}
    assert report(shop.root)["waited"] == {**times, "sessions_timed": 1, "sessions_not_timed": 0}
    agent.end()
    assert log_lines(shop.root, "session-audit.log")[0]["waited"] == times
    shutil.rmtree(stored.parent)
    assert "7.0 s for checks" in agent_hooks("log", shop.root).stdout


def test_a_log_from_before_there_were_scopes_and_times_opens_whole(repo):
    lines = [
        {"event": "ask", "hook": "PreToolUse", "rule": "outbound.publish", "message": "Stopped `npm publish`."},
        {"event": "approval", "rule": "outbound.publish"},
        {"event": "approval_used", "rule": "outbound.publish"},
        {"event": "deny", "hook": "Stop", "rule": "stop.checks", "message": "1 new failure."},
        {"event": "SessionEnd", "summary": {"calls_stopped": 1, "checks": {"tests": "failed"}}},
    ]
    lines = [{"timestamp": f"2026-01-01T00:00:0{number}.000Z", **OLD, **line} for number, line in enumerate(lines)]
    write(repo, {".hook-state/hook-audit.log": "\ufeff" + "\r\n".join(map(json.dumps, lines))})
    found = report(repo)
    assert found["events"] == lines
    assert nonzero(found["totals"]) == {"calls_stopped": 1, "approved_by_code": 1, "stops_held": 1}
    shown = agent_hooks("log", repo).stdout
    assert ("no record of the time waited: 1." in shown, "0.0 s" in shown) == (True, False)


def test_an_undo_in_an_untrusted_repo_is_logged_where_the_hooks_log(repo, tmp_path):
    configure(repo, checks=[], audit={"dir": str(tmp_path / "chosen")})
    Agent(repo, install="user").begin().write("src/app.py", "x = 2\n")
    agent_hooks("undo", cwd=repo)
    assert report(repo)["totals"]["undone"] == 1
    assert [path for path in (tmp_path / "chosen", repo / ".hook-state") if path.exists()] == []


def test_a_total_is_in_the_singular_or_the_plural(repo):
    agent = Agent(repo)
    agent.before_shell("cat .env")
    assert "1 call stopped" in agent_hooks("log", cwd=repo).stdout
    agent.before_shell("cat .env")
    assert "2 calls stopped" in agent_hooks("log", cwd=repo).stdout
