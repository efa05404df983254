"""Check results by fingerprint, shared between hooks and sessions, so that no tree is checked twice."""

from __future__ import annotations

import time

from .. import audit, journal
from ..masking import excerpt
from ..store import Lock
from .check import COULD_NOT_RUN, TIMED_OUT, Check, Result
from .snapshot import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event
    from .tree import Tree

LATEST = "last_quality_gate.json"
_KEPT = 5
_CODE_ENDINGS = tuple(
    ".py .js .jsx .mjs .cjs .ts .tsx .vue .go .rs .java .kt .rb .php .c .h .cpp .cs .swift .sh".split()
)


def history(tree: Tree, check: Check) -> list[Result]:
    """The newest first."""
    return [Result(**saved) for saved in tree.load(f"results-{check.key}").get("results", ())]


def known(tree: Tree, check: Check, state: Snapshot) -> Result | None:
    """The result for a tree that is the same as this one in all that concerns the check."""
    for result in history(tree, check):
        if result.snapshot_id == state.id:
            return None if result.cut_short else result
        if not result.cut_short and (saved := tree.store.load(f"snapshots/{result.snapshot_id}.json")):
            changed = tree.changed(Snapshot(**saved), state)
            if changed is not None and not check.concerns(changed):
                return result
    return None


def current(event: Event, tree: Tree, check: Check, deadline: float, edited_file: str) -> Result:
    began = time.time()

    def reusable(state: Snapshot) -> Result | None:
        result = known(tree, check, state)
        # A missing tool may have been installed since, which the tree does not show.
        stale = result and result.status == COULD_NOT_RUN and event.name == "Stop" and result.started < began
        return None if stale else result

    if result := reusable(tree.latest or tree.look()):
        return result
    with tree.lock(f"running-{check.key}", deadline - time.monotonic()) as lock:
        if not lock.held:
            return Result(status=TIMED_OUT, cut_short=True)
        before = tree.look()
        if result := reusable(before):  # an overlapping hook has just run it
            return result
        from . import process

        result = process.run(check, tree.root, deadline - time.monotonic())
        result.snapshot_id = before.id
        _note_outputs(tree, check, before)
        tree.store.save(f"snapshots/{before.id}.json", before.record())
        tree.save(f"results-{check.key}", {"results": [vars(kept) for kept in [result, *history(tree, check)][:_KEPT]]})
    _publish(event, check, result, edited_file)
    return result


def _note_outputs(tree: Tree, check: Check, before: Snapshot) -> None:
    """What changed during the run is its output, unless it looks like code or a session has claimed it."""
    with tree.lock("ledgers"):
        changed = tree.changed(before, tree.look()) or {}
        claims = tree.load("claims").get("paths", {})
        edited = {
            path for path in changed if claims.get(path, ["", 0])[1] > before.taken or path.endswith(_CODE_ENDINGS)
        }
        tree.update_outputs(add=changed.keys() - edited)


def _publish(event: Event, check: Check, result: Result, edited_file: str) -> None:
    store = event.project.store
    outcome = {"status": result.status, "exit_code": result.exit_code, "duration_seconds": result.duration_seconds}
    journal.log(event, "check", name=check.name, **outcome)
    with Lock(store, "latest"):
        if store.load(LATEST).get("started", 0) <= result.started:
            about = {
                "name": excerpt(check.name),
                "command": excerpt(check.command, 400),
                "edited_file": excerpt(edited_file, 400),
            }
            tails = {"stdout_tail": result.stdout_tail, "stderr_tail": result.stderr_tail}
            when = {"session_id": excerpt(event.session_id), "timestamp": audit.timestamp(), "started": result.started}
            store.save(LATEST, {**outcome, **about, **tails, **when})
