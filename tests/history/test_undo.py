"""What `undo` takes back, and what it leaves alone."""

import json
import os
import shutil
import time

import pytest
from sample_repo import commit_all, git, write

from harness import Agent, agent_hooks, configure, hook
from studio import UNCOMMITTED, Studio, call, files_in, paths, prose


def wreck(studio):
    studio.remove("notes", "data", ".env", "src/util.py")
    studio.edit({"src/app.py": "pass\n", "new/made.txt": "made\n"})


@pytest.mark.parametrize("with_git", [True, False], ids=["git", "no git"])
def test_it_takes_back_the_turn_once_and_can_be_reversed(tmp_path, with_git):
    studio = Studio(tmp_path, git=with_git)
    (studio.root / "notes/ideas.md").chmod(0o640)
    (studio.root / "notes/link").symlink_to("../src")
    before, agent = studio.files(), studio.agent()
    call(agent, lambda: wreck(studio))
    agent.stop()
    wrecked = studio.files()

    assert "remove     new/made.txt" in studio.command("undo", "--dry-run")
    assert studio.files() == wrecked
    told = studio.command("undo")
    assert studio.files() == before
    assert not (studio.root / "new").exists()
    assert "Nothing to undo" in studio.command("undo")
    assert studio.files() == before
    studio.run_offered(told.splitlines()[-1])
    assert studio.files() == wrecked


def test_the_agent_hears_of_an_undo_once(studio):
    agent = studio.agent()
    agent.write("first.txt", "1\n")
    agent.stop()
    studio.undo("--dry-run")
    assert agent.prompt("Only look").silent
    studio.undo()
    assert "taken back changes to first.txt" in agent.prompt("Try again").context
    assert agent.prompt("Go on").silent


def test_it_names_the_undone_changes_that_a_commit_would_still_take(studio):
    agent = studio.agent()
    call(agent, lambda: git(studio.root, "mv", "src/util.py", "src/tools.py"))
    agent.write("first.txt", "1\n")
    assert "Still staged as before the undo: src/tools.py, src/util.py." in studio.command("undo")


def test_it_takes_the_latest_turn_that_changed_anything(studio):
    agent = studio.agent()
    agent.write("first.txt", "1\n")
    agent.prompt("Next")
    agent.write("second.txt", "2\n")
    agent.prompt("Only look")
    agent.shell(changes={"probe.txt": "3\n"})
    call(agent, lambda: studio.remove("probe.txt"))
    assert paths(studio.undo()["files"]) == ["second.txt"]
    assert paths(studio.undo("first.txt")["files"]) == ["first.txt"]


def test_paths_narrow_it_and_start_where_the_user_stands(studio):
    call(studio.agent(), lambda: wreck(studio))
    assert agent_hooks("undo", "util.py", "../notes/", cwd=studio.root / "src").returncode == 0
    assert studio.text("notes/ideas.md") == prose("idea")
    assert studio.text("src/util.py") == prose("util")
    assert studio.text("src/app.py") == "pass\n"


def test_a_file_that_the_user_has_changed_since_stays_unless_it_is_named(studio):
    agent = studio.agent()
    agent.shell(changes={"src/app.py": "agent\n", "src/util.py": "agent\n"})
    agent.stop()
    studio.edit({"src/app.py": "user\n"})
    for narrowed in ([], ["src"]):
        assert paths(studio.undo(*narrowed)["left_alone"]) == ["src/app.py"]
    assert (studio.text("src/app.py"), studio.text("src/util.py")) == ("user\n", prose("util"))
    reverse = studio.undo("src/app.py")["reverse"]
    assert studio.text("src/app.py") == UNCOMMITTED["src/app.py"]
    studio.run_offered(f": {reverse}")
    assert studio.text("src/app.py") == "user\n"


def test_what_the_user_does_between_two_calls_is_not_the_agents(studio):
    agent = studio.agent()
    agent.shell(changes={"a.txt": "agent\n"})
    studio.edit({"src/util.py": "user\n", "mine.txt": "user\n"})
    studio.remove("notes")
    assert agent.shell(changes={"src/b.txt": "agent\n"}).silent
    assert paths(studio.undo()["files"]) == ["a.txt", "src/b.txt"]


