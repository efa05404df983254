"""Every way to run a command or lose a file that a host offers, and the folders that it moves or adds."""

import json
import subprocess
import sys

import pytest
from sample_repo import commit_all, git, write

from guard_tables import outcome
from harness import Agent, Reply, agent_hooks, script_argv

OUTSIDE = "/srv/sibling"  # only ever judged; a temp folder would pass as scratch


def call(agent, tool, event="PreToolUse", **tool_input):
    return agent.send("command_policy", event, tool_name=tool, tool_input=tool_input)


def matchers(repo, event):
    agent_hooks("init", repo, "--host", "claude-code")
    entries = json.loads((repo / ".claude/settings.json").read_text())["hooks"][event]
    return "|".join(entry.get("matcher", "") for entry in entries)


def test_a_skills_inline_command_is_guarded(repo):
    agent = Agent(repo)
    assert matchers(repo, "PreSkillShellCommand") == ""
    denied = call(agent, "Bash", "PreSkillShellCommand", command="cat .env")
    assert denied.json["decision"] == "block" and denied.reason.startswith("[paths.secret]")
    assert "`approve " in call(agent, "Bash", "PreSkillShellCommand", command="npm publish").reason
    assert call(agent, "Bash", "PreSkillShellCommand", command="git log -3").silent


def test_leaving_a_worktree_asks_only_if_work_would_go_with_it(repo):
    assert "ExitWorktree" in matchers(repo, "PreToolUse")
    commit_all(repo)
    git(repo, "worktree", "add", "-q", "-b", "topic", ".claude/worktrees/topic")
    agent = Agent(repo)
    agent.cwd = repo / ".claude/worktrees/topic"
    assert call(agent, "ExitWorktree", action="remove", discard_changes=True).silent
    write(agent.cwd, {"src/app.py": "x = 2\n"})
    assert "src/app.py" in call(agent, "ExitWorktree", action="remove", discard_changes=True).reason
    assert call(agent, "ExitWorktree", action="keep").silent
    commit_all(agent.cwd)
    assert call(agent, "ExitWorktree", action="remove", discard_changes=True).decision == "ask"


def test_a_monitor_is_judged_by_its_command_if_it_has_one(repo):
    assert call(Agent(repo), "Monitor", ws={"url": "ws://localhost:1"}).silent
    assert call(Agent(repo), "Monitor", command="tail -f .env").decision == "deny"


def test_powershell_is_judged_as_far_as_it_reads_as_bash(repo):
    assert call(Agent(repo), "PowerShell", command="git push --force").decision == "ask"
    assert call(Agent(repo), "PowerShell", command="if ($x -gt 1) { Get-ChildItem }").silent


@pytest.mark.parametrize(
    ("variable", "file", "tool", "expected"),
    [
        ("CLAUDE_CONFIG_DIR", ".credentials.json", "Read", "paths.secret"),
        ("CLAUDE_CONFIG_DIR", "plans/plan.md", "Write", "pass"),
        ("CLAUDE_CONFIG_DIR", "settings.json", "Write", "paths.hooks"),
        ("CODEX_HOME", "auth.json", "Read", "paths.secret"),
        ("CODEX_HOME", "config.toml", "Write", "paths.hooks"),
        ("GEMINI_CLI_HOME", ".gemini/oauth_creds.json", "Read", "paths.secret"),
        ("COPILOT_HOME", "session-state/1/plan.md", "Write", "pass"),
    ],
)
def test_a_relocated_folder_is_known(clean, monkeypatch, variable, file, tool, expected):
    assert outcome(clean, {"file_path": f"{OUTSIDE}/{file}"}, tool) != expected
    monkeypatch.setenv(variable, OUTSIDE)
    assert outcome(clean, {"file_path": f"{OUTSIDE}/{file}"}, tool) == expected


@pytest.mark.parametrize(
    ("host", "file", "text"),
    [
        ("claude-code", ".claude/settings.local.json", '{"permissions": {"additionalDirectories": ["%s"]}}'),
        ("codex", ".codex/config.toml", '[sandbox_workspace_write]\nwritable_roots = ["%s"]\n'),
        ("gemini", ".gemini/settings.json", '// mine\n{"context": {"includeDirectories": ["%s"]}}'),
    ],
)
def test_a_folder_added_in_the_settings_may_be_written(repo, host, file, text):
    assert outcome(repo, f"touch {OUTSIDE}/a.py", host=host) == "paths.outside"
    write(repo, {file: text % OUTSIDE})
    assert outcome(repo, f"touch {OUTSIDE}/a.py", host=host) == "pass"
    assert outcome(repo, f"cat {OUTSIDE}/.env", host=host) == "paths.secret"
    assert outcome(repo, f"touch {OUTSIDE}-2/a.py", host=host) == "paths.outside"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rm -rf ../library/.git", "paths.protected"),
        ("rm -rf ../library/settings", "paths.protected"),
        ("rm -rf ../library/src", "delete.uncommitted"),
        ("find ../library -name '*.py' -delete", "delete.uncommitted"),
        ("find ../library -name '*.pyc' -delete", "pass"),
    ],
)
def test_an_added_folder_is_guarded_as_the_project_is(repo, command, expected):
    write(repo, {".claude/settings.json": '{"permissions": {"additionalDirectories": ["../library"]}}'})
    write(repo.parent / "library", {"src/a.py": "", "settings/.env": ""})
    commit_all(repo.parent / "library")
    write(repo.parent / "library", {"src/a.py": "x = 2\n"})
    assert outcome(repo, command, host="claude-code") == expected


@pytest.mark.skipif(sys.platform != "linux", reason="the host's arguments are read from /proc")
@pytest.mark.parametrize(("arguments", "decision"), [([], "deny"), (["--add-dir", "/srv/first", OUTSIDE], "pass")])
def test_so_may_one_added_on_the_command_line(repo, arguments, decision):
    host = f"import subprocess; subprocess.run({script_argv('path_guard', 'claude-code')!r})"
    payload = json.dumps({"tool_name": "Write", "tool_input": {"file_path": f"{OUTSIDE}/a.py"}}).encode()
    done = subprocess.run([sys.executable, "-c", host, *arguments], input=payload, capture_output=True, cwd=repo)
    assert Reply(done).decision == decision
