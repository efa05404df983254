import os
import re
import time

import pytest
from sample_repo import commit_all, git, write

from harness import Agent, configure, hook, log_lines

PROMPTS = [
    {"keywords": ["refund", "policy", "credit card", "退款", "請求", "C++"], "context": "Payment code."},
    {"pattern": "(?i)wipe production", "block": "Use the runbook."},
]


def test_context_holds_live_facts_and_the_configured_notes(repo):
    context = {"notes": ["Freeze."], "files": ["docs/guide.md"], "branches": {"release/*": "Fixes only.", "x": "No."}}
    configure(repo, context=context, checks=[{"run": "make test"}])
    (repo / "docs/guide.md").write_bytes("\ufeffCafé is down.\r\nAPI_KEY=abc123\r\n".encode())
    commit_all(repo)
    git(repo, "checkout", "-qb", "release/1")
    write(repo, {"src/app.py": "x = 2\n"})
    agent = Agent(repo)
    for text in (agent.start().context, agent.start("compact").context):
        for fact in ("src/", "`make test`", "generated/", "release/1", "work: src/app.py", "Freeze.", "Fixes only."):
            assert fact in text
        assert "docs/guide.md:\nCafé is down.\nAPI_KEY=***" in text
        assert "No." not in text


def test_context_stays_short_and_leaves_secrets_out(repo):
    write(repo, {"big.md": "word " * 20_000, ".env": "HIDDEN", **{f"file{n}.txt": "" for n in range(300)}})
    configure(repo, context={"files": ["big.md", ".env", "missing.md"]})
    text = Agent(repo).start().context
    assert len(text) <= 8000
    assert "HIDDEN" not in text
    assert "missing.md could not be read" in text


@pytest.mark.parametrize(
    ("prompt", "matches"),
    [
        ("Fix the Refund flow", True),
        ("refunds are slow", True),
        ("update both policies", True),
        ("the credit  cards page", True),
        ("請處理退款問題", True),
        ("修正refund流程", True),
        ("port it to C++", True),
        ("nonrefundable items", False),
        ("refunded", False),
        ("<task-notification>refund done</task-notification>", False),
        ("[stop.checks] test_refund fails", False),
    ],
)
def test_keywords(repo, prompt, matches):
    configure(repo, prompts=PROMPTS)
    assert Agent(repo).prompt(prompt).context == ("Payment code." if matches else "")


def test_a_pattern_blocks_the_prompt_and_the_prompt_is_not_logged(repo):
    configure(repo, prompts=PROMPTS)
    reply = Agent(repo).prompt("WIPE production after the refund")
    assert reply.json == {"decision": "block", "reason": "[prompts.block] Use the runbook."}
    assert "WIPE" not in str(log_lines(repo))


def test_a_bad_pattern_names_its_place(repo):
    configure(repo, prompts=[{"pattern": "(", "block": "No."}, *PROMPTS])
    assert "prompts[0].pattern" in Agent(repo).start().notice
    reply = Agent(repo).prompt()
    assert (reply.decision, "prompts[0].pattern" in reply.notice) == ("pass", True)
    assert Agent(repo).prompt("wipe production").decision == "block"


@pytest.fixture
def asked(repo):
    """A session on a host with no ask, and the code for `npm publish`."""
    agent = Agent(repo, host="codex").begin()
    return agent, re.search(r"`approve (\w+)`", agent.before_shell("npm publish").reason)[1]


def test_an_approval_passes_that_exact_call_once_in_that_session(repo, asked):
    agent, code = asked
    assert "approved" in agent.prompt(f" approve {code.lower()}\n").context
    assert agent.before_shell("npm publish --tag next").decision == "deny"
    assert Agent(repo, "other", "codex").before_shell("npm publish").decision == "deny"
    assert agent.before_shell("npm publish").silent
    assert agent.before_shell("npm publish").decision == "deny"
    assert "nothing was approved" in agent.prompt(f"approve {code}").notice
    agent.end()
    assert log_lines(repo, "session-audit.log")[0]["summary"]["approvals"] == 1


@pytest.mark.parametrize("prompt", ["do it", "execute", "please approve {}", "approve {} and more", "approve change"])
def test_nothing_else_is_an_approval(asked, prompt):
    agent, code = asked
    assert agent.prompt(prompt.format(code)).silent
    assert agent.before_shell("npm publish").decision == "deny"


def test_a_code_is_no_good_in_another_session(repo, asked):
    agent, code = asked
    Agent(repo, "other", "codex").prompt(f"approve {code}")
    assert agent.before_shell("npm publish").decision == "deny"


def test_an_approval_lapses_after_ten_minutes(repo, asked):
    agent, code = asked
    agent.prompt(f"approve {code}")
    (granted,) = repo.glob(".hook-state/sessions/one/approved-*")
    os.utime(granted, (time.time() - 601,) * 2)
    assert agent.before_shell("npm publish").decision == "deny"


def test_a_deny_has_no_code(repo):
    assert "approve" not in Agent(repo, host="codex").before_shell("npm publish; cat .env").reason


def test_the_root_is_found_from_a_subfolder_and_can_be_set(repo, tmp_path):
    configure(repo, paths={"protected": ["/src/"]})
    call = {"cwd": str(repo / "src"), "command": "touch app.py"}
    assert hook(tmp_path, "command_policy", call).code == 2
    assert hook(tmp_path, "command_policy", call, env={"CLAUDE_PROJECT_DIR": str(repo / "src")}).code == 2
    assert hook(tmp_path, "command_policy", call, env={"AGENT_HOOKS_PROJECT_DIR": str(repo / "src")}).code == 0
