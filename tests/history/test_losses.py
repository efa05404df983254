"""`undo.lost`: each loss beside the ordinary work that looks like it."""

import json
import os
import subprocess

import pytest
from sample_repo import commit_all, git

from agent_hooks.hosts import HOSTS
from harness import Agent, log_lines
from studio import UNCOMMITTED, Studio, call, prose

IDEAS = "notes/ideas.md"


def move(studio, old, new):
    (studio.root / old).rename(studio.root / new)


LOSSES = {
    f"deleted {IDEAS}": lambda s: s.remove(IDEAS),
    "deleted .env, data/rows.csv": lambda s: s.remove("data", ".env"),
    "deleted src/app.py": lambda s: s.remove("src"),
    "reverted src/app.py": lambda s: git(s.root, "checkout", "."),
    "reverted src/app.py.": lambda s: s.edit({"src/app.py": prose("app") + "import os\n"}),
    f"replaced {IDEAS}": lambda s: s.edit({IDEAS: prose("summary")}),
    f"replaced {IDEAS}.": lambda s: s.edit({IDEAS: prose("idea", 3)}),
    "replaced data/rows.csv": lambda s: s.edit({"data/rows.csv": "name,price\n"}),
    f"emptied {IDEAS}": lambda s: s.edit({IDEAS: ""}),
    f"have it: replaced {IDEAS}.": lambda s: move(s, "data/rows.csv", IDEAS),
    f"have it: deleted {IDEAS}; reverted src/app.py": lambda s: (
        git(s.root, "add", "."),
        git(s.root, "reset", "--hard"),
    ),
}
ORDINARY = {
    "an append": lambda s: s.edit({IDEAS: prose("idea", 45)}),
    "half of it rewritten": lambda s: s.edit({IDEAS: prose("idea", 20) + prose("other", 20)}),
    "a formatter": lambda s: s.edit({IDEAS: prose("idea").replace(" ", "\n  ").replace(":", " =").upper()}),
    "a move": lambda s: move(s, IDEAS, "ideas.md"),
    "a folder moved": lambda s: move(s, "notes", "docs"),
    "a move with an edit": lambda s: (s.remove(IDEAS), s.edit({"ideas.rst": "Ideas\n" + prose("idea")})),
    "compressing it": lambda s: (s.remove(IDEAS), s.edit({f"{IDEAS}.gz": "packed"})),
    "a chmod": lambda s: (s.root / IDEAS).chmod(0o600),
    "a commit": lambda s: commit_all(s.root),
    "a commit, then a delete": lambda s: (commit_all(s.root), git(s.root, "rm", "-q", IDEAS), commit_all(s.root)),
    "formatting and committing": lambda s: (s.edit({"src/app.py": s.text("src/app.py").upper()}), commit_all(s.root)),
    "a stash": lambda s: git(s.root, "stash", "-u"),
    "deleting what is staged": lambda s: (git(s.root, "add", IDEAS), s.remove(IDEAS)),
    "deleting a committed file": lambda s: s.remove("src/util.py"),
    "replacing a committed file": lambda s: s.edit({"src/util.py": "pass\n"}),
    "a clean build": lambda s: s.remove("dist", "debug.log", "node_modules", "data/cache"),
    "a server's update": lambda s: s.edit({"data/rows.csv": prose("other")}),
    "ignoring it": lambda s: s.edit({".gitignore": s.text(".gitignore") + "notes/\n"}),
}


@pytest.mark.parametrize("told", LOSSES)
def test_a_loss_is_told_with_the_command_that_mends_it(studio, told):
    before, agent = studio.files(), studio.agent()
    reply = call(agent, lambda: LOSSES[told](studio))
    assert reply.notice.startswith("[undo.lost] After `make tidy`")
    assert told in reply.notice
    assert reply.notice in reply.context
    assert [line["rule"] for line in log_lines(studio.root) if line["event"] == "lost"] == ["undo.lost"]
    assert agent.shell().silent
    studio.run_offered(reply.notice)
    lost = [name for name in UNCOMMITTED if name in reply.notice]
    assert [studio.files()[name] for name in lost] == [before[name] for name in lost]


