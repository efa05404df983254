"""Approvals by code: of one call, or of its kind for the rest of the session."""

from __future__ import annotations

from ..model import approval_codes
from ..model.verdict import Verdict, combine
from ..project.state import StateError
from ..project.state.session import Request
from ..support import jsonio
from ..support.records import digest
from . import journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.verdict import Objection
    from .event import Event

_SAME_CALL = "repeats of the same call"
_KINDS_NAMED = 6


def _identity(event: Event) -> str:
    """The exact call. A shell call's description and time-out may change when the agent tries again."""
    assert event.tool
    tool = event.tool
    arguments = sorted(tool.input.items()) if isinstance(tool.input, dict) else tool.input
    return digest(jsonio.dumps([event.cwd, tool.name, [tool.folder, tool.command] if tool.command else arguments]))


def _kinds(stop: Objection, call: str) -> list[str]:
    """As they are stored. The same call is another matter once it would lose other files, or reach another database."""
    return [digest(f"{stop.rule} {kind}") for kind in stop.kinds or [f"{call} {stop.why}"]]


def _offered(stop: Objection) -> str:
    return stop.kinds[0] if stop.kinds else _SAME_CALL


def _still_open(event: Event, stopped: Verdict) -> list[Objection]:
    approved, call = event.session.approved_kinds(), _identity(event)
    return [stop for stop in stopped.stops if not approved or approved.isdisjoint(_kinds(stop, call))]


def use(event: Event, stopped: Verdict) -> Verdict:
    """A pass if the user has approved this call, which uses that approval up, or every kind that it is of."""
    try:
        is_approved_once = event.session.use_approval(_identity(event))
        if not is_approved_once and _still_open(event, stopped):
            return stopped
    except StateError:
        return stopped  # the request that follows names the cause
    journal.log_if_possible(event, "approval_used", rule=stopped.rule, scope="call" if is_approved_once else "session")
    passed = Verdict(context=stopped.context, notice=stopped.notice, new_input=stopped.new_input)
    return passed.resting_on(stopped.warnings)


class Offer:
    """A code, and what it would approve for the session."""

    def __init__(self, code: str, kinds: str) -> None:
        self.code = code
        self.kinds = kinds  # in words


def offer(event: Event, stopped: Verdict) -> Offer:
    """Raises StateError."""
    from ..support.masking import listing

    code, call = approval_codes.new_code(), _identity(event)
    stops = _still_open(event, stopped) or stopped.stops
    names = list(dict.fromkeys(map(_offered, stops)))[:_KINDS_NAMED]
    kinds = sorted({_kinds(stop, call)[0] for stop in stops if _offered(stop) in names})  # only what the user is shown
    in_words = listing(names, _KINDS_NAMED)
    event.session.request_approval(code, Request(call, stopped.rule, kinds, in_words))
    return Offer(code, in_words)


def note_asked_to_show(event: Event) -> None:
    """`secrets.show` asks each time. So if this call goes on to run, the user wants its output seen."""
    try:
        event.session.first_time(_showing(event))
    except StateError:
        pass  # then it is redacted


def was_asked_to_show(event: Event) -> bool:
    try:
        return event.session.was_told(_showing(event))
    except StateError:
        return False


def _showing(event: Event) -> str:
    """Without the folder, which the call may change."""
    assert event.tool
    return f"secrets.show {event.tool.name} {event.tool.command or jsonio.dumps(event.tool.input)}"


def redeem(event: Event) -> Verdict | None:
    """The answer to a typed prompt that is an approval and nothing else."""
    approval = approval_codes.approval_in(event.prompt)
    if approval is None:
        return None
    requests = {code: event.session.take_request(code) for code in approval.codes}
    granted = [_grant(event, request, approval.is_for_session) for request in requests.values() if request]
    if not granted and not approval_codes.is_surely_approval(event.prompt):
        return None
    outcome = "it approved nothing" if granted else "nothing was approved"
    failures = [
        f"The code {code} is unknown, used or expired, so {outcome}. The same call gives a new code."
        for code, request in requests.items()
        if request is None
    ]
    return combine([*granted, *(Verdict(context=told, notice=told) for told in failures)])


def _grant(event: Event, request: Request, is_for_session: bool) -> Verdict:
    """The context holds no instruction: on some hosts it arrives only after the call has run."""
    session = event.session
    session.count("approval")
    if not (is_for_session and request.kinds):
        session.approve_once(request.call)
        journal.log_if_possible(event, "approval", rule=request.rule, scope="call")
        notice = "That code is from before an upgrade, and approves one run only." if is_for_session else ""
        return Verdict(context="The user approved one run of the stopped call, exactly as it was.", notice=notice)
    for kind in request.kinds:
        session.approve_kind(kind)
    journal.log_if_possible(event, "approval", rule=request.rule, scope="session", message=request.in_words)
    told = f"for the rest of this session: {request.in_words}."
    return Verdict(
        context=f"The user approved, {told} That includes the call that was stopped or declined.",
        notice=f"Approved {told}",
    )
