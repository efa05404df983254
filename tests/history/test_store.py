"""What is kept, where, and within which bounds."""

import json
import os
import stat
import time
import zlib
from pathlib import Path

import pytest
from sample_repo import commit_all, write

from agent_hooks import Event, Registry, add_builtin_hooks, dispatch
from agent_hooks.project.project import Project
from agent_hooks.support import limits
from harness import Agent, agent_hooks, configure
from shop import Shop
from studio import Studio, call, files_in, paths, prose, store, store_bytes


def kept_texts(folder=None):
    return sorted(zlib.decompress(path.read_bytes()).decode() for path in (folder or store()).glob("objects/*"))


def in_process(root, name, **fields):
    """So that a test can change a limit."""
    return dispatch(add_builtin_hooks(Registry()), Event(name, project=Project(root), session_id="one", **fields))


def test_work_is_kept_once_and_nothing_that_git_has_or_a_build_makes(tmp_path):
    root = tmp_path / "project"
    ignored = "node_modules/ env/ dist/ target/* log/* *.o pg/ data/ .env app lib/".replace(" ", "\n")
    write(root, {".gitignore": ignored, "src/a.py": "committed"})
    commit_all(root)
    remade = "node_modules/a/i.js env/pyvenv.cfg env/lib/a.py dist/a.js target/a.jar log/dev.txt a.o pg/PG_VERSION"
    remade += " pg/base/1 data/__pycache__/a.pyc data/run.log debug.log mysql/ibdata1 mysql/t.ibd lib/a.js"
    work = ["draft.md", ".env", "data/target/labels.csv", "target/dev.db"]
    write(root, {**{name: f"remade {name}" for name in remade.split()}, **{name: name for name in work}})
    write(root, {"copy.md": "draft.md", "app": "\x7fELF"})
    (root / "app").chmod(0o755)
    Agent(root).begin()
    assert kept_texts() == sorted(work)


