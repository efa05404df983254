"""The lines that hosts run on Windows, under this system's PowerShell. Windows itself is not tested."""

import json
from pathlib import Path

import pytest
from sample_repo import REPO, git, make_repo, write

from agent_hooks.hosts import HOSTS
from agent_hooks.hosts.setup import SETUPS
from harness import agent_hooks, find_pwsh, run_process

QUIET = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}


@pytest.fixture(scope="module", autouse=True)
def skip_before_installing():
    find_pwsh()


def guards_line(path, host):
    setup = SETUPS[host]
    (line,) = [
        hook.handler[setup.powershell_key]
        for hook in setup.hooks(json.loads(path.read_text("utf-8")))
        if "command_policy" in hook.command
    ]
    return line


def run(line, cwd, root, command="touch generated/é", env=None):
    payload = json.dumps({"cwd": str(root), "command": command}, ensure_ascii=False).encode()
    return run_process(
        [find_pwsh(), "-NoProfile", "-NonInteractive", "-Command", line], payload, cwd, {**QUIET, **(env or {})}
    )


@pytest.fixture(params=["codex", "copilot"])
def host(request):
    return request.param


@pytest.fixture
def installed(tmp_path, host):
    repo = make_repo(tmp_path / "Zoë's [new] $repo")
    agent_hooks("init", repo, "--host", host)
    return repo


@pytest.fixture
def line(installed, host):
    return guards_line(installed / HOSTS[host].settings_file, host)


def test_it_stops_a_call_and_passes_another_in_silence(installed, line):
    assert len(line) < 200
    stopped = run(line, installed / "src", installed)
    assert "[paths.protected]" in stopped.stdout and "generated/é" in json.dumps(stopped.json, ensure_ascii=False)
    assert run(line, installed, installed, "echo ok").silent


def test_the_user_wide_line(repo, host, tmp_path, monkeypatch):
    (tmp_path / "Zoë's [own] home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "Zoë's [own] home"))
    agent_hooks("init", "--user", "--host", host)
    line = guards_line(Path(HOSTS[host].user_settings_path()), host)
    assert "[paths.protected]" in run(line, repo / "src", repo).stdout


def test_the_plugins_line(repo):
    line = guards_line(REPO / SETUPS["codex"].plugin_hooks_file, "codex")
    assert "[paths.protected]" in run(line, repo / "src", repo, env={"PLUGIN_ROOT": str(REPO)}).reason


def test_a_worktree_that_lacks_the_copy_uses_the_main_checkouts(tmp_path, repo):
    agent_hooks("init", repo, "--host", "codex")
    git(repo, "worktree", "add", "-q", str(tmp_path / "feature"))
    line = guards_line(repo / HOSTS["codex"].settings_file, "codex")
    assert "[paths.protected]" in run(line, tmp_path / "feature", tmp_path / "feature").reason


@pytest.mark.parametrize("missing", ["launch.ps1", "agent_hooks/runtime/route.py"])
@pytest.mark.faults("is off", "cannot run")
def test_a_missing_file_gives_a_notice_and_blocks_nothing(installed, host, line, missing):
    (installed / ".agent-hooks" / missing).unlink()
    reply = run(line, installed, installed)
    assert (reply.code, reply.json.keys()) == (0, SETUPS[host].notice("command_policy", "").keys())
    assert "agent-hooks" in reply.stdout


@pytest.mark.parametrize("host", ["codex"])
@pytest.mark.faults("is off")
def test_a_missing_interpreter_gives_a_notice(installed, line, tmp_path):
    write(Path.home(), {".local/state/agent-hooks/python": "/no/such/python\n"})
    reply = run(f"$env:PATH = '{tmp_path}'; {line}", installed, installed)
    assert (reply.code, "needs Python 3.9 or newer" in reply.notice) == (0, True)
