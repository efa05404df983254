"""Tells the files that a check writes, such as a coverage report, from those that someone changed while it ran.

A check's output must not count as a change, or each run would call for another. A file that a run creates is output.
One that was already there may have been saved by hand meanwhile, so it is output only once two runs have changed it.
"""

from __future__ import annotations

from ..support.folders import is_build_output
from ..worktree.checkout import ANY_CONTENT, Checkout
from ..worktree.snapshot import Snapshot

_SUSPECTED = "?"  # equal to no content id
_CODE_ENDINGS = tuple(
    ".py .js .jsx .mjs .cjs .ts .tsx .vue .go .rs .java .kt .rb .php .c .h .cpp .cs .swift .sh".split()
)


def note_outputs(checkout: Checkout, before: Snapshot) -> None:
    """What changed during the run is its output, unless it is code or guarded, or a session has claimed it."""
    with checkout.records.lock("ledgers"):
        now = checkout.look(before)
        claimed = {path for path, claim in checkout.claims().items() if claim.at > before.taken}
        untracked, earlier, outputs = set(now.untracked), checkout.outputs(), {}
        for path, change in (checkout.changed(before, now) or {}).items():
            is_code = path.endswith(_CODE_ENDINGS) and not is_build_output(path)
            if is_code or path in claimed or checkout.is_guarded(path):
                continue
            if change.before.id and path not in earlier:
                outputs[path] = _SUSPECTED  # a second run will tell
            else:
                outputs[path] = ANY_CONTENT if path in untracked else change.after.id
        checkout.add_outputs(outputs)
