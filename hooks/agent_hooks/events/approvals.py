"""One-time approvals, for hosts that do not enforce an ask."""

from __future__ import annotations

from ..model import approval_codes
from ..model.verdict import Verdict
from ..project.state import StateError
from ..support import jsonio
from ..support.records import digest
from . import journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Event


def _identity(event: Event) -> str:
    """The exact call. A shell call's description and time-out may change when the agent tries again."""
    assert event.tool
    tool = event.tool
    arguments = sorted(tool.input.items()) if isinstance(tool.input, dict) else tool.input
    return digest(jsonio.dumps([event.cwd, tool.name, [tool.folder, tool.command] if tool.command else arguments]))


def use(event: Event, ask: Verdict) -> Verdict:
    """A pass if the user has approved this call, which uses the approval up; else the ask."""
    try:
        if not event.session.use_approval(_identity(event)):
            return ask
    except StateError:
        return ask  # the request that follows names the cause
    journal.log_if_possible(event, "approval_used", rule=ask.rule)
    return Verdict(context=ask.context, notice=ask.notice, new_input=ask.new_input)


def request(event: Event, ask: Verdict) -> Verdict:
    """A deny, with the code by which the user can approve the call."""
    code = approval_codes.new_code()
    try:
        event.session.request_approval(code, _identity(event), ask.rule)
        how = (
            f"This needs the user's approval. Show them this message and stop. If they send `approve {code}` "
            "as their whole message, make exactly the same call again."
        )
    except StateError as error:
        how = f"This needs the user's approval, which cannot be recorded: {error}. Ask them to do it themselves."
    return Verdict("deny", f"{ask.reason}\n{how}", rule=ask.rule, notice=ask.notice)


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
    """The answer to a typed prompt that is `approve CODE` and nothing else."""
    code = approval_codes.code_in(event.prompt)
    rule = event.session.grant_approval(code) if code else None
    if rule is not None:
        event.session.count("approval")
        journal.log_if_possible(event, "approval", rule=rule)
        # No instruction: on some hosts this arrives only after the call has run.
        return Verdict(context="The user approved one run of the stopped call, exactly as it was.")
    if not approval_codes.is_surely_approval(event.prompt):
        return None
    told = f"The code {code} is unknown, used or expired, so nothing was approved. The same call gives a new code."
    return Verdict(context=told, notice=told)
