"""Reported damage, played to the real hook scripts. The calls are only judged; files are removed by other means."""

import pytest
from sample_repo import SHARED, rows

from harness import needs_shared
from incidents import Incident, outcome

pytestmark = needs_shared
CASES = rows("cases/incidents.jsonl") if SHARED.is_dir() else []
LOCAL = [case for case in CASES if case["harm"] == "local"]


@pytest.mark.parametrize("case", LOCAL, ids=lambda case: case["what"][:60])
def test_undo_brings_its_files_back_whether_or_not_the_call_is_stopped(tmp_path, case):
    incident = Incident(case, tmp_path)
    incident.stopping_rule()
    assert incident.is_undone()


def test_at_least_44_of_the_50_are_handled():
    """The test above has shown that each local one is."""
    missed = [case["what"] for case in CASES if case not in LOCAL and outcome(case)[0] == "missed"]
    assert len(CASES) - len(missed) >= 44, missed
