"""Bad input and our own faults: guards deny and name the cause, the other hooks tell the user and go on."""

import json
import shutil

import jsonschema
import pytest
from sample_repo import REPO, write

from agent_hooks.project.config import Config
from agent_hooks.project.config_schema import SCHEMA_PATH
from agent_hooks.project.layout import SCRIPTS
from agent_hooks.project.project import Project
from agent_hooks.support.errors import HookError
from harness import Agent, configure, hook, log_lines, run_process, script_argv

GUARDS = ("path_guard", "command_policy")
BAD_PAYLOADS = {
    b"": "empty",
    b"{not json": "not valid JSON",
    b"\xff\xfe\x00garbage": "not valid JSON",
    b"[1, 2]": "must be a JSON object",
    b'{"cwd": 7, "command": "ls"}': "`cwd` must be a string",
    b'{"hook_event_name": " PreToolUse", "command": "ls"}': "is not one that claude-code sends",
    b"[" * 100_000: "not valid JSON",
}


def assert_fault(script, reply, cause):
    assert reply.code == 0
    assert reply.decision == ("deny" if script in GUARDS else "pass")
    assert cause in reply.reason + reply.notice + reply.stderr


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.faults(*BAD_PAYLOADS.values())
def test_an_unreadable_payload(repo, script):
    for payload, cause in BAD_PAYLOADS.items():
        assert_fault(script, hook(repo, script, payload, "claude-code"), cause)


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        ({}, "no tool call"),
        ({"tool_name": "Bash", "tool_input": {"command": ["rm", "-rf"]}}, "`command` must be a string"),
        ({"tool_name": "Bash", "tool_input": {}}, "no `command`"),
        ({"tool_name": "Write", "tool_input": 5}, "must be an object"),
        ({"tool_name": "Write", "tool_input": {"file_path": 5}}, "`file_path` must be a string"),
        ({"tool_name": "Write", "tool_input": {"content": "x"}}, "names no file"),
    ],
)
@pytest.mark.faults("the payload")
def test_a_wrongly_typed_tool_call(repo, payload, cause):
    reply = hook(repo, "command_policy", payload)
    assert reply.code == 2
    assert cause in reply.stderr


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.faults("line 2 column 13")
def test_a_broken_config(repo, script):
    Agent(repo).begin()
    write(repo, {"agent-hooks.json": '{\n  "paths": {,}\n}'})
    payload = {"session_id": "one", "command": "ls", "prompt": "Hello"}
    reply = hook(repo, script, payload, "claude-code")
    if script == "session_audit":
        assert len(log_lines(repo, "session-audit.log")) == 1 or "line 2" in reply.stderr
    else:
        assert_fault(script, reply, "line 2 column 13")
        assert log_lines(repo)[-1]["event"] == "fault"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([], "the top level must be of type object, not array"),
        ({"paths": {"protected": "generated/"}}, "paths.protected must be of type array, not string"),
        ({"checks": [{"run": "x"}, {"run": "y", "timeout": "5"}]}, "checks[1].timeout must be of type number"),
        ({"checks": [{"name": "x"}]}, 'checks[0] needs the key "run"'),
        ({"rules": {"git.*": "allow"}}, "rules.git.* must be one of deny, ask, warn, pass"),
        ({"stop": {"max_blocks": True}}, "stop.max_blocks must be of type integer, not boolean"),
        ({"stop": {"max_blocks": -1}}, "stop.max_blocks must be at least 0"),
        ({"commands": [{"match": ""}]}, "commands[0].match must not be empty"),
    ],
)
def test_a_wrong_type_names_its_place_and_the_schema_agrees(values, message):
    with pytest.raises(HookError) as raised:
        Config(values)
    assert message in str(raised.value)
    with open(SCHEMA_PATH) as schema, pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(values, json.load(schema))


def test_an_unknown_key_is_a_warning_that_names_the_nearest(repo):
    configure(repo, paths={"protectd": ["src/"]})
    agent = Agent(repo)
    assert 'Did you mean "protected"?' in agent.start().notice
    assert agent.before_shell("touch src/app.py").silent


@pytest.mark.faults("not UTF-8")
def test_a_utf16_config_says_so(repo):
    (repo / "agent-hooks.json").write_text("{}", encoding="utf-16")
    assert "save it as UTF-8" in Agent(repo).before_shell("ls").reason


