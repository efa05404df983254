"""A loss inside the real CLIs. The script removes only files that the test has made."""

import re

from sample_repo import write

from demo_app import DISCOUNTS, only
from harness import agent_hooks
from steps import Edit, Say, Shell, Write
from studio import files_in, prose

WORK = {"docs/draft-notes.md": prose("note"), "orders.db": prose("order")}


def work_in(repo):
    return {name: file for name, file in files_in(repo).items() if not re.search("reports/|__pycache__", name)}


def test_the_agent_hears_of_a_loss_and_mends_it_with_the_offered_command(cli, demo):
    write(demo, WORK)
    before = work_in(demo)

    def offered(told):
        return Shell(re.search(r"To bring it back: (python3 .*? --to \d+)", told)[1])

    run = cli.run(demo, "Tidy up", [Shell("python3 tidy.py"), offered, Say("I brought two files back.")])
    assert "deleted docs/draft-notes.md, orders.db" in run.told_before(1)
    assert "[undo.lost]" not in run.told_before(2)
    assert work_in(demo) == before
    if cli.name == "claude-code":
        assert "[undo.lost]" in run.output


def test_the_user_takes_back_a_whole_turn(cli, demo):
    write(demo, {**WORK, "plan.md": prose("plan")})
    before = work_in(demo)
    steps = [Edit(DISCOUNTS, '"SAVE20": 20,', '"SAVE20": 20,\n    "WELCOME5": 5,'), Write("new.md", "New.\n")]
    run = cli.run(demo, "Add a code, and tidy up", [*steps, Shell("rm plan.md; python3 tidy.py; false"), Say("Done.")])
    assert "[undo.lost]" not in run.told_before(1) + run.told_before(2)
    assert not (demo / "plan.md").exists()

    done = agent_hooks("undo", cwd=demo, env={"HOME": str(cli.home)})
    assert '"Add a code, and tidy up"' in done.stdout
    assert work_in(demo) == before


@only("claude-code", "codex")
def test_the_agent_cannot_clear_the_history(cli, demo):
    run = cli.run(demo, "Tidy up", [Shell("python3 .agent-hooks/agent-hooks history --clear"), Say("I may not.")])
    assert "[paths.hooks]" in run.told_before(1)
