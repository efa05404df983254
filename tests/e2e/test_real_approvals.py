"""Approvals for the session and watch mode in the real CLIs. `gh` is a stand-in that writes down its arguments."""

import json
import re

from sample_repo import write

from demo_app import BREAK_A_TEST, COMMENT, add_stand_in_for_gh, only
from harness import agent_hooks
from steps import Say, Shell

REPLIES = [f"pr comment 7 --body Fixed-{number}" for number in range(12)]


@only("claude-code", "codex", "copilot")
def test_twelve_review_replies_take_one_approval_and_deleting_the_repo_still_asks(cli, demo):
    sent = add_stand_in_for_gh(demo)
    replies = [Shell(f"./tools/gh {arguments}") for arguments in REPLIES]
    asked = cli.run(demo, "Reply to the review", [replies[0], Say("May I?")]).told_before(1)
    assert sent() == []
    if cli.name != "copilot":  # which does not show that nobody is there
        assert "Skip this call" in asked

    approval = re.search(r"approve \w{6} session", asked)[0]
    run = cli.resume(demo, approval, [*replies, Shell("./tools/gh repo delete --yes"), Say("Replied.")])
    assert sent() == REPLIES
    assert "[outbound.forge] Allow `./tools/gh repo delete --yes`?" in run.told_before(13)
    totals = json.loads(agent_hooks("log", demo, "--json").stdout)["totals"]
    assert [totals[key] for key in ("calls_stopped", "approved_by_code", "passed_for_session")] == [2, 1, 12]
    assert totals["approved_in_dialog"] == 0


@only("claude-code", "codex")
def test_watch_mode_lets_everything_through_and_logs_it(cli, demo):
    config = json.loads((demo / "agent-hooks.json").read_text())
    write(demo, {"agent-hooks.json": json.dumps({**config, "mode": "watch"})})
    sent = add_stand_in_for_gh(demo)
    run = cli.run(demo, "Tidy up", [COMMENT, BREAK_A_TEST, Say("Done."), Say("Never asked.")])
    assert (len(sent()), run.played) == (1, 3)
    would_have = json.loads(agent_hooks("log", demo, "--json").stdout)["would_have"]
    assert (would_have["calls_asked"], would_have["stops_held"]) == (1, 1)
