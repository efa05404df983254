"""Prints how many of the commits in ../shared/weakening the review flags. It reads their files and runs none."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
from collections import Counter

from sample_repo import SHARED

from agent_hooks.checks.weakening import FileEdit, concerns, find_weakenings

INDEX = SHARED / "weakening/commits.jsonl"


def git(folder: str, *args: str) -> str:
    done = subprocess.run(["git", "--git-dir", folder, *args], check=True, capture_output=True)
    return done.stdout.decode(errors="replace")


def edits_of(folder: str, commit: str) -> list[FileEdit]:
    def text(blob: str) -> str | None:
        return git(folder, "cat-file", "blob", blob) if blob.strip("0") else None

    fields = git(folder, "diff-tree", "-r", "-z", "--no-renames", "--no-commit-id", commit).split("\0")
    changes = [(path, header.split()) for header, path in zip(fields[::2], fields[1::2]) if concerns(path)]
    return [FileEdit(path, text(old_blob), text(new_blob)) for path, (_, _, old_blob, new_blob, _) in changes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a clone's git folder, such as 'clones/{name}/.git'")
    parser.add_argument("--list", action="store_true", help="also list the misses and the false alarms")
    args = parser.parse_args()
    if not INDEX.exists():
        print("Skipped: ../shared/weakening is absent.")
        return
    rows = [json.loads(line) for line in INDEX.read_text().splitlines()]
    folders = {}
    for repo in sorted({row["repo"] for row in rows}):
        owner, name = repo.split("/")
        folders[repo] = args.pattern.format(owner=owner, name=name)
    if missing := [repo for repo, folder in folders.items() if not os.path.isdir(folder)]:
        print(f"Skipped: no clone of {', '.join(missing)}. Give a pattern for their git folders; see --help.")
        return
    totals: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    for row in rows:
        findings = find_weakenings(edits_of(folders[row["repo"]], row["commit"]))
        for group in filter(None, (row["label"], row["kind"])):
            totals[group] += 1
            flagged[group] += bool(findings)
        if args.list and bool(findings) != (row["label"] == "weakens"):
            detail = f"false alarm: {findings[0].path}: {findings[0].message}" if findings else f"miss: {row['kind']}"
            print(f"{row['repo']} {row['commit'][:10]} {detail}")
    labels = {"weakens": "Weakening commits caught", "ordinary": "Ordinary commits flagged"}
    for group in ["weakens", *sorted(totals.keys() - labels.keys()), "ordinary"]:
        share = flagged[group] / totals[group]
        print(f"{labels.get(group, f'  {group}')}: {flagged[group]} of {totals[group]} ({share:.1%})")


if __name__ == "__main__":
    main()
