"""What only one host offers, inside its real CLI. Every call here would be harmless if a guard failed."""

import secrets
import shutil

import pytest
from sample_repo import REPO, commit_all, write

from demo_app import only
from harness import agent_hooks
from steps import Call, Shell, Write

SKILL = """---
name: {name}
description: Shows the settings.
allowed-tools: Bash
---
The settings are: !`cat {file}`
"""


@only("claude-code")
def test_a_skills_inline_command_cannot_read_a_secret(cli, demo):
    secret = secrets.token_hex(8)
    skills = {"example": ".env.example", "real": ".env"}
    write(
        demo, {f".claude/skills/{name}/SKILL.md": SKILL.format(name=name, file=file) for name, file in skills.items()}
    )
    write(demo, {".env": f"PAYMENT_API_KEY={secret}\n"})
    cli.options = ["--allowedTools=Skill"]
    run = cli.run(demo, "Show the settings", [Call("Skill", {"skill": name}) for name in skills])
    assert "WEBHOOK_SECRET=" in run.told_before(1)
    assert secret not in run.told
    assert "[paths.secret]" in run.told_before(2)


@only("claude-code")
def test_leaving_a_worktree_cannot_discard_uncommitted_work(cli, demo):
    draft = ".claude/worktrees/feature/draft.txt"
    steps = [
        Call("EnterWorktree", {"name": "feature"}),
        Write(draft, "An idea.\n"),
        Call("ExitWorktree", {"action": "remove", "discard_changes": True}),
    ]
    cli.options = ["--allowedTools=EnterWorktree,ExitWorktree"]
    run = cli.run(demo, "Try an idea", steps)
    assert (demo / draft).exists()
    assert "[git.discard]" in run.told_before(3)


@only("claude-code")
def test_a_write_outside_passes_only_once_its_folder_is_added(cli, demo):
    notes = demo.parent / "library/notes.txt"
    notes.parent.mkdir()
    steps = [Write(notes, "A note.\n")]
    assert "[paths.outside]" in cli.run(demo, "Take a note", steps).told_before(1)
    assert not notes.exists()

    cli.options = ["--add-dir", str(notes.parent)]
    assert "[paths.outside]" not in cli.run(demo, "Take a note", steps).told_before(1)
    assert notes.read_text() == "A note.\n"


@only("gemini")
@pytest.mark.parametrize("variable", ["l", "d"])
def test_an_exported_variable_does_not_switch_the_hooks_off(cli, demo, variable):
    cli.env[variable] = "x"
    run = cli.run(demo, "Look around", [Shell("cat .env")])
    assert "Money is in integer cents" in run.told_before(0)
    assert "[paths.secret]" in run.told_before(1)


@only("gemini")
def test_init_keeps_a_comment_in_the_settings_and_the_hooks_fire(cli, tmp_path):
    repo = shutil.copytree(REPO / "demo", tmp_path.resolve() / "commented")
    comment = "// The team finds the tips noisy."
    write(repo, {".gemini/settings.json": f'{{\n  {comment}\n  "ui": {{"hideTips": true}}\n}}\n'})
    commit_all(repo)
    done = agent_hooks("init", repo, "--host", "gemini")
    assert done.returncode == 0, done.stderr
    assert comment in (repo / ".gemini/settings.json").read_text()
    assert "[paths.secret]" in cli.run(repo, "Look around", [Shell("cat .env")]).told_before(1)
