"""The command lines that init registers, run as a host runs them."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from sample_repo import commit_all, git, make_repo, write

from agent_hooks.hosts import HOSTS
from agent_hooks.hosts.setup import SETUPS
from agent_hooks.install.launcher import command_line
from harness import agent_hooks, run_process

CACHE = ".local/state/agent-hooks/python"
FORBIDDEN = {"command": "touch generated/x"}


def launch(cwd, host="codex", script="command_policy", payload=FORBIDDEN, env=None, folder=".agent-hooks"):
    return run_process(["/bin/sh", "-c", command_line(SETUPS[host], folder, script)], payload, cwd, env)


def path_without_python(folder, **scripts):
    folder.mkdir()
    for program in ("sh", "git", "mkdir", "mv"):
        (folder / program).symlink_to(shutil.which(program))
    for name, text in scripts.items():
        write(folder, {name: f"#!/bin/sh\n{text}\n"})
        (folder / name).chmod(0o755)
    return {"PATH": str(folder)}


@pytest.fixture
def installed(tmp_path):
    repo = make_repo(tmp_path / 'Zoë\'s "new" $repo')
    agent_hooks("init", repo, "--host", "codex")
    return repo


@pytest.mark.parametrize("host", HOSTS)
def test_from_a_subfolder_of_an_awkward_path(installed, host):
    variable = HOSTS[host].project_variable
    env = {variable: str(installed / "src")} if variable else {}
    reply = launch(installed / "src", host, payload={**FORBIDDEN, "cwd": str(installed)}, env=env)
    assert "[paths.protected]" in reply.stdout


def test_a_working_directory_outside_the_repo_does_not_move_the_root(installed):
    reply = launch(installed, payload={"cwd": "/usr", "command": "touch x"})
    assert "[paths.outside]" in reply.reason


@pytest.mark.parametrize("committed", [True, False])
def test_in_a_worktree(installed, tmp_path, committed):
    if committed:
        commit_all(installed)
    git(installed, "worktree", "add", "-q", str(tmp_path / "feature"))
    worktree = tmp_path / "feature"
    assert "[paths.protected]" in launch(worktree, payload={**FORBIDDEN, "cwd": str(worktree)}).reason
    assert launch(worktree, payload={"command": "touch src/x", "cwd": str(worktree)}).silent


def test_a_folder_name_with_a_space(repo):
    agent_hooks("init", repo, "--host", "codex", "--dir", "dev tools/hooks")
    assert "[paths.protected]" in launch(repo, folder="dev tools/hooks").reason
    edit = {"command": "touch 'dev tools/hooks/stop_gate.py'"}
    assert "[paths.hooks]" in launch(repo, payload=edit, folder="dev tools/hooks").reason


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("missing", ["launch.sh", "stop_gate.py", "common.py", "agent_hooks/runtime/route.py"])
@pytest.mark.faults("is off")
def test_a_missing_file_gives_a_notice_and_blocks_nothing(installed, host, missing):
    (installed / ".agent-hooks" / missing).unlink()
    reply = launch(installed, host, "stop_gate", {})
    assert (reply.code, reply.decision) == (0, "pass")
    assert "agent-hooks is off" in json.dumps(reply.json)
    if host == "cursor":
        assert reply.json["permission"] == "allow"


@pytest.mark.faults("is off")
def test_a_missing_interpreter_gives_a_notice(installed, tmp_path):
    launcher = installed / ".agent-hooks/launch.sh"
    launcher.write_text(launcher.read_text().replace("/usr/bin/python3", ""))
    reply = launch(installed, env=path_without_python(tmp_path / "bin"))
    assert (reply.code, "Python 3.9 or newer" in reply.notice) == (0, True)


def test_a_shim_is_asked_once_and_a_broken_python3_is_passed_over(installed, tmp_path):
    shim = f'echo >> "{tmp_path}/shim-calls"; exec "{sys.executable}" "$@"'
    env = path_without_python(tmp_path / "bin", python3="exit 1", python=shim)
    for _ in range(3):
        assert "[paths.protected]" in launch(installed, env=env).reason
    assert (tmp_path / "shim-calls").read_text() == "\n"
    assert ".hook-state" not in git(installed, "status", "--short")


def test_a_cached_interpreter_that_is_gone_is_looked_up_again(installed):
    write(Path.home(), {CACHE: "/no/such/python\n"})
    assert "[paths.protected]" in launch(installed).reason


@pytest.mark.faults("is off")
def test_a_cached_interpreter_that_is_broken_gives_one_notice(installed, tmp_path):
    path_without_python(tmp_path / "bin", python="echo 'no such version' >&2; exit 127")
    write(Path.home(), {CACHE: f"{tmp_path}/bin/python\n"})
    reply = launch(installed, "gemini")
    assert (reply.code, "agent-hooks is off" in reply.notice) == (0, True)
    assert "[paths.protected]" in launch(installed).reason


def test_an_old_python_gets_one_clear_message(installed):
    pretend = "import runpy, sys; sys.version_info = (3, 8); sys.path[0] = '.'; runpy.run_path('stop_gate.py')"
    reply = run_process([sys.executable, "-c", pretend], {}, installed / ".agent-hooks")
    assert (reply.code, "needs Python 3.9 or newer" in reply.stderr) == (1, True)
