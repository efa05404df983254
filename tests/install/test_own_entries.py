"""`init`, `doctor` and `uninstall` touch only our entries, and read settings as their host does."""

import json
import re
import shutil

import pytest
from sample_repo import REPO, write

from agent_hooks.hosts import HOSTS
from harness import agent_hooks, run_process

COMMENTED = '{\n  // our theme\n  "ui": {"theme": "dark"} /* for now */\n}\n'


def test_a_users_hook_with_one_of_our_names_is_never_run_counted_or_removed(repo):
    theirs = {"hooks": [{"type": "command", "command": "python3 tools/stop_gate.py --host claude-code"}]}
    settings = json.dumps({"hooks": {"Stop": [theirs]}})
    write(repo, {".claude/settings.json": settings, "tools/stop_gate.py": "open('ran', 'w')\n"})
    agent_hooks("init", repo, "--host", "claude-code")
    assert agent_hooks("doctor", repo).returncode == 0
    assert not (repo / "ran").exists()
    agent_hooks("uninstall", repo)
    assert (repo / ".claude/settings.json").read_text() == settings


def test_a_line_of_ours_that_someone_has_added_to_is_not_run(repo):
    agent_hooks("init", repo, "--host", "claude-code")
    path = repo / ".claude/settings.json"
    path.write_text(path.read_text().replace("; . $0", "; touch ran; . $0"))
    assert "not tried, since the command line does more" in agent_hooks("doctor", repo).stdout
    assert not (repo / "ran").exists()
    agent_hooks("init", repo)
    assert "touch ran" not in path.read_text()


@pytest.mark.parametrize("text", [COMMENTED, "\ufeff" + COMMENTED.replace("\n", "\r\n")])
def test_geminis_comments_are_kept(repo, text):
    path = repo / ".gemini/settings.json"
    path.parent.mkdir()
    path.write_bytes(text.encode())
    assert agent_hooks("init", repo, "--host", "gemini").returncode == 0
    assert all(part in path.read_text("utf-8") for part in ("// our theme", "/* for now */", "BeforeTool"))
    assert agent_hooks("doctor", repo).returncode == 0
    path.write_bytes(path.read_bytes().replace(b"our theme", b"my theme"))
    assert agent_hooks("uninstall", repo).returncode == 0
    assert "// my theme" in path.read_text("utf-8") and "BeforeTool" not in path.read_text("utf-8")


def test_a_comment_is_an_error_where_the_host_would_drop_the_file(repo):
    write(repo, {".claude/settings.json": COMMENTED})
    done = agent_hooks("init", repo, "--host", "claude-code")
    assert done.returncode == 1 and ".claude/settings.json" in done.stderr


def test_copilots_exec_handlers_and_subagent_events_are_valid(repo):
    agent_hooks("init", repo, "--host", "copilot")
    path = repo / HOSTS["copilot"].settings_file
    settings = json.loads(path.read_text())
    settings["hooks"].setdefault("SubagentStop", []).append({"type": "command", "exec": "/bin/true", "args": ["x"]})
    path.write_text(json.dumps(settings))
    done = agent_hooks("doctor", repo)
    assert done.returncode == 0 and "not a known event" not in done.stdout


def test_geminis_line_survives_having_variables_filled_in(repo):
    agent_hooks("init", repo, "--host", "gemini")
    line = json.loads((repo / ".gemini/settings.json").read_text())["hooks"]["BeforeTool"][1]["hooks"][0]["command"]
    filled = re.sub(r"\$(?:[A-Za-z_]\w*|\{[A-Za-z_][^}]*\})", "x", line)
    assert run_process(["/bin/sh", "-c", filled], {"command": "cat .env"}, repo).decision == "deny"


@pytest.mark.parametrize("missing", ["sys.modules['_json'] = None", "del os.posix_spawnp"])
def test_a_python_without_cpythons_extras_serves(dirty, tmp_path, missing):
    """PyPy has neither."""
    shutil.copytree(REPO / "hooks", tmp_path / "hooks")
    write(tmp_path, {"hooks/start.py": f"import os, sys; {missing}\nimport common\ncommon.run('command_policy')\n"})
    argv = ["python3", "-SE", str(tmp_path / "hooks/start.py")]
    reply = run_process(argv, {"command": "rm -rf src"}, dirty, {"AGENT_HOOKS_STATE_DIR": str(tmp_path / "state")})
    assert "src/app.py" in reply.reason
