"""Recasts whatever in a verdict the host would drop or misread."""

from __future__ import annotations

from ..events.event import STOP_EVENTS
from ..model.effects import Read, Run, Send
from ..model.verdict import Verdict, combine
from ..project.state import StateError
from ..support import jsonio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from ..hosts import Host
    from ..hosts.fields import Json


class Recipient:
    """A host, as far as it can act on the answer to one payload."""

    def __init__(self, host: Host, payload: Json) -> None:
        self._host = host
        self._payload = payload

    def without_impossible_rewrite(self, verdict: Verdict) -> Verdict:
        if verdict.new_input is None or self._host.can_rewrite(self._payload):
            return verdict
        from ..support.masking import excerpt

        wanted = excerpt(jsonio.dumps(verdict.new_input), 2000)
        return Verdict.deny(f"A project plugin wants this call made with this input: {wanted}", "plugin.rewrite")

    def needs_approval_code(self, event: Event) -> bool:
        """Whether an ask would be ignored, and must become a deny that the user can lift."""
        if event.name != "PreToolUse":
            return False
        changed = [effect.target for effect in event.effects if not isinstance(effect, (Read, Run, Send))]
        return not self._host.enforces_ask(self._payload, changed)

    def with_reason_shown(self, denial: Verdict, more: str = "") -> Verdict:
        """Where the host would show the user only that a call failed, a notice of one line says why."""
        if self._host.hides_denials:
            why = " ".join(filter(None, [denial.message.partition("\n")[0], more]))
            denial.notice = f"{why}\n{denial.notice}".rstrip()
        return denial

    def fit(self, event: Event, verdict: Verdict) -> Verdict:
        if verdict.new_output is not None:
            verdict.new_output = self._host.replacement(self._payload, verdict.new_output)
        if verdict.decision != "pass" and event.name != "PreToolUse":
            verdict = self._fit_refusal(event, verdict)
        try:
            return self._place_context(event, verdict)
        except StateError:
            return verdict  # the gates name that failure

    def _fit_refusal(self, event: Event, verdict: Verdict) -> Verdict:
        """Refusing a result would hide the tool's own output. No stop is held over our fault, or against the user."""
        may_hold = event.name in STOP_EVENTS and not verdict.is_fault and not event.aborted
        if may_hold or event.name == "UserPromptSubmit":
            return Verdict("deny", verdict.reason, rule=verdict.rule, notice=verdict.notice)
        for_agent = self._host.takes_context(self._payload, event.name)
        told = Verdict(context=verdict.message) if for_agent else Verdict(notice=verdict.message)
        return combine([told, Verdict(context=verdict.context, notice=verdict.notice, new_output=verdict.new_output)])

    def _place_context(self, event: Event, verdict: Verdict) -> Verdict:
        """Context that the host cannot take at this event waits for the main agent's next one where it can."""
        if verdict.decision == "deny":
            verdict.context = ""
        elif not self._host.takes_context(self._payload, event.name):
            context, verdict.context = verdict.context, ""
            if context:
                event.session.postpone(context)
        elif event.name != "PreToolUse" and not event.agent_id:
            return combine([Verdict(context=event.session.take_postponed()), verdict])
        return verdict
