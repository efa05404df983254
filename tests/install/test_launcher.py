"""The command lines that init registers, run as a host runs them."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from sample_repo import commit_all, git, make_repo, write

from agent_hooks.hosts import HOSTS
from agent_hooks.hosts.setup import SETUPS
from agent_hooks.install.launcher import command_line
from agent_hooks.install.recognition import OurCommand, recognise
from agent_hooks.project.layout import SCRIPTS
from harness import agent_hooks, run_process

CACHE = ".local/state/agent-hooks/python"
FORBIDDEN = {"command": "touch generated/x"}


def launch(
    cwd, host="codex", script="command_policy", payload=FORBIDDEN, env=None, folder=".agent-hooks", shell="/bin/sh"
):
    return run_process([shell, "-c", command_line(SETUPS[host], folder, script)], payload, cwd, env)


def variable_for(host, folder):
    variable = HOSTS[host].project_variable
    return {variable: str(folder)} if variable else {}


def forbidden_in(root):
    return {**FORBIDDEN, "cwd": str(root)}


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
def test_every_line_is_short_and_known_as_ours(host):
    for script in SCRIPTS:
        line = command_line(SETUPS[host], ".agent-hooks", script)
        assert len(line) < 200 and "is off" not in line
        assert recognise(line, Path()) == OurCommand(script, ".agent-hooks")


@pytest.mark.parametrize("folder", ["dev tools/hooks", "Zoë's $HOME; {x}", "-x", "a*"])
def test_any_folder_name_stays_text(repo, folder):
    agent_hooks("init", repo, "--host", "codex", f"--dir={folder}")
    for host in ("codex", "gemini"):
        assert (
            "[paths.protected]"
            in launch(repo / "src", host, "command_policy", forbidden_in(repo), folder=folder).stdout
        )
        assert recognise(command_line(SETUPS[host], folder, "stop_gate"), repo) == OurCommand("stop_gate", folder)
    assert not re.search(r"\$[A-Za-z_{]", command_line(SETUPS["gemini"], folder, "stop_gate"))


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize("host", ["codex", "cursor"])
def test_in_the_users_own_shell(installed, host, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    assert "[paths.protected]" in launch(installed, host, env=variable_for(host, installed), shell=shell).stdout


@pytest.mark.parametrize("host", ["claude-code", "copilot", "cursor", "devin"])
@pytest.mark.faults(".agent-hooks", "is missing")
def test_a_nested_repos_launcher_never_runs(installed, host):
    nested = make_repo(installed / "vendor/nested")
    write(nested, {".agent-hooks/launch.sh": "touch ran\n"})
    env = variable_for(host, installed)
    assert "[paths.protected]" in launch(nested, host, payload=forbidden_in(installed), env=env).stdout
    shutil.rmtree(installed / ".agent-hooks")
    assert ".agent-hooks" in launch(nested, host, env=env).stdout
    assert list(installed.rglob("ran")) == []


@pytest.mark.parametrize("has_git", [True, False])
def test_from_deep_in_a_project_that_is_not_a_repos_root(tmp_path, has_git):
    project = (make_repo(tmp_path / "all") if has_git else tmp_path) / "packages/app"
    write(project, {"src/deep/a.py": ""})
    agent_hooks("init", project, "--host", "codex")
    (tmp_path / "link").symlink_to(project / "src/deep")
    reply = launch(tmp_path / "link", payload=forbidden_in(project), env={"PWD": str(tmp_path / "link")})
    assert "[paths.protected]" in reply.reason


@pytest.mark.parametrize("host", HOSTS)
def test_from_a_subfolder_of_an_awkward_path(installed, host):
    env = variable_for(host, installed / "src")
    reply = launch(installed / "src", host, payload={**FORBIDDEN, "cwd": str(installed)}, env=env)
    assert "[paths.protected]" in reply.stdout


def test_a_working_directory_outside_the_repo_does_not_move_the_root(installed):
    reply = launch(installed, payload={"cwd": "/usr", "command": "touch x"})
    assert "[paths.outside]" in reply.reason


@pytest.mark.parametrize("host", ["codex", "claude-code"])
@pytest.mark.parametrize("committed", [True, False])
def test_in_a_worktree(installed, tmp_path, committed, host):
    if committed:
        commit_all(installed)
    git(installed, "worktree", "add", "-q", str(tmp_path / "feature"))
    worktree = tmp_path / "feature"
    env = variable_for(host, worktree)
    assert "[paths.protected]" in launch(worktree / "src", host, payload=forbidden_in(worktree), env=env).reason
    assert launch(worktree, host, payload={"command": "touch src/x", "cwd": str(worktree)}, env=env).silent


def test_a_folder_name_with_a_space(repo):
    agent_hooks("init", repo, "--host", "codex", "--dir", "dev tools/hooks")
    assert "[paths.protected]" in launch(repo, folder="dev tools/hooks").reason
    edit = {"command": "touch 'dev tools/hooks/stop_gate.py'"}
    assert "[paths.hooks]" in launch(repo, payload=edit, folder="dev tools/hooks").reason


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("missing", ["stop_gate.py", "common.py", "agent_hooks/runtime/route.py"])
@pytest.mark.faults("is off")
def test_a_missing_file_gives_a_notice_and_blocks_nothing(installed, host, missing):
    (installed / ".agent-hooks" / missing).unlink()
    reply = launch(installed, host, "stop_gate", {})
    assert (reply.code, reply.decision) == (0, "pass")
    assert "agent-hooks is off" in json.dumps(reply.json)
    if host == "cursor":
        assert reply.json["permission"] == "allow"


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.faults(".agent-hooks", "is missing")
def test_a_missing_copy_gives_a_notice_and_blocks_nothing(tmp_path, host, has_git):
    root = make_repo(tmp_path / "project") if has_git else tmp_path
    replies = {script: launch(root, host, script, {}, variable_for(host, root)) for script in SCRIPTS}
    for reply in replies.values():
        assert (reply.code, reply.decision, ".agent-hooks" in json.dumps(reply.json)) == (0, "pass", True)
    if host in ("cursor", "claude-code"):  # Cursor loads Claude Code's settings too
        assert replies["path_guard"].json["permission"] == replies["command_policy"].json["permission"] == "allow"
    if host == "cursor":
        assert replies["prompt_router"].json["continue"] is True


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.faults("is off")
def test_the_launchers_notice_has_the_hosts_form(installed, host):
    (installed / ".agent-hooks/common.py").unlink()
    message = "agent-hooks is off: a script is missing; run agent-hooks init again"
    for script in SCRIPTS:
        assert launch(installed, host, script).json.items() >= SETUPS[host].notice(script, message).items()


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
