"""`undo`: takes back the agent's latest turn, or goes back to a point."""

from __future__ import annotations

import contextlib
import shlex
from argparse import Namespace
from pathlib import Path

from ..history import undoing
from ..history.points import PROMPT, Point
from ..history.undo_plan import BranchChangedError, Plan, Step, plan_undo
from ..project import audit
from ..project.config import Config
from ..project.project import Project
from ..project.state import StateError
from ..project.state.location import outside_of
from ..support import git, git_files
from ..support.errors import FactError, HookError
from ..support.masking import excerpt, listing
from . import history_access
from .terminal import Report, local_time, show

_LINES_SHOWN = 30


def report(start: Path, args: Namespace) -> Report:
    found = history_access.find(start)
    if found is None:
        raise HookError(history_access.why_none(start))
    paths = [found.relative(text) for text in args.paths]
    with found.caught_up(only_reads=args.dry_run) as history:
        for path in paths:
            found.require_known(history, path)
        points = history.points()
        target = found.point(points, args.to) if args.to is not None else None
        try:
            plan = plan_undo(points, history.latest, paths, target.id if target else 0)
        except BranchChangedError as error:
            raise HookError(
                f"{error}. To go back all the same, run `{found.undo_command(paths, error.point)}`"
            ) from None
        if args.dry_run or not plan.steps:
            outcome = undoing.dry_run(history, plan.steps)
        else:
            label = shlex.join(["undo", *paths, *(["--to", str(target.id)] if target else [])])
            outcome = undoing.carry_out(history, plan.steps, excerpt(label, 100))
    undone = [] if args.dry_run else sorted(step.path for step in outcome.done)
    if undone:
        _log(found.checkout.project, undone)
        _tell_agent(found.checkout.project, points, undone)
    can_reverse = outcome.point_before and outcome.done
    return {
        "ok": not outcome.failed,
        "repo": found.root,
        "dry_run": args.dry_run,
        "goal": _goal(plan, points, target),
        "files": [_described(step) for step in sorted(outcome.done, key=lambda step: step.path)],
        "git_is_gone": bool(history.latest.head) and not git_files.top_level(found.root),
        "still_staged": _still_staged(found.root, undone),
        "history_is_off": not found.checkout.project.config.history.is_on,
        "left_alone": [{"path": path, "why": why} for path, why in plan.left_alone.items()],
        "failed": [{"path": path, "why": why} for path, why in sorted(outcome.failed.items())],
        "point_before": outcome.point_before if can_reverse else None,
        "reverse": found.undo_command(paths, outcome.point_before) if can_reverse else "",
    }


def _log(project: Project, paths: list[str]) -> None:
    """Only where the hooks still have their state. The files are back either way, and history has the undo."""
    record = {"event": "undone", "files": len(paths), "message": excerpt(f"Undid {listing(paths)}.", 400)}
    with contextlib.suppress(StateError):
        if project.state.folder == outside_of(project.root).folder:  # an untrusted config must not choose the folder
            project = Project(project.root, config=Config({}))
        if project.state.has_sessions():
            audit.Log(project, audit.HOOK_LOG).write(record)


def _tell_agent(project: Project, points: list[Point], paths: list[str]) -> None:
    """Else it goes on as if its changes were still there."""
    latest_prompt = next((point for point in reversed(points) if point.kind == PROMPT), None)
    with contextlib.suppress(StateError):
        if latest_prompt and (session := project.state.session(latest_prompt.session_id)).is_known:
            session.postpone(f"[undo] `undo` has taken back changes to {listing(paths, 20)}.")


def _still_staged(root: str, paths: list[str]) -> list[str] | None:
    """Those that a commit would take as they were before the undo. None if git cannot say."""
    top = git_files.top_level(root)
    if not (top and paths):
        return []
    try:
        changes = git.status(root).changes
    except FactError:
        return None
    untracked = {change.path for change in changes if change.is_untracked}
    stale = {
        f"{top}/{change.path}"
        for change in changes
        if change.is_staged and (not change.is_wholly_staged or change.path in untracked)
    }
    return [path for path in paths if f"{root}/{path}" in stale]


def _goal(plan: Plan, points: list[Point], target: Point | None) -> str:
    if target:
        return f"Back to point {target.id}, {local_time(target.time)}: {target.title}"
    firsts = [next(point for point in points if point.turn == turn) for turn in plan.turns]
    return "\n".join(_taking_back(first) for first in firsts)


def _taking_back(first: Point) -> str:
    what = "the turn of" if first.kind == PROMPT else "what began at"
    return f"Taking back {what} {local_time(first.time)}: {first.title}"


def _described(step: Step) -> Report:
    action = "restored" if step.wanted.id else "removed"
    return {"path": step.path, "action": action, **({"from_point": step.older_point} if step.older_point else {})}


def display(report: Report) -> None:
    if report["goal"]:
        show(report["goal"])
    for file in report["files"][:_LINES_SHOWN]:
        action = {"restored": "restore", "removed": "remove"}[file["action"]] if report["dry_run"] else file["action"]
        older = f" (as at point {file['from_point']}; what it held later was not kept)" if "from_point" in file else ""
        show(excerpt(file["path"], 400) + older, f"  {action}", width=12)
    if len(report["files"]) > _LINES_SHOWN:
        show(f"  and {len(report['files']) - _LINES_SHOWN:,} more; --json lists them all")
    _display_by_reason(report["left_alone"], "  left alone")
    _display_by_reason(report["failed"], "  NOT UNDONE")
    if not report["files"] and not report["failed"]:
        show("Nothing to undo." if report["goal"] else "Nothing to undo: no turn on record has changed that.")
    if report["left_alone"]:
        show("To undo a file that was left alone, name it.")
    if report["still_staged"]:
        show(
            f"Still staged as before the undo: {listing(report['still_staged'], 10)}. `git restore --staged` unstages."
        )
    elif report["still_staged"] is None:
        show("git could not say whether the undone changes are still staged. See `git status` before you commit.")
    if report["history_is_off"]:
        show("History is off now, so this knows only of the turns from when it was on.")
    if report["git_is_gone"]:
        show("The project's .git is gone. History has only what git did not; committed files need a clone or a backup.")
    if report["dry_run"] and report["files"]:
        show("This was a dry run; nothing has changed.")
    if report["reverse"]:
        show(f"To reverse this: {report['reverse']}")


def _display_by_reason(files: list[Report], label: str) -> None:
    by_reason: dict[str, list[str]] = {}
    for file in files:
        by_reason.setdefault(file["why"], []).append(file["path"])
    for why, paths in by_reason.items():
        show(f"{listing(paths, 10)}: {why}", label, width=12)
