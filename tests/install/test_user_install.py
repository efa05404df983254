"""`init`, `doctor` and `uninstall` with --user, in a throwaway home."""

import json
import re
import shlex
import shutil
import stat
import subprocess
from pathlib import Path

import pytest
from sample_repo import REPO, make_repo, write

from agent_hooks.hosts import HOSTS
from agent_hooks.hosts.setup import USER_SETUPS
from harness import agent_hooks, run_process

EVERY_HOST = [f"--host={host}" for host in HOSTS]
COPY = ".local/share/agent-hooks"
CONFIG = ".config/agent-hooks/config.json"
AS_PEOPLE_SAVE_THEM = {
    ".claude/settings.json": '\ufeff{\r\n\t"model" : "é",\r\n\t"hooks": {"Stop": []}\r\n}',
    ".codex/hooks.json": '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}',
    ".gemini/settings.json": '// mine\n{ "ui": {} /* too */ }\n\n',
    ".cursor/hooks.json": "",
    ".config/devin/config.json": "{}",
    CONFIG: '\ufeff{ "rules":{} }\r\n',
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's $home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    return folder


def tree(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def user(*arguments, **options):
    done = agent_hooks(*arguments, "--user", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def registered(host):
    settings = HOSTS[host].setting(HOSTS[host].user_settings_path())
    return [hook.command for hook in USER_SETUPS[host].hooks(settings) if "launch.sh" in hook.command]


def guard(host, cwd, env=None):
    line = next(line for line in registered(host) if "command_policy" in line)
    return run_process(["/bin/sh", "-c", line], {"cwd": str(cwd), "command": "touch ../generated/x"}, cwd, env)


def test_every_host_is_guarded_from_a_subfolder_once_the_checkout_is_gone(home, repo, tmp_path):
    checkout = shutil.copytree(REPO / "hooks", tmp_path / "checkout")
    before = tree(repo)
    told = user("init", *EVERY_HOST, cwd=repo / "src", program=checkout / "agent-hooks")
    shutil.rmtree(checkout)
    assert tree(repo) == before
    assert all(f"python3 ~/{COPY}/agent-hooks {command}" in told for command in ("trust", "doctor --user"))
    for host in HOSTS:
        assert len(registered(host)) == len(USER_SETUPS[host].registrations)
        assert all(len(line) < 200 and "--install user" in line for line in registered(host))
        assert "[paths.protected]" in guard(host, repo / "src").stdout
    assert "hooks" in json.loads((home / ".config/devin/config.json").read_text())
    assert user("init").startswith("Nothing to change.")


@pytest.mark.faults("is not valid JSON")
def test_a_command_that_a_message_names_works_as_it_stands(home, repo):
    user("init", "--host=codex")
    write(home, {CONFIG: "{,"})
    command = guard("codex", repo / "src").reason.split("`")[-2]
    assert command == f"python3 ~/{COPY}/agent-hooks doctor"
    done = subprocess.run(command, shell=True, cwd=repo, capture_output=True, encoding="utf-8")
    assert "config.json is not valid JSON" in done.stdout
    assert f"Fix: Mend {home / CONFIG}." in agent_hooks("doctor", "--user").stdout


def test_no_program_of_the_repo_runs(home, repo):
    user("init", "--host=codex")
    for folder in ("src", "src/bin"):
        for name in ("sh", "python3", "python", "git", "mkdir", "mv", ".agent-hooks/launch.sh"):
            write(repo, {f"{folder}/{name}": f"#!/bin/sh\n: > {shlex.quote(str(repo))}/ran\n"})
            (repo / folder / name).chmod(0o755)
        for name in ("common.py", "sitecustomize.py", "os.py"):
            write(repo, {f"{folder}/{name}": f"open({str(repo / 'ran')!r}, 'w')\n"})
    env = {"PATH": f".:bin::{Path(shutil.which('python3')).parent}:/usr/bin:/bin", "PYTHONPATH": "."}
    assert "[paths.protected]" in guard("codex", repo / "src", env).reason
    assert not (repo / "ran").exists()


@pytest.mark.parametrize("settings", [{}, AS_PEOPLE_SAVE_THEM], ids=["none", "some"])
def test_uninstall_gives_the_home_back_byte_for_byte(home, settings):
    for name, text in settings.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(text.encode())
    (home / ".copilot").mkdir()
    before = tree(home)
    user("init", "--dry-run", *EVERY_HOST)
    assert tree(home) == before
    user("init", "--host=gemini")
    user("init", "--watch", *EVERY_HOST)
    assert json.loads((home / CONFIG).read_text("utf-8-sig"))["mode"] == "watch"
    user("uninstall", program=home / COPY / "agent-hooks")
    assert tree(home) == before
    assert "no user-wide install" in user("uninstall")


def test_what_the_user_changed_since_stays(home):
    user("init", "--host=claude-code", "--watch")
    path = home / ".claude/settings.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "theme": "dark"}))
    write(home, {CONFIG: '{"mode": "watch", "rules": {}}'})
    assert "applies to a repo's own copy too" in user("uninstall")
    assert json.loads(path.read_text()) == {"theme": "dark"}
    assert (home / CONFIG).read_text() == '{"mode": "watch", "rules": {}}'


def test_linked_and_private_settings_stay_so(home):
    write(home, {"dotfiles/claude.json": '{"env": {}}'})
    (home / "dotfiles/claude.json").chmod(0o600)
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").symlink_to(home / "dotfiles/claude.json")
    user("init", "--host=claude-code")
    assert (home / ".claude/settings.json").is_symlink() and registered("claude-code")
    for name in ("dotfiles/claude.json", f"{COPY}/user-wide"):  # the second holds the first as it was
        assert stat.S_IMODE((home / name).stat().st_mode) == 0o600
    user("uninstall")
    assert (home / ".claude/settings.json").read_text() == '{"env": {}}'


def test_moved_folders_are_followed_and_the_copy_moves_with_them(home, repo, tmp_path, monkeypatch):
    elsewhere = tmp_path / "else where"
    write(elsewhere, {"codex/hooks.json": '{ "hooks":{} }'})
    before = tree(elsewhere)
    monkeypatch.setenv("CODEX_HOME", str(elsewhere / "codex"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    user("init", "--host=codex")
    monkeypatch.setenv("XDG_DATA_HOME", str(elsewhere / "data"))
    assert "until you trust it" in user("init")
    assert tree(home) == {}
    assert "[paths.protected]" in guard("codex", repo / "src").reason
    monkeypatch.delenv("XDG_DATA_HOME")
    user("uninstall")
    assert tree(elsewhere) == before


def test_force_saves_an_edit_before_it_gives_way(home):
    user("init", "--host=codex")
    with (home / COPY / "stop_gate.py").open("a") as script:
        script.write("MINE = 1\n")
    assert f"versions in {home}/.local/state/agent-hooks/replaced/" in user("uninstall", "--force")
    (saved,) = home.rglob("stop_gate.py")
    assert "replaced" in saved.parts and "MINE" in saved.read_text()


def test_a_damaged_record_does_not_keep_the_hooks_in(home):
    write(home, {".claude/settings.json": '{"theme": "dark"}'})
    user("init", "--host=claude-code")
    write(home, {f"{COPY}/user-wide": "[1"})
    assert "is damaged" in user("uninstall")
    assert json.loads((home / ".claude/settings.json").read_text()) == {"theme": "dark"}
    assert not (home / COPY).exists()


@pytest.mark.parametrize(
    "files, arguments, cause",
    [
        ({".codex/hooks.json": "{,}"}, [], ".codex/hooks.json is not valid JSON"),
        ({CONFIG: '{"rules": {}, "rules": {}}'}, ["--watch"], '"rules" appears twice'),
        ({CONFIG: "[]"}, ["--watch"], "must be a JSON object"),
        ({f"{COPY}/.git/HEAD": ""}, [], "is a git checkout"),
        ({}, ["."], "neither a REPO nor --dir"),
        ({}, ["--dir=x"], "neither a REPO nor --dir"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(home, files, arguments, cause):
    write(home, files)
    before = tree(home)
    done = agent_hooks("init", "--user", *EVERY_HOST, *arguments)
    assert (done.returncode, cause in done.stderr, tree(home) == before) == (1, True, True)


def test_doctor_knows_the_install_and_writes_nothing_in_the_repo(home, repo):
    assert "init --user" in agent_hooks("doctor", "--user").stdout
    user("init", "--host=claude-code")
    before = tree(repo)
    assert "7 scripts answer" in user("doctor", cwd=repo)
    done = agent_hooks("doctor", cwd=repo / "src")
    assert (done.returncode, "claude-code, user-wide" in done.stdout) == (0, True)
    assert "uninstall --user" in agent_hooks("uninstall", repo).stdout
    assert tree(repo) == before

    write(repo, {".claude/settings.json": '{"disableAllHooks": true}'})
    assert "disableAllHooks is set" in agent_hooks("doctor", repo).stdout
    shutil.rmtree(home / COPY)
    done = agent_hooks("doctor", "--user")
    assert done.returncode == 1
    run_the_fix(done.stdout, cwd=home)
    assert "7 scripts answer" in user("doctor")


def run_the_fix(told, cwd):
    command = re.search(r"Fix: Run `(python3 [^`]+ init [^`]+)`", told)[1]
    subprocess.run(["/bin/sh", "-c", command], cwd=cwd, check=True, capture_output=True)


def test_doctors_fix_for_a_repo_works_from_any_folder(home, tmp_path):
    repo = make_repo(tmp_path / "Zoë's repo")
    run_the_fix(agent_hooks("doctor", repo).stdout, cwd=tmp_path)
    (repo / ".agent-hooks/stop_gate.py").unlink()
    assert "A copy cannot restore" in agent_hooks("doctor", cwd=repo, program=repo / ".agent-hooks/agent-hooks").stdout
    run_the_fix(agent_hooks("doctor", repo).stdout, cwd=tmp_path)
    assert (repo / ".agent-hooks/stop_gate.py").exists() and not (tmp_path / ".agent-hooks").exists()


@pytest.mark.parametrize("version, told", [("0.3.0", "so these wait: checks"), ("0.4.0", "nothing waits for it")])
def test_doctor_knows_that_checks_wait_beside_a_copy_that_does_not_tell_of_itself(home, repo, version, told):
    write(repo, {"agent-hooks.json": '{"checks": [{"name": "tests", "run": "true"}]}'})
    agent_hooks("init", repo, "--host=claude-code")
    user("init", "--host=claude-code")
    manifest = repo / ".agent-hooks/install.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "version": version}))
    assert told in agent_hooks("doctor", repo).stdout


@pytest.mark.faults("could not start")
def test_a_copy_that_is_gone_gives_a_notice_and_blocks_nothing(home, repo):
    user("init", *EVERY_HOST)
    shutil.rmtree(home / COPY)
    for host in HOSTS:
        reply = guard(host, repo / "src")
        assert (reply.code, reply.decision, "could not start" in reply.stdout) == (0, "pass", True)
    user("uninstall")
    assert [path for path in home.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("config", [None, '{\r\n\t"rules": {}\r\n}\r\n'])
def test_watch_goes_into_a_repos_config(tmp_path, config):
    repo = make_repo(tmp_path / "project")
    path = repo / "agent-hooks.json"
    path.unlink(missing_ok=True)
    if config:
        path.write_bytes(config.encode())
    assert "Watch mode" in agent_hooks("init", repo, "--host=codex", "--watch").stdout
    if config:
        assert path.read_bytes() == b'{\r\n\t"rules": {},\r\n\t"mode": "watch"\r\n}\r\n'
    else:
        assert json.loads(path.read_text()).items() >= {"mode": "watch"}.items() and "$schema" in path.read_text()
