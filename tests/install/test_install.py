"""init and uninstall."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from sample_repo import REPO, commit_all, git, make_repo, write

from agent_hooks.hosts import HOSTS
from harness import Agent, agent_hooks, hook

THEIRS = '{"model":"café", "hooks": {"Stop": [], "PreToolUse": [{"matcher":"Bash", "hooks":[{"type":"command","command":"./mine.sh"}]}]}}'  # noqa: E501
REAL_HOME = os.path.expanduser("~")
EVERY_HOST = [word for host in HOSTS for word in ("--host", host)]


def files(root):
    paths = (path for path in root.rglob("*") if path.is_file())
    kept = (path for path in paths if not {".git", ".hook-state", "__pycache__"} & set(path.parts))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in kept}


def newer_release(folder, **edits):
    for name in ("hooks", "scripts"):
        shutil.copytree(REPO / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name, addition in edits.items():
        with open(folder / f"hooks/{name}.py", "a") as file:
            file.write(addition)
    return folder / "scripts/agent-hooks"


def test_init_twice_changes_nothing_and_uninstall_restores_everything(repo):
    write(repo, {".claude/settings.json": THEIRS, ".gemini/settings.json": "{}", ".agent-hooks/mine.py": "x = 1"})
    before = files(repo)
    done = agent_hooks("init", repo, *EVERY_HOST)
    assert "Trust the folder" in done.stdout
    assert "Trust each hook" in done.stdout
    installed = files(repo)
    merged = json.loads(installed[".claude/settings.json"])
    assert merged["model"] == "café"
    assert merged["hooks"]["PreToolUse"][0] == json.loads(THEIRS)["hooks"]["PreToolUse"][0]
    assert str(repo).encode() not in b"".join(installed.values())

    assert "Nothing to change" in agent_hooks("init", repo).stdout
    assert files(repo) == installed

    Agent(repo).before_shell("cat .env")
    assert agent_hooks("uninstall", cwd=repo, program=repo / ".agent-hooks/agent-hooks").returncode == 0
    assert files(repo) == before
    assert (repo / ".hook-state/hook-audit.log").exists()
    assert not (repo / ".codex").exists()
    assert not (repo / ".agent-hooks/agent_hooks").exists()


def test_uninstall_keeps_what_the_user_has_added_since(repo):
    agent_hooks("init", repo, "--host", "claude-code", "--host", "cursor")
    settings = json.loads((repo / ".claude/settings.json").read_text())
    mine = {"type": "command", "command": "python3 hooks/stop_gate.py"}
    settings["hooks"]["Stop"][0]["hooks"].append(mine)
    write(repo, {".claude/settings.json": json.dumps(settings), ".agent-hooks/stop_gate.py": "# mine\n"})
    assert "Kept .agent-hooks/stop_gate.py" in agent_hooks("uninstall", repo).stdout
    assert json.loads((repo / ".claude/settings.json").read_text()) == {"hooks": {"Stop": [{"hooks": [mine]}]}}
    assert list(files(repo / ".agent-hooks")) == ["stop_gate.py"]


@pytest.mark.parametrize(
    "text", ["{broken", "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}', '{"a": 1, "a": 2}', "// note\n{}"]
)
def test_settings_that_cannot_be_merged_stop_everything(repo, text):
    write(repo, {".codex/hooks.json": text})
    before = files(repo)
    done = agent_hooks("init", repo, *EVERY_HOST)
    assert (done.returncode, ".codex/hooks.json" in done.stderr) == (1, True)
    assert files(repo) == before


def test_settings_keep_their_indentation_line_ends_and_symlink(repo, tmp_path):
    original = '\ufeff{\r\n\t"model": "x"\r\n}\r\n'.encode()
    (tmp_path / "shared.json").write_bytes(original)
    (repo / ".claude").mkdir()
    (repo / ".claude/settings.json").symlink_to(tmp_path / "shared.json")
    agent_hooks("init", repo, "--host", "claude-code")
    assert b'\r\n\t"hooks": {\r\n' in (tmp_path / "shared.json").read_bytes()
    agent_hooks("uninstall", repo)
    assert (repo / ".claude/settings.json").read_bytes() == original


@pytest.mark.parametrize(
    ("sign", "hosts"), [(None, ["claude-code"]), (".cursor/x", ["cursor"]), ("~/.codex/x", ["codex"])]
)
def test_hosts_are_taken_from_the_repo_and_the_machine(repo, sign, hosts):
    if sign:
        write(repo, {os.path.expanduser(sign): ""})
    assert json.loads(agent_hooks("init", repo, "--json", env={"PATH": ""}).stdout)["hosts"] == hosts


def test_the_starter_config_has_the_detected_checks(tmp_path):
    write(tmp_path, {"tests/test_a.py": "import unittest\n"})
    agent_hooks("init", tmp_path, "--host", "codex")
    config = json.loads((tmp_path / "agent-hooks.json").read_text())
    assert [check["run"] for check in config["checks"]] == ["python3 -m unittest discover -s tests"]
    assert (tmp_path / config["$schema"]).exists()
    assert hook(tmp_path, "session_context", {}).notice == ""


def test_an_upgrade_keeps_the_config_and_the_users_edits(repo, tmp_path):
    agent_hooks("init", repo, "--host", "codex", "--dir", "tools/guard")
    write(repo, {"tools/guard/stop_gate.py": "# mine\n", "tools/guard/path_guard.py": "# mine too\n"})
    before = files(repo)
    program = newer_release(tmp_path / "new", stop_gate="# new\n", common="# new\n")
    assert "stale copy: it is from another build" in agent_hooks("doctor", repo, program=program).stdout

    assert "tools/guard/" in agent_hooks("init", repo, "--dry-run", program=program).stdout
    assert files(repo) == before

    assert "stop_gate.py.new" in agent_hooks("init", repo, program=program).stdout
    changed = {name for name, content in files(repo).items() if before.get(name) != content}
    assert changed == {"tools/guard/common.py", "tools/guard/stop_gate.py.new", "tools/guard/install.json"}


def test_an_edited_engine_file_that_the_release_changes_or_drops_is_set_aside(repo, tmp_path):
    agent_hooks("init", repo, "--host", "codex")
    changed, dropped = ".agent-hooks/common.py", ".agent-hooks/agent_hooks/analysis/sql.py"
    write(repo, {changed: "# mine\n", dropped: "# mine too\n", f"{dropped}.edited": "# from before\n"})
    program = newer_release(tmp_path / "new", common="# new\n")
    (tmp_path / "new/hooks/agent_hooks/analysis/sql.py").unlink()
    assert f"They are in {changed}.edited" in agent_hooks("init", repo, program=program).stdout
    assert "def block" in (repo / changed).read_text() and not (repo / dropped).exists()
    kept = [(repo / name).read_text() for name in (f"{changed}.edited", f"{dropped}.edited", f"{dropped}.edited~")]
    assert kept == ["# mine\n", "# from before\n", "# mine too\n"]


def test_init_keeps_a_wider_matcher_and_mends_a_narrower_one(repo):
    agent_hooks("init", repo, "--host", "claude-code")
    path = repo / ".claude/settings.json"
    wider = path.read_text().replace('|Monitor|mcp__.*"', '|Monitor|mcp__.*|WebFetch"').replace(": 600", ": 900")
    path.write_text(wider.replace("|Read|Grep", "").replace(": 120", ": 1"))
    agent_hooks("init", repo)
    assert path.read_text() == wider


def test_a_users_own_hooks_are_never_taken_for_ours(repo):
    theirs = {"type": "command", "command": "touch ran; python3 stop_gate.py --host gemini.example.com"}
    text = json.dumps({"hooks": {"Stop": [{"hooks": [theirs]}]}})
    write(repo, {".claude/settings.json": text, ".gemini/settings.json": text})
    agent_hooks("init", repo, "--host", "claude-code")
    assert agent_hooks("doctor", repo).returncode == 0
    assert (repo / ".gemini/settings.json").read_text() == text
    assert not (repo / "ran").exists()


def test_init_refuses_a_name_clash_a_downgrade_and_repairing_itself(repo):
    write(repo, {"hooks/common.py": "mine = 1\n"})
    assert "was not put there by init" in agent_hooks("init", repo, "--dir", "hooks").stderr
    agent_hooks("init", repo, "--host", "codex")
    (repo / ".agent-hooks/stop_gate.py").unlink()
    assert "lacks stop_gate.py" in agent_hooks("init", repo, program=repo / ".agent-hooks/agent-hooks").stderr
    write(repo, {".agent-hooks/install.json": '{"version": "99.0", "files": {}}'})
    assert "newer than this one" in agent_hooks("init", repo).stderr


def test_a_dry_run_shows_the_settings_change_and_writes_nothing(repo):
    assert '+    "Stop": [' in agent_hooks("init", repo, "--host", "codex", "--dry-run").stdout
    assert git(repo, "status", "--short") == ""
    assert not (repo / ".hook-state").exists()


def test_a_new_folder_replaces_the_old_one(repo):
    agent_hooks("init", repo, "--host", "codex")
    agent_hooks("init", repo, "--dir", "guards")
    assert not (repo / ".agent-hooks").exists()
    assert (repo / ".codex/hooks.json").read_text().count("guards/launch.sh quality_gate") == 1


@pytest.mark.parametrize("args", [["--dir", "../elsewhere"], ["--dir", "."], ["--dir", ".git/x"]])
def test_the_folder_must_be_inside_the_repo(repo, args):
    assert "--dir must be" in agent_hooks("init", repo, *args).stderr


def test_a_teammate_who_has_only_cloned_can_run_the_command(repo, tmp_path):
    agent_hooks("init", repo, "--host", "claude-code")
    commit_all(repo)
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", str(repo), "clone")
    clone = tmp_path / "clone"
    done = agent_hooks("doctor", cwd=clone, program=clone / ".agent-hooks/agent-hooks")
    assert (done.returncode, "unedited" in done.stdout) == (0, True), done.stdout
    assert git(clone, "status", "--short") == ""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_package_works_outside_the_checkout(repo, tmp_path, source):
    checkout = tmp_path / "checkout"
    shutil.copytree(REPO / "hooks", checkout / "hooks", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(REPO / name, checkout)
    commit_all(checkout)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip = [tmp_path / "venv/bin/python", "-m", "pip", "--quiet"]
    env = {**os.environ, "HOME": REAL_HOME}  # for the user's pip settings
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--wheel-dir", tmp_path / "dist", checkout], check=True, env=env)
        subprocess.run([*pip, "install", "--no-index", *(tmp_path / "dist").iterdir()], check=True)
    else:
        subprocess.run([*pip, "install", f"git+file://{checkout}"], check=True, env=env)
    shutil.rmtree(checkout)
    command = tmp_path / "venv/bin/agent-hooks"
    subprocess.run([command, "init", "--host", "claude-code"], cwd=repo, check=True, capture_output=True)
    assert subprocess.run([command, "doctor"], cwd=repo, capture_output=True).returncode == 0
    from_checkout = make_repo(tmp_path / "other")
    agent_hooks("init", from_checkout, "--host", "claude-code")
    assert files(repo / ".agent-hooks").keys() >= files(REPO / "hooks").keys()
    assert files(repo / ".agent-hooks").keys() == files(from_checkout / ".agent-hooks").keys()
