"""Check results by fingerprint, shared between hooks and sessions, so that no tree is checked twice."""

from __future__ import annotations

import time

from .. import audit, journal
from ..folders import BUILD_OUTPUT
from ..masking import excerpt
from ..store import Lock
from .check import COULD_NOT_RUN, TIMED_OUT, Check, Result
from .shapes import NUMBER, field, fits
from .snapshot import SNAPSHOT, Snapshot
from .tree import ANY_CONTENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event
    from .tree import Tree

LATEST = "last_quality_gate.json"
_KEPT = 5
_SUSPECTED = "?"  # equal to no content id
_CODE_ENDINGS = tuple(
    ".py .js .jsx .mjs .cjs .ts .tsx .vue .go .rs .java .kt .rb .php .c .h .cpp .cs .swift .sh".split()
)


def history(tree: Tree, check: Check) -> list[Result]:
    """The newest first."""
    saved = field(tree.load(f"results-{check.key}"), "results", list, [])
    return list(filter(None, map(Result.restore, saved)))


def known(tree: Tree, check: Check, state: Snapshot) -> Result | None:
    """The result for a tree that is the same as this one in all that concerns the check."""
    for result in history(tree, check):
        if result.cut_short:
            continue
        if result.snapshot_id == state.id:
            return result
        if fits(saved := tree.store.load(f"snapshots/{result.snapshot_id}.json"), SNAPSHOT):
            changed = tree.changed(Snapshot(**saved), state)
            if changed is not None and not check.concerns(changed):
                return result
    return None


def current(event: Event, tree: Tree, check: Check, deadline: float, edited_file: str) -> Result:
    began = time.time()

    def reusable(state: Snapshot) -> Result | None:
        result = known(tree, check, state)
        if result is None or event.name != "Stop" or result.started >= began:
            return result
        # What was missing may have been installed since, which the tree does not show.
        called_since = event.session.marked_at(journal.OPEN_ENDED_CALL) > result.started
        return None if result.status == COULD_NOT_RUN or (result.lacks_module and called_since) else result

    now = tree.latest or tree.look()
    if result := reusable(now):
        latest = tree.store.load(LATEST)
        if latest.get("name") == excerpt(check.name) and latest.get("fingerprint") != result.snapshot_id:
            _publish(event, check, result, edited_file, now.taken)  # the tree is back in an earlier state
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
        _note_outputs(tree, before)
        tree.store.save(f"snapshots/{before.id}.json", before.record())
        tree.save(f"results-{check.key}", {"results": [vars(kept) for kept in [result, *history(tree, check)][:_KEPT]]})
    journal.log(event, "check", name=check.name, **_outcome(result))
    _publish(event, check, result, edited_file, result.started)
    return result


def _note_outputs(tree: Tree, before: Snapshot) -> None:
    """What changed during the run is its output, unless it is code or guarded, or a session has claimed it."""
    with tree.lock("ledgers"):
        now = tree.look()
        claimed = {path for path, (_, at) in tree.claims().items() if at > before.taken}
        untracked, earlier, outputs = set(now.untracked), tree.outputs(), {}
        for path, (old_id, new_id) in (tree.changed(before, now) or {}).items():
            is_code = path.endswith(_CODE_ENDINGS) and BUILD_OUTPUT.isdisjoint(path.split("/"))
            if is_code or path in claimed or tree.is_guarded(path):
                continue
            if old_id and path not in earlier:
                outputs[path] = _SUSPECTED  # someone may have saved it meanwhile; a second run will tell
            else:
                outputs[path] = ANY_CONTENT if path in untracked else new_id
        tree.add_outputs(outputs)


def _outcome(result: Result) -> dict[str, object]:
    return {"status": result.status, "exit_code": result.exit_code, "duration_seconds": result.duration_seconds}


def _publish(event: Event, check: Check, result: Result, edited_file: str, started: float) -> None:
    store = event.project.store
    with Lock(store, "latest"):
        # A start in the future comes from a clock that was set back, and must not pin the file.
        if not started < field(store.load(LATEST), "started", NUMBER, 0) <= time.time():
            about = {
                "name": excerpt(check.name),
                "command": excerpt(check.command, 400),
                "edited_file": excerpt(edited_file, 400),
                "fingerprint": result.snapshot_id,
            }
            tails = {"stdout_tail": result.stdout_tail, "stderr_tail": result.stderr_tail}
            when = {"session_id": excerpt(event.session_id), "timestamp": audit.timestamp(), "started": started}
            store.save(LATEST, {**_outcome(result), **about, **tails, **when})
