import pytest
from sample_repo import HOME

from guard_tables import ROWS, outcome


@pytest.mark.parametrize(("expected", "tree", "command"), ROWS, ids=[row[2][:70] for row in ROWS])
def test_command(expected, tree, command, request, monkeypatch):
    root = request.getfixturevalue(tree)
    monkeypatch.setenv("HOME", HOME)
    assert outcome(root, command) == expected
