"""Every sample payload of every host gets a reply that its host obeys.

The payloads of Cursor and Devin are reconstructed from their documentation; the others were captured.
"""

import pytest
from sample_repo import REPO

from agent_hooks.hosts import HOSTS
from agent_hooks.hosts.tools import Tool
from harness import agent_hooks, configure, hook, log_lines
from write_adapters import adapters, plugin_files

PAYLOADS = REPO / "tests/hosts/payloads"
SAMPLES = sorted(PAYLOADS.glob("*/*.json"))
SCRIPT_OF_EVENT = {
    "session_context": "sessionstart subagentstart postcompaction",
    "prompt_router": "userpromptsubmit userpromptsubmitted beforesubmitprompt beforeagent",
    "command_policy": "pretooluse beforetool beforeshellexecution beforemcpexecution beforereadfile",
    "quality_gate": "posttooluse posttoolusefailure aftertool afterfileedit aftershellexecution",
    "stop_gate": "stop subagentstop agentstop afteragent",
    "session_audit": "sessionend",
}
# The top-level keys that each host acts on. Codex drops a whole reply over any other.
ACCEPTED = {
    "claude-code": {"hookSpecificOutput", "decision", "reason", "systemMessage"},
    "codex": {"hookSpecificOutput", "decision", "reason", "systemMessage"},
    "gemini": {"hookSpecificOutput", "decision", "reason", "systemMessage"},
    "devin": {"hookSpecificOutput", "decision", "reason"},
    "cursor": {"permission", "user_message", "agent_message", "additional_context", "continue", "followup_message"},
    "copilot": {"permissionDecision", "permissionDecisionReason", "additionalContext", "decision", "reason"},
}


def script_for(sample):
    event = sample.stem.partition("-")[0].partition(".")[0].lower()
    return next((script for script, events in SCRIPT_OF_EVENT.items() if event in events.split()), None)


def send(repo, sample, script=None, flag=None, changes=()):
    host = sample.parent.name
    payload = sample.read_bytes().replace(b"/c:/workspace", b"/c:/work").replace(b"/workspace/project", bytes(repo))
    for old, new in changes:
        payload = payload.replace(old.encode(), new.encode())
    env = {"DEVIN_PROJECT_DIR": str(repo)} if host == "devin" else {}
    return hook(repo, script or script_for(sample), payload, host if flag is None else flag, env)


def denial(host, reply):
    """The reason, read from the one place where the host looks for a tool call's denial."""
    body = reply.json
    assert reply.code == 0
    assert body.keys() <= ACCEPTED[host]
    if host in ("claude-code", "codex"):
        assert body["hookSpecificOutput"]["hookEventName"] == "PreToolUse"
        body = body["hookSpecificOutput"]
    if host in ("devin", "gemini"):
        assert body["decision"] == {"devin": "block", "gemini": "deny"}[host]
        return body["reason"]
    if host == "cursor":
        assert (body["permission"], body["user_message"]) == ("deny", body["agent_message"])
        return body["agent_message"]
    assert body["permissionDecision"] == "deny"
    return body["permissionDecisionReason"]


def sample_id(sample):
    return f"{sample.parent.name}/{sample.stem}"


def shell_sample(host):
    names = {"cursor": "preToolUse-Shell", "devin": "PreToolUse-exec", "gemini": "BeforeTool-run_shell_command"}
    return PAYLOADS / host / f"{names.get(host, 'PreToolUse-Bash')}.json"


def running(command):
    return [("echo hello", command), ("git status --short", command)]


@pytest.mark.parametrize("sample", SAMPLES, ids=sample_id)
def test_a_harmless_sample(repo, sample):
    host, script = sample.parent.name, script_for(sample)
    configure(repo, checks=[{"run": "true"}])
    reply = send(repo, sample, script or "command_policy")
    assert (reply.code, reply.stderr) == (0, "")
    assert reply.json.keys() <= ACCEPTED[host]
    if script == "session_context":
        key = {"cursor": "additional_context", "copilot": "additionalContext"}.get(host)
        assert "generated/" in (reply.json[key] if key else reply.context)
    elif host == "cursor":
        spoken = {"command_policy": {"permission": "allow"}, "prompt_router": {"continue": True}}
        assert reply.lines == [spoken.get(script, {})]
    else:
        assert reply.silent
    if script == "session_audit":
        assert log_lines(repo, "session-audit.log")[0]["host"] == host


@pytest.mark.parametrize("sample", [s for s in SAMPLES if script_for(s) == "command_policy"], ids=sample_id)
def test_each_tool_call_is_understood(repo, sample):
    """With every path secret and every command forbidden, only calls that name neither can pass."""
    configure(repo, paths={"secret": ["*"]}, commands=[{"match": "*"}])
    if any(word in sample.stem.lower() for word in ("-agent", "glob", "list_dir")):
        assert "deny" not in send(repo, sample).stdout
    elif "windows" in sample.stem:
        assert "[paths.secret]" in denial("cursor", send(repo, sample, changes=running("cat .env")))
    else:
        assert denial(sample.parent.name, send(repo, sample)).startswith(("[paths.", "[commands.match]"))


@pytest.mark.parametrize("host", HOSTS)
def test_an_ask_is_sent_only_where_it_is_enforced(repo, host):
    reply = send(repo, shell_sample(host), changes=running("npm publish"))
    if host in ("claude-code", "copilot"):
        assert '"permissionDecision": "ask"' in reply.stdout
    else:
        assert "`approve " in denial(host, reply)


