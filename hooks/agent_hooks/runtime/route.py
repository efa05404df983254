"""The one route from an Event to its final Verdict: decide, then conclude.

A hook process and the library take both steps. `explain` takes only the first, and so logs nothing and runs no check.
"""

from __future__ import annotations

from ..events import journal
from ..events.identity import exact_identity_of
from ..events.reading_calls import can_change_files, note_if_only_reading
from ..model.verdict import Verdict, combine
from ..project.state import StateError
from ..support.errors import HookError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from .delivery import Recipient
    from .registry import Registry


def dispatch(registry: Registry, event: Event, recipient: Recipient | None = None) -> Verdict:
    """Announce an event, combine the answers, and write what was stopped to the audit log."""
    event, verdict = decide(registry, event)
    if registry.checks_pushes and event.name == "PreToolUse" and not verdict.is_final and not verdict.is_fault:
        verdict = _with_checks_before_push(event, verdict)
    return conclude(event, verdict, recipient)


def _with_checks_before_push(event: Event, verdict: Verdict) -> Verdict:
    pushes = [effect for effect in event.effects if effect.kind == "push"]
    if not pushes:
        return verdict
    from ..handlers.push_gate import with_checks

    return with_checks(event, pushes, verdict)


def decide(registry: Registry, event: Event) -> tuple[Event, Verdict]:
    """The call that would run, and the verdict on it. Input that a handler rewrites is judged again, once."""
    original = dict(event.tool_input) if isinstance(event.tool_input, dict) else {}  # a handler may edit it in place
    first = combine(registry.trigger(event.name, event))
    rewritten = {**original, **(first.new_input or {})}  # as the hosts that merge would run it
    first.new_input = None
    if event.name != "PreToolUse" or rewritten == original or first.is_final:
        return event, first
    event = event.with_input(rewritten)
    second = combine(registry.trigger(event.name, event))
    second.context = second.context or first.context
    second.notice = second.notice or first.notice
    second.new_input = None if second.is_final else rewritten
    return event, second


def conclude(event: Event, verdict: Verdict, recipient: Recipient | None) -> Verdict:
    """With a host to answer: settle approvals, record, and fit the verdict to it. Without one, only record."""
    if (event.name == "UserPromptSubmit" or not verdict.is_silent) and is_watching(event):
        from .watching import only_logged

        verdict = only_logged(event, verdict)
    if event.tool and any(stop.rule == "secrets.show" for stop in verdict.stops) and not verdict.is_final:
        from ..events.approvals import note_asked_to_show

        note_asked_to_show(event)
    if recipient is None:
        return _record(event, verdict)
    if event.name == "PreToolUse":
        verdict = _settle_call(event, recipient.without_impossible_rewrite(verdict), recipient)
    else:
        _note_yes_in_dialog(event)
        verdict = _record(event, verdict)
    return recipient.fit(event, verdict)


def _settle_call(event: Event, verdict: Verdict, recipient: Recipient) -> Verdict:
    if verdict.is_final:
        return recipient.with_reason_shown(_record(event, verdict))
    if verdict.decision != "pass":
        from ..events import approvals

        verdict = approvals.use(event, verdict)
    verdict = _record(event, verdict)
    if verdict.decision != "pass":
        from .asking import put_to_user

        verdict = put_to_user(event, verdict, recipient)
    if verdict.decision != "deny":
        _record_call(event, is_sure_to_run=verdict.decision == "pass")
    return verdict


def _note_yes_in_dialog(event: Event) -> None:
    """No host reports the answer. But a call that it asked about, and that has run, was approved."""
    try:
        if event.tool and (rule := _take_dialog(event)) is not None:
            event.session.count("dialog")
            journal.log(event, "approval", rule=rule, scope="dialog", tool=event.tool.name)
    except StateError:
        pass  # the gates name that failure


def _take_dialog(event: Event) -> str | None:
    """The rule for which the host's own dialog has asked about this call in this turn, if it has."""
    return event.session.turn.take_dialog(exact_identity_of(event))


def is_watching(event: Event) -> bool:
    try:
        return bool(event.project.config.is_watching)
    except HookError:
        return False  # a broken config sets no mode, and the guards name what is wrong with it


def _record(event: Event, verdict: Verdict) -> Verdict:
    """A failed write never changes the decision."""
    try:
        journal.record_verdict(event, verdict)
    except StateError as error:
        if not verdict.is_fault:
            return combine([verdict, Verdict(notice=f"This stop was not logged: {error}.")])
    return verdict


def _record_call(event: Event, is_sure_to_run: bool) -> None:
    try:
        if is_sure_to_run:
            journal.record_call(event)
            if event.tool:
                _take_dialog(event)  # the user said no to it earlier, and now it needs no yes
        if can_change_files(event) and not note_if_only_reading(event):
            from ..events.running_calls import note_begun

            note_begun(event, is_recorded=is_sure_to_run)
    except StateError:
        pass  # the quality gate records it again, and names the failure