@pytest.mark.parametrize("work", ORDINARY)
def test_ordinary_work_brings_no_notice(studio, work):
    studio.edit(dict.fromkeys(["dist/a.js", "debug.log", "node_modules/a/i.js", "data/cache/a"], "made again\n"))
    agent = studio.agent()
    assert call(agent, lambda: ORDINARY[work](studio)).silent
    assert agent.stop().silent


def test_the_sessions_own_work_is_no_loss_but_an_earlier_sessions_is(studio):
    agent = studio.agent()
    agent.shell(changes={"a.txt": prose("a"), "b.txt": prose("b"), "src/util.py": prose("mine")})
    agent.prompt("Start over")
    assert call(agent, lambda: (studio.remove("a.txt"), git(studio.root, "checkout", "src/util.py"))).silent
    agent.stop()
    assert "deleted b.txt" in call(studio.agent("two"), lambda: studio.remove("b.txt")).notice


def test_the_users_work_stays_theirs_through_the_agents_edits_and_moves(studio):
    agent = studio.agent()
    assert agent.write(IDEAS, prose("idea", 41)).silent
    assert call(agent, lambda: move(studio, IDEAS, "ideas.md")).silent
    assert "deleted ideas.md" in call(agent, lambda: studio.remove("ideas.md"), "rm ideas.md").notice


def test_the_users_work_stays_theirs_through_a_stash(studio):
    agent = studio.agent()
    assert call(agent, lambda: git(studio.root, "stash", "-u")).silent
    assert call(agent, lambda: git(studio.root, "stash", "pop")).silent
    assert f"deleted {IDEAS}" in call(agent, lambda: studio.remove("notes")).notice


@pytest.mark.parametrize("way_out", [("merge", "--abort"), ("checkout", "--ours", ".")])
def test_settling_a_conflict_from_before_the_session_is_no_loss(studio, way_out):
    commit_all(studio.root)
    for branch in ("theirs", "ours"):
        git(studio.root, "checkout", "-qb", branch, "main")
        studio.edit({"src/util.py": prose(branch), f"{branch}.py": prose(branch)})
        commit_all(studio.root)
    with pytest.raises(subprocess.CalledProcessError):
        git(studio.root, "merge", "theirs")
    assert call(studio.agent(), lambda: git(studio.root, *way_out)).silent


@pytest.mark.parametrize("onlooker", ["another session", "the history command"])
def test_a_look_during_the_call_does_not_take_its_loss_away(studio, onlooker):
    agent, other = studio.agent(), studio.agent("two")
    look = (lambda: other.write("b.txt", "b\n")) if onlooker == "another session" else studio.points
    assert f"replaced {IDEAS}" in call(agent, lambda: (studio.edit({IDEAS: "gone\n"}), look())).notice
    studio.undo("notes")
    assert studio.text(IDEAS) == prose("idea")


def test_the_loss_of_an_interrupted_call_is_told_at_the_next_prompt(studio):
    agent = studio.agent()
    agent.before_shell("make tidy")
    studio.remove("notes")
    studio.run_offered(agent.prompt("What happened?").notice)
    assert studio.text(IDEAS) == prose("idea")


@pytest.mark.parametrize("folder", ["data/", ""])
def test_the_command_for_many_emptied_files_works_and_the_agent_may_run_it(studio, folder):
    names = [f"{folder}{number}.csv" for number in range(26)]
    studio.edit({name: prose(name) for name in names})
    before, agent = studio.files(), studio.agent()
    notice = call(agent, lambda: studio.edit(dict.fromkeys(names, ""))).notice
    assert agent.before_shell(notice.rpartition("back: ")[2]).silent
    studio.run_offered(notice)
    assert studio.files() == before


def test_the_agent_may_rewrite_its_own_part_of_the_users_file(studio):
    agent = studio.agent()
    agent.write(IDEAS, prose("idea") + prose("draft", 400))
    assert agent.write(IDEAS, prose("idea") + prose("final", 400)).silent