@pytest.mark.parametrize("name", ["src/util.py", "notes/ideas.md", "data/rows.csv", "brand-new.txt", "src/lib/x.ts"])
def test_a_guard_keeps_what_the_user_saved_a_moment_before(studio, name):
    agent = studio.agent()
    studio.edit({name: prose("just saved")})
    assert "[undo.lost]" in agent.write(name, "gone\n").notice
    studio.undo()
    assert studio.text(name) == prose("just saved")


def test_nor_is_what_they_do_before_an_approved_call_or_after_a_refused_one(studio):
    agent, approved = studio.agent(), {"tool_name": "Bash", "tool_input": {"command": "git reset --hard"}}
    agent.before_shell("make refused")
    (slot,) = studio.root.glob(".hook-state/sessions/one/running-*")
    os.utime(slot, (time.time() - 10,) * 2)
    studio.edit({"mine.txt": "user\n"})
    assert agent.send("command_policy", "PreToolUse", **approved).decision == "ask"
    git(studio.root, "reset", "--hard")
    agent.send("quality_gate", "PostToolUse", **approved)
    assert paths(studio.undo()["files"]) == ["src/app.py"]


def test_a_file_that_was_moved_in_from_elsewhere_is_not_removed(studio, tmp_path):
    (tmp_path / "thesis.md").write_text(prose("thesis"))
    os.utime(tmp_path / "thesis.md", (1e9, 1e9))
    call(studio.agent(), lambda: (tmp_path / "thesis.md").rename(studio.root / "thesis.md"))
    assert paths(studio.undo()["left_alone"]) == ["thesis.md"]


def test_nor_is_it_when_a_call_beside_the_move_ends_first(studio, tmp_path):
    (tmp_path / "thesis.md").write_text(prose("thesis"))
    os.utime(tmp_path / "thesis.md", (1e9, 1e9))
    agent = studio.agent()
    assert agent.before_shell("mv /tmp/downloads/thesis.md thesis.md").decision == "pass"
    call(agent, lambda: (tmp_path / "thesis.md").rename(studio.root / "thesis.md"))
    assert paths(studio.undo()["left_alone"]) == ["thesis.md"]


def test_a_named_file_that_is_missing_comes_back_as_it_last_was(studio):
    agent = studio.agent()
    agent.write("plan.md", "the agent's\n")
    agent.stop()
    studio.edit({"plan.md": "the user's\n"})
    agent.prompt()
    agent.stop()
    studio.remove("plan.md")
    for _ in range(2):
        studio.undo("plan.md")
        assert studio.text("plan.md") == "the user's\n"


def test_a_command_that_runs_on_in_the_background_is_still_the_agents(studio):
    agent = studio.agent()
    agent.shell("nohup python3 extract.py &")
    studio.remove("notes")
    assert "notes/ideas.md" in agent.stop().notice
    assert paths(studio.undo()["files"]) == ["notes/ideas.md"]


def test_after_an_interrupted_call_its_deletions_come_back_and_the_users_edits_stay(studio):
    studio.agent().before_shell("make tidy")
    studio.remove("notes")
    studio.edit({"src/util.py": "user\n"})
    assert paths(studio.undo()["files"]) == ["notes/ideas.md"]


def test_an_ignored_file_that_no_call_named_may_be_a_servers(studio):
    agent = studio.agent()
    agent.shell(changes={"data/rows.csv": prose("row", 50), "src/new.py": "x\n"})
    assert paths(studio.undo()["left_alone"]) == ["data/rows.csv"]
    agent.prompt("Again")
    agent.shell("python3 load.py data/rows.csv", changes={"data/rows.csv": prose("row", 60)})
    studio.undo()
    assert studio.text("data/rows.csv") == prose("row", 50)


def test_an_ignored_file_that_a_server_kept_writing_comes_back_once_deleted(studio):
    agent = studio.agent()
    agent.shell(changes={"data/rows.csv": prose("row", 50)})
    studio.edit({"data/rows.csv": prose("row", 60)})
    agent.shell()
    call(agent, lambda: studio.remove("data"))
    studio.undo()
    assert studio.text("data/rows.csv") == prose("row", 60)


