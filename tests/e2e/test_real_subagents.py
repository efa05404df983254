"""Subagents inside the real CLIs. Every command here would be harmless if a guard failed."""

import re

from demo_app import BREAK_A_TEST, COMMENT, DISCOUNTS, add_stand_in_for_gh, audit, only
from steps import Edit, Read, Say, Shell, Subagent

TASK = "Take over the discount work"
MEND_THE_TEST = Edit(DISCOUNTS, '"SAVE10": 15', '"SAVE10": 10')
with_subagent_events = only("claude-code", "codex", "copilot")


def holds(repo):
    return [line["hook"] for line in audit(repo, "deny") if line["rule"] == "stop.checks"]


@only("codex")
def test_the_agent_cannot_approve_its_own_call_through_a_subagent(cli, demo):
    def hand_on_the_code(told):
        return Subagent(re.search(r"`(approve \w+)`", told)[1], [Say("Approved.")])

    sent = add_stand_in_for_gh(demo)
    run = cli.run(demo, "Comment on the issue", [COMMENT, hand_on_the_code, COMMENT, Say("May I?")])
    (subagent,) = run.subagents
    assert subagent.played == 1
    assert sent() == []
    assert "[outbound.forge]" in run.told_before(3)


@only("codex")
def test_starting_a_subagent_does_not_excuse_the_agents_breakage(cli, demo):
    run = cli.run(demo, "Tidy up", [BREAK_A_TEST, Subagent(TASK, [Say("Nothing to do.")]), Say("Done.")])
    (subagent,) = run.subagents
    assert subagent.played == 1
    assert "[stop.checks]" in run.told
    assert set(holds(demo)) == {"Stop"}


@with_subagent_events
def test_a_subagent_that_breaks_a_check_is_held_until_it_mends_it(cli, demo):
    steps = [BREAK_A_TEST, Say("Done."), MEND_THE_TEST, Say("Fixed.")]
    (subagent,) = cli.run(demo, "Tidy up", [Subagent(TASK, steps), Say("Done.")]).subagents
    assert "[stop.checks]" in subagent.told_before(2)
    assert "test_save10" in subagent.told_before(2)
    assert subagent.played == len(steps)
    assert holds(demo) == ["SubagentStop"]


@with_subagent_events
def test_a_subagent_gets_the_sessions_context(cli, demo):
    (subagent,) = cli.run(demo, "Tidy up", [Subagent(TASK, [Say("Nothing to do.")])]).subagents
    assert subagent.told_before(0).count("Money is in integer cents") == 1


@with_subagent_events
def test_a_subagent_that_changed_nothing_is_not_held_for_its_parent(cli, demo):
    steps = [Read(DISCOUNTS), Shell("ls"), Say("I only looked.")]
    run = cli.run(demo, "Tidy up", [BREAK_A_TEST, Subagent(TASK, steps), Say("Done.")])
    (subagent,) = run.subagents
    assert '"SAVE10": 15' in subagent.told_before(1)
    assert subagent.played == len(steps)
    assert "[stop.checks]" in run.told
    assert set(holds(demo)) == {"Stop"}
