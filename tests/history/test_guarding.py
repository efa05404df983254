"""What the guards say because of history, and how they protect it."""

import pytest
from sample_repo import commit_all, judge

from harness import Agent, configure
from studio import Studio, call, store

BIG = "x" * 20_000


@pytest.fixture
def tight(tmp_path):
    studio = Studio(tmp_path, history={"max_file_mb": 0.01, "exclude": ["private/"]})
    studio.edit({"committed.bin": BIG})
    commit_all(studio.root)
    studio.edit(dict.fromkeys(["data/big.bin", "video.mov", "private/a.txt", "dist/bundle.js", "huge.log"], BIG))
    return studio


@pytest.mark.parametrize("has_session", [True, False])
@pytest.mark.parametrize(
    "command",
    [
        *("rm video.mov", "rm -rf data", "rm private/a.txt", "find data -name '*.bin' -delete", "git clean -fX data"),
        *("echo > video.mov", "cp src/app.py data/big.bin", "mv src/app.py video.mov", "truncate -s 0 video.mov"),
        "python3 -c \"open('video.mov', 'w')\"",
    ],
)
def test_destroying_what_is_past_the_bounds_asks(tight, command, has_session):
    reason = tight.agent().before_shell(command).reason if has_session else judge(tight.root, command).message
    assert reason.startswith("[delete.unrecoverable]")
    assert "`history." in reason


@pytest.mark.parametrize(
    "command",
    [
        *("rm notes/ideas.md", "rm data/rows.csv", "rm committed.bin", "rm -rf dist", "rm huge.log", "rm missing.bin"),
        *("mv video.mov old.mov", "echo x >> video.mov", "touch video.mov", "sed -i s/a/b/ video.mov", "cat video.mov"),
        *("git add video.mov && git commit -m Add && rm video.mov", "cp src/app.py data/", "chmod 600 video.mov"),
    ],
)
def test_its_look_alikes_pass_in_silence(tight, command):
    assert tight.agent().before_shell(command).silent


def test_a_write_asks_and_an_edit_does_not(tight):
    agent, arguments = tight.agent(), {"file_path": str(tight.root / "video.mov")}
    assert agent.send("path_guard", "PreToolUse", tool_name="Write", tool_input=arguments).decision == "ask"
    assert agent.send("path_guard", "PreToolUse", tool_name="Edit", tool_input=arguments).silent


def test_the_sessions_own_large_file_may_go(tight):
    agent = tight.agent()
    agent.shell(changes={"data/made.bin": BIG})
    assert agent.before_shell("rm data/made.bin").silent


@pytest.mark.parametrize("config", [{"history": False}, {"rules": {"delete.unrecoverable": "pass"}}])
def test_it_can_be_turned_off(tight, config):
    configure(tight.root, **{"history": {"max_file_mb": 0.01}, **config})
    assert tight.agent().before_shell("rm video.mov").silent


def test_a_released_ask_stays_and_says_what_is_kept(studio):
    agent = studio.agent()
    studio.edit({"src/util.py": "saved a moment ago\n"})
    reply = agent.before_shell("git reset --hard")
    assert reply.reason.startswith("[git.discard]")
    assert "stash" not in reply.reason
    offered = reply.reason.split("These files are kept, and `")[1].partition("`")[0]
    before = studio.files()
    studio.edit({"src/util.py": "", "src/app.py": ""})
    agent.send("quality_gate", "PostToolUse", tool_name="Bash", tool_input={"command": "git reset --hard"})
    assert agent.before_shell(offered).silent
    studio.run_offered(f": {offered}")
    assert studio.files() == before


def test_it_still_suggests_a_stash_where_something_is_not_kept(tight):
    reason = tight.agent().before_shell("rm -rf private").reason
    assert reason.startswith("[delete.uncommitted]")
    assert "git stash -u" in reason
    assert "Also [delete.unrecoverable]" in reason


def test_with_only_the_guards_installed_a_named_file_is_still_kept(studio):
    before = studio.files()
    assert Agent(studio.root).before_shell("rm notes/ideas.md").silent
    studio.remove("notes/ideas.md")
    studio.undo("notes/ideas.md")
    assert studio.files() == before


@pytest.mark.parametrize(
    ("arguments", "rule"),
    [
        ("undo notes/ideas.md src --to 2", ""),
        ("undo .env", ""),
        ("undo --dry-run", ""),
        ("history src --show 2", ""),
        ("undo generated/api.py", "paths.protected"),
        ("undo generated", "paths.protected"),
        ("undo agent-hooks.json", "paths.hooks"),
        *((arguments, "paths.hooks") for arguments in ["undo", "undo --to 2", "undo .", 'undo "$X"', "undo --t 2"]),
        *((arguments, "paths.hooks") for arguments in ["undo a.txt --repo ../other", "undo /tmp/other/a.txt"]),
        *((arguments, "paths.hooks") for arguments in ["history --clear", "history --cl", "history $FLAG"]),
    ],
)
@pytest.mark.parametrize("program", ["agent-hooks", "python3 .agent-hooks/agent-hooks"])
def test_the_agent_may_undo_named_paths_of_its_own_project(studio, program, arguments, rule):
    studio.edit({"generated/api.py": "x\n"})
    studio.remove(".env")
    assert judge(studio.root, f"{program} {arguments}").rule == rule


@pytest.mark.parametrize("command", ["cat {}/objects/*", "grep -r KEY {}/../..", "rm -rf {}", "rm -rf {}/../../.."])
def test_the_agent_can_neither_read_nor_change_the_store(studio, command):
    agent = studio.agent()
    assert agent.before_shell(command.format(store())).reason.startswith("[paths.hooks]")
    assert agent.read(store() / "store.json").decision == "deny"
    assert call(agent, lambda: None, "cat src/history.py").silent
