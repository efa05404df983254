"""History's part in each hook: it records the look that the hook has taken, and tells of a loss."""

from __future__ import annotations

import os

from ..events import journal, running_calls
from ..events.running_calls import RunningCall
from ..history import recording
from ..history.blame import Suspect
from ..history.history import History
from ..history.points import CALL, CHECKS, FORMATTERS, PROMPT, START, STOP
from ..history.store import Timeline, has_history
from ..model.verdict import Verdict, combine
from ..project.state.turn import HISTORY_IS_BEHIND
from ..support.errors import FactError, describe
from ..support.paths import real
from ..worktree.checkout import Checkout
from ..worktree.ledger import has_hidden_parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..events.event import Event
    from ..history.latest import Loss
    from ..worktree.ledger import Ledger

    Recorder = Callable[[History], None]
    Ending = Callable[[Event], None]

_LABEL_LENGTH = 100
_CLOCK_TICK_SECONDS = 0.02  # by which a file's times may lag behind the clock


def at_start(event: Event, ledgers: list[Ledger]) -> Verdict:
    def record(history: History) -> None:
        from ..history.pruning import remove_abandoned

        recording.record_opening(history, START, "", event.session_id)
        remove_abandoned(spared=history.store)

    return _in_each_checkout(event, ledgers, record, running_calls.forget)


def at_prompt(event: Event, ledgers: list[Ledger]) -> Verdict:
    def record(history: History) -> None:
        recording.record_opening(history, PROMPT, _label(event.prompt), event.session_id)

    return _in_each_checkout(event, ledgers, record, running_calls.forget)


def after_call(event: Event, ledgers: list[Ledger]) -> Verdict:
    assert event.tool
    tool = event.tool
    try:
        calls = running_calls.with_those_beside(event)
    except FactError:  # the gates name that failure
        calls = [running_calls.call_of(event)]

    def label() -> str:
        is_hosts_own_word = tool.kind == "write" and not tool.command and tool.name.isidentifier()  # nothing to mask
        return tool.name if is_hosts_own_word else _label(tool.command or tool.name)

    def record(history: History) -> None:
        recording.record_call(history, _suspect(event, history, calls), CALL, label)

    return _in_each_checkout(event, ledgers, record, running_calls.note_ended)


def after_checks(event: Event, ledgers: list[Ledger]) -> Verdict:
    """A test that we ran can wipe a database as well as one that the agent ran."""

    def record(history: History) -> None:
        began = history.latest.looked_at - _CLOCK_TICK_SECONDS
        suspect = _suspect(event, history, [RunningCall(began=began)])
        suspect.check_outputs = set(history.checkout.outputs())
        recording.record_call(history, suspect, CHECKS)

    checked = [ledger for ledger in ledgers if ledger.checkout.has_run_checks]
    return _in_each_checkout(event, checked, record) if checked else Verdict()


def after_formatting(event: Event, ledger: Ledger, paths: list[str]) -> Verdict:
    call = RunningCall(is_open_ended=False)
    call.paths = paths

    def record(history: History) -> None:
        suspect = _suspect(event, history, [call])
        suspect.check_outputs = set()
        recording.record_call(history, suspect, FORMATTERS)

    return _in_each_checkout(event, [ledger], record)


def at_stop(event: Event, ledgers: list[Ledger]) -> Verdict:
    ends_turn = event.name == "Stop" and not event.waiting

    def record(history: History) -> None:
        # Where the quality gate is not installed, any change in the turn may be the agent's.
        calls = (
            running_calls.still_running(event.session) if event.project.state.has_quality_gate() else [RunningCall()]
        )
        recording.record_call(history, _suspect(event, history, calls), STOP, ends_turn=ends_turn)

    return _in_each_checkout(event, ledgers, record, running_calls.forget if ends_turn else None)


def _suspect(event: Event, history: History, calls: list[RunningCall]) -> Suspect:
    return Suspect(_session_of(event, history), history.checkout.root, calls)


def _session_of(event: Event, history: History) -> str:
    turns = history.latest.turns
    return list(turns)[-1] if turns and has_hidden_parent(event) else event.session_id


def _label(text: str) -> str:
    from ..support.masking import excerpt

    return excerpt(text, _LABEL_LENGTH)


def _in_each_checkout(
    event: Event, ledgers: list[Ledger], record: Recorder, afterwards: Ending | None = None
) -> Verdict:
    """With no ledgers, the gates have failed or the project is gone, and history goes on without them."""
    project, verdicts, failure, is_behind = event.project, [], None, False
    own_root = project.checkout_of(real(event.cwd)) or project.root
    try:
        for checkout in [ledger.checkout for ledger in ledgers] or [Checkout(project, own_root)]:
            if timeline := _timeline_of(event, checkout):
                with History(checkout, timeline) as history:
                    record(history)
                    losses = history.take_untold_losses(_session_of(event, history))
                    history.save()
                    history.prune_if_due(by_age=event.name in ("SessionStart", "UserPromptSubmit"))
                    verdicts += [_lost(event, history, loss) for loss in losses]
                failure, is_behind = failure or history.failure, is_behind or history.is_behind
        for ledger in ledgers:
            if ledger.disowned and not has_history(project, ledger.checkout.root):
                from ..history.for_baseline import keep_without_history

                keep_without_history(ledger)
        if is_behind or (event.tool and event.tool.runs_bash):  # the look after an edit passes over what waits
            event.session.turn.mark_if(is_behind, HISTORY_IS_BEHIND)
        if afterwards and not failure:  # after a failure, the next look must still know of the calls
            afterwards(event)
    except (FactError, OSError) as error:
        failure = error
    return combine([*verdicts, _not_kept(event, failure) if failure else None])


def _timeline_of(event: Event, checkout: Checkout) -> Timeline | None:
    if not has_history(event.project, checkout.root, event.session_id):
        return None
    find = Timeline.find_or_make if os.path.isdir(checkout.root) else Timeline.find
    return find(event.project, checkout.root)


def _lost(event: Event, history: History, loss: Loss) -> Verdict:
    from ..history.loss_report import report

    told = report(history, loss, is_run_there=real(event.cwd) == history.checkout.root == event.project.root)
    if not told:
        return Verdict()
    journal.log_if_possible(event, "lost", rule="undo.lost", message=told.partition("\n")[0])
    advice = "Unless the user asked for exactly this, bring it back. Either way, tell them."
    return Verdict(context=f"[undo.lost] {told}\n{advice}", notice=f"[undo.lost] {told}")


def _not_kept(event: Event, error: Exception) -> Verdict:
    from ..support.masking import excerpt

    try:
        is_news = event.session.first_time("history has failed")
    except FactError:
        is_news = True
    told = f"[undo] Changes are not kept for undo, because {excerpt(describe(error), 400)}."
    return Verdict(notice=told if is_news else "")
