"""Keeps docs/rules.md true."""

import random
import string

import pytest
from sample_repo import CONFIG, HOME, REPO, judge, make_repo

from agent_hooks.policy.rules import RULES
from harness import configure

LINES = (REPO / "docs/rules.md").read_text(encoding="utf-8").splitlines()
TABLE = [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in LINES if line.startswith("| `")]
ALL_RULES = [row for row in TABLE if len(row) == 5]
EXAMPLES = [row for row in ALL_RULES if row[0] != "checks.push"]  # which needs a session: see test_push_gate.py
MADE_UP_KEY = "ghp" + "_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))


def verdict_on(root, example):
    example = example.replace("<a key>", MADE_UP_KEY)
    return judge(root, {}, example) if example.startswith("mcp__") else judge(root, example)


def test_the_page_lists_every_rule_with_its_default():
    assert [row[:2] for row in ALL_RULES] == [[rule.id, rule.default] for rule in RULES.values()]


@pytest.mark.parametrize("row", EXAMPLES, ids=lambda row: row[0])
def test_the_examples_hold(tmp_path, row, monkeypatch):
    dirty = make_repo(tmp_path / "project", dirty=True)
    with open(dirty / "video.mov", "wb") as sparse:
        sparse.truncate(101_000_000)
    monkeypatch.setenv("HOME", HOME)
    rule, default, _, stopped, passed = row
    if default == "pass":
        assert verdict_on(dirty, stopped).decision == "pass"
        default = "ask"
        configure(dirty, **CONFIG, rules={rule: default})
    verdict = verdict_on(dirty, stopped)
    assert (verdict.rule, verdict.decision) == (rule, default)
    assert verdict_on(dirty, passed).decision == "pass"
