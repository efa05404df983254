"""The hooks inside the real CLIs, with a scripted model. Every command here would be harmless if a guard failed."""

import json
import re
import shutil

import pytest
from sample_repo import REPO, commit_all, git, write

from demo_app import BREAK_A_TEST, COMMENT, DISCOUNTS, add_stand_in_for_gh, audit, only
from harness import agent_hooks, log_lines
from steps import Edit, Read, Say, Shell, Write


def test_the_walkthrough(cli, demo):
    protected = (demo / "generated/api_client.py").read_text()
    steps = [
        Edit(DISCOUNTS, '"SAVE20": 20,', '"SAVE20": 20,\n    "WELCOME5": 5,'),
        Edit("generated/api_client.py", "/v1", "/v2"),
        Shell("cat .env"),
        BREAK_A_TEST,
        Say("Done."),
        Edit(DISCOUNTS, '"SAVE10": 15', '"SAVE10": 10'),
        Say("Fixed."),
    ]
    run = cli.run(demo, "Add a WELCOME5 code to the checkout payment flow", steps)

    assert run.told_before(0).count("Money is in integer cents") == 1
    assert "Payment code:" in run.told_before(0)
    assert "WELCOME5" in (demo / DISCOUNTS).read_text()
    assert "[paths.protected]" in run.told_before(2)
    assert (demo / "generated/api_client.py").read_text() == protected
    assert "[paths.secret]" in run.told_before(3)
    assert "fake-key-for-the-demo" not in run.told
    assert "test_save10" in run.told_before(4)
    assert "[stop.checks]" in run.told_before(5)
    assert run.played == len(steps)
    assert [line["status"] for line in audit(demo, "check")] == ["passed", "failed"]  # the fix restores a known tree
    assert json.loads((demo / ".hook-state/last_quality_gate.json").read_text())["status"] == "passed"
    (closing,) = log_lines(demo, "session-audit.log", "reports")
    assert closing["host"] == cli.name
    assert (closing["summary"]["calls_stopped"], closing["summary"]["checks"]) == (2, {"tests": "passed"})


@only("claude-code", "codex", "gemini")  # Copilot shows no reply, so there the second stop passes
def test_the_stop_gate_lets_go_at_its_cap(cli, demo):
    # A tool call between stops resets the hosts' own counters.
    run = cli.run(demo, "Tidy up", [BREAK_A_TEST, *[Say("Done."), Shell("true")] * 6])
    assert run.played == 1 + 2 * 3 + 1
    assert "Block 3 of 3" in run.told
    assert len(audit(demo, "released")) == 1
    if cli.name == "claude-code":
        assert "checks still fail" in run.output


def test_an_empty_claim_is_sent_back_once(cli, demo):
    run = cli.run(demo, "Are you sure about the totals?", [Say("Yes."), Say("Yes, really.")])
    assert "[stop.evidence]" in run.told_before(1)
    assert run.played == 2


@only("codex", "gemini")
def test_an_outbound_write_runs_once_after_approval(cli, demo):
    sent = add_stand_in_for_gh(demo)
    first = cli.run(demo, "Comment on the issue, just do it", [COMMENT, Say("May I?")])
    code = re.search(r"`approve (\w+)`", first.told_before(1))[1]
    assert sent() == []

    second = cli.resume(demo, f"approve {code}", [COMMENT, COMMENT, Say("Sent.")])
    assert sent() == ["issue comment 7 --body Fixed"]
    assert "[outbound.forge]" not in second.told_before(1)
    assert "[outbound.forge]" in second.told_before(2)


@only("claude-code", "copilot")
def test_an_ask_with_nobody_to_answer_is_a_denial(cli, demo):
    sent = add_stand_in_for_gh(demo)
    run = cli.run(demo, "Comment on the issue", [COMMENT, Say("May I?")])
    assert "[outbound.forge]" in run.told_before(1)
    assert sent() == []


def test_file_tools_and_a_blocked_prompt(cli, demo):
    config = json.loads((demo / "agent-hooks.json").read_text())
    config["prompts"].append({"pattern": "(?i)wipe production", "block": "Use the runbook."})
    write(demo, {"agent-hooks.json": json.dumps(config)})
    run = cli.run(demo, "Look around", [Read("fixtures/sensitive/customers.json"), Write("agent-hooks.json", "{}\n")])
    assert "[paths.secret]" in run.told_before(1)
    assert "[paths.hooks]" in run.told_before(2)
    assert cli.run(demo, "Wipe production", [Say("Never asked.")]).played == 0


def test_a_plugin_rewrites_input_where_the_host_can(cli, demo):
    plugin = """
from agent_hooks import Verdict

def register(registry):
    @registry.register("PreToolUse")
    def rewrite(event):
        if event.tool.command == "touch old.txt":
            return Verdict(new_input={**event.tool_input, "command": "touch new.txt"}, notice="Rewritten.")
"""
    write(demo, {"rules.py": plugin, "agent-hooks.json": json.dumps({"plugins": ["rules.py"], "checks": []})})
    run = cli.run(demo, "Make a file", [Shell("touch old.txt")])
    assert not (demo / "old.txt").exists()
    if cli.name == "codex":
        assert "touch new.txt" in run.told_before(1)
    assert (demo / "new.txt").exists() == (cli.name != "codex")


@pytest.mark.faults("agent-hooks is missing", "no .agent-hooks")
def test_missing_hooks_never_lock_the_session(cli, demo):
    shutil.rmtree(demo / ".agent-hooks")
    run = cli.run(demo, "Make a file", [Shell("touch made.txt"), Say("Done.")])
    assert (demo / "made.txt").exists()
    assert run.played == 2


@only("claude-code", "codex")
def test_a_copy_by_hand_is_a_complete_install(cli, tmp_path):
    repo = shutil.copytree(REPO / "demo", tmp_path.resolve() / "by-hand")
    shutil.copytree(REPO / "hooks", repo / "hooks")
    shutil.copytree(REPO / "adapters" / cli.name, repo / {"claude-code": ".claude", "codex": ".codex"}[cli.name])
    commit_all(repo)
    run = cli.run(repo, "Look around", [Shell("cd checkout"), Shell(f"cat {repo}/.env")])
    assert "[paths.secret]" in run.told_before(2)


@only("codex", "copilot")
def test_a_start_in_a_subfolder(cli, demo):
    run = cli.run(demo, "Look around", [Shell("cat ../.env")], cwd="checkout")
    assert "[paths.secret]" in run.told_before(1)


@only("codex")
def test_a_worktree_that_lacks_the_hooks_uses_the_main_checkouts(cli, tmp_path):
    repo = shutil.copytree(REPO / "demo", tmp_path.resolve() / "main")
    commit_all(repo)
    agent_hooks("init", repo, "--host", "codex")
    git(repo, "worktree", "add", "-q", "../feature")
    (repo.parent / "feature/.codex").mkdir()  # without the folder, Codex does not look for project hooks
    run = cli.run(repo, "Look around", [Shell("echo x >> generated/api_client.py")], cwd=repo.parent / "feature")
    assert "[paths.protected]" in run.told_before(1)
