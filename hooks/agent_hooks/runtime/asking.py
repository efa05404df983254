"""Puts a call that the user can approve to them: in the host's dialog, by a code, or later if nobody is there."""

from __future__ import annotations

from ..events import approvals, running_calls
from ..model.verdict import Verdict
from ..project.state import StateError
from ..support.masking import excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from .delivery import Recipient

_SKIP_IT = (
    "Nobody is here to approve this, so do not wait, try again or work around it. "
    "Skip this call, go on with the rest of the task, and say in your reply that you skipped it."
)


def put_to_user(event: Event, stopped: Verdict, recipient: Recipient) -> Verdict:
    stopped = _with_every_objection(stopped)
    has_dialog = stopped.decision == "ask" and not recipient.needs_approval_code(event)
    try:
        offer = approvals.offer(event, stopped)
        if has_dialog:
            running_calls.note_dialog(event, stopped.rule)
    except StateError as error:
        if has_dialog:
            return _with_line(stopped, "ask", _SKIP_IT if event.is_unattended() else "")
        how = f"This needs the user's approval, which cannot be recorded: {error}. Ask them to do it themselves."
        return recipient.with_reason_shown(_with_line(stopped, "deny", how))
    if event.is_unattended():
        how = f"{_SKIP_IT} If the user resumes the session, {offer.once} allows it once, and {offer.for_session}"
    elif has_dialog:
        how = f"As your next message, {offer.for_session}"
    else:
        need = (
            "This needs the user's approval."
            if stopped.decision == "ask"
            else "If they asked for it, the user can approve this."
        )
        how = (
            f"{need} Show them this message and stop. If they send {offer.once} as their whole message, "
            f"make exactly the same call again. {offer.for_session}"
        )
    if has_dialog:
        return _with_line(stopped, "ask", how)
    for_user = f"{offer.once} allows it once, and {offer.for_session}"
    return recipient.with_reason_shown(_with_line(stopped, "deny", how), for_user)


def _with_every_objection(stopped: Verdict) -> Verdict:
    """One answer covers them all, but the message is only that of the first handler to object."""
    unnamed = {stop.rule: stop.why for stop in stopped.stops if f"[{stop.rule or 'custom'}]" not in stopped.message}
    lines = [f"Also [{rule or 'custom'}] {excerpt(why, 300)}" for rule, why in unnamed.items()]
    stopped.reason = "\n".join([stopped.reason, *lines])
    return stopped


def _with_line(stopped: Verdict, decision: str, line: str) -> Verdict:
    return Verdict(
        decision,
        f"{stopped.reason}\n{line}".rstrip(),
        rule=stopped.rule,
        context=stopped.context,
        notice=stopped.notice,
        new_input=stopped.new_input if decision == "ask" else None,
    )
