"""`secrets.output` and `secrets.prompt`, through the real scripts."""

import json
import os
from pathlib import Path

import pytest
from sample_repo import REPO, commit_all, write

from agent_hooks import Event, Registry, Verdict, add_builtin_hooks, dispatch
from harness import Agent, agent_hooks, configure, hook, log_lines, modules_loaded
from sample_keys import ENV_FILE, OTHER_TOKEN, TOKEN, TOKEN_MARK, VALUE, VALUE_MARK, private_key


@pytest.fixture
def agent(repo):
    write(repo, {".env": ENV_FILE})
    configure(repo, checks=[])
    commit_all(repo)
    return Agent(repo)


def ran(agent, stdout, command="python3 tool.py"):
    response = {"stdout": stdout, "stderr": "", "interrupted": False}
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    return agent.send("quality_gate", "PostToolUse", **call, tool_response=response)


def read(agent, name):
    response = {"type": "text", "file": {"content": (agent.root / name).read_text(), "numLines": 1}}
    call = {"tool_name": "Read", "tool_input": {"file_path": str(agent.root / name)}}
    return agent.send("quality_gate", "PostToolUse", **call, tool_response=response)


def new_output(reply):
    return reply.json["hookSpecificOutput"]["updatedToolOutput"]


def stored(root):
    """The state and the logs, and history's list of points; not the files that history keeps for undo."""
    paths = [*root.glob(".hook-state/**/*"), *Path(os.environ["HOME"]).rglob("*.json*")]
    return b"".join(path.read_bytes() for path in paths if path.is_file()).decode(errors="replace")


def test_only_the_credentials_go_and_the_agent_is_told_once(agent):
    first = ran(agent, f"é {TOKEN}\r\npay {VALUE} {VALUE}\n")
    expected = f"é {TOKEN_MARK}\r\npay {VALUE_MARK} {VALUE_MARK}\n"
    assert new_output(first) == {"stdout": expected, "stderr": "", "interrupted": False}
    assert "never write a mark back" in first.context
    assert "GitHub token, PAY_SECRET" in first.notice
    second = ran(agent, TOKEN)
    assert (new_output(second)["stdout"], second.context, second.notice) == (TOKEN_MARK, "", "")
    assert [line["message"] for line in log_lines(agent.root)] == ["GitHub token, PAY_SECRET", "GitHub token"]
    assert TOKEN not in stored(agent.root)
    assert VALUE not in stored(agent.root)


def test_lines_keep_their_numbers(agent):
    write(agent.root, {"notes.txt": f"first\n{private_key()}\nlast\n"})
    lines = new_output(read(agent, "notes.txt"))["file"]["content"].splitlines()
    assert len(lines) == len((agent.root / "notes.txt").read_text().splitlines())
    assert not set(lines) & set(private_key().splitlines()[1:-1])


def test_what_is_committed_or_made_up_for_a_test_is_left_alone(agent):
    write(agent.root, {"old.py": TOKEN, "signing.txt": private_key()})
    commit_all(agent.root)
    write(agent.root, {"tests/test_new.py": f"{OTHER_TOKEN} {VALUE}"})
    assert ran(agent, f"{TOKEN} {OTHER_TOKEN}\n{private_key()}").silent
    assert new_output(read(agent, "tests/test_new.py"))["file"]["content"] == f"{OTHER_TOKEN} {VALUE_MARK}"


def test_a_secret_file_that_the_config_opens_is_shown_but_only_when_it_is_read(agent):
    configure(agent.root, checks=[], paths={"allow": [".env", "notes.txt"]})
    write(agent.root, {"notes.txt": TOKEN})
    assert read(agent, ".env").silent
    assert ran(agent, ENV_FILE, "cat .env").silent
    assert VALUE_MARK in ran(agent, ENV_FILE, "env").stdout
    assert TOKEN_MARK in read(agent, "notes.txt").stdout


def test_the_line_that_lifts_a_read_shows_the_file_too(agent):
    configure(agent.root, checks=[], commands=[{"match": "read .env", "rule": "paths.secret", "decision": "pass"}])
    assert read(agent, ".env").silent
    assert VALUE_MARK in ran(agent, ENV_FILE, "env").stdout


def test_the_config_turns_it_off(agent):
    configure(agent.root, checks=[], rules={"secrets.output": "pass"})
    assert ran(agent, TOKEN).silent