@pytest.mark.parametrize("host", ["cursor", "devin", "copilot"])
def test_the_payload_outranks_the_flag_and_an_event_is_acted_on_once(repo, host):
    def through(flag):
        return send(repo, shell_sample(host), flag=flag, changes=running("cat .env"))

    assert "[paths.secret]" in denial(host, through("claude-code"))
    agent_hooks("init", repo, "--host", host, "--host", "claude-code")
    assert through("claude-code").lines == ([{"permission": "allow"}] if host == "cursor" else [])
    assert "[paths.secret]" in denial(host, through(host))
    with open(repo / HOSTS[host].settings_file, "a") as settings:
        settings.write("no longer JSON")
    assert "[paths.secret]" in denial(host, through("claude-code"))


@pytest.mark.parametrize("host", HOSTS)
def test_without_a_flag_a_block_is_exit_2_unless_the_host_needs_json(repo, host):
    reply = send(repo, shell_sample(host), flag="", changes=running("cat .env"))
    if host in ("cursor", "copilot"):
        assert "[paths.secret]" in denial(host, reply)
    else:
        assert (reply.code, reply.stdout) == (2, "")
        assert reply.stderr.startswith("[paths.secret]")


def test_cursor_gets_prompt_context_after_the_next_tool_call(repo):
    configure(repo, prompts=[{"keywords": ["rounding"], "context": "Use cents."}], checks=[])
    folder = PAYLOADS / "cursor"
    assert send(repo, folder / "beforeSubmitPrompt.json").json == {"continue": True}
    assert send(repo, folder / "postToolUse-Shell.json").json == {"additional_context": "Use cents."}
    assert send(repo, folder / "postToolUse-Shell.json").json == {}


@pytest.mark.parametrize(
    ("host", "prompt", "stop", "blocked_prompt", "stop_key"),
    [
        ("cursor", "beforeSubmitPrompt", "stop", {"continue": False}, "followup_message"),
        ("devin", "UserPromptSubmit", "Stop", {"decision": "block"}, "reason"),
    ],
)
def test_blocked_prompts_and_stops_on_hosts_that_are_not_run(repo, host, prompt, stop, blocked_prompt, stop_key):
    prompt, stop = (PAYLOADS / f"{host}/{name}.json" for name in (prompt, stop))
    configure(repo, prompts=[{"keywords": ["rounding"], "block": "No."}])
    assert blocked_prompt.items() <= send(repo, prompt).json.items()
    send(repo, prompt, changes=[("Fix the rounding", "Verify the sum")])
    assert send(repo, stop).json[stop_key].startswith("[stop.evidence]")


@pytest.mark.parametrize("path", ["@generated/api_client.py", "gener%61ted/api_client.py", "api_client.py"])
def test_gemini_paths_are_judged_as_the_host_will_reinterpret_them(repo, path):
    arguments = {"file_path": path, "old_string": "x", "new_string": "y"}
    payload = {"hook_event_name": "BeforeTool", "cwd": str(repo), "tool_name": "replace", "tool_input": arguments}
    assert "[paths.protected]" in denial("gemini", hook(repo, "path_guard", payload, "gemini"))


def test_claude_code_in_bypass_mode_gets_a_deny_where_it_would_skip_the_ask(repo):
    configure(repo, rules={"paths.hooks": "ask"})
    call = {"cwd": str(repo), "tool_name": "Write", "tool_input": {"file_path": ".claude/settings.json"}}
    assert hook(repo, "path_guard", call, "claude-code").decision == "ask"
    bypassing = hook(repo, "path_guard", {**call, "permission_mode": "bypassPermissions"}, "claude-code")
    assert "`approve " in denial("claude-code", bypassing)


@pytest.mark.parametrize("path", ["/c:/src/project/a.py", "c:\\src\\project\\a.py", "C:/src/project/a.py"])
def test_windows_path_forms_become_one(path):
    assert Tool("Write", {"file_path": path}).paths == ["C:/src/project/a.py"]


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/c:/src/project/a.py", '"allow"'),
        ("c:\\src\\project\\generated\\a.py", "[paths.protected]"),
        ("/c:/src/project/../other/a.py", "[paths.outside]"),
    ],
)
def test_a_windows_project(tmp_path, path, answer):
    payload = {"cursor_version": "3", "workspace_roots": ["/c:/src/project"], "tool_input": {"file_path": path}}
    assert answer in hook(tmp_path, "path_guard", payload, "cursor").stdout


@pytest.mark.parametrize("name", ["linear-delete-issue", "my-search-server-create_issue"])
def test_copilot_mcp_names_with_dashes(repo, name):
    call = {"cwd": str(repo), "tool_name": name, "tool_input": {"id": 7}}
    assert hook(repo, "command_policy", call, "copilot").json["permissionDecision"] == "ask"
    configure(repo, outbound={"tools": {"mcp__linear__*": "pass", "mcp__my-search-server__*": "pass"}})
    assert hook(repo, "command_policy", call, "copilot").silent


def test_the_project_is_found_among_several_workspace_roots(repo, tmp_path):
    (tmp_path / "other").mkdir()
    call = {"cursor_version": "3", "workspace_roots": [f"{tmp_path}/other", str(repo)]}
    reply = hook(repo, "command_policy", {**call, "command": "./deploy.py production"}, "cursor")
    assert "[commands.match]" in denial("cursor", reply)
    assert hook(repo, "command_policy", {**call, "command": "touch ../other/x"}, "cursor").json["permission"] == "allow"


def test_the_adapters_are_what_the_host_layer_writes():
    on_disk = {path: path.read_bytes() for path in (REPO / "adapters").glob("*/*")}
    assert on_disk == adapters(), "run scripts/write_adapters.py"


def test_the_plugins_files_are_up_to_date():
    assert {path: path.read_bytes() for path in plugin_files()} == plugin_files(), "run scripts/write_adapters.py"
    assert not (REPO / "hooks/hooks.json").exists()  # Claude Code would load it as well
