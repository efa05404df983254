"""`{files}` in a check, and the formatters."""

import pytest

from harness import agent_hooks
from shop import Shop

ODD = ["a b.txt", "$(touch owned).txt", 'it\'s "é".txt', "-n.txt", "line\nbreak.txt"]
SHOUT = 'for f in {files}; do tr a-z A-Z < "$f" > ../upper; cat ../upper > "$f"; done'


@pytest.mark.parametrize(
    "run", ["printf '%s\\0' {files}", 'printf "%s\\0" "{files}"', "sh -c 'find {files} -prune -print0'"]
)
def test_each_name_arrives_as_one_argument(tmp_path, run):
    shop = Shop(tmp_path, files={"gone.txt": "", "old.txt": ""}, check={"run": f"{run} > ../given", "files": ["*.txt"]})
    agent = shop.agent()
    (shop.root / "gone.txt").unlink()
    agent.shell(changes={**dict.fromkeys(ODD, "x"), "other.md": "x"})
    given = (tmp_path / "given").read_text(encoding="utf-8").split("\0")[:-1]
    assert sorted(name.removeprefix("./") for name in given) == sorted(ODD)
    assert "./-n.txt" in given
    assert not (shop.root / "owned").exists()


@pytest.mark.parametrize(
    "run",
    ["""sh -c 'ls "{files}"'""", 'echo "$(ls {files})"', "cat <<E\n{files}\nE", 'sh -c "{files}"', "eval ls {files}"],
)
def test_a_name_that_cannot_be_quoted_safely_is_never_run(tmp_path, run):
    shop = Shop(tmp_path, check={"run": run})
    assert "a file name needs quoting" in shop.agent().shell(changes={"a$(touch owned).txt": "x"}).notice
    assert not (shop.root / "owned").exists()


def test_names_start_at_the_checks_folder_and_the_shells_variable_stays(tmp_path):
    check = {"run": "files=mine; echo ${files} {files} > ../../given", "cwd": "api"}
    Shop(tmp_path, files={"api/old.txt": ""}, check=check).agent().shell(changes={"api/a.txt": "x", "b.txt": "x"})
    assert (tmp_path / "given").read_text() == "mine a.txt\n"


def test_with_no_file_it_does_not_run(tmp_path):
    shop = Shop(tmp_path, files={"gone.txt": ""}, check={"run": "sh check.sh {files}", "files": ["*.txt"]})
    agent = shop.agent()
    (shop.root / "gone.txt").unlink()
    assert agent.shell().silent and agent.stop().silent
    assert shop.runs == []


def test_a_files_older_complaints_stay_older(tmp_path):
    shop = Shop(tmp_path, files={"a.txt": "TODO old\n"}, check={"run": "! grep -Hn TODO {files}", "files": ["*.txt"]})
    agent = shop.agent()
    agent.shell(changes={"a.txt": "TODO old\nfine\n", "new.txt": "fine\n"})
    assert agent.stop().decision == "pass"
    agent.shell(changes={"new.txt": "TODO new\n"})
    reason = agent.stop().reason
    assert ("TODO new" in reason, "TODO old" in reason) == (True, False)


def formatted_shop(tmp_path, run=SHOUT):
    files = {"theirs.txt": "theirs\n", "generated/api.txt": "api\n"}
    check = {"run": "grep -q MINE mine.txt", "on": "stop"}
    return Shop(tmp_path, files=files, check=check, format=[{"run": run, "files": ["*.txt"]}])


def test_formatters_rewrite_only_the_sessions_own_files_before_the_checks(tmp_path):
    shop = formatted_shop(tmp_path)
    shop.edit({"draft.txt": "the user's\n"})
    agent = shop.agent()
    (shop.root / "link.txt").symlink_to("theirs.txt")
    agent.shell(changes={"mine.txt": "mine\n", "generated/api.txt": "new api\n"})
    assert (shop.root / "mine.txt").read_text() == "mine\n"
    assert agent.stop().decision == "pass"
    texts = [(shop.root / name).read_text() for name in ("mine.txt", "theirs.txt", "draft.txt", "generated/api.txt")]
    assert texts == ["MINE\n", "theirs\n", "the user's\n", "new api\n"]
    assert "formatters rewrote mine.txt" in agent.prompt().context
    agent_hooks("undo", cwd=shop.root)
    assert not (shop.root / "mine.txt").exists()


@pytest.mark.parametrize(
    ("run", "why"), [("echo oops > theirs.txt", "without {files}"), ("no-such-formatter {files}", "could not run")]
)
def test_a_formatter_that_cannot_be_used_is_named_and_holds_nobody(tmp_path, run, why):
    shop = formatted_shop(tmp_path, run)
    agent = shop.agent()
    agent.shell(changes={"mine.txt": "MINE\n"})
    reply = agent.stop()
    assert (reply.decision, why in reply.notice) == ("pass", True)
    assert (shop.root / "theirs.txt").read_text() == "theirs\n"
