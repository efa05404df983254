"""Reads the tables under policy/commands/. Their verdicts are model-labelled, and no command in them is ever executed.

`[rule.id]` or `[pass]` gives the outcome of the rows below it in the dirty sample repo; `[pass, clean]` in the clean
one. A row is one line, which indented lines continue. `{root}` is the repo's path.
"""

import re
from pathlib import Path

from sample_repo import judge


def read_table(path):
    rows = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if re.fullmatch(r"\[[a-z][a-z., -]*\]", line):
            expected, _, tree = line.strip("[]").partition(", ")
        elif line.startswith("    "):
            rows[-1][2] += "\n" + line[4:]
        elif line and not line.startswith("#"):
            rows.append([expected, tree or "dirty", line])
    return [tuple(row) for row in rows]


ROWS = [row for path in sorted(Path(__file__).parent.glob("policy/commands/*.txt")) for row in read_table(path)]


def outcome(root, tool_input, tool="Bash", **fields):
    """The id of the deciding rule, or "pass"."""
    if isinstance(tool_input, str):
        tool_input = tool_input.replace("{root}", str(root))
    verdict = judge(root, tool_input, tool, **fields)
    return verdict.rule or verdict.decision