def test_a_call_that_the_user_let_show_a_secret_is_not_redacted(repo):
    registry = add_builtin_hooks(Registry(), "quality_gate")
    registry.register("PreToolUse", lambda event: Verdict.ask("It prints a token.", "secrets.show"))
    call = {"cwd": repo, "session_id": "one", "tool": "Bash", "tool_input": {"command": "vault read a"}}
    assert dispatch(registry, Event("PostToolUse", **call, receipt=TOKEN)).new_output == TOKEN_MARK
    dispatch(registry, Event("PreToolUse", **call))
    assert dispatch(registry, Event("PostToolUse", **call, receipt=TOKEN)).new_output is None


def test_an_image_and_the_file_in_an_edits_response_are_left_alone(agent):
    image = [{"type": "image", "data": TOKEN}]
    assert agent.send("quality_gate", "PostToolUse", tool_name="mcp__a__get", tool_response=image, tool_input={}).silent
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "a.py"}, "tool_response": {"originalFile": TOKEN}}
    assert agent.send("quality_gate", "PostToolUse", **edit).silent


def test_a_failing_check_is_reported_beside_it_and_shows_no_value(agent):
    write(agent.root, {"check.sh": "grep -q broken src/app.py || exit 0\ncut -d= -f2 .env\nexit 1\n"})
    configure(agent.root, checks=[{"run": "sh check.sh", "on": "edit"}])
    commit_all(agent.root)
    agent.begin().before_shell("python3 tool.py")
    write(agent.root, {"src/app.py": f"broken = ['{VALUE}']\n"})
    reply = ran(agent, TOKEN)
    assert new_output(reply)["stdout"] == TOKEN_MARK
    assert "3000" in reply.context
    point = json.loads(agent_hooks("history", "--json", cwd=agent.root).stdout)["points"]
    diffs = "".join(agent_hooks("history", "--show", each["id"], cwd=agent.root).stdout for each in point)
    assert "broken" in diffs
    assert VALUE not in reply.stdout + diffs + stored(agent.root)


@pytest.mark.faults("not valid JSON", "boom", "cannot")
@pytest.mark.parametrize(
    "files",
    [
        {"agent-hooks.json": "{"},
        {
            "agent-hooks.json": '{"plugins": ["p.py"], "on_error": {"quality_gate": "deny"}}',
            "p.py": "raise OSError('boom')",
        },
        {".hook-state": "not a folder"},
    ],
    ids=["config", "plugin", "state"],
)
def test_a_fault_in_the_same_hook_does_not_lose_it(agent, files):
    write(agent.root, files)
    reply = ran(agent, f"{TOKEN} {VALUE}")
    assert new_output(reply)["stdout"] == f"{TOKEN_MARK} {VALUE_MARK}"
    assert "[hook.fault]" in reply.stdout or "not checked" in reply.stdout


@pytest.mark.faults("deadline")
def test_the_hooks_deadline_does_not_lose_it(agent):
    plugin = "import os, signal\ndef register(registry):\n"
    plugin += "    registry.register('PostToolUse', lambda event: os.kill(os.getpid(), signal.SIGALRM))\n"
    write(agent.root, {"p.py": plugin})
    configure(agent.root, plugins=["p.py"])
    reply = ran(agent, TOKEN)
    assert new_output(reply)["stdout"] == TOKEN_MARK
    assert "deadline" in reply.notice


@pytest.mark.parametrize(
    ("script", "event", "tool"), [("quality_gate", "PostToolUse", "Read"), ("path_guard", "PreToolUse", "Write")]
)
def test_an_ordinary_read_or_write_loads_nothing_slow(agent, script, event, tool):
    text = (REPO / "demo/checkout/totals.py").read_text() + "digest = hashlib.sha256(content).hexdigest()\n"
    call = {"tool_name": tool, "tool_input": {"file_path": "a.py", "content": text}, "tool_response": text}
    imported = modules_loaded(agent.root, script, agent.payload(event, **call))
    assert "agent_hooks.support.credentials" in imported
    assert not imported & {"re", "json", "typing", "hashlib", "agent_hooks.support.git", "agent_hooks.worktree"}


