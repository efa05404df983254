"""Wrong verdicts that users of other hook suites reported, each through the real scripts."""

import pytest
from sample_repo import git, write

from harness import Agent, configure, hook

NOTES = "<<EOF\ngit reset --hard\nEOF"
DIFF = "--- a/run.sh\n+++ b/run.sh\n@@ -1 +1 @@\n-rm -rf /\n+git reset --hard (\n"
COMMANDS = {
    "a commit message is prose": ("git commit -F - <<'EOF'\nNever rm -rf /tmp/x, or rm -rf ~\nEOF", "pass"),
    "a heredoc to a file is data": (f"cat > notes.md {NOTES}", "pass"),
    "a heredoc to bash is code": (f"bash {NOTES}", "ask"),
    "a patch is not code": (f"git apply --cached <<'EOF'\n{DIFF}EOF", "pass"),
    "test -f forces nothing": ('[ -f "$f" ] && echo yes', "pass"),
    "a suggested alternative passes": ("git push --force-with-lease", "pass"),
    "assignments hide nothing": ("X=1 rm -rf /", "deny"),
    "a proxy hides nothing": ("rtk git reset --hard", "ask"),
    "cd hides nothing": ("cd /workspace/project && git push origin --delete topic", "ask"),
    "a checkout discards": ("git checkout -- src/app.py", "ask"),
    "the shell does not escape the file guard": ("echo x > .env", "deny"),
    "reads stay free": ("cat generated/api_client.py 2>/dev/null", "pass"),
}


@pytest.fixture
def agent(repo):
    write(repo, {"src/app.py": "changed"})
    return Agent(repo)


def decision(agent, tool, **arguments):
    script = "command_policy" if tool.startswith("mcp__") else "path_guard"
    return agent.send(script, "PreToolUse", tool_name=tool, tool_input=arguments).decision


@pytest.mark.parametrize("name", COMMANDS)
def test_command(agent, name):
    command, expected = COMMANDS[name]
    reply = agent.before_shell(command)
    assert reply.decision == expected
    assert reply.silent == (expected == "pass")  # a spoken "allow" would skip the host's own prompt


def test_odd_inline_python_passes_in_silence(agent):
    assert agent.before_shell(r"""python3 -c "import os; print('\d', 1if os else 2)" """).silent


def test_users_can_list_their_own_proxy(agent):
    configure(agent.root, wrappers=["proxy"])
    assert agent.before_shell("proxy git reset --hard").decision == "ask"


@pytest.mark.parametrize("tool", ["Write", "Edit", "MultiEdit"])
def test_another_editing_tool_is_no_way_round(agent, tool):
    assert decision(agent, tool, file_path="generated/api_client.py") == "deny"


def test_mcp_tools_cannot_change_the_config(agent):
    path = str(agent.root / "agent-hooks.json")
    assert decision(agent, "mcp__filesystem__write_file", path=path, content="{}") == "deny"
    assert decision(agent, "mcp__filesystem__edit_file", path=path, edits=[]) == "deny"
    assert decision(agent, "mcp__filesystem__move_file", source=path, destination="/tmp/a") == "deny"


@pytest.mark.parametrize(
    "path",
    [".agent-hooks/path_guard.py", "~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"],
)
def test_the_agent_cannot_edit_what_restrains_it(agent, path):
    assert decision(agent, "Edit", file_path=path) == "deny"


def test_the_working_tree_comes_from_the_call_and_the_path(agent):
    other = agent.root.parent / "topic"
    git(agent.root, "worktree", "add", "-q", str(other))
    assert decision(agent, "Write", file_path=str(other / "src/app.py")) == "pass"
    assert decision(agent, "Write", file_path=str(other / "generated/a.py")) == "deny"
    agent.cwd = other
    assert agent.before_shell("git reset --hard").silent


def test_a_shell_calls_own_folder_counts_when_the_payload_has_it(agent):
    call = {"tool_name": "Bash", "tool_input": {"command": "touch a.py", "workdir": "generated"}}
    assert agent.send("command_policy", "PreToolUse", **call).decision == "deny"


def test_a_drive_letter_after_a_slash_is_a_windows_path(repo):
    reply = hook(repo, "path_guard", {"tool_input": {"file_path": "/c:/src/project/a.py"}})
    assert "C:/src/project/a.py is outside" in reply.stderr
