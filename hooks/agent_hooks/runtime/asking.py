"""Puts a call that the user can approve to them: in the host's dialog, by a code, or later if nobody is there."""

from __future__ import annotations

from ..events import approvals
from ..events.identity import exact_identity_of
from ..model.verdict import ALSO, Verdict
from ..project.state import StateError
from ..support.masking import excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.approvals import Offer
    from ..events.event import Event
    from .delivery import Recipient

_SKIP_IT = (
    "Nobody is here to approve this, so do not wait, try again or work around it. "
    "Skip this call, go on with the rest of the task, and say in your reply that you skipped it."
)


def put_to_user(event: Event, stopped: Verdict, recipient: Recipient) -> Verdict:
    has_dialog = stopped.decision == "ask" and not recipient.needs_approval_code(event)
    objections, details = _objections_and_details(stopped)
    try:
        offer = approvals.offer(event, stopped)
        if has_dialog:
            event.session.turn.note_dialog(exact_identity_of(event), stopped.rule)
    except StateError as error:
        if has_dialog:
            return _reworded(stopped, "ask", [*objections, *details, _SKIP_IT if event.is_unattended() else ""])
        how = f"This needs the user's approval, which cannot be recorded: {error}. Ask them to do it themselves."
        return recipient.with_reason_shown(_reworded(stopped, "deny", [*objections, *details, how]))
    if has_dialog and not event.is_unattended():
        # A dialog may show only the first ten lines, and takes no prompt until it is closed.
        how = f"To allow {offer.kinds} for the rest of the session, answer No and send `approve {offer.code} session`."
        return _reworded(stopped, "ask", [*objections, how, *details])
    lines = [*objections, *details, _for_agent(event, stopped, offer)]
    if has_dialog:
        return _reworded(stopped, "ask", lines)
    return recipient.with_reason_shown(_reworded(stopped, "deny", lines), _both_ways(offer))


def _objections_and_details(stopped: Verdict) -> tuple[list[str], list[str]]:
    """One answer covers every objection, but the message is only that of the first handler to object."""
    headline, *rest = stopped.reason.split("\n")
    whys = {stop.rule or "custom": stop.why for stop in stopped.stops}
    unnamed = [
        f"{ALSO}[{rule}] {excerpt(why, 300)}" for rule, why in whys.items() if f"[{rule}]" not in stopped.message
    ]
    named = [line for line in rest if line.startswith(ALSO)]
    return [headline, *named, *unnamed], [line for line in rest if not line.startswith(ALSO)]


def _for_agent(event: Event, stopped: Verdict, offer: Offer) -> str:
    if event.is_unattended():
        return f"{_SKIP_IT} If the user resumes the session, {_both_ways(offer)}"
    is_ask = stopped.decision == "ask"
    need = "This needs the user's approval." if is_ask else "If they asked for it, the user can approve this."
    return (
        f"{need} Show them this message and stop. If they send `approve {offer.code}` as their whole message, "
        f"make exactly the same call again. {_for_session(offer)}"
    )


def _both_ways(offer: Offer) -> str:
    return f"`approve {offer.code}` allows it once, and {_for_session(offer)}"


def _for_session(offer: Offer) -> str:
    return f"`approve {offer.code} session` allows {offer.kinds} for the rest of the session."


def _reworded(stopped: Verdict, decision: str, lines: list[str]) -> Verdict:
    return Verdict(
        decision,
        "\n".join(lines).rstrip(),
        rule=stopped.rule,
        context=stopped.context,
        notice=stopped.notice,
        new_input=stopped.new_input if decision == "ask" else None,
    )