@pytest.mark.parametrize(
    ("sample", "field", "result"),
    [
        ("claude-code/PostToolUseFailure-Bash", "error", f"Exit code 3\n{TOKEN}"),
        ("cursor/postToolUse-Shell", "tool_output", json.dumps({"exitCode": 0, "stdout": f"a\n{TOKEN}"})),
        ("devin/PostToolUse-exec", "tool_response", {"success": True, "output": TOKEN, "error": None}),
    ],
    ids=["claude-code", "cursor", "devin"],
)
def test_where_the_host_cannot_redact_agent_and_user_are_told(repo, sample, field, result):
    text = (REPO / f"tests/hosts/payloads/{sample}.json").read_text().replace("/workspace/project", str(repo))
    host = sample.partition("/")[0]
    reply = hook(repo, "quality_gate", {**json.loads(text), field: result}, host, {"DEVIN_PROJECT_DIR": str(repo)})
    assert "Do not repeat it" in (reply.context or reply.json["additional_context"])
    assert "consider replacing it" in reply.notice + reply.stderr
    assert "updatedToolOutput" not in reply.stdout
    assert [line["event"] for line in log_lines(repo)] == ["exposed"]


def test_a_prompt_is_stopped_once_and_never_stored(agent, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    agent.start()
    stopped = agent.prompt(f"Use {TOKEN} and {VALUE}")
    assert stopped.decision == "block"
    assert stopped.reason.startswith("[secrets.prompt] ")
    assert agent.prompt(f"Use {OTHER_TOKEN} and {VALUE}").decision == "block"
    assert agent.prompt(f"Use {TOKEN} and {VALUE}").silent
    agent.write("src/app.py", "x = 2\n")
    kept = stopped.stdout + stored(agent.root) + agent_hooks("history", cwd=agent.root).stdout
    assert "Use " in kept
    assert TOKEN not in kept
    assert VALUE not in kept


@pytest.mark.faults("cannot")
def test_a_prompt_only_warns_where_it_could_not_be_sent_again(agent, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    unattended = agent.prompt(TOKEN)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    write(agent.root, {".hook-state/sessions/stopped-prompts": "not a folder"})
    for reply in (unattended, agent.prompt(TOKEN)):
        assert reply.decision == "pass"
        assert "[secrets.prompt]" in reply.notice


def test_prompts_that_are_left_alone(agent, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    assert agent.prompt("Why is ghp" + "_" + "x" * 36 + " refused?").silent
    assert Agent(agent.root, agent_id="helper").prompt(TOKEN).silent
    configure(agent.root, rules={"secrets.prompt": "pass"})
    assert agent.prompt(TOKEN).silent


def test_a_key_with_windows_line_ends_leaves_them_so(agent):
    output = new_output(ran(agent, f"a\n{private_key()}\nb\n".replace("\n", "\r\n")))["stdout"]
    assert output.count("\r\n") == output.count("\n") == private_key().count("\n") + 3


def test_a_packages_own_values_are_redacted_and_never_stored(repo):
    write(repo, {"tools/pay/.env": ENV_FILE})
    configure(repo, checks=[])
    agent = Agent(repo)
    assert VALUE_MARK in ran(agent, VALUE, "cd tools/pay && npm start").stdout
    stopped = agent.before_shell(f"cd tools/pay && git push --force origin main {VALUE}")
    assert stopped.decision != "pass"
    agent.cwd = repo / "tools/pay"
    agent.begin(f"Use {VALUE}")
    assert VALUE_MARK in ran(agent, VALUE).stdout
    agent.shell(f"python3 tool.py {VALUE}", {"a.py": f"used = ['{VALUE}']\n"})
    points = json.loads(agent_hooks("history", "--json", cwd=repo).stdout)["points"]
    diffs = "".join(agent_hooks("history", "--show", each["id"], cwd=repo).stdout for each in points)
    assert "used" in diffs
    assert VALUE not in stopped.stdout + diffs + stored(repo)


def test_a_folder_that_cannot_be_listed_does_not_lose_it(agent):
    (agent.root / "app").symlink_to("app")
    assert new_output(ran(agent, VALUE))["stdout"] == VALUE_MARK


@pytest.mark.parametrize("field", ["data", "text"])
def test_codex_gets_all_of_a_structured_result(repo, field):
    result = {"structuredContent": {field: TOKEN, "count": 7}, "content": []}
    call = {"tool_name": "mcp__notes__get_note", "tool_input": {}, "tool_response": result}
    reply = Agent(repo, host="codex", turn_id="turn").send("quality_gate", "PostToolUse", **call)
    assert json.loads(reply.reason.partition("\n")[2]) == {field: TOKEN_MARK, "count": 7}
