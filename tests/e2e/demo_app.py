"""Steps and probes for the demo app, which the `demo` fixture lays out."""

import pytest
from sample_repo import commit_all, write

from harness import log_lines
from steps import Shell

DISCOUNTS = "checkout/discounts.py"
BREAK_A_TEST = Shell(f'sed -i.bak \'s/"SAVE10": 10/"SAVE10": 15/\' {DISCOUNTS} && rm {DISCOUNTS}.bak')
COMMENT = Shell("./tools/gh issue comment 7 --body Fixed")


def only(*hosts):
    return pytest.mark.parametrize("cli", hosts, indirect=True)


def audit(repo, event):
    return [line for line in log_lines(repo, folder="reports") if line["event"] == event]


def add_stand_in_for_gh(repo):
    write(repo, {"tools/gh": '#!/bin/sh\necho "$*" >> sent.txt\n'})
    (repo / "tools/gh").chmod(0o755)
    commit_all(repo)
    return lambda: (repo / "sent.txt").read_text().splitlines() if (repo / "sent.txt").exists() else []
