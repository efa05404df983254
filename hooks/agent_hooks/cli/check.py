"""`check`: runs the project's checks now, as the gates would."""

from __future__ import annotations

import contextlib
from argparse import Namespace
from pathlib import Path

from ..checks import pacing, process
from ..checks.chosen import checks_of
from ..checks.file_lists import for_files, takes_files
from ..checks.result import PASSED, Result
from ..project.config import Check
from ..project.project import Project
from ..project.state import StateError
from ..support import git, git_files
from ..support.errors import HookError
from ..support.masking import excerpt, listing
from .terminal import Report, show

SKIPPED = "skipped"
_LINES_SHOWN = 30


def report(root: Path, args: Namespace) -> Report:
    project, rows = Project(root), []
    if args.base == "":
        raise HookError("--base is empty")
    checks = checks_of(project.config, project.root)
    changed = _changed_files(project.root, args.base) if args.base or any(map(takes_files, checks)) else []
    for configured in checks:
        is_wanted = not args.base or configured.concerns(changed)
        check = for_files(configured, project.root, changed) if is_wanted else None
        result = process.run(check, project.root, check.timeout) if check else Result(SKIPPED)
        with contextlib.suppress(StateError):  # the duration only helps the gates to plan, so it may be lost
            pacing.note_duration(project.state, configured, result)
        rows.append(_described(check or configured, result))
    return {"ok": all(row["status"] in (PASSED, SKIPPED) for row in rows), "repo": project.root, "checks": rows}


def _changed_files(root: str, base: str | None) -> list[str]:
    if not git_files.top_level(root):
        raise HookError("without git, it is not known which files have changed")
    commit = git.ask(root, "rev-list", "--ignore-missing", "-1", "--end-of-options", base or "HEAD", "--").strip()
    if base and not commit:
        raise HookError(f"git knows no commit {excerpt(base)}; in CI, fetch it first")
    tracked = (
        git.entries(root, "diff", "--name-only", "--no-renames", "--relative", commit)
        if commit
        else git.entries(root, "ls-files")
    )
    return [*tracked, *git.entries(root, "ls-files", "--others", "--exclude-standard")]


def _described(check: Check, result: Result) -> Report:
    return {
        "name": excerpt(check.name),
        "command": excerpt(check.command, 400),
        "status": result.status,
        "why": "no changed file concerns it" if result.status == SKIPPED else result.why_not_checked(),
        "exit_code": result.exit_code,
        "duration_seconds": result.duration_seconds,
        "tests_run": result.tests_run,
        "failures": result.failures if result.named else [],
        "output": "" if result.status == PASSED else f"{result.stdout_tail}\n{result.stderr_tail}".strip(),
    }


def display(report: Report) -> None:
    for row in report["checks"]:
        how = row["why"] or f"{row['duration_seconds']:.1f} s"
        names = f"\n{listing(row['failures'], 20)}" if row["failures"] else ""
        output = "".join(f"\n  {line}" for line in row["output"].splitlines()[-_LINES_SHOWN:])
        show(f"{row['name']}: `{row['command']}` ({how}){names}{output}", row["status"], width=13)
    if not report["checks"]:
        show('There are no checks: none is detected, or the config\'s "checks" is empty.')
