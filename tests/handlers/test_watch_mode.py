"""Watch mode stops, holds, redacts and says nothing, and the log has what it would have done."""

import pytest
from sample_repo import commit_all, write

from harness import Agent, agent_hooks, configure, log_lines
from sample_keys import TOKEN
from shop import Shop, after_shell

PLUGIN = """
from agent_hooks import Verdict

def register(registry):
    @registry.register("PreToolUse")
    def judge(event):
        if event.tool.command == "crash":
            raise ValueError("on purpose")
        if event.tool.command.startswith("ls"):
            return Verdict(new_input={"command": "ls -a"})
        return Verdict.deny("No.", "team.no")
"""


def logged(root):
    return [(line["event"], line.get("rule")) for line in log_lines(root) if line["event"] != "check"]


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_calls_prompts_and_output(repo, host):
    prompts = [{"pattern": "wipe", "block": "No."}]
    configure(repo, mode="watch", checks=[], prompts=prompts, rules={"git.force-push": "warn"})
    agent = Agent(repo, host=host).begin()
    call = {"tool_name": "Bash", "tool_input": {"command": "python3 tool.py"}, "tool_response": {"stdout": TOKEN}}
    replies = [
        *map(agent.before_shell, ["cat .env", "npm publish", "git push -f"]),
        *map(agent.prompt, ["wipe it", f"Use {TOKEN}"]),
        agent.send("quality_gate", "PostToolUse", **call),
    ]
    assert [reply for reply in replies if not reply.silent] == []
    assert logged(repo) == [
        ("would_deny", "paths.secret"),
        ("would_ask", "outbound.publish"),
        ("would_warn", "git.force-push"),
        ("would_deny", "prompts.block"),
        ("would_deny", "secrets.prompt"),
        ("would_redact", "secrets.output"),
    ]
    agent.end()
    assert log_lines(repo, "session-audit.log")[0]["summary"]["calls_stopped"] == 0


def test_the_gates_run_but_hold_and_format_nothing(tmp_path):
    shop = Shop(tmp_path, mode="watch", format=[{"run": "truncate -s 0 {files}"}])
    agent = shop.agent()
    assert agent.shell(changes={"a.cases": "test_total\n"}).silent
    assert agent.before_shell("git push").silent
    assert agent.stop().silent
    assert logged(shop.root) == [("would_ask", "checks.push"), ("would_deny", "stop.checks")]
    assert (shop.root / "a.cases").read_text() == "test_total\n"


def test_plugins_and_our_own_faults(repo):
    write(repo, {"team.py": PLUGIN})
    configure(repo, mode="watch", plugins=["team.py"])
    agent = Agent(repo)
    assert all(agent.before_shell(command).silent for command in ("pwd", "ls", "crash"))
    assert agent.send("command_policy", "PreToolUse", tool_name="Bash", tool_input=7).silent
    assert [event for event, _ in logged(repo)] == ["would_deny", "would_rewrite", "fault", "fault"]


def test_what_a_denied_call_destroys_can_be_undone(repo):
    configure(repo, mode="watch", checks=[])
    commit_all(repo)
    agent = Agent(repo).begin()
    write(repo, {".env": "PORT=typed after the last look\n"})
    assert agent.before_shell("rm .env").silent
    (repo / ".env").unlink()
    assert after_shell(agent).silent
    agent_hooks("undo", ".env", cwd=repo)
    assert (repo / ".env").read_text() == "PORT=typed after the last look\n"


def test_a_prompt_that_would_be_blocked_still_begins_a_turn_in_the_history(repo):
    configure(repo, mode="watch", checks=[], prompts=[{"pattern": "wipe", "block": "No."}])
    Agent(repo).begin("wipe it").write("src/app.py", "x = 2\n")
    assert "wipe it" in agent_hooks("undo", "--dry-run", cwd=repo).stdout


def test_turned_on_in_mid_session_it_says_so_once(repo):
    configure(repo, checks=[])
    agent = Agent(repo).begin()
    configure(repo, checks=[], mode="watch")
    assert agent.prompt().notice.startswith("agent-hooks is only watching")
    assert agent.prompt().silent


def test_explain_says_that_the_call_would_go_through(repo):
    configure(repo, mode="watch")
    shown = agent_hooks("explain", "cat .env", cwd=repo).stdout
    assert "[paths.secret]" in shown
    assert "Watch mode is on, so the call would go through" in shown
    assert "Watch" not in agent_hooks("explain", "ls", cwd=repo).stdout
