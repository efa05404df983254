"""`agent-hooks check`."""

import json

import pytest
from sample_repo import commit_all

from harness import agent_hooks, configure
from shop import Shop


def check(shop, *args):
    done = agent_hooks("check", "--json", *args, cwd=shop.root)
    return done.returncode, {row["name"]: row["status"] for row in json.loads(done.stdout)["checks"]}


def test_it_runs_the_checks_each_time_and_names_what_fails(tmp_path):
    shop = Shop(tmp_path)
    assert [check(shop), check(shop), len(shop.runs)] == [(0, {"tests": "passed"})] * 2 + [2]
    shop.edit({"a.cases": "test_total\n"})
    done = agent_hooks("check", shop.root)
    assert (done.returncode, "test_cart.py::test_total" in done.stdout) == (1, True)


@pytest.mark.parametrize(("run", "status"), [("no-such-runner", "could_not_run"), ("sleep 60", "timed_out")])
def test_what_was_not_checked_is_no_pass(tmp_path, run, status):
    assert check(Shop(tmp_path, check={"run": run, "timeout": 2})) == (1, {"tests": status})


def test_files_are_those_changed_since_the_base_and_no_formatter_runs(tmp_path):
    shop = Shop(tmp_path, files={"old.txt": "TODO\n"})
    checks = [{"name": "lint", "run": "! grep TODO {files}", "files": ["*.txt"]}, {"run": "true", "files": ["*.go"]}]
    configure(shop.root, checks=checks, format=[{"run": "rm {files}"}])
    shop.edit({"new.txt": "TODO\n"})
    assert check(shop) == (1, {"lint": "failed", "true": "passed"})
    commit_all(shop.root)
    assert check(shop) == (0, {"lint": "skipped", "true": "passed"})
    assert check(shop, "--base", "HEAD~1") == (1, {"lint": "failed", "true": "skipped"})
    assert "knows no commit nope" in agent_hooks("check", "--base", "nope", cwd=shop.root).stderr


def test_with_no_checks_it_says_so(tmp_path):
    done = agent_hooks("check", tmp_path)
    assert (done.returncode, "There are no checks" in done.stdout) == (0, True)
