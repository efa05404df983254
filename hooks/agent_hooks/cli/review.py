"""`review`: weakened checks and added credentials since a commit. It runs none of the project's code."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from ..checks.added_credentials import added_credentials
from ..checks.weakening import FileEdit, find_weakenings
from ..project.copied_files import CopiedFiles
from ..support.masking import excerpt
from ..worktree.since_commit import commit_named, text_files
from .terminal import Report, show


def report(root: Path, args: Namespace) -> Report:
    commit = commit_named(str(root), args.base)
    # Unchanged files tell which values the tests expect, and which credentials are old.
    edits = [FileEdit(*versions) for versions in text_files(str(root), commit)]
    changed = sum(edit.before != edit.after for edit in edits)
    is_copied = CopiedFiles(str(root)).holds
    edits = [edit for edit in edits if edit.before == edit.after or not is_copied(edit.path)]
    tests_by_finding: dict[tuple[str, int, str, str], list[str]] = {}
    for found in [*find_weakenings(edits), *added_credentials(edits)]:
        tests = tests_by_finding.setdefault((found.path, found.line, found.kind, found.message), [])
        tests += [excerpt(found.test)] if found.test else []
    findings = [
        {"kind": kind, "path": excerpt(path, 1000), "line": line, "message": excerpt(message, 300), "tests": tests}
        for (path, line, kind, message), tests in sorted(tests_by_finding.items())
    ]
    return {"ok": not findings, "base": excerpt(args.base), "changed_files": changed, "findings": findings}


def display(report: Report) -> None:
    for found in report["findings"]:
        show(f"{found['path']}:{found['line']}: {found['message']} [{found['kind']}]")
    files = _counted(report["changed_files"], "file")
    outcome = (
        "No weakened checks or added credentials" if report["ok"] else _counted(len(report["findings"]), "finding")
    )
    show(f"{outcome} in {files} changed since {report['base']}.")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
