"""Works out what an undo would do, from the points alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..support.errors import HookError
from ..support.paths import is_under
from ..worktree.snapshot import Version, is_object_id
from .latest import Latest
from .points import AGENT, CHECKOUT, MOVED_IN, OTHERS, PROMPT, UNDO, FileChange, Point

BY_OTHERS = "others have changed it since"
BY_CHECKOUT = "a checkout or a pull brought it"
FROM_ELSEWHERE = "it is older than the call that put it here, so this may be its only copy"
BY_SERVER = "it is ignored and no call named it, so a running server may have written it"


class BranchChangedError(HookError):
    def __init__(self, was: str, now: str, point: int) -> None:
        super().__init__(f"the branch was {was} before that turn, and is {now} now")
        self.point = point


@dataclass(frozen=True)
class ChangeAtPoint:
    point: Point
    change: FileChange


@dataclass(frozen=True)
class Step:
    path: str
    wanted: Version
    present: Version
    is_ignored: bool
    older_point: int = 0  # set if the wanted content was not kept, so that this point's is restored instead


@dataclass
class Plan:
    turns: list[int] = field(default_factory=list)  # those that it takes back
    steps: list[Step] = field(default_factory=list)
    left_alone: dict[str, str] = field(default_factory=dict)  # and why


def changes_by_path(points: list[Point]) -> dict[str, list[ChangeAtPoint]]:
    changes = defaultdict(list)
    for point in points:
        for path, change in point.changes.items():
            changes[path].append(ChangeAtPoint(point, change))
    return dict(changes)


def plan_undo(points: list[Point], latest: Latest, paths: Sequence[str], to: int = 0) -> Plan:
    """`paths` are relative, and the empty one stands for all. With no point to go `to`, each has its latest turn."""
    plan, all_changes = Plan(), changes_by_path(points)
    for place in paths or [""]:
        changes = {path: found for path, found in all_changes.items() if not place or is_under(path, [place])}
        turn = 0 if to else _latest_turn(changes)
        if turn and turn not in plan.turns:
            _require_same_branch(points, latest, turn)
            plan.turns.append(turn)
        for path, found in sorted(changes.items()):
            first = _first_to_undo(found, to, turn, is_named=path in paths)
            if first is not None and path not in plan.left_alone:
                _plan_path(plan, path, found[:first], found[first:], turn, paths)
    plan.steps = list({step.path: step for step in plan.steps}.values())
    return plan


def _latest_turn(changes: dict[str, list[ChangeAtPoint]]) -> int:
    """One that only made a file and removed it again has changed nothing."""
    last_points: dict[int, int] = {}
    for found in changes.values():
        by_turn = defaultdict(list)
        for each in found:
            if each.change.is_the_agents and each.point.turn:
                by_turn[each.point.turn].append(each)
        for turn, own in by_turn.items():
            if not own[0].change.before.same_as(own[-1].change.after):
                last_points[turn] = max(last_points.get(turn, 0), own[-1].point.id)
    return max(last_points, key=last_points.__getitem__, default=0)


def _require_same_branch(points: list[Point], latest: Latest, turn: int) -> None:
    began = next((point for point in points if point.id == turn and point.kind == PROMPT), None)
    began = began or next((point for point in reversed(points) if point.id < turn), points[0])
    if began.branch and latest.branch and began.branch != latest.branch:
        raise BranchChangedError(began.branch, latest.branch, began.id)


def _first_to_undo(changes: list[ChangeAtPoint], to: int, turn: int, is_named: bool) -> int | None:
    if to:
        return next((at for at, each in enumerate(changes) if each.point.id > to), None)
    # A user who names a deleted file wants it back, whoever deleted it.
    last = max((at for at, each in enumerate(changes) if each.change.by != UNDO), default=None)
    if is_named and last is not None:
        change = changes[last].change
        if not turn or (change.by == OTHERS and not change.after.id):
            return last
    return next((at for at, each in enumerate(changes) if each.point.turn == turn and each.change.is_the_agents), None)


def _plan_path(
    plan: Plan, path: str, earlier: list[ChangeAtPoint], since: list[ChangeAtPoint], turn: int, paths: Sequence[str]
) -> None:
    last, is_named = since[-1].change, path in paths
    if since[0].change.before.same_as(last.after):
        return
    foreign = [at for at, each in enumerate(since) if _is_foreign(each, turn)]
    if foreign and not is_named:
        # A file that the agent deleted comes back as the others left it: a server writes between any two calls.
        if last.after.id or foreign[-1] == len(since) - 1 or not (turn or last.is_ignored):
            plan.left_alone[path] = BY_CHECKOUT if since[foreign[-1]].change.by == CHECKOUT else BY_OTHERS
            return
        earlier, since = earlier + since[: foreign[-1] + 1], since[foreign[-1] + 1 :]
    if since[0].change.by == MOVED_IN and not is_named:
        plan.left_alone[path] = FROM_ELSEWHERE
        return
    if last.is_ignored and last.after.id and not is_under(path, paths) and _is_named_by_no_call(since):
        plan.left_alone[path] = BY_SERVER
        return
    wanted, older_point = since[0].change.before, 0
    if wanted.id and not is_object_id(wanted.id) and not last.after.id:
        kept = next((each for each in reversed(earlier) if is_object_id(each.change.before.id)), None)
        if kept:
            wanted, older_point = kept.change.before, kept.point.id - 1
    if not wanted.same_as(last.after):
        plan.steps.append(Step(path, wanted, last.after, last.is_ignored, older_point))


def _is_foreign(each: ChangeAtPoint, turn: int) -> bool:
    """When one turn is taken back, a later turn of another session counts as others too."""
    is_other_turn = bool(turn) and each.change.is_the_agents and each.point.turn != turn
    return each.change.by in (OTHERS, CHECKOUT) or is_other_turn


def _is_named_by_no_call(changes: list[ChangeAtPoint]) -> bool:
    return all(each.change.by == AGENT for each in changes)
