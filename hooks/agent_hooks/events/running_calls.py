"""The calls of a session that have begun and not ended. History tells by them whose change a change is."""

from __future__ import annotations

import os

from ..hosts import HOSTS
from ..model.effects import Change, Delete, Move, Overwrite, Run
from ..support.paths import join, real
from ..support.records import as_text, as_texts
from .identity import IDENTITY_CHARACTERS, identity_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..project.state import Session, Slot
    from ..support.records import Record
    from .event import Event

_MOST_PATHS = 500
_SAME_BATCH_SECONDS = 2


class RunningCall:
    def __init__(self, is_open_ended: bool = True, began: float = 0) -> None:
        self.is_open_ended = is_open_ended  # it may change files that it does not name
        self.began = began  # by the file system's clock; 0 where that is not known, so that any change may be its
        self.paths: list[str] = []
        self.destroyed: list[str] = []  # those that it deletes or overwrites
        self.moves = False
        self.words: Callable[[], list[str]] = lambda: []  # among its arguments; never stored, as one may be a secret


def note_begun(event: Event, is_recorded: bool) -> None:
    """`is_recorded` says that the journal has it already."""
    slot, call = event.session.running_call(identity_of(event)), call_of(event)
    if not slot.saved_at():
        named = {"paths": call.paths[:_MOST_PATHS], "destroyed": call.destroyed[:_MOST_PATHS], "moves": call.moves}
        about = {"call": identity_of(event), "is_open_ended": call.is_open_ended, "in_line": _queue_of(event)}
        is_short = len(event.tool.command) <= IDENTITY_CHARACTERS if event.tool and event.tool.runs_bash else False
        slot.save({**about, **named, "is_plain": is_recorded and is_short and not call.paths})


def is_plain_command(event: Event) -> bool:
    """Whether the guard has recorded it, and found that it names no file to change. Reading it again tells nothing."""
    if event.tool is None:
        return False
    identity = identity_of(event)
    slot = event.session.running_call(identity)
    return bool(slot.load(lambda record: record["call"] == identity and record["is_plain"]))


def with_those_beside(event: Event) -> list[RunningCall]:
    """The call that has just ended, and those that ran beside it."""
    call = RunningCall() if is_plain_command(event) else call_of(event)
    call.words = lambda: _words_of(event)
    call.began = began_at(event)
    for slot in event.session.running_calls():
        # An agent waits for each call to end. So one of its earlier calls that never ended was refused in a dialog.
        is_earlier = slot.saved_at() < call.began - _SAME_BATCH_SECONDS
        if is_earlier and _queue_of(event) and slot.load(lambda record: record["in_line"]) == _queue_of(event):
            slot.remove()
    return [call, *still_running(event.session)]


def _queue_of(event: Event) -> str:
    """Names the calls that run one after another. Empty for one that may go on beside later ones."""
    host_leaves_it = event.host in HOSTS and HOSTS[event.host].leaves_commands_running
    may_go_on = host_leaves_it or (event.tool and event.tool.outlives_call)
    return "" if may_go_on else f"agent {event.agent_id}"


def began_at(event: Event) -> float:
    """0 if no guard saw it begin."""
    slot = _own_slot(event)
    return slot.saved_at() if slot else 0


def note_ended(event: Event) -> None:
    if event.tool and not event.tool.outlives_call and (slot := _own_slot(event)):
        slot.remove()


def _own_slot(event: Event) -> Slot | None:
    slot = event.session.running_call(identity_of(event))
    return slot if slot.load(lambda record: as_text(record["call"])) == identity_of(event) else None


def still_running(session: Session) -> list[RunningCall]:
    return [call for slot in session.running_calls() if (call := _stored(slot))]


def forget(event: Event) -> None:
    """All of its session's, when a turn begins or ends."""
    for slot in event.session.running_calls():
        slot.remove()


def _reached_by(change: Change) -> list[str]:
    """The path itself, and where it leads if it is a link that the change writes through."""
    folder, name = os.path.split(change.target)
    itself = join(real(folder), name)
    return list(dict.fromkeys([itself, real(change.target)])) if change.follows_link else [itself]


def call_of(event: Event) -> RunningCall:
    assert event.tool
    call = RunningCall(is_open_ended=event.tool.kind in ("shell", "mcp", "other"))
    try:
        effects = event.effects
    except Exception:  # the guard has already reported that it cannot be analysed
        return RunningCall()
    for effect in effects:
        if isinstance(effect, Change) and effect.resolved and effect.target != "/dev/null":
            reached = _reached_by(effect)
            call.paths += reached
            call.moves |= isinstance(effect, Move)
            if isinstance(effect, (Delete, Overwrite)):
                call.destroyed += reached
    return call


def _words_of(event: Event) -> list[str]:
    try:
        runs = [effect for effect in event.effects if isinstance(effect, Run)]
    except Exception:  # the guard has already reported that it cannot be analysed
        return []
    return [word.rpartition("/")[2] for run in runs for word in run.argv[1:]]


def _stored(slot: Slot) -> RunningCall | None:
    def parse(record: Record) -> RunningCall:
        call = RunningCall(bool(record["is_open_ended"]), slot.saved_at())
        call.paths, call.destroyed = as_texts(record["paths"]), as_texts(record["destroyed"])
        call.moves = bool(record.get("moves"))
        return call

    return slot.load(parse)
