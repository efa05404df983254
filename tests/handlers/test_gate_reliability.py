"""Damaged state, odd projects and hostile text never trap a stop or leak a secret."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from sample_repo import REPO, git

from agent_hooks import Event
from agent_hooks.handlers import session_audit, stop_gate
from agent_hooks.project.project import Project
from harness import Agent, hook, log_lines
from shop import Shop, after_shell, blocked_for

BROKEN = {"a.cases": "test_total\n"}


def each_value(replace):
    def damage(content):
        record = json.loads(content)
        return json.dumps({key: value if key == "format" else replace(value) for key, value in record.items()}).encode()

    return damage


def inner_values(value):
    if isinstance(value, dict):
        return {key: inner_values(item) if isinstance(item, dict) else [[]] for key, item in value.items()}
    return [{"status": 7}, None] if isinstance(value, list) else value


DAMAGE = {
    "garbage": lambda _: b"\xff\x00{]",
    "no keys": lambda _: b'{"format": 1}',
    "texts": each_value(lambda _: "x"),
    "numbers": each_value(lambda _: -7),
    "objects": each_value(lambda _: {"self": []}),
    "inner values": each_value(inner_values),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=list(DAMAGE))
def test_the_gates_recover_from_damaged_state(tmp_path, damage):
    shop = Shop(tmp_path, files={"extra.sh": "echo $$ > report.txt\n"})
    shop.edit({"notes/idea.md": "The user's.\n", "b.cases": "\n"})
    agent = shop.agent()
    agent.shell(changes={**BROKEN, "b.cases": "\n\n"})
    assert blocked_for(agent.stop())
    pristine = {path: path.read_bytes() for path in shop.state_files() if path.suffix == ".json"}

    for path, content in pristine.items():  # one at a time, since one damaged file can hide another
        path.write_bytes(damage(content))
        event = Event("Stop", project=Project(shop.root), session_id="one", reply="Done.")
        assert "test_total" in stop_gate.handle(event).reason, path
        session_audit.handle(event)
        for other, original in pristine.items():
            other.write_bytes(original)

    for path in shop.state_files():
        if path.name != ".gitignore" and path.stat().st_size:
            path.write_bytes(damage(pristine[path]) if path in pristine else b"\xff\x00{]")
    assert "test_total" in blocked_for(agent.stop())
    assert agent.before_shell("rm -rf notes").decision == "ask"
    assert agent.shell(changes={"a.cases": "\n"}).silent
    assert agent.stop().silent and agent.prompt().silent and agent.end().silent


@pytest.mark.parametrize("setting", ["no repo", "no commits", "no git program", "subfolder", "odd name"])
def test_old_and_new_failures_are_told_apart_in_any_project(tmp_path, monkeypatch, setting):
    name = {"odd name": 'José\'s "shop" $(x)', "subfolder": "repo/shop"}.get(setting, "shop")
    shop = Shop(tmp_path, name, {"b.cases": "test_old\n"}, git=setting in ("odd name", "no git program"))
    if setting in ("no commits", "subfolder"):
        git(shop.root if setting == "no commits" else shop.root.parent, "init", "-q")
    if setting == "no git program":
        (tmp_path / "bin").mkdir()
        for program in ("sh", "cat", "grep", "sed"):
            (tmp_path / "bin" / program).symlink_to(shutil.which(program))
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    agent = shop.agent()
    agent.shell(changes={"b.cases": "test_old\ntest_total\n"})
    assert blocked_for(agent.stop()).endswith("1 new failure since your edits: test_cart.py::test_total.")
    agent.shell(changes={"b.cases": "test_old\n"})
    assert agent.stop().silent


def test_a_deleted_working_directory_or_project_traps_nothing(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.cwd = shop.root / "gone"
    shop.edit(BROKEN)
    assert "test_total" in after_shell(agent).context
    shutil.rmtree(shop.root)
    for script, event in (("stop_gate", "Stop"), ("session_audit", "SessionEnd")):
        env = {"CLAUDE_PROJECT_DIR": str(shop.root)}
        assert hook(tmp_path, script, agent.payload(event), "claude-code", env).silent
    assert not shop.root.exists()


@pytest.mark.faults("cannot write to .hook-state/")
def test_state_that_cannot_be_written_traps_nothing_and_says_so(tmp_path):
    shop = Shop(tmp_path, files={".hook-state": "a file, so that nothing can be made in it"})
    agent = shop.agent()
    for reply in (agent.shell(changes=BROKEN), agent.stop("All tests pass.")):
        assert reply.decision == "pass" and "not checked" in reply.notice


def test_file_names_are_never_shell_syntax_a_log_line_or_an_escape(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    names = ["$(touch marker).cases", "a'; touch marker; '.cases", "-é\n{}\x1b[2J.cases", "generated/\x1b[2J`x`"]
    told = agent.shell(changes=dict.fromkeys(names, "test_total\n")).context
    assert "test_total" in blocked_for(agent.stop()) and "\x1b" not in told
    agent.end()
    assert not (shop.root / "marker").exists()
    assert all("event" in line for line in log_lines(shop.root))
    assert log_lines(shop.root, "session-audit.log")[0]["summary"]["files_changed"] == 4


def test_crlf_colour_and_bad_bytes_in_output_read_as_clean_output(tmp_path):
    noisy = r"[ ! -s a.cases ] || { printf '\377\r\n\033[31mFAILED\033[0m t.py::test_é\r\n'; exit 1; }"
    agent = Shop(tmp_path, files={"extra.sh": noisy}).agent()
    agent.shell(changes=BROKEN)
    assert blocked_for(agent.stop()).endswith(": t.py::test_é.")


@pytest.mark.parametrize("first_line", ["FAILED t.py::test_login[token=s3cr3tA] - no", "it broke"])
def test_no_token_in_a_checks_output_is_shown_or_stored(tmp_path, monkeypatch, first_line):
    monkeypatch.setenv("DEPLOY_TOKEN", "s3cr3t-from-the-environment")
    key_body = ["E   error: -----BEGIN RSA PRIVATE KEY-----", *["E   - s3cr3t" + "A" * 58] * 250]
    lines = [
        first_line,
        *key_body,
        "-----END RSA PRIVATE KEY-----",
        "E   Authorization: Bearer s3cr3tB",
        "error: API_KEY=s3cr3tC at https://user:s3cr3tD@example.com/",
        "error: ghp_s3cr3t" + "a" * 30,
        "error: " + "." * 380 + " ghp_s3cr3t" + "a" * 30,
        "error: s3cr3t-from-the-environment",
    ]
    (tmp_path / "output").write_text("\n".join(lines) + "\n")
    extra = f"[ ! -s a.cases ] || {{ cat '{tmp_path}/output'; cat '{tmp_path}/output' >&2; exit 1; }}"
    shop = Shop(tmp_path, files={"extra.sh": extra}, stop={"max_blocks": 1})
    agent = shop.agent()
    replies = [agent.shell(changes=BROKEN), agent.stop(), agent.stop(), agent.end()]
    assert blocked_for(replies[1])
    assert [reply for reply in replies if "s3cr3t" in reply.stdout + reply.stderr] == []
    assert [path for path in shop.state_files() if b"s3cr3t" in path.read_bytes()] == []


def test_the_modules_on_the_guards_path_import_nothing_slow():
    code = "import sys, agent_hooks.events.journal, agent_hooks.project.state; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-SE", "-c", code], cwd=REPO / "hooks", text=True).split()
    assert {"re", "json", "typing", "hashlib", "subprocess"}.isdisjoint(loaded)


def test_a_gate_with_nothing_to_do_asks_git_once(tmp_path, monkeypatch):
    shop = Shop(tmp_path)
    agent = Agent(shop.root).begin()
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    assert after_shell(agent).silent and agent.stop().silent
    calls = [line for line in (tmp_path / "trace").read_text().split(os.linesep) if "built-in: git" in line]
    assert len(calls) == 2 and all("git status" in call for call in calls)
