"""Words a loss: the files, and the command that brings them back."""

from __future__ import annotations

from ..support.errors import describe
from ..support.masking import excerpt, listing, printable
from .commands import undo_line
from .history import History
from .losses import DELETED, EMPTIED, REPLACED, REVERTED
from .recording import Harm
from .undo_plan import plan_undo


def report(history: History, harm: Harm, is_run_there: bool) -> str:
    by_way = {
        how: [loss.path for loss in harm.losses if loss.how == how] for how in (DELETED, REVERTED, REPLACED, EMPTIED)
    }
    what = "; ".join(f"{how} {listing(paths, 8)}" for how, paths in by_way.items() if paths)
    lines = [f"After {harm.cause}, work from before this session is gone, and git does not have it: {what}."]
    paths = [loss.path for loss in harm.losses]
    steps = plan_undo(history.points(), history.latest, paths, harm.point_before).steps
    kept = [step for step in steps if history.store.contents.has(step.wanted.id)]
    if kept:
        command = undo_line(history.checkout.root, is_run_there, [step.path for step in kept], harm.point_before)
        lines.append(f"It is kept. To bring it back: {printable(command)}")
    if older := [step.path for step in kept if step.older_point]:
        lines.append(f"Only an earlier version is kept of {listing(older)}.")
    if missing := sorted(set(paths).difference(step.path for step in kept)):
        why = excerpt(describe(history.failure)) if history.failure else "it was past the bounds of history"
        lines.append(f"Not kept, because {why}: {listing(missing, 8)}.")
    return "\n".join(lines)
