"""Keeps docs/rules.md true."""

import pytest
from sample_repo import HOME, REPO, judge, make_repo

from agent_hooks.policy.rules import RULES

LINES = (REPO / "docs/rules.md").read_text(encoding="utf-8").splitlines()
TABLE = [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in LINES if line.startswith("| `")]
ALL_RULES = [row for row in TABLE if len(row) == 5]
EXAMPLES = [row for row in ALL_RULES if row[0] != "checks.push"]  # which needs a session: see test_push_gate.py


def verdict_on(root, example):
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
    verdict = verdict_on(dirty, stopped)
    assert (verdict.rule, verdict.decision) == (rule, default)
    assert verdict_on(dirty, passed).decision == "pass"
