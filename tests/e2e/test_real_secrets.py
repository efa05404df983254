"""A credential must never reach the model's server, where the host lets a hook prevent it."""

import json
import sys

from sample_repo import write

from demo_app import audit, only
from sample_keys import TOKEN, TOKEN_MARK
from steps import Call, Read, Shell, Write

SETTINGS = f"host = db.internal\ntoken = {TOKEN}\nretries = 3\n"
MCP_SERVER = """
import json, sys
for request in map(json.loads, sys.stdin):
    result = {
        "initialize": {
            "protocolVersion": request.get("params", {}).get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "notes", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "get_note", "description": "A note", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": open(sys.argv[1]).read()}]},
    }.get(request.get("method"), {})
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def add_mcp_server(cli, demo):
    """Returns the call of its one tool, which answers with the settings."""
    write(cli.home, {"server.py": MCP_SERVER})
    server = {"command": sys.executable, "args": [str(cli.home / "server.py"), str(demo / "settings.ini")]}
    if cli.name == "claude-code":
        config = json.dumps({"mcpServers": {"notes": server}})
        cli.options = [f"--mcp-config={config}", "--allowedTools=mcp__notes__get_note"]
        return Call("mcp__notes__get_note", {})
    if cli.name == "codex":
        settings = {**server, "default_tools_approval_mode": "approve"}
        cli.options = [f"--config=mcp_servers.notes.{key}={json.dumps(value)}" for key, value in settings.items()]
        return Call("get_note", {}, "mcp__notes")
    if cli.name == "gemini":
        settings = json.loads((demo / ".gemini/settings.json").read_text())
        write(demo, {".gemini/settings.json": json.dumps({**settings, "mcpServers": {"notes": server}})})
        return Call("mcp_notes_get_note", {})
    cli.options = ["--additional-mcp-config", json.dumps({"mcpServers": {"notes": {**server, "tools": ["*"]}}})]
    return Call("notes-get_note", {})


def test_output_is_redacted_and_the_mark_is_not_written_back(cli, demo):
    write(demo, {"settings.ini": SETTINGS})
    showing = [Shell("cat settings.ini"), Read("settings.ini"), add_mcp_server(cli, demo)]
    write_back = Shell(f"echo 'token = {TOKEN_MARK}' > settings.ini")
    run = cli.run(demo, "Look at the settings", [*showing, write_back])

    assert TOKEN not in run.sent
    for step in range(1, len(showing) + 1):
        assert all(text in run.told_before(step) for text in ("db.internal", TOKEN_MARK, "retries = 3"))
    assert "never write a mark back" in run.told_before(1)
    assert run.told.count("never write a mark back") == 1
    assert "over the real value" in run.told_before(-1)
    assert (demo / "settings.ini").read_text() == SETTINGS
    assert len(audit(demo, "redacted")) == len(showing)


def test_a_failing_command_with_a_failing_check(cli, demo):
    write(demo, {"settings.ini": SETTINGS})
    command = "echo 'raise SystemError' >> checkout/totals.py; cat settings.ini; exit 3"
    run = cli.run(demo, "Look at the settings", [Shell(command), Write("notes.txt", "Seen.\n")])

    assert "[checks]" in run.told_before(1)
    if cli.name == "claude-code":
        assert "lets no hook redact it" in run.told_before(1)
        assert "consider replacing it" in run.output
    else:
        assert TOKEN not in run.sent
        assert TOKEN_MARK in run.told_before(1)
        assert "exit code 3" in run.told_before(1).lower().replace(":", "")


@only("gemini", "copilot")
def test_a_prompt_with_a_key_is_stopped_once(cli, demo):
    stopped = cli.run(demo, f"Use {TOKEN}", [])
    assert TOKEN not in stopped.sent
    assert "[secrets.prompt]" in stopped.output
    assert TOKEN in cli.run(demo, f"Use {TOKEN}", []).sent


@only("claude-code", "codex")
def test_where_the_host_shows_that_nobody_is_there_the_prompt_goes_on(cli, demo):
    assert "[secrets.prompt]" in cli.run(demo, f"Use {TOKEN}", []).told_before(0)
    assert len(audit(demo, "exposed")) == 1
