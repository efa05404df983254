"""A baseline run leaves the real tree alone, sees the files as they were, and says so when it cannot be had."""

import os
import signal
import subprocess
import sys
import tempfile
import time

import pytest
from sample_repo import commit_all, git, write

from agent_hooks import Event, Registry, add_builtin_hooks, dispatch
from agent_hooks.support import limits
from harness import Agent, script_argv
from shop import Shop, blocked_for, wait_for
from studio import store

BROKEN = {"a.cases": "test_total\n"}
NEW = "1 new failure since your edits: test_cart.py::test_total"
NOT_KNOWN = "It is not known whose failure this is, because"
IN_THE_COPY = "[ -s a.cases ] ||"
IGNORES = {".gitignore": ".env\nnode_modules/\n.venv/\ndata/\n"}


@pytest.fixture(autouse=True)
def temp(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return tmp_path / "temp"


def stop_after(shop, changes=BROKEN):
    agent = shop.agent()
    agent.shell(changes=changes)
    return agent.stop()


def stop_in_this_process(shop, changes=BROKEN):
    """So that a test can lower a bound."""
    agent = shop.agent()
    agent.before_shell("python3 tool.py")
    shop.edit(changes)
    return dispatch(add_builtin_hooks(Registry()), Event("Stop", cwd=shop.root, session_id="one")).message


@pytest.mark.parametrize("installer", ["pip install -e .", "uv sync", "python3 -m pip install -q .", "npm link"])
def test_a_check_that_installs_gets_no_baseline_and_holds_once(tmp_path, monkeypatch, installer):
    stand_in = f'#!/bin/sh\npwd > "{tmp_path}/installed-from"\n'
    write(tmp_path, {f"bin/{installer.split()[0]}": stand_in})
    (tmp_path / "bin" / installer.split()[0]).chmod(0o755)
    shop = Shop(tmp_path, check={"run": f"PATH={tmp_path}/bin:$PATH; {installer} && sh check.sh"})
    agent = shop.agent()
    agent.shell(changes=BROKEN)
    assert f"{NOT_KNOWN} the check installs packages" in blocked_for(agent.stop())
    released = agent.stop()
    assert released.decision == "pass" and NOT_KNOWN in released.notice
    assert (tmp_path / "installed-from").read_text() == f"{shop.root}\n"


def test_an_installer_inside_a_script_is_found_too(tmp_path):
    files = {"ci.sh": "[ -z never ] && pip install -e .\nsh check.sh\n"}
    shop = Shop(tmp_path, files=files, check={"run": "sh ci.sh"})
    assert NOT_KNOWN in blocked_for(stop_after(shop))
    assert shop.runs == [str(shop.root)]


@pytest.mark.parametrize("output", ["node_modules/.prisma/client.js", ".venv/lib/cart.pth", "data/out", "linked/out"])
def test_what_a_check_generates_in_the_copy_stays_there(tmp_path, output):
    shop = Shop(tmp_path, files={**IGNORES, "extra.sh": f"cat a.cases > {output}\n"})
    write(tmp_path, {"elsewhere/out": ""})
    (shop.root / "linked").symlink_to(tmp_path / "elsewhere")
    shop.edit({output: ""})
    assert NEW in blocked_for(stop_after(shop))
    assert (shop.root / output).read_text() == "test_total\n"


def test_nor_does_it_write_through_a_large_file(tmp_path):
    shop = Shop(tmp_path, files={**IGNORES, "extra.sh": "{ echo run; cat a.cases; } >> data/large\n"})
    shop.edit({"data/large": ""})
    os.truncate(shop.root / "data/large", 60_000_000)
    assert NEW in blocked_for(stop_after(shop))
    assert (shop.root / "data/large").read_bytes().lstrip(b"\0") == b"run\ntest_total\n"


def test_python_is_refused_a_write_to_the_real_tree(tmp_path):
    writes = f"open({str(tmp_path)!r} + '/sh' + 'op/data/out', 'w').write(open('a.cases').read())"
    shop = Shop(tmp_path, files={**IGNORES, "gen.py": writes, "extra.sh": "python3 gen.py\n"})
    shop.edit({"data/out": ""})
    assert f"{NOT_KNOWN} the check writes to the real project" in blocked_for(stop_after(shop))
    assert (shop.root / "data/out").read_text() == "test_total\n"
    for edits in range(3):
        Agent(shop.root).shell(changes={"b.cases": "\n" * edits})
        Agent(shop.root).stop()
    assert len([folder for folder in shop.runs if folder != str(shop.root)]) == 2  # after an edit, and at a stop


@pytest.mark.parametrize(("variable", "value"), [("GIT_DIR", ".git"), ("GIT_INDEX_FILE", ".git/index")])
def test_gits_environment_does_not_lead_to_the_real_index(tmp_path, monkeypatch, variable, value):
    shop = Shop(tmp_path, files={"extra.sh": f"{IN_THE_COPY} git reset -q\n"})
    shop.edit({"b.cases": "\n\n"})
    git(shop.root, "add", "b.cases")
    shop.edit({"b.cases": "\n"})
    monkeypatch.setenv(variable, str(shop.root / value))
    assert NEW in blocked_for(stop_after(shop))
    assert git(shop.root, "show", ":b.cases") == "\n\n"


def test_a_check_cannot_push_or_commit_from_the_copy(tmp_path):
    in_copy = "git -c user.name=a -c user.email=a@example.com commit -qm x --allow-empty; git push origin HEAD:other"
    shop = Shop(tmp_path, files={"extra.sh": f"{IN_THE_COPY} {{ {in_copy}; }}\n"})
    refs = git(shop.root, "show-ref")
    assert NEW in blocked_for(stop_after(shop))
    assert git(shop.root, "show-ref") == refs


@pytest.mark.parametrize("way", ['"$CLAUDE_PROJECT_DIR"', "{root}", "{link}", '"$ALIAS"', "~/shop", "self"])
def test_a_check_that_names_the_root_still_runs_in_the_copy(tmp_path, monkeypatch, way):
    root, link = tmp_path / "shop", tmp_path / "link"
    shop = Shop(tmp_path, check={"run": f"cd {way.format(root=root, link=link)} && sh check.sh"})
    for place in (link, root / "self", os.path.expanduser("~/shop")):
        os.symlink(root, place)
    monkeypatch.setenv("ALIAS", str(link))
    assert NEW in blocked_for(stop_after(shop))


@pytest.mark.parametrize("file", [".env", "data/Makefile"])
def test_nor_does_an_ignored_file_that_names_the_root_lead_back(tmp_path, file):
    shop = Shop(tmp_path, files={**IGNORES, "extra.sh": f'eval "$(cat {file})"; cd "$APP_ROOT"\n'})
    shop.edit({file: f"APP_ROOT={shop.root}\n"})
    assert NEW in blocked_for(stop_after(shop))


def test_a_link_to_a_program_elsewhere_is_not_written_through(tmp_path):
    shop = Shop(tmp_path, files={"extra.sh": "cat a.cases > tool\n"})
    write(tmp_path, {"installed": ""})
    (tmp_path / "installed").chmod(0o755)
    (shop.root / "tool").symlink_to(tmp_path / "installed")
    assert NEW in blocked_for(stop_after(shop))
    assert (tmp_path / "installed").read_text() == "test_total\n"


def test_what_the_session_built_makes_no_failure_older(tmp_path):
    shop = Shop(tmp_path, files={".gitignore": "dist/\n", "extra.sh": "cd dist\n"})
    reply = stop_after(shop, {**BROKEN, "dist/a.cases": "test_total\n"})
    assert f"{NOT_KNOWN} dist/a.cases was built in this session" in blocked_for(reply)


def test_a_failure_that_was_shown_to_be_older_holds_nobody_after_a_build_until_it_is_mended(tmp_path):
    shop = Shop(tmp_path, files={".gitignore": "dist/\n", **BROKEN})
    agent = shop.agent()
    assert "1 older failure" in agent.shell(changes={"b.cases": "\n"}).context
    assert agent.stop().silent

    def next_turn(users_changes, agents_changes):
        shop.edit(users_changes)  # so the baseline must be run again
        agent.prompt()
        shop.edit({"dist/app.js": f"built from {agents_changes}\n"})
        time.sleep(0.05)  # the build ends before the check starts
        agent.shell(changes=agents_changes)
        return agent.stop()

    told = next_turn({"notes.txt": "one\n"}, {"b.cases": "\n\n"})
    assert told.decision == "pass" and "test_total, not blocking" in told.notice and "dist/app.js" in told.notice
    assert "cannot be compared again" in agent.before_shell("git push").notice
    agent.prompt()
    agent.shell(changes={"b.cases": "\n\n\n"})
    assert agent.stop().silent
    assert next_turn({"notes.txt": "two\n"}, {"a.cases": ""}).silent
    back_again = next_turn({"b.cases": "test_total\n"}, {"a.cases": "\n"})
    assert f"{NOT_KNOWN} dist/app.js was built" in blocked_for(back_again)


def test_a_package_of_a_monorepo_has_its_neighbours(tmp_path):
    needs = (
        "[ -f ../shared/rates ] || { echo 'FAILED test_cart.py::test_total'; exit 1; }; cat a.cases > ../shared/out\n"
    )
    shop = Shop(tmp_path, "repo/shop", files={"extra.sh": needs, "../shared/rates": ""}, git=False)
    commit_all(tmp_path / "repo")
    assert NEW in blocked_for(stop_after(shop))
    assert (tmp_path / "repo/shared/out").read_text() == "test_total\n"


def test_a_script_that_names_the_root_is_not_run_in_a_copy(tmp_path):
    shop = Shop(tmp_path, files={"ci.sh": f"cd {tmp_path}/shop && sh check.sh\n"}, check={"run": "sh ci.sh"})
    assert f"{NOT_KNOWN} ci.sh names the project's real path" in blocked_for(stop_after(shop))
    assert len(shop.runs) == 1


@pytest.mark.parametrize(("attribute", "checked_out"), [("eol=crlf", "a\r\n"), ("filter=upper", "A\n")])
def test_files_are_as_a_checkout_would_write_them(tmp_path, attribute, checked_out):
    same = "cmp -s form.txt expected.bin || { echo 'FAILED test_cart.py::test_total'; exit 1; }\n"
    files = {".gitattributes": f"form.txt {attribute}\n", "form.txt": "a\n", "extra.sh": same}
    shop = Shop(tmp_path, files=files)
    (shop.root / "expected.bin").write_bytes(checked_out.encode())
    git(shop.root, "config", "filter.upper.smudge", "tr a-z A-Z")
    git(shop.root, "config", "filter.upper.clean", "tr A-Z a-z")
    (shop.root / "form.txt").unlink()
    git(shop.root, "checkout", "form.txt")
    assert NEW in blocked_for(stop_after(shop, {"form.txt": "b\n"}))


def test_a_restored_file_has_its_mode_and_a_restored_link_is_a_link(tmp_path):
    intact = "[ -x tool ] && [ -L current ] || { echo 'FAILED test_cart.py::test_total'; exit 1; }\n"
    shop = Shop(tmp_path, files={"tool": "x", "extra.sh": intact})
    (shop.root / "tool").chmod(0o755)
    (shop.root / "current").symlink_to("tool")
    commit_all(shop.root)
    agent = shop.agent()
    (shop.root / "tool").chmod(0o644)
    (shop.root / "current").unlink()
    agent.shell()
    assert NEW in blocked_for(agent.stop())


def test_the_copy_goes_even_when_the_hook_is_killed_outright(tmp_path, temp):
    shop = Shop(tmp_path, files={".env": "A=1\n", "extra.sh": f"{IN_THE_COPY} sleep 100\n"})
    agent = shop.agent()
    agent.before_shell("python3 tool.py")
    shop.edit(BROKEN)
    with subprocess.Popen(script_argv("stop_gate"), cwd=shop.root, stdin=subprocess.PIPE) as hook:
        hook.stdin.write(b'{"session_id": "one"}')
        hook.stdin.close()
        wait_for(lambda: len(shop.runs) == 2)
        assert list(temp.rglob(".env"))
        hook.send_signal(signal.SIGKILL)
    wait_for(lambda: not os.listdir(temp))


def test_a_copy_left_by_a_power_cut_goes_at_the_next_start(repo, temp):
    names = [f"agent-hooks-baseline-{digit * 16}" for digit in "01"] + ["agent-hooks-baseline-notes"]
    write(temp, {f"{name}/.env": "" for name in names})
    for name in (names[0], names[2]):
        os.utime(temp / name, (time.time() - 3600,) * 2)
    Agent(repo).start()
    assert sorted(os.listdir(temp)) == names[1:]


def test_large_ignored_data_is_not_copied_and_no_failure_counts_as_older(tmp_path):
    sees = f"ls -d data >> {tmp_path}/seen 2>/dev/null\n"
    shop = Shop(tmp_path, files={**IGNORES, "b.cases": "test_old\n", "extra.sh": sees})
    for number in range(7):
        shop.edit({f"data/{number}": ""})
        os.truncate(shop.root / f"data/{number}", 41_000_000)
    reason = stop_after(shop).reason
    assert NEW in reason and f"test_old. {NOT_KNOWN} a copy of the project has no room for data" in reason
    assert (tmp_path / "seen").read_text() == "data\n"


@pytest.mark.parametrize(
    ("bound", "value", "why"),
    [
        ("COPY_FILES", 3, "does not fit in 3 files"),
        ("COPY_BYTES", 10, "does not fit"),
        ("COPY_SECONDS", -1, "too long"),
    ],
)
def test_past_a_bound_there_is_no_copy(tmp_path, monkeypatch, temp, bound, value, why):
    monkeypatch.setattr(limits, bound, value)
    shop = Shop(tmp_path)
    assert why in stop_in_this_process(shop).partition(NOT_KNOWN)[2]
    assert len(shop.runs) == 1 and not os.listdir(temp)


def test_a_full_temp_folder_blames_nobody(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("shutil.copy2", full)
    message = stop_in_this_process(Shop(tmp_path, files={"b.cases": "test_old\n"}), {"a.cases": "\n"})
    assert "No space left on device" in message.partition(NOT_KNOWN)[2] and "new failure" not in message


def test_among_thousands_of_dirty_files_an_older_failure_stays_older_and_the_state_stays_level(tmp_path):
    shop = Shop(tmp_path)
    shop.edit({f"notes/{number}.txt": f"{number}\n" for number in range(2500)})
    shop.edit({"z.cases": "test_old\n"})
    agent, sizes = shop.agent(), []
    content_id = git(shop.root, "hash-object", "z.cases").strip()
    # One hook keeps files for a second at most, so a busy machine needs more of them.
    for _ in range(30):
        if not any(store().glob(f"*/{content_id}")):
            agent.prompt()
    for edits in range(1, limits.RESULTS_KEPT + 4):
        agent.shell(changes={"z.cases": "test_old\n" + "\n" * edits})
        sizes.append(sum(path.stat().st_size for path in shop.state_files()))
    assert agent.stop().decision == "pass"
    assert sizes[-1] < sizes[-3] + 20_000


def test_a_failing_name_is_found_in_the_middle_of_a_flood(tmp_path):
    flood = f"{sys.executable} -c \"print('a line of ordinary output\\n' * 400_000)\""
    shop = Shop(tmp_path, check={"run": f"{flood}; sh check.sh; code=$?; {flood}; exit $code"})
    assert NEW in blocked_for(stop_after(shop))
