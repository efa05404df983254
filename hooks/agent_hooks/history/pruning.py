"""Keeps a store within its age and size, and removes those of projects that nobody works on any more."""

from __future__ import annotations

import contextlib
import shutil
import time
from collections.abc import Callable
from itertools import groupby

from ..project.config import HistoryBounds
from ..project.state import StateError
from .points import AGENT, CHECKOUT, MERGED, MOVED_IN, NAMED, OTHERS, PROMPT, START, UNDO, FileChange, Point
from .store import Store, Timeline, all_stores

_DAY = 24 * 3600
_SHARE_AFTERWARDS = 0.9  # so that the next call need not prune again
_BYTES_OF_A_RECORD = 200
# The first that applies wins, so that undo stays as careful as it was with the separate changes.
_BLAME_WHEN_MERGED = (OTHERS, CHECKOUT, MOVED_IN, NAMED, AGENT, UNDO)


def prune(store: Store, bounds: HistoryBounds) -> int:
    """Returns the store's size. The caller holds its lock."""
    logs = _within_age(store, time.time() - bounds.days * _DAY)
    present = {entry.version.id for timeline in logs for entry in timeline.latest().entries.all().values()}
    sizes, order = store.contents.sizes(), _order_of_dropping(list(logs.values()))
    room = bounds.total_bytes * _SHARE_AFTERWARDS - sum(timeline.latest_bytes() for timeline in logs)

    def fits_without(dropped: set[Point]) -> bool:
        points = [point for log in logs.values() for point in _without(log, dropped)]
        records = sum(len(point.changes) + 1 for point in points) * _BYTES_OF_A_RECORD
        return records + sum(sizes.get(content_id, 0) for content_id in present | _contents_of(points)) <= room

    dropped = _fewest_from_the_front(order, fits_without)
    # If even the point that we would keep longest has to go, dropping it first may spare the others.
    if order and order[-1] in dropped:
        dropped = _fewest_from_the_front([order[-1], *order[:-1]], fits_without)
    needed = set(present)
    for timeline, log in logs.items():
        points = _without(log, dropped)
        timeline.replace_points(points)
        needed |= _contents_of(points)
    for name in sizes.keys() - needed:
        store.contents.remove(name)
    return store.bytes()


def _fewest_from_the_front(order: list[Point], is_enough: Callable[[set[Point]], bool]) -> set[Point]:
    """The shortest start of the list that is enough, by bisection; all of it if none is."""
    too_few, enough = -1, len(order)
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        if is_enough(set(order[:middle])):
            enough = middle
        else:
            too_few = middle
    return set(order[:enough])


def _within_age(store: Store, oldest: float) -> dict[Timeline, list[Point]]:
    timelines, logs = store.timelines(), {}
    newest = max(timelines, key=Timeline.used_at)
    for timeline in timelines:
        if timeline is not newest and timeline.used_at() < oldest:
            timeline.remove()
        else:
            timeline.remove_drafts()
            logs[timeline] = [point for point in timeline.points() if point.time >= oldest]
    return logs


def _order_of_dropping(logs: list[list[Point]]) -> list[Point]:
    """Ordinary points, older sessions' starts, the latest turn, its prompt, the latest start. In each, oldest first."""
    points = sorted((point for log in logs for point in log), key=lambda point: point.time)
    changing = [point for point in points if point.turn and point.changes and point.kind != PROMPT]
    latest_turn = {point for point in points if changing and _turn(point) == _turn(changing[-1])}
    starts = [point for point in points if point.kind == START]

    def rank(point: Point) -> int:
        if point.kind == START:
            return 4 if point is starts[-1] else 1
        if point in latest_turn:
            return 3 if point.kind == PROMPT else 2
        return 0

    return sorted(points, key=rank)


def _turn(point: Point) -> tuple[str, int]:
    return point.session_id, point.turn


def _without(log: list[Point], dropped: set[Point]) -> list[Point]:
    """Dropped points between two that stay become one, since going back past them needs their changes."""
    points: list[Point] = []
    for is_dropped, run in groupby(log, dropped.__contains__):
        if not is_dropped:
            points += run
        elif points:
            points.append(_merged(list(run)))
    return points


def _merged(run: list[Point]) -> Point:
    last = run[-1]
    merged = Point(last.id, last.time, MERGED, "", {})
    merged.branch = last.branch
    if len({_turn(point) for point in run if point.turn}) == 1:
        merged.session_id, merged.turn = next(_turn(point) for point in run if point.turn)
    for point in run:
        for path, change in point.changes.items():
            first = merged.changes.get(path, change)
            by = next(by for by in _BLAME_WHEN_MERGED if by in (first.by, change.by))
            merged.changes[path] = FileChange(first.before, change.after, by, change.is_ignored)
    merged.changes = {path: change for path, change in merged.changes.items() if change.before.id or change.after.id}
    return merged


def _contents_of(points: list[Point]) -> set[str]:
    changes = [change for point in points for change in point.changes.values()]
    return {change.before.id for change in changes} | {change.after.id for change in changes}


def remove_abandoned(spared: Store) -> None:
    """Each by its own project's `days`. Nothing else would ever prune a project that has been deleted."""
    for store in all_stores():
        with contextlib.suppress(StateError, OSError):  # it is another project's, whose own hooks name its failures
            store.require_known_format()
            days = store.usage().days or HistoryBounds(True).days
            if store.folder != spared.folder and 0 < store.used_at() < time.time() - days * _DAY:
                remove(store, wait_seconds=0)


def remove(store: Store, wait_seconds: float) -> None:
    with store.lock(wait_seconds) as lock:
        if not lock.held:
            raise StateError("a hook, or an undo, is using the history")
        shutil.rmtree(store.folder)
