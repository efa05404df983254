"""Damage to the store, a full disk, `kill -9` and links: none of them may lose a file."""

import json
import os
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from sample_repo import REPO

from studio import call, files_in, paths, prose, store

# Runs a script, and fails it at the Nth call that changes the disk: killed before it, or with a full disk from then on.
SABOTEUR = """
import errno, os, runpy, sys
how, left = sys.argv[1], int(sys.argv[2])
def watch(event, args):
    global left
    writes = event == "open" and args[2] & os.O_CREAT and isinstance(args[0], str) and not args[0].endswith(".lock")
    needs_room = writes or event in ("os.mkdir", "os.symlink")
    if needs_room or event in ("os.rename", "os.remove", "os.rmdir", "os.chmod"):
        left -= 1
        if left < 0:
            os.write(2, b"sabotaged")
            if how == "kill":
                os.kill(os.getpid(), 9)
            if needs_room:
                raise OSError(errno.ENOSPC, "No space left on device")
sys.argv = sys.argv[3:]
sys.path.insert(0, os.path.dirname(sys.argv[0]))
sys.dont_write_bytecode = True
sys.addaudithook(watch)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def sabotaged(studio, how, step, script, *args, payload=None):
    """False once the script is done before that step."""
    argv = [sys.executable, "-c", SABOTEUR, how, str(step), str(REPO / "hooks" / script), *args]
    done = subprocess.run(argv, input=json.dumps(payload), cwd=studio.root, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return "sabotaged" in done.stderr


def wreck(studio):
    (studio.root / "notes/ideas.md").rename(studio.root / "moved.md")
    studio.remove("notes", "data")
    studio.edit({"src/app.py": prose("agent"), "notes": "now a file\n"})


@pytest.mark.parametrize("how", ["kill", "full"])
def test_an_undo_that_fails_at_any_step_is_finished_by_the_next_and_can_be_reversed(studio, how):
    before, agent = studio.files(), studio.agent()
    call(agent, lambda: wreck(studio))
    agent.stop()
    wrecked, step = studio.files(), 0
    while sabotaged(studio, how, step, "agent-hooks", "undo"):
        for name, now in studio.files().items():
            assert now in (before.get(name), wrecked.get(name)) or name.endswith(".agent-hooks-undo.tmp"), step
        studio.undo()
        assert studio.files() == before, step
        studio.undo("--to", "3")
        assert studio.files() == wrecked, step
        step += 1
    assert step > 20


@pytest.mark.parametrize("how", ["kill", "full"])
def test_a_hook_that_fails_at_any_step_loses_nothing(studio, how):
    before, agent = studio.files(), studio.agent()
    after_call, step = agent.payload("PostToolUse", tool_name="Bash", tool_input={"command": "make tidy"}), 0
    while True:
        agent.prompt()
        agent.before_shell("make tidy")
        wreck(studio)
        studio.edit({"new.txt": f"{step}\n"})
        if not sabotaged(studio, how, step, "quality_gate.py", payload=after_call):
            break
        agent.stop()
        studio.undo()
        assert studio.files() == before, step
        step += 1
    assert step > 10


def test_with_the_store_full_only_missing_files_come_back(studio, tmp_path):
    call(studio.agent(), lambda: (studio.remove("notes"), studio.edit({"src/app.py": "agent\n"})))
    full = SABOTEUR.replace("if needs_room:", "if needs_room and '/history/' in str(args[0]):")
    argv = [sys.executable, "-c", full, "full", "0", str(REPO / "hooks/agent-hooks"), "undo", "--json"]
    report = json.loads(subprocess.run(argv, cwd=studio.root, capture_output=True).stdout)
    assert (paths(report["files"]), paths(report["failed"])) == (["notes/ideas.md"], ["src/app.py"])
    assert "No space left" in report["failed"][0]["why"]
    assert studio.text("src/app.py") == "agent\n"


@pytest.mark.faults("are not kept")
def test_a_store_that_cannot_be_written_is_named_once_and_the_guard_asks(studio):
    agent = studio.agent()
    (store() / "objects").rename(store() / "aside")
    (store() / "objects").touch()
    assert "[undo] Changes are not kept for undo, because" in agent.write("a.txt", "a\n").notice
    assert agent.write("b.txt", "b\n").silent
    studio.edit({"mine.txt": "mine\n"})
    assert agent.before_shell("rm notes/ideas.md").reason.startswith("[delete.unrecoverable]")


def kept_copy_of(text):
    (path,) = [path for path in store().glob("objects/*") if zlib.decompress(path.read_bytes()) == text.encode()]
    return path


@pytest.mark.parametrize("damage", [b"", b"junk", zlib.compress(b"other content"), None])
def test_a_damaged_object_is_never_written_over_a_file(studio, damage):
    studio.agent().shell(changes={"notes/ideas.md": "agent\n", "src/app.py": "agent\n"})
    copy = kept_copy_of(prose("idea"))
    copy.unlink() if damage is None else copy.write_bytes(damage)
    report = studio.undo(code=1)
    assert (paths(report["files"]), paths(report["failed"])) == (["src/app.py"], ["notes/ideas.md"])
    assert studio.text("notes/ideas.md") == "agent\n"


def test_a_damaged_copy_of_a_moved_file_is_mended_before_the_file_is_removed(studio):
    before = studio.files()
    call(studio.agent(), lambda: (studio.root / "notes").rename(studio.root / "docs"))
    kept_copy_of(prose("idea")).write_bytes(b"junk")
    studio.undo()
    assert studio.files() == before


@pytest.mark.parametrize("name", ["trees/*/latest.json", "store.json", "trees/*/points.jsonl"])
def test_a_damaged_record_costs_only_itself(studio, name):
    agent = studio.agent()
    call(agent, lambda: studio.remove("notes"))
    (record,) = store().glob(name)
    record.write_text(record.read_text()[20:] if name.endswith("l") else "[1")
    assert agent.write("a.txt", "a\n").silent
    studio.undo("notes/ideas.md")
    assert studio.text("notes/ideas.md") == prose("idea")


@pytest.mark.faults("needs a newer agent-hooks")
def test_a_later_format_is_refused_and_left_as_it_is(studio):
    agent = studio.agent()
    assert json.loads((store() / "store.json").read_text())["format"] == 1
    (store() / "store.json").write_text('{"format": 2}')
    before = files_in(store())
    assert "has format 2" in agent.write("a.txt", "a\n").notice
    assert "has format 2" in studio.command("undo", code=1)
    assert files_in(store()) == before


@pytest.mark.parametrize("by_agent", [True, False])
@pytest.mark.parametrize("link", ["notes", "notes/ideas.md"])
def test_it_never_writes_through_a_link(studio, tmp_path, link, by_agent):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "ideas.md").write_text("somebody else's\n")
    agent = studio.agent()
    call(agent, lambda: studio.remove(link))

    def make_link():
        (studio.root / link).symlink_to(outside / os.path.relpath(link, "notes"))

    call(agent, make_link) if by_agent else (agent.stop(), make_link())
    is_blocked = link == "notes" and not by_agent
    studio.undo(*([] if by_agent else ["notes/ideas.md"]), code=int(is_blocked))
    assert files_in(outside) == {"ideas.md": ("0o644", b"somebody else's\n")}
    assert (studio.text("notes/ideas.md") == prose("idea")) != is_blocked
    assert b"somebody" not in b"".join(zlib.decompress(path.read_bytes()) for path in store().glob("objects/*"))


@pytest.mark.parametrize("path", ["../escaped.md", ".git/hooks/pre-commit", "/tmp/../escaped.md"])
def test_a_forged_path_in_the_store_is_refused(studio, path):
    call(studio.agent(), lambda: studio.remove("notes"))
    (log,) = store().glob("trees/*/points.jsonl")
    log.write_text(log.read_text().replace("notes/ideas.md", path))
    assert "no file of the project" in studio.command("undo", code=1)
    assert not (studio.root / path).exists()


def test_parallel_hooks_lose_no_point(studio):
    before, agent = studio.files(), studio.agent()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: agent.write(f"new/{number}.txt", f"{number}\n"), range(12)))
    studio.undo()
    assert studio.files() == before
