"""doctor, explain and log."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from sample_repo import commit_all, git, write

from agent_hooks import __version__
from agent_hooks.hosts import HOSTS
from agent_hooks.hosts.setup import SETUPS
from agent_hooks.hosts.setup.codex import trust_hash
from agent_hooks.install.settings import Settings
from harness import Agent, agent_hooks, configure, log_lines

NO_MCP = "Bash|PowerShell|Monitor|mcp__"


def doctor(repo, level="error"):
    done = agent_hooks("doctor", repo, "--json")
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    assert all(finding["fix"] for finding in report["findings"] if finding["level"] != "ok")
    return "\n".join(finding["message"] for finding in report["findings"] if finding["level"] == level)


def edit_settings(repo, host, change):
    path = repo / HOSTS[host].settings_file
    settings = json.loads(path.read_text())
    change(settings)
    path.write_text(json.dumps(settings))


@pytest.mark.parametrize("host", [host for host in HOSTS if host != "codex"])
def test_a_fresh_install_is_live_and_the_samples_leave_no_trace(repo, host):
    agent_hooks("init", repo, "--host", host)
    assert doctor(repo) == ""
    assert "never fired yet: any hook" in doctor(repo, "warning")
    assert not list(repo.glob(".hook-state/*.log")) + list(repo.glob(".hook-state/sessions"))


def test_doctor_shows_when_each_hook_last_fired(repo):
    agent_hooks("init", repo, "--host", "claude-code")
    Agent(repo).before_shell("ls")
    assert re.search(r"last fired: command_policy \d+ s ago$", doctor(repo, "ok"), re.MULTILINE)


def test_doctor_finds_each_missing_trust_step_of_codex(repo):
    agent_hooks("init", repo, "--host", "codex")
    assert "does not trust this folder" in doctor(repo)
    config = f'[projects."{repo}"]\ntrust_level = "trusted"\n'
    write(Path.home(), {".codex/config.toml": config})
    assert doctor(repo) == "some hooks are untrusted, and Codex skips those without a word"
    for hook in Settings.read(SETUPS["codex"], repo).ours():  # the end-to-end tests hold these hashes against Codex's
        key = f"{repo}/.codex/hooks.json:{re.sub('(?<=.)(?=[A-Z])', '_', hook.event).lower()}:{hook.entry_index}:0"
        config += f'[hooks.state."{key}"]\ntrusted_hash = "{trust_hash(hook)}"\n'
    write(Path.home(), {".codex/config.toml": config})
    assert doctor(repo) == ""
    commit_all(repo)
    git(repo, "worktree", "add", "-q", "../feature")
    assert doctor(repo.parent / "feature") == ""

    write(Path.home(), {".codex/config.toml": config + "enabled = false\n"})
    assert "switched off under /hooks" in doctor(repo)
    write(Path.home(), {".codex/config.toml": config})
    edit_settings(repo, "codex", lambda settings: settings["hooks"]["Stop"][0]["hooks"][0].update(timeout=700))
    assert doctor(repo).startswith("the trust in some hooks is stale")
    write(repo, {".codex/config.toml": "[features]\nhooks = false\n"})
    assert "switched off under [features]" in doctor(repo)


@pytest.mark.parametrize(
    ("host", "change", "found"),
    [
        ("claude-code", lambda s: s.update(disableAllHooks=True), "disableAllHooks"),
        ("claude-code", lambda s: s["hooks"]["Stop"].append(s["hooks"]["Stop"][0]), "registered twice"),
        ("claude-code", lambda s: s["hooks"].pop("Stop"), "stop_gate is not registered"),
        ("claude-code", lambda s: s["hooks"]["PreToolUse"][1].update(matcher="Bash("), "has the matcher"),
        ("claude-code", lambda s: s["hooks"]["PreToolUse"][1].update(matcher="bash"), "has the matcher"),
        (
            "claude-code",
            lambda s: s["hooks"]["PreToolUse"].append({"hooks": [{"command": "x", "timeout": "5"}]}),
            "timeout under PreToolUse must be a positive number",
        ),
        ("claude-code", lambda s: s["hooks"]["PreToolUse"][1].update(matcher=NO_MCP), "has the matcher"),
        ("gemini", lambda s: s["hooks"]["AfterTool"][0]["hooks"][0].update(timeout=120), "timeout below"),
        (
            "gemini",
            lambda s: s.update(hooksConfig={"disabled": [s["hooks"]["AfterAgent"][0]["hooks"][0]["command"]]}),
            "hooksConfig.disabled",
        ),
        ("codex", lambda s: s.update(version=1), "`version` makes Codex discard"),
        ("devin", lambda s: s.update(SubagentStop=[]), "`SubagentStop` makes Devin discard"),
        ("gemini", lambda s: s.update(hooksConfig={"enabled": False}), "hooksConfig.enabled"),
        ("copilot", lambda s: s.update(disableAllHooks=True), "disableAllHooks"),
    ],
)
def test_doctor_finds_traps_in_settings(repo, host, change, found):
    agent_hooks("init", repo, "--host", host)
    edit_settings(repo, host, change)
    assert found in doctor(repo)


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("agent-hooks.json", "{,}", "not valid JSON"),
        ("agent-hooks.json", '{"plugins": ["gone.py"]}', "gone.py did not load"),
        (".claude/settings.local.json", '{"disableAllHooks": true}', "disableAllHooks"),
        (".agent-hooks/agent_hooks/handlers/guards.py", "handle = print", "lets a change to agent-hooks.json through"),
        (".agent-hooks/launch.sh", 'echo "it needs Python 3.9 or newer on PATH" >&2', "needs Python 3.9"),
    ],
)
def test_doctor_runs_the_registered_command_lines(repo, name, text, found):
    agent_hooks("init", repo, "--host", "claude-code")
    write(repo, {name: text})
    assert found in doctor(repo)


def test_a_slow_interpreter_is_only_a_warning(repo, tmp_path):
    agent_hooks("init", repo, "--host", "claude-code")
    write(tmp_path, {"shim": f'#!/bin/sh\nsleep 1\nexec "{sys.executable}" "$@"\n'})
    os.chmod(tmp_path / "shim", 0o755)
    write(Path.home(), {".local/state/agent-hooks/python": f"{tmp_path}/shim\n"})
    done = agent_hooks("doctor", repo)
    assert (done.returncode, "slow: every tool call" in done.stdout) == (0, True)


@pytest.mark.parametrize("mode", ["enforce", "watch"])
def test_doctor_sees_what_the_guards_decide_in_either_mode(repo, mode):
    agent_hooks("init", repo, "--host", "claude-code")
    configure(repo, mode=mode)
    assert not doctor(repo)
    configure(repo, mode=mode, commands=[{"match": "echo", "decision": "ask"}], rules={"paths.hooks": "pass"})
    assert "it stops a harmless sample" in doctor(repo)
    assert "it lets a change to agent-hooks.json through" in doctor(repo)


def test_doctor_without_an_install(repo):
    assert "no host's settings" in doctor(repo)


def test_explain_agrees_with_the_live_hook_and_leaves_no_trace(repo):
    command = "cd src && sudo rm -rf ../generated"
    report = json.loads(agent_hooks("explain", command, "--json", cwd=repo).stdout)
    assert not (repo / ".hook-state").exists()
    assert report["commands"] == ["cd src", "sudo rm -rf ../generated", "rm -rf ../generated"]
    assert report["effects"] == [{"kind": "delete", "target": "generated", "detail": "recursive"}]
    assert report["message"] == Agent(repo).before_shell(command).reason
    configure(repo, **json.loads("{" + report["config_line"] + "}"))
    assert Agent(repo).before_shell(command).silent


def test_explain_a_path(repo):
    def verdict(*args):
        return agent_hooks("explain", "--path", *args, cwd=repo / "generated").stdout

    assert "[paths.protected]" in verdict("api_client.py")
    assert "No rule objects" in verdict("api_client.py", "--read")


def test_log_shows_the_last_session_or_all(repo):
    assert "Nothing is logged" in agent_hooks("log", repo).stdout
    Agent(repo, "first").before_shell("npm publish")
    second = Agent(repo, "second")
    second.before_shell("cat .env")
    second.before_shell("head .env # \x1b[2J")
    second.end()
    with open(repo / ".hook-state/hook-audit.log", "a") as log:
        log.write('{"cut sho')
    last = agent_hooks("log", repo).stdout
    assert "outbound" not in last
    assert "\x1b" not in last
    for text in ("Session second", "Stopped `cat .env`", "calls stopped: 2", "2 paths.secret", "damaged"):
        assert text in last
    every = json.loads(agent_hooks("log", repo, "--all", "--json").stdout)
    assert list(every["rules"].items()) == [("paths.secret", 2), ("outbound.publish", 1)]
    assert len(log_lines(repo, "session-audit.log")) == 1


def test_version_help_and_a_wrong_folder():
    assert agent_hooks("--version").stdout == f"agent-hooks {__version__}\n"
    assert "uninstall" in agent_hooks("--help").stdout
    assert "is not a folder" in agent_hooks("init", "/no/such/repo").stderr
