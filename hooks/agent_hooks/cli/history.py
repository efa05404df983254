"""`history`: the points that `undo` can go back to."""

from __future__ import annotations

from argparse import Namespace
from datetime import datetime, timezone
from pathlib import Path

from ..history import pruning
from ..history.diffs import Secrets, diff_of
from ..history.points import AGENT, CHECKOUT, OTHERS, PROMPT, START, Point
from ..support.errors import HookError
from ..support.masking import excerpt, listing
from ..support.paths import is_under
from ..support.sizes import in_units
from . import history_access
from .history_access import LOCK_WAIT_SECONDS, ProjectHistory
from .terminal import Report, local_time, show

_POINTS_SHOWN = 40
_FILES_SHOWN = 4
_WHO = {OTHERS: " by others", CHECKOUT: " by a checkout"}


def report(start: Path, args: Namespace) -> Report:
    if args.clear and (args.path or args.show):
        raise HookError("--clear forgets the whole project, and takes no path or point")
    found = history_access.find(start)
    if found is None:
        if args.show or args.path or not start.is_dir():
            raise HookError(history_access.why_none(start))
        return {"repo": str(start), "points": [], "note": history_access.why_none(start)}
    if args.clear:
        freed = found.timeline.store.bytes()
        pruning.remove(found.timeline.store, LOCK_WAIT_SECONDS)
        return {"repo": found.root, "cleared": True, "bytes": freed}
    place = found.relative(args.path) if args.path is not None else ""
    if args.show is not None:
        return _one_point(found, found.point(found.timeline.points(), args.show), place)
    with found.caught_up(only_reads=True) as history:
        found.require_known(history, place)
        points = [_described(point, place) for point in history.points()]
    return {
        "repo": found.root,
        "path": place,
        "points": [point for point in points if point["files"] or not place],
        "shows_all": args.all,
        "command": found.command("undo"),
    }


def _described(point: Point, place: str) -> Report:
    files = [
        {"path": path, "change": change.kind, "by": AGENT if change.is_the_agents else change.by}
        for path, change in sorted(point.changes.items())
        if not place or is_under(path, [place])
    ]
    when = datetime.fromtimestamp(point.time, timezone.utc).isoformat(timespec="seconds")
    about = {"kind": point.kind, "label": point.title, "session_id": point.session_id, "branch": point.branch}
    return {"id": point.id, "time": when, **about, "files": files}


def _one_point(found: ProjectHistory, point: Point, place: str) -> Report:
    described = _described(point, place)
    secrets = Secrets(found.checkout, found.timeline)
    for file in described["files"]:
        change = point.changes[file["path"]]
        file["diff"] = diff_of(found.checkout, found.timeline.store.contents, file["path"], change, secrets)
    return {"repo": found.root, "point": described}


def display(report: Report) -> None:
    if "cleared" in report:
        show(f"The history of {report['repo']} is forgotten ({in_units(report['bytes'])}).")
    elif "point" in report:
        _display_line(report["point"], 0)
        for file in report["point"]["files"]:
            show(f"\n{file['diff']}")
    elif "note" in report:
        show(f"{report['note']}.")
    elif not report["points"]:
        show(f"No change is on record for {report['path'] or 'this project'}.")
    else:
        _display_points(report)


def _display_points(report: Report) -> None:
    points = report["points"] if report["shows_all"] else report["points"][-_POINTS_SHOWN:]
    if len(points) < len(report["points"]):
        show(f"({len(report['points']) - len(points):,} earlier points; --all shows them)")
    for point in points:
        _display_line(point, len(str(points[-1]["id"])))
    show("\nEach point holds the files as they stood after its line.")
    show(f"Take back the agent's last turn: {report['command']}")
    show("Add --to POINT to go back to a point, paths to narrow it, and --dry-run to look first.")


def _display_line(point: Report, width: int) -> None:
    start = f"{point['id']:>{width}}  {local_time(datetime.fromisoformat(point['time']).timestamp())}  "
    indent = "" if point["kind"] in (START, PROMPT) else "  "
    show(f"{start}{indent}{excerpt(point['label'], 100)}")
    groups: dict[str, list[str]] = {}
    for file in point["files"]:
        how = "mode changed" if file["change"] == "mode" else file["change"]
        groups.setdefault(how + _WHO.get(file["by"], ""), []).append(file["path"])
    for how, paths in groups.items():
        show(f"{' ' * len(start)}    {how}: {listing(paths, _FILES_SHOWN)}")