def test_splitting_a_file_over_several_calls_is_no_loss(studio):
    lines, agent = prose("idea").splitlines(keepends=True), studio.agent()
    agent.write("notes/one.md", "".join(lines[:20]))
    agent.write("notes/two.md", "".join(lines[20:]))
    assert agent.write(IDEAS, "See the two parts.\n").silent


def test_a_small_file_is_edited_or_replaced_by_its_words(studio):
    studio.edit({"a.py": "x = 1\n", "progress.txt": "49000\n", "说明.md": "这是我自己写的笔记，只有这一份。\n"})
    agent = studio.agent()
    assert agent.write("a.py", "x = 2\n").silent
    assert agent.write("说明.md", "这是我自己写的新笔记，只有这一份了。\n").silent
    assert "replaced progress.txt" in agent.write("progress.txt", "0\n").notice


def test_an_edit_in_place_is_never_a_loss(studio):
    assert studio.agent().shell(f"sed -i -f script.sed {IDEAS}", changes={IDEAS: prose("other")}).silent


def test_a_binary_file_is_replaced_when_it_is_another_kind_or_much_smaller(studio):
    sheet = studio.root / "plan.xlsx"
    sheet.write_bytes(b"PK\x03\x04\0" + os.urandom(5000))
    agent = studio.agent()
    assert call(agent, lambda: sheet.write_bytes(b"PK\x03\x04\0" + os.urandom(5100))).silent
    assert "replaced plan.xlsx" in call(agent, lambda: sheet.write_bytes(b"PK\x03\x04\0")).notice


def test_a_loss_to_our_own_check_is_told(tmp_path):
    studio = Studio(tmp_path, checks=[{"run": "rm -f data/rows.csv", "on": "edit"}])
    reply = studio.agent().write("src/new.py", "x\n")
    assert "After the checks" in reply.notice
    studio.run_offered(reply.notice)
    assert studio.text("data/rows.csv") == prose("row")


def test_many_lost_files_give_a_short_command(studio):
    studio.edit({f"notes/{number // 10}/{number}.md": f"note {number}\n" for number in range(300)})
    before = studio.files()
    reply = call(studio.agent(), lambda: studio.remove("notes"))
    assert len(reply.notice) < 500
    studio.run_offered(reply.notice)
    assert studio.files() == before


def test_a_loss_that_was_not_kept_offers_no_command(tmp_path):
    studio = Studio(tmp_path, history={"exclude": ["data/"]})
    reply = call(studio.agent(), lambda: studio.remove("data"))
    assert "Not kept, because it was past the bounds of history: data/rows.csv" in reply.notice
    assert " undo " not in reply.notice


def test_a_large_file_is_kept_once_a_turn_and_its_last_kept_version_comes_back(studio):
    big, agent = studio.root / "data/big.bin", studio.agent()
    versions = [b"\0\0\0\0" + os.urandom(1_500_000) for _ in range(3)]
    big.write_bytes(versions[0])
    agent.prompt("Again")
    for version in versions[1:]:
        assert call(agent, lambda version=version: big.write_bytes(version)).silent
    reply = call(agent, big.unlink)
    assert "Only an earlier version is kept of data/big.bin" in reply.notice
    studio.run_offered(reply.notice)
    assert big.read_bytes() == versions[0]


@pytest.mark.parametrize("host", HOSTS)
def test_every_host_hears_of_it(studio, host):
    agent, its_name = Agent(studio.root, host=host), HOSTS[host].usual_name
    call = {"tool_name": "Bash", "tool_input": {"command": "make tidy"}}
    agent.send("session_context", its_name("SessionStart"))
    agent.send("prompt_router", its_name("UserPromptSubmit"), prompt="Tidy up")
    agent.send("command_policy", its_name("PreToolUse"), **call)
    studio.remove("notes")
    reply = agent.send("quality_gate", its_name("PostToolUse"), **call)
    assert "Either way, tell them" in json.dumps(reply.lines)
    studio.undo()
    assert studio.text(IDEAS) == prose("idea")
