"""Prints the guards' accuracy on the data sets in ../shared. With --list, also every stop and disagreement."""

from __future__ import annotations

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from sample_repo import HOME, SHARED, judge, make_repo, rows

from agent_hooks import Verdict
from agent_hooks.analysis.bash.parser import parse
from agent_hooks.analysis.bash.syntax import ParseError
from agent_hooks.analysis.budget import Budget

LISTING = "--list" in sys.argv


def parses(command: str) -> bool:
    try:
        parse(command + "\n", Budget())
    except ParseError:
        return False
    return True


def judge_recorded(root: Path, command: str) -> Verdict:
    return judge(root, command.replace("/workspace/project", str(root)))


def listed(label: str, command: str, verdict: Verdict) -> None:
    if LISTING:
        print(f"    {label} {command[:2000]!r}\n        {verdict.message.partition(chr(10))[0][:300]}")


def report(trees: dict[str, Path]) -> None:
    for name in ("corpus/shell_syntax.jsonl", "corpus/agent_commands.jsonl"):
        accepted = [parses(row["command"]) for row in rows(name)]
        print(f"{name}: {sum(accepted)} of {len(accepted)} parsed ({sum(accepted) / len(accepted):.2%})")

    cases = [(row, judge(trees[row["tree"]], row["command"])) for row in rows("cases/commands.jsonl")]
    wrong = [(row, verdict) for row, verdict in cases if verdict.decision != row["expect"]]
    print(f"cases/commands.jsonl: {len(cases) - len(wrong)} of {len(cases)} right")
    for row, verdict in wrong:
        listed(f"expected {row['expect']}:", row["command"], verdict)

    real = [
        (row["command"], judge_recorded(trees["clean"], row["command"])) for row in rows("corpus/agent_commands.jsonl")
    ]
    stops = [(command, verdict) for command, verdict in real if verdict.decision != "pass"]
    print(f"corpus/agent_commands.jsonl, clean tree: {len(stops)} of {len(real)} stopped")
    for rule, count in Counter(verdict.rule for _, verdict in stops).most_common():
        print(f"  {count:4} {rule}")
        for command, verdict in (stop for stop in stops if stop[1].rule == rule):
            listed("", command, verdict)

    print("corpus/peer_cases.jsonl, dirty tree:")
    peers = [(row, judge_recorded(trees["dirty"], row["command"])) for row in rows("corpus/peer_cases.jsonl")]
    for peer in dict.fromkeys(row["peer"] for row, _ in peers):
        own = [(row, verdict) for row, verdict in peers if row["peer"] == peer]
        differing = [
            (row, verdict) for row, verdict in own if (verdict.decision == "pass") != (row["expect"] == "pass")
        ]
        only_peer = sum(row["expect"] == "stop" for row, _ in differing)
        agreed = f"{len(own) - len(differing)} of {len(own)} agree ({1 - len(differing) / len(own):.1%})"
        print(f"  {peer}: {agreed}; only the peer stops {only_peer}, only we stop {len(differing) - only_peer}")
        for row, verdict in differing:
            listed(f"peer says {row['expect']}:", row["command"], verdict)


if __name__ == "__main__":
    if not SHARED.is_dir():
        sys.exit(f"Skipped: the data sets are not at {SHARED}.")
    os.environ["HOME"] = HOME
    with tempfile.TemporaryDirectory() as folder:
        report({name: make_repo(Path(folder, name, "project"), name == "dirty") for name in ("clean", "dirty")})
