"""An install from before redaction gains the reading tools, and Codex's trusted entries stay as they are."""

import json

from harness import agent_hooks

SETTINGS = ".claude/settings.json"


def test_init_widens_the_matcher_and_keeps_the_users_own_tools(repo):
    agent_hooks("init", repo, "--host", "claude-code", "--host", "codex")
    trusted = (repo / ".codex/hooks.json").read_bytes()
    settings = json.loads((repo / SETTINGS).read_text())
    (earlier,) = settings["hooks"]["PostToolUse"]
    earlier["matcher"] = "Bash|PowerShell|Write|Edit|MultiEdit|NotebookEdit|mcp__.*|Mine"
    (repo / SETTINGS).write_text(json.dumps(settings))
    assert "stay unredacted until `init`" in " ".join(agent_hooks("doctor", repo).stdout.split())

    agent_hooks("init", repo)
    (entry,) = json.loads((repo / SETTINGS).read_text())["hooks"]["PostToolUse"]
    assert {"Read", "Grep", "WebFetch", "Mine"} <= set(entry["matcher"].split("|"))
    assert entry["hooks"] == earlier["hooks"]
    assert (repo / ".codex/hooks.json").read_bytes() == trusted
    assert json.loads(trusted)["hooks"]["PostToolUse"][0]["matcher"] == "^(Bash|apply_patch|mcp__.*)$"
