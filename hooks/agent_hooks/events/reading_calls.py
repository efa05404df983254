"""The calls that can change no file. The gate after one skips its look at the tree."""

from __future__ import annotations

from ..project.state import StateError
from ..project.state.turn import HISTORY_IS_BEHIND
from ..support.records import quick_digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Event


def can_change_files(event: Event) -> bool:
    return event.tool is not None and event.tool.kind not in ("read", "search", "list")


def note_if_only_reading(event: Event) -> bool:
    """So that the gate after a shell command need not read it again to know that."""
    if not (event.tool and event.tool.runs_bash):
        return False
    from ..analysis.only_reading import only_reads

    turn = event.session.turn
    try:
        # A look is still due for a command that runs on beside this one, or for files that there was no time to keep.
        may_skip = (
            only_reads(event.effects) and not event.session.running_calls() and not turn.marked(HISTORY_IS_BEHIND)
        )
    except Exception:  # the guard has already reported that it cannot be analysed
        may_skip = False
    turn.mark_if(may_skip, _fact(event))
    return may_skip


def has_only_read(event: Event) -> bool:
    """Whether the guard found that this command, which has ended, could change nothing."""
    try:
        return event.tool is not None and event.tool.runs_bash and event.session.turn.marked(_fact(event))
    except StateError:
        return False  # the gate names that failure


def _fact(event: Event) -> str:
    assert event.tool
    return f"only-reads-{quick_digest(f'{event.agent_id} {event.tool.command}')}"
