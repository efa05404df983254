"""SQLite databases that a server holds open."""

import contextlib
import sqlite3
import subprocess
import sys

import pytest

from studio import call, paths

SERVER = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None, timeout=30)
database.executescript(sys.argv[2] + "; PRAGMA synchronous=OFF; CREATE TABLE moves(amount, note)")
def transfer():
    database.executescript("BEGIN; INSERT INTO moves VALUES (5, zeroblob(500)), (-5, zeroblob(500)); COMMIT")
for _ in range(50):
    transfer()
print(flush=True)
while sys.argv[3] == "busy" and not __import__("select").select([sys.stdin], [], [], 0.002)[0]:
    transfer()
sys.stdin.read()
"""
MODES = ["PRAGMA journal_mode=WAL", "PRAGMA journal_mode=DELETE"]


@contextlib.contextmanager
def server(path, mode, activity="idle"):
    argv = [sys.executable, "-c", SERVER, path, mode, activity]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        try:
            yield
        finally:
            process.kill()


def ask(path, query):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(query).fetchone()


@pytest.mark.parametrize(
    ("mode", "activity"),
    [
        *((mode, activity) for mode in MODES for activity in ("idle", "busy")),
        ("PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL", "idle"),
    ],
)
@pytest.mark.parametrize("leaves_its_log", [True, False])
def test_it_comes_back_whole_and_consistent(studio, mode, activity, leaves_its_log):
    path = studio.root / "data/app.db"
    with contextlib.ExitStack() as running:
        running.enter_context(server(path, mode, activity))
        agent = studio.agent()
        reply = call(agent, lambda: (running.close(), studio.remove("data/app.db" if leaves_its_log else "data")))
    assert "data/app.db" in reply.notice
    assert "app.db-" not in reply.notice
    studio.undo()
    assert ask(path, "PRAGMA integrity_check") == ("ok",)
    assert ask(path, "SELECT sum(amount), count(*) >= 100 FROM moves") == (0, 1)


@pytest.mark.parametrize("mode", MODES)
def test_wiped_rows_are_a_loss_and_come_back_once_the_server_has_stopped(studio, mode):
    path = studio.root / "data/app.db"
    with server(path, mode):
        agent = studio.agent()
        assert call(agent, lambda: ask(path, "DELETE FROM moves WHERE rowid < 3")).silent
        reply = call(agent, lambda: ask(path, "DELETE FROM moves"), "npm test")
        assert "emptied data/app.db" in reply.notice
        assert paths(studio.undo()["left_alone"]) == ["data/app.db"]
        assert "in use" in studio.command("undo", "data/app.db", code=1)
        assert ask(path, "SELECT count(*) FROM moves") == (0,)
    studio.run_offered(reply.notice)
    assert ask(path, "SELECT count(*) FROM moves") == (98,)


def test_keeping_leaves_a_closed_database_and_its_folder_as_they_are(studio):
    path = studio.root / "data/app.db"
    with server(path, MODES[0]):
        pass
    ask(path, "SELECT * FROM moves")
    before = studio.files()
    call(studio.agent(), path.unlink)
    studio.undo()
    assert studio.files() == before
