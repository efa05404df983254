"""Recasts whatever in a verdict the host would drop or misread, and records the outcome."""

from __future__ import annotations

from . import journal, jsonio
from .verdict import Verdict, combine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Event
    from .exchange import Exchange


def fit(exchange: Exchange, event: Event, verdict: Verdict) -> Verdict:
    if event.name == "PreToolUse":
        verdict = _fit_to_tool_call(exchange, event, verdict)
    else:
        journal.record_verdict(event, verdict)
        verdict = _fit_refusal(exchange, event, verdict)
    return _place_context(exchange, event, verdict)


def _fit_to_tool_call(exchange: Exchange, event: Event, verdict: Verdict) -> Verdict:
    host, payload = exchange.host, exchange.payload
    if verdict.new_input is not None and not host.can_rewrite(payload):
        from .masking import excerpt

        wanted = excerpt(jsonio.dumps(verdict.new_input), 2000)
        verdict = Verdict.deny(f"A project plugin wants this call made with this input: {wanted}", "plugin.rewrite")
    needs_code = verdict.decision == "ask" and not host.enforces_ask(payload, _changed_paths(event))
    if needs_code:
        from . import approvals

        verdict = approvals.use(event, verdict) or verdict
    journal.record_verdict(event, verdict)
    if verdict.decision == "pass":
        journal.record_call(event)
    return approvals.request(event, verdict) if needs_code and verdict.decision == "ask" else verdict


def _changed_paths(event: Event) -> list[str]:
    return [effect.target for effect in event.effects if effect.kind not in ("read", "run", "send")]


def _fit_refusal(exchange: Exchange, event: Event, verdict: Verdict) -> Verdict:
    """Refusing a result would hide the tool's own output. A stop is not held over our fault, or against the user."""
    if verdict.decision == "pass":
        return verdict
    if event.name == "UserPromptSubmit" or (event.name == "Stop" and not verdict.is_fault and not event.aborted):
        return Verdict("deny", verdict.reason, rule=verdict.rule, notice=verdict.notice)
    for_agent = event.name in exchange.host.context_events
    told = Verdict(context=verdict.message) if for_agent else Verdict(notice=verdict.message)
    return combine([told, Verdict(context=verdict.context, notice=verdict.notice)])


def _place_context(exchange: Exchange, event: Event, verdict: Verdict) -> Verdict:
    """Context that the host cannot take at this event waits for the next one where it can."""
    if verdict.decision == "deny":
        verdict.context = ""
    elif event.name not in exchange.host.context_events:
        if verdict.context:
            event.session.postpone(verdict.context)
        verdict.context = ""
    elif event.name != "PreToolUse":
        return combine([Verdict(context=event.session.take_postponed()), verdict])
    return verdict
