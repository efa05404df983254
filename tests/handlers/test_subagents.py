"""A subagent's prompts approve nothing and start no turn. It gets the context, and its breakage holds someone."""

import re

import pytest
from sample_repo import write

from harness import Agent, agent_hooks, hook
from shop import Shop, blocked_for

BROKEN = {"a.cases": "test_total\n"}
NEW = "1 new failure since your edits: test_cart.py::test_total"


def family(shop, host):
    return Agent(shop.root, host=host).begin(), Agent(shop.root, host=host, agent_id="helper")


def subagent_stop(subagent):
    return subagent.send("stop_gate", "SubagentStop")


def test_a_subagents_prompt_approves_nothing(tmp_path):
    parent, subagent = family(Shop(tmp_path), "codex")
    approval = re.search(r"approve \w{6}", parent.before_shell("npm publish").reason)[0]
    subagent.prompt(approval)
    assert parent.before_shell("npm publish").decision == subagent.before_shell("npm publish").decision == "deny"
    parent.prompt(approval)
    assert parent.before_shell("npm publish").silent


def test_nor_can_the_agent_hand_the_code_to_another_agent_cli(tmp_path):
    parent, _ = family(Shop(tmp_path), "codex")
    approval = re.search(r"approve \w{6}", parent.before_shell("npm publish").reason)[0]
    assert parent.before_shell(f"codex exec resume --last '{approval}'").reason.startswith("[paths.hooks]")
    assert parent.before_shell("git commit -m 'approve orders'").silent


def test_a_subagents_prompt_starts_no_turn(tmp_path):
    parent, subagent = family(Shop(tmp_path), "codex")
    parent.shell(changes=BROKEN)
    subagent.prompt("Look around")
    assert NEW in blocked_for(parent.stop())


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_it_gets_the_context_and_the_turns_changes_stay_the_agents(tmp_path, host):
    shop = Shop(tmp_path, context={"notes": ["Freeze until Friday."]})
    parent, subagent = family(shop, host)
    parent.before_shell("python3 tool.py")
    shop.edit(BROKEN)
    assert "Freeze until Friday." in subagent.send("session_context", "SubagentStart").context
    assert NEW in blocked_for(parent.stop())


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_its_breakage_holds_it_and_then_its_parent(tmp_path, host):
    parent, subagent = family(Shop(tmp_path, stop={"max_blocks": 1}), host)
    subagent.shell(changes=BROKEN)
    assert NEW in blocked_for(subagent_stop(subagent))
    assert "The subagent has stopped, but checks still fail" in subagent_stop(subagent).notice
    assert NEW in blocked_for(parent.stop())


def test_one_that_changed_nothing_is_not_held_for_its_parent(tmp_path):
    parent, subagent = family(Shop(tmp_path), "claude-code")
    parent.shell(changes=BROKEN)
    subagent.shell()
    assert subagent_stop(subagent).silent


def test_nor_for_what_failed_before_its_own_changes(tmp_path):
    parent, subagent = family(Shop(tmp_path), "claude-code")
    parent.shell(changes=BROKEN)
    subagent.write("README.md", "Hello")
    assert subagent_stop(subagent).silent
    subagent.write("b.cases", "test_tax\n")
    assert "1 new failure since your edits: test_cart.py::test_tax" in blocked_for(subagent_stop(subagent))


def test_on_copilot_it_has_a_session_id_of_its_own(tmp_path):
    shop = Shop(tmp_path)
    parent = Agent(shop.root, host="copilot").begin()
    subagent = Agent(shop.root, "helper", "copilot", agent_id="helper", parent_agent_id="one")
    subagent.prompt("Change the cart")
    subagent.shell(changes=BROKEN)
    assert subagent.stop().silent  # Copilot would ignore a block here
    assert NEW in blocked_for(parent.send("stop_gate", "SubagentStop", agent_id="helper"))
    assert NEW in blocked_for(parent.stop())


def test_on_cursor_the_parent_answers_for_it(tmp_path):
    shop = Shop(tmp_path)

    def send(script, event, conversation, **fields):
        payload = {"hook_event_name": event, "conversation_id": conversation, "workspace_roots": [str(shop.root)]}
        return hook(shop.root, script, {**payload, "cursor_version": "3", **fields}, "cursor")

    send("session_context", "sessionStart", "parent")
    send("prompt_router", "beforeSubmitPrompt", "parent", prompt="Change the cart")
    call = {"tool_name": "Write", "tool_input": {"file_path": str(shop.root / "a.cases")}}
    send("path_guard", "preToolUse", "helper", **call)
    shop.edit(BROKEN)
    send("quality_gate", "postToolUse", "helper", **call)
    assert NEW in send("stop_gate", "stop", "parent", status="completed").json["followup_message"]


def test_devin_is_given_no_event_that_it_does_not_know_and_its_users_are_warned(repo):
    agent_hooks("init", repo, "--host", "claude-code", "--host", "devin")
    assert "Subagent" not in (repo / ".devin/hooks.v1.json").read_text()
    assert "Devin loads no hook" not in agent_hooks("doctor", repo).stdout
    write(repo, {".claude/settings.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}'})
    assert "Devin loads no hook from .claude/settings.json" in agent_hooks("init", repo, "--host", "claude-code").stdout