def test_it_is_private_and_follows_the_users_state_folder(studio, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    studio.agent()
    everything = list((tmp_path / "state/agent-hooks").rglob("*"))
    assert any(path.name == "points.jsonl" for path in everything)
    assert [path for path in everything if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
    assert not (Path.home() / ".local").exists()
    assert not (studio.root / ".hook-state/originals").exists()


def test_with_no_writable_home_it_lies_in_the_project_without_secrets(studio, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file/state"))
    call(studio.agent(), lambda: studio.remove("notes"))
    studio.undo()
    assert studio.text("notes/ideas.md") == prose("idea")
    assert "made-up" not in "".join(kept_texts(studio.root / ".hook-state/history"))


@pytest.mark.parametrize("above", [0, 1])
def test_the_home_folder_is_never_a_project(tmp_path, monkeypatch, above):
    home = tmp_path / "users/me"
    write(home, {"diary.txt": "mine\n"})
    monkeypatch.setenv("HOME", str(home))
    root = home.parent if above else home
    Agent(root).begin().write(home / "diary.txt", "other\n")
    assert not (home / ".local/state/agent-hooks/history").exists()
    assert "home folder" in agent_hooks("undo", cwd=root).stderr


@pytest.mark.parametrize("history", [True, False])
def test_the_baseline_knows_older_failures_with_history_on_or_off(tmp_path, history):
    shop = Shop(tmp_path, history=history)
    shop.edit({"a.cases": "test_old\n", "debug.log": "one\n"})
    agent = shop.agent()
    agent.shell(changes={"a.cases": "test_old\ntest_new\n", "debug.log": "two\n"})
    reason = agent.stop().reason
    assert "1 new failure" in reason
    assert "test_new" in reason.splitlines()[0]
    assert (Path.home() / ".local/state/agent-hooks/history").exists() == history


def test_off_means_off(tmp_path):
    studio = Studio(tmp_path, history=False)
    assert call(studio.agent(), lambda: studio.remove("notes")).silent
    assert "history is off" in studio.command("undo", code=1)


def test_the_size_bound_drops_the_oldest_points_and_the_sessions_start_last(tmp_path):
    studio = Studio(tmp_path, history={"max_total_mb": 0.3})
    before, agent = studio.files(), studio.agent()
    versions = [os.urandom(40_000) for _ in range(14)]
    for version in versions:
        agent.prompt("Again")
        call(agent, lambda version=version: (studio.root / "src/app.py").write_bytes(version))
        assert store_bytes() <= 300_000
    assert "there is no point 4" in studio.command("undo", "--to", "4", code=1)
    studio.undo()
    assert (studio.root / "src/app.py").read_bytes() == versions[-2]
    studio.undo("--to", "1")
    assert studio.files() == before


def test_data_that_would_fill_the_store_leaves_room_for_edits(tmp_path):
    studio = Studio(tmp_path, history={"max_total_mb": 5})
    for number in range(6):
        (studio.root / f"data/{number}.bin").write_bytes(os.urandom(1_100_000))
    agent = studio.agent()
    assert store_bytes() <= 5_000_000
    assert "max_total_mb" in agent.before_shell("rm -r data").reason
    agent.write("notes/ideas.md", "other\n")
    studio.undo()
    assert studio.text("notes/ideas.md") == prose("idea")


@pytest.mark.parametrize("new", ["data/new.bin", "data/model.bin"])
def test_new_data_never_pushes_out_what_the_latest_turn_destroyed(tmp_path, new):
    studio, model = Studio(tmp_path, history={"max_total_mb": 10}), os.urandom(6_000_000)
    (studio.root / "data/model.bin").write_bytes(model)
    agent = studio.agent()
    lost = call(agent, lambda: studio.remove("data/model.bin"))
    call(agent, lambda: (studio.root / new).write_bytes(os.urandom(6_000_000)))
    studio.run_offered(lost.notice)
    assert (studio.root / "data/model.bin").read_bytes() == model


def test_the_bounds_and_the_secrets_outlive_the_config(tmp_path):
    studio = Studio(tmp_path, history={"exclude": ["private/"]}, paths={"secret": ["keys/"]})
    studio.edit({"private/a.txt": "never kept", "keys/a.txt": "never shown"})
    call(studio.agent(), lambda: studio.remove("agent-hooks.json", "keys"))
    assert "never shown" not in studio.command("history", "--show", "3")
    assert "never kept" not in kept_texts()


def test_looking_at_the_history_changes_nothing_in_it(studio):
    studio.agent().write("a.txt", "a\n")
    studio.edit({"mine.txt": "mine\n"})
    before = files_in(store())
    assert paths(studio.points()[-1]["files"]) == ["mine.txt"]
    assert paths(studio.undo("--dry-run")["files"]) == ["a.txt"]
    assert files_in(store()) == before


def age(folder, days):
    then = time.time() - days * 24 * 3600
    for log in folder.rglob("points.jsonl"):
        log.write_text("".join(json.dumps({**json.loads(line), "time": then}) + "\n" for line in log.open()))
    usage = folder / "store.json"
    usage.write_text(json.dumps({**json.loads(usage.read_text()), "pruned_at": then}))
    for path in folder.rglob("*"):
        os.utime(path, (then, then))


def test_old_points_go_and_the_files_as_they_stand_stay(studio):
    call(studio.agent(), lambda: studio.remove("notes"))
    age(store(), days=15)
    studio.agent("two")
    assert [point["id"] for point in studio.points()] == [4, 5]
    assert prose("idea") not in kept_texts()
    assert prose("row") in kept_texts()


@pytest.mark.parametrize(("days", "stays"), [(14, False), (30, True)])
def test_an_abandoned_projects_store_goes_by_its_own_bound(tmp_path, days, stays):
    Studio(tmp_path / "old", history={"days": days}).agent()
    abandoned = store()
    age(abandoned, days=15)
    Studio(tmp_path / "new").agent()
    assert abandoned.exists() == stays


def test_what_there_is_no_time_for_waits_for_the_next_hook(studio, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "KEEPING_SECONDS", 0)
        in_process(studio.root, "SessionStart")
        verdict = in_process(studio.root, "PreToolUse", tool="Bash", tool_input={"command": "rm notes/ideas.md"})
    assert (verdict.rule, "no time" in verdict.reason) == ("delete.unrecoverable", True)
    agent = Agent(studio.root)
    agent.prompt()
    assert [point["files"] for point in studio.points()] == [[], []]
    call(agent, lambda: studio.remove("notes"))
    studio.undo()
    assert studio.text("notes/ideas.md") == prose("idea")


def test_a_crowded_folder_does_not_push_out_its_neighbours(studio, monkeypatch):
    monkeypatch.setattr(limits, "IGNORED_FILES_KEPT", 20)
    studio.edit({f"data/images/{number}.png": "pixels" for number in range(30)})
    in_process(studio.root, "SessionStart")
    assert (prose("row") in kept_texts(), "pixels" in kept_texts()) == (True, False)
    assert Agent(studio.root).before_shell("rm -r data/images").silent
    assert "pixels" in kept_texts()


def test_history_lists_shows_and_clears(studio):
    token = "ghp_" + "A1" * 18
    agent = studio.agent(prompt=f"Use {token}\nfor this")
    agent.shell(
        f"python3 tool.py --token {token}", {"a.py": f"KEY = '{token}'\nprint(1)\n", ".env": "GREETING=other\n"}
    )
    call(agent, lambda: (studio.root / ".env").rename(studio.root / "moved.txt"))
    assert [(point["kind"], point["label"], paths(point["files"])) for point in studio.points()] == [
        ("start", "session start", []),
        ("prompt", '"Use ghp_*** for this"', []),
        ("call", "python3 tool.py --token ***", [".env", "a.py"]),
        ("call", "make tidy", [".env", "moved.txt"]),
    ]
    assert [point["id"] for point in studio.points("a.py")] == [3]
    shown = studio.command("history", "--show", "3") + studio.command("history", "--show", "4", "--json")
    assert "+print(1)" in shown
    assert token not in shown
    assert "GREETING" not in shown
    assert "forgotten" in studio.command("history", "--clear")
    assert list(Path.home().glob(".local/state/agent-hooks/history/*")) == []
    assert studio.points() == []


def test_doctor_shows_the_size_and_what_is_not_kept_and_keeps_nothing_itself(studio):
    configure(studio.root, checks=[], history={"max_file_mb": 0.1})
    studio.edit({"data/big.bin": "x" * 200_000, "data/pg/PG_VERSION": "16", "dist/a.js": ""})
    studio.command("init", "--host", "claude-code")
    assert "nothing is kept yet" in studio.command("doctor")
    assert not (Path.home() / ".local/state/agent-hooks/history").exists()
    studio.agent()
    told = studio.command("doctor")
    assert f" kB of 2,000 MB, in {store()}" in told
    assert "not kept: data/big.bin (it is over `history.max_file_mb`)" in told
    assert "not kept: data/pg (a database server's folder" in told
    assert "not kept: dist (" in told
