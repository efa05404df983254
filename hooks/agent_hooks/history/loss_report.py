"""Words a loss: the files, and the command that brings them back."""

from __future__ import annotations

from ..support.errors import describe
from ..support.masking import excerpt, listing, printable
from .history import History
from .latest import Loss
from .losses import DELETED, EMPTIED, REPLACED, REVERTED
from .undo_command import undo_line
from .undo_plan import plan_undo


def report(history: History, loss: Loss, is_run_there: bool) -> str:
    """Empty if all of it has come back since."""
    steps = plan_undo(history.points(), history.latest, list(loss.losses), loss.point_before).steps
    paths = [step.path for step in steps]
    by_way = {
        how: [path for path in paths if loss.losses.get(path) == how] for how in (DELETED, REVERTED, REPLACED, EMPTIED)
    }
    what = "; ".join(f"{how} {listing(lost, 8)}" for how, lost in by_way.items() if lost)
    if not what:
        return ""
    lines = [f"After {loss.cause}, work from before this session is gone, and git does not have it: {what}."]
    kept = [step for step in steps if history.store.contents.has(step.wanted.id)]
    if kept:
        command = undo_line(history.checkout.root, is_run_there, [step.path for step in kept], loss.point_before)
        lines.append(f"It is kept. To bring it back: {printable(command)}")
    if older := [step.path for step in kept if step.older_point]:
        lines.append(f"Only an earlier version is kept of {listing(older)}.")
    if missing := sorted(set(paths).difference(step.path for step in kept)):
        why = excerpt(describe(history.failure)) if history.failure else "it was past the bounds of history"
        lines.append(f"Not kept, because {why}: {listing(missing, 8)}.")
    return "\n".join(lines)