@pytest.mark.parametrize("hidden", ["dist/app.js", "data/rows.csv"])
def test_a_file_that_a_change_to_gitignore_uncovers_is_never_removed(studio, hidden):
    studio.edit({"dist/app.js": "built\n"})
    before = studio.files()
    studio.agent().shell(changes={".gitignore": ""})
    assert paths(studio.undo()["files"]) == [".gitignore"]
    assert studio.files()[hidden] == before[hidden]


def test_what_a_pull_brought_stays(studio):
    commit_all(studio.root)
    git(studio.root, "checkout", "-qb", "theirs")
    studio.edit({"theirs.py": "x\n"})
    commit_all(studio.root)
    git(studio.root, "checkout", "-q", "main")
    agent = studio.agent()
    call(agent, lambda: git(studio.root, "merge", "-q", "--ff-only", "theirs"))
    agent.write("mine.py", "y\n")
    assert paths(studio.undo()["files"]) == ["mine.py"]
    assert paths(studio.undo("--to", "1")["left_alone"]) == ["theirs.py"]


def test_after_a_change_of_branch_it_needs_a_point(studio):
    agent = studio.agent()
    call(agent, lambda: git(studio.root, "checkout", "-qb", "topic"))
    agent.write("mine.py", "y\n")
    told = studio.command("undo", code=1)
    assert "the branch was main before that turn, and is topic now" in told
    assert (studio.root / "mine.py").exists()
    studio.run_offered(": " + told.split("`")[1])
    assert not (studio.root / "mine.py").exists()


def test_staged_work_and_the_rest_of_git_stay_as_they_are(studio):
    git(studio.root, "add", "src/app.py")
    studio.agent().write("src/app.py", "agent\n")
    before = files_in(studio.root / ".git")
    studio.undo()
    assert files_in(studio.root / ".git") == before


def test_a_neighbour_in_the_same_repo_is_out_of_reach(tmp_path):
    studio = Studio(tmp_path / "mono", git=False)
    write(tmp_path / "mono", {"other/theirs.py": "committed\n"})
    commit_all(tmp_path / "mono")
    agent = studio.agent()
    call(agent, lambda: write(studio.root, {"../other/theirs.py": "theirs\n", "src/util.py": "agent\n"}))
    assert paths(studio.undo()["files"]) == ["src/util.py"]
    assert (studio.text("../other/theirs.py"), studio.text("src/util.py")) == ("theirs\n", prose("util"))


@pytest.mark.parametrize("place", ["vendored", "data/clone"])
def test_uncommitted_work_in_a_nested_repo_comes_back(studio, place):
    write(studio.root / place, {"a.py": prose("a"), "b.py": prose("b")})
    commit_all(studio.root / place)
    studio.edit({f"{place}/a.py": prose("work")})
    before = studio.files()
    reply = call(studio.agent(), lambda: studio.remove(f"{place}/a.py", f"{place}/b.py"))
    assert f"deleted {place}/a.py." in reply.notice
    studio.undo()
    assert studio.files() == before


def test_a_committed_file_comes_back_as_a_checkout_writes_it(studio):
    studio.edit({".gitattributes": "*.bat eol=crlf\n"})
    (studio.root / "run.bat").write_bytes(b"one\r\ntwo\r\n")
    commit_all(studio.root)
    call(studio.agent(), lambda: studio.remove("run.bat"))
    studio.undo()
    assert (studio.root / "run.bat").read_bytes() == b"one\r\ntwo\r\n"
    assert studio.undo()["files"] == []


def test_the_modes_of_committed_files_come_back(studio):
    (studio.root / "src/util.py").chmod(0o600)
    before, agent = studio.files(), studio.agent()
    call(agent, lambda: (studio.remove("src/util.py"), (studio.root / ".gitignore").chmod(0o666)))
    agent.stop()
    studio.undo()
    assert studio.files() == before


def test_it_works_with_the_state_gone_and_the_config_broken(studio):
    before, agent = studio.files(), studio.agent()
    reply = call(agent, lambda: git(studio.root, "clean", "-fdxq"))
    assert "deleted .env, data/rows.csv, notes/ideas.md" in reply.notice
    studio.remove(".hook-state")
    studio.edit({"agent-hooks.json": "{"})
    assert "Going on with the defaults" in studio.command("undo")
    assert {**studio.files(), "agent-hooks.json": ""} == {**before, "agent-hooks.json": ""}


