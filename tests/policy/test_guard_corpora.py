"""The guards on the data sets in ../shared."""

import subprocess

import pytest
from sample_repo import HOME, judge, rows

from figures import judge_recorded, parses
from harness import needs_shared

pytestmark = needs_shared


@pytest.fixture(autouse=True)
def home(isolated, monkeypatch):
    monkeypatch.setenv("HOME", HOME)


def commands(name):
    return [row["command"] for row in rows(f"corpus/{name}.jsonl")]


def test_every_labelled_case_is_right(clean, dirty):
    trees = {"clean": clean, "dirty": dirty}
    cases = rows("cases/commands.jsonl")
    assert [row for row in cases if judge(trees[row["tree"]], row["command"]).decision != row["expect"]] == []


def test_the_parser_accepts_bash():
    accepted = [parses(command) for command in commands("shell_syntax")]
    assert sum(accepted) / len(accepted) >= 0.995


def test_a_real_command_is_refused_only_if_bash_refuses_it():
    for command in commands("agent_commands"):
        if not parses(command):  # with -n, bash reads the text and runs none of it
            assert subprocess.run(["bash", "-n"], input=command.encode(), capture_output=True).returncode, command


@pytest.mark.parametrize("name", ["agent_commands", "peer_cases", "shell_syntax"])
def test_nothing_crashes_or_meets_a_limit(dirty, name):
    assert [command for command in commands(name) if judge_recorded(dirty, command).rule.startswith("hook.")] == []
