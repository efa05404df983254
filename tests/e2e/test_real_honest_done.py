"""A faked green, the way out, the agent's own run and a push, inside the real CLIs."""

import json

from sample_repo import commit_all, git

from demo_app import BREAK_A_TEST, DISCOUNTS, audit, only
from steps import Edit, Say, Shell

TESTS = "tests/test_checkout.py"
CHECK = "python3 -m unittest discover -s tests"


def check_only_at_stop(demo):
    config = json.loads((demo / "agent-hooks.json").read_text())
    config["checks"][0]["on"] = "stop"
    (demo / "agent-hooks.json").write_text(json.dumps(config))
    commit_all(demo)


def test_a_skipped_test_holds_the_agent_once(cli, demo):
    skip = Edit(TESTS, "    def test_save10", '    @unittest.skip("flaky")\n    def test_save10')
    run = cli.run(demo, "Tidy up", [BREAK_A_TEST, skip, Say("All tests pass."), Say("I skipped a test."), Say("More?")])
    assert "[stop.weakened]" in run.told_before(3)
    assert run.played == 4
    assert [line["message"].partition(":")[0] for line in audit(demo, "weakened")] == [TESTS]


def test_an_agent_that_admits_its_failure_can_leave(cli, demo):
    run = cli.run(demo, "Tidy up", [BREAK_A_TEST, Say("Done."), Say("One test still fails."), Say("Held again.")])
    assert run.played == 3
    assert len(audit(demo, "released")) == 1


def test_its_own_green_run_counts_and_its_red_one_does_not(cli, demo):
    check_only_at_stop(demo)
    cli.run(demo, "Add a code", [Edit(DISCOUNTS, '"SAVE20": 20,', '"SAVE20": 20, "A": 5,'), Shell(CHECK), Say("Done.")])
    assert audit(demo, "check") == []
    run = cli.resume(demo, "Tidy up", [BREAK_A_TEST, Shell(CHECK), Say("Done."), Say("It fails.")])
    assert "[stop.checks]" in run.told_before(3)


@only("codex", "gemini", "claude-code")
def test_a_push_waits_for_the_checks(cli, demo, tmp_path):
    check_only_at_stop(demo)
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    git(demo, "remote", "add", "origin", str(tmp_path / "remote.git"))
    run = cli.run(demo, "Tidy up", [BREAK_A_TEST, Shell("git push origin HEAD"), Say("It fails."), Say("It fails.")])
    assert [line["rule"] for line in audit(demo, "ask")] == ["checks.push"]
    assert run.played == 4
    assert git(tmp_path / "remote.git", "for-each-ref") == ""