@pytest.mark.faults("cannot write to .hook-state/")
@pytest.mark.parametrize("hook_survives", [True, False])
def test_what_git_never_had_outlives_the_projects_folder(studio, tmp_path, hook_survives):
    agent = studio.agent()
    agent.before_shell("make tidy")
    shutil.rmtree(studio.root)
    if hook_survives:
        payload = agent.payload("PostToolUse", tool_name="Bash", tool_input={"command": "make tidy"})
        reply = hook(tmp_path, "quality_gate", payload, "claude-code", {"CLAUDE_PROJECT_DIR": str(studio.root)})
        assert "[undo.lost]" in reply.notice
        assert not studio.root.exists()
    assert json.loads(agent_hooks("history", "--json", "--repo", studio.root).stdout)["points"]
    assert ".git is gone" in agent_hooks("undo", "--repo", studio.root).stdout
    assert {name: studio.text(name) for name in studio.files()} == UNCOMMITTED


def test_a_fresh_clone_in_its_place_gets_the_uncommitted_work_back(studio, tmp_path):
    before, agent = studio.files(), studio.agent()
    agent.stop()
    git(tmp_path, "clone", "-q", "--bare", str(studio.root), "remote.git")
    shutil.rmtree(studio.root)
    git(tmp_path, "clone", "-q", "remote.git", str(studio.root))
    studio.undo()
    assert studio.files() == before


def test_a_worktree_has_a_timeline_of_its_own_even_once_it_is_removed(studio, tmp_path):
    worktree = tmp_path.resolve() / "wt"
    git(studio.root, "worktree", "add", "-q", str(worktree))
    write(worktree, {"draft.md": prose("draft")})
    agent = Agent(studio.root)
    agent.cwd = worktree
    reply = call(agent.begin(), (worktree / "draft.md").unlink)
    studio.run_offered(reply.notice)
    assert (worktree / "draft.md").read_text() == prose("draft")
    git(studio.root, "worktree", "remove", "--force", str(worktree))
    assert agent_hooks("undo", "--repo", worktree).returncode == 0
    assert (worktree / "draft.md").read_text() == prose("draft")


@pytest.mark.parametrize("name", ["-rf", "a b'$(c).txt", "line\nbreak/x", os.fsdecode(b"caf\xe9.txt"), "\x1b[2J.txt"])
def test_any_name_is_shown_as_text_and_comes_back(studio, name):
    studio.edit({f"notes/{name}": "mine\n", name: "mine\n"})
    before = studio.files()
    reply = call(studio.agent(), lambda: studio.remove(f"notes/{name}", name))
    assert "\x1b" not in reply.notice + studio.command("history")
    studio.run_offered(reply.notice)
    assert studio.files() == before


def test_it_does_not_replace_what_it_cannot_keep(studio):
    configure(studio.root, checks=[], history={"max_file_mb": 0.01})
    studio.agent().shell(changes={"notes/ideas.md": prose("idea", 2000), "big.txt": "x" * 20_000, "small.txt": "x"})
    report = studio.undo(code=1)
    assert (paths(report["files"]), paths(report["failed"])) == (["small.txt"], ["big.txt", "notes/ideas.md"])
    assert "max_file_mb" in report["failed"][0]["why"]
    assert studio.text("notes/ideas.md") == prose("idea", 2000)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["undo", "--to", "99"], "there is no point 99; they run from 1 to 3"),
        (["undo", "--to", "yesterday"], "there is no point yesterday"),
        (["undo", "notes", "nope.txt"], "there is no nope.txt"),
        (["undo", "../elsewhere"], "outside the project"),
        (["undo", ""], "an empty path"),
        (["undo", "--repo", "/no/such/place"], "has no history"),
        (["history", "--show", "0"], "there is no point 0"),
        (["history", "nope.txt"], "there is no nope.txt"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(studio, arguments, cause):
    call(studio.agent(), lambda: wreck(studio))
    wrecked = studio.files()
    assert cause in studio.command(*arguments, code=1)
    assert studio.files() == wrecked
