"""A claim of verification needs evidence from this turn."""

import pytest

from agent_hooks import Event
from agent_hooks.handlers.gates.evidence import missing, read_prompt
from agent_hooks.project.project import Project
from harness import Agent
from shop import Shop

ASKS = (
    "Verify it|Audit the flow|double check|Double-check this|Are you SURE?|請驗證|檢查一下|幫我對齊|你確定嗎|改好了嗎"
)
ASKS += "|请验证|检查API|对齐|你确定|改好了吗"
CLAIMS = "All consistent.|Verification complete|Now all tests pass.|Note that all tests pass"
CLAIMS += "|Nothing broke and all tests pass|驗證完成|都已對齊了|验证完成|已对齐"
NO_CLAIMS = (
    "Done.|Not all tests pass.|I can’t say all tests pass|Merge once all tests pass|尚未驗證完成|small tests pass"
)
NO_CLAIMS += "|The hook fires on 'all tests pass'|「驗證完成」是觸發詞"
NO_ASKS = (
    "Add an auditorium|Why did the hook take verify for an order?|verify is a trigger word|驗證被誤觸了|驗證是假陽性"
)
ASKS += "|Fix it, then verify the totals|Can you verify this?|Did you verify it?|Please do an audit of the flow"
ASKS += "|I need you to audit the spec|Explain the change, and verify it|改完后请验证"
NO_ASKS += "|What is npm audit?|Where do we verify the signature?|Add an audit log|Audit logs are missing|Run npm audit"
NO_ASKS += "|Rename verify_token|`verify` raises|Write a function to verify emails|Don't verify the certificate"
NO_ASKS += "|Explain how to verify a JWT|在哪里验证签名？|验证码发不出去"
NO_CLAIMS += "|Please make sure all tests pass|Do all tests pass?|CI must show that all tests pass|请确保验证完成"
CLAIMS += "|I made sure all tests pass|After the fix all tests pass"


def armed(root, prompt="Go on", reply="Done."):
    event = Event("Stop", project=Project(root), session_id="one", reply=reply)
    return bool(missing(event, read_prompt(prompt, event.project.config.evidence)))


@pytest.mark.parametrize("prompt", ASKS.split("|"))
def test_a_prompt_arms_it_whatever_the_reply(tmp_path, prompt):
    assert armed(tmp_path, prompt, "That was a false positive of the hook.")


@pytest.mark.parametrize("reply", CLAIMS.split("|"))
def test_a_claim_arms_it(tmp_path, reply):
    assert armed(tmp_path, reply=reply)


@pytest.mark.parametrize("reply", NO_CLAIMS.split("|"))
def test_other_replies_do_not(tmp_path, reply):
    assert not armed(tmp_path, reply=reply)


@pytest.mark.parametrize("prompt", NO_ASKS.split("|"))
def test_other_prompts_do_not(tmp_path, prompt):
    assert not armed(tmp_path, prompt)


def test_the_words_can_be_replaced_and_the_gate_turned_off(tmp_path):
    root = Shop(tmp_path, git=False, evidence={"prompt_words": ["prüfe"], "claim_words": ["passt"]}).root
    assert armed(root, "Prüfe das") and armed(root, reply="Passt.") and not armed(root, "Verify", "All tests pass")
    assert not armed(Shop(tmp_path, "off", git=False, evidence=False).root, "Verify", "All tests pass")


def test_an_empty_claim_is_sent_back_once_per_turn(tmp_path):
    shop = Shop(tmp_path)
    agent = shop.agent()
    agent.read("a.cases")
    assert agent.stop("All tests pass.").silent
    for _ in range(2):
        agent.prompt("Are you sure about s3cr3t?")
        reason = agent.stop("Yes.").reason
        assert reason.startswith("[stop.evidence]") and "read at least one file" in reason
        agent.prompt(reason)
        assert agent.stop("All tests pass.").silent
    assert not any(b"s3cr3t" in path.read_bytes() for path in shop.state_files())


def test_without_the_prompt_router_each_turn_is_asked_once(tmp_path):
    agent = Agent(Shop(tmp_path).root)
    agent.start()
    assert [agent.stop("All tests pass.").decision for _ in range(4)] == ["block", "pass", "block", "pass"]


def test_by_default_any_call_serves_unless_it_was_stopped(tmp_path):
    agent = Shop(tmp_path).agent()
    agent.shell("ls")
    assert agent.stop("All tests pass.").silent
    agent.prompt()
    assert agent.read(".env").decision == "deny"
    assert agent.stop("All tests pass.").decision == "block"


@pytest.mark.parametrize(
    ("commands", "needs"),
    [
        (["echo verify.sh"], ["run `verify.sh`", "read at least one file", "read a source file"]),
        (["bash scripts/verify.sh"], ["read at least one file", "read a source file"]),
        (["cat scripts/verify.sh"], ["run `verify.sh`", "read a source file"]),
        (
            ["cd scripts && ./verify.sh", "cat a.cases"],
            ["read a source file matching *.mmd, *.svg, such as docs/a.mmd"],
        ),
        (["./scripts/verify.sh | tail", "sed -n 1,9p docs/a.mmd"], []),
    ],
)
def test_it_lists_exactly_what_is_missing(tmp_path, commands, needs):
    shop = Shop(tmp_path, files={"scripts/verify.sh": "true\n", "docs/a.mmd": ""}, evidence={"run": ["verify.sh"]})
    agent = Agent(shop.root).begin("Verify the PRD")
    for command in commands:
        agent.before_shell(command)
    listed = agent.stop().reason.splitlines()[1:]
    assert len(listed) == len(needs) and all(line.startswith(f"- {need}") for line, need in zip(listed, needs))


@pytest.mark.parametrize(
    ("files", "decision"), [({"flow.svg": ""}, "block"), ({"node_modules/a/logo.svg": ""}, "pass")]
)
def test_a_source_is_needed_only_where_the_project_has_one(tmp_path, files, decision):
    agent = Agent(Shop(tmp_path, files=files, git=False).root).begin("檢查流程圖")
    agent.read("a.cases")
    assert agent.stop().decision == decision
    agent.prompt("檢查流程圖")
    agent.read("flow.svg")
    assert agent.stop().silent