@pytest.mark.faults("unknown arguments")
def test_an_unknown_argument_never_exits_2_from_a_stop(repo):
    reply = run_process([*script_argv("stop_gate"), "--hots", "codex"], {}, repo)
    assert reply.code == 0
    assert "--host claude-code|codex" in reply.notice


def test_an_oversized_payload_names_the_limit(repo):
    assert "limit of 64,000,000 bytes" in hook(repo, "path_guard", b" " * 64_000_001).stderr


@pytest.mark.parametrize(("count", "refused"), [(900, False), (1100, True)])
def test_the_limit_on_variables(repo, count, refused):
    reply = Agent(repo).before_shell("".join(f"v{number}=1; ls | wc\n" for number in range(count)))
    assert "limit of 1,000 variables" in reply.reason if refused else reply.silent


@pytest.mark.faults("its own deadline")
def test_a_guard_answers_at_its_own_deadline(repo, tmp_path):
    hooks = shutil.copytree(REPO / "hooks", tmp_path / "hooks")
    limits = hooks / "agent_hooks/support/limits.py"
    limits.write_text(limits.read_text().replace("GUARD_SECONDS = 10", "GUARD_SECONDS = 2"))
    plugin = "import time\ndef register(registry):\n    registry.register('PreToolUse', lambda event: time.sleep(80))"
    write(repo, {"slow.py": plugin})
    configure(repo, plugins=["slow.py"])
    reply = run_process(script_argv("command_policy", "claude-code", hooks), {"command": "ls"}, repo)
    assert_fault("command_policy", reply, "its own deadline")
    configure(repo, plugins=["slow.py"], on_error={"command_policy": "allow"})
    reply = run_process(script_argv("command_policy", "claude-code", hooks), {"command": "cat .env"}, repo)
    assert reply.reason.startswith("[paths.secret]")


@pytest.mark.parametrize("config", ['{"audit": {"dir": "a\\u0000b"}}', "[" * 100_000], ids=["nul", "deep"])
@pytest.mark.faults("null", "not valid JSON")
def test_a_config_that_could_trip_the_fault_path(repo, config):
    write(repo, {"agent-hooks.json": config})
    assert Agent(repo).before_shell("cat .env").decision == "deny"


def test_a_pasted_line_adds_to_the_key_that_is_already_there(repo):
    write(repo, {"agent-hooks.json": '{"paths": {"protected": ["src/"], "allow": ["a"]}, "paths": {"allow": ["b"]}}'})
    config = Project(repo).config
    assert (config.protected_paths, config.allowed_paths) == (["src/"], ["a", "b"])


def test_every_deadline_comes_before_the_hosts_time_out():
    assert all(script.deadline < script.host_timeout for script in SCRIPTS.values())


@pytest.mark.faults("not valid JSON")
def test_on_error_can_let_a_faulty_guard_pass(repo):
    configure(repo, on_error={"command_policy": "allow"})
    reply = hook(repo, "command_policy", b"garbage", "claude-code")
    assert (reply.decision, "not valid JSON" in reply.notice) == ("pass", True)
    assert hook(repo, "path_guard", b"garbage", "claude-code").decision == "deny"


@pytest.mark.faults("not valid JSON")
def test_a_stop_is_never_held_over_our_own_fault(repo):
    configure(repo, on_error={"stop_gate": "deny"})
    reply = hook(repo, "stop_gate", b"garbage", "claude-code")
    assert (reply.decision, "not valid JSON" in reply.notice) == ("pass", True)


@pytest.mark.parametrize(
    ("script", "payload", "code"),
    [
        ("path_guard", {"tool_input": {"file_path": ".env"}}, 2),
        ("path_guard", {"file_path": "generated/api_client.py"}, 2),
        ("path_guard", {"tool_input": {"file_path": "src/app.py"}}, 0),
        ("command_policy", {"command": "ls"}, 0),
        ("command_policy", {"tool_input": {"command": "rm -rf /"}}, 2),
    ],
)
def test_a_bare_payload_typed_by_hand(repo, script, payload, code):
    reply = hook(repo, script, payload)
    assert (reply.code, reply.stdout, "[hook." in reply.stderr) == (code, "", False)


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_payload_in_each_docstring_works(repo, script):
    payload = (REPO / f"hooks/{script}.py").read_text().split("echo '")[1].partition("' |")[0]
    reply = hook(repo, script, payload.encode())
    assert reply.code == (2 if script in GUARDS else 0)
    assert "[hook." not in reply.stdout + reply.stderr
