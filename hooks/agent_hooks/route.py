"""The one route from an Event to its final Verdict, for the scripts, `explain` and library users."""

from __future__ import annotations

from . import journal
from .verdict import Verdict, combine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Event
    from .registry import Registry


def decide(registry: Registry, event: Event) -> tuple[Event, Verdict]:
    """The call that would run, and the verdict on it. Input that a handler rewrites is judged again, once."""
    original = dict(event.tool_input) if isinstance(event.tool_input, dict) else {}  # a handler may edit it in place
    first = combine(registry.trigger(event.name, event))
    rewritten = {**original, **(first.new_input or {})}  # as the hosts that merge would run it
    first.new_input = None
    if event.name != "PreToolUse" or rewritten == original or first.decision == "deny":
        return event, first
    event = event.with_input(rewritten)
    second = combine(registry.trigger(event.name, event))
    second.context, second.notice = second.context or first.context, second.notice or first.notice
    second.new_input = None if second.decision == "deny" else rewritten
    return event, second


def dispatch(registry: Registry, event: Event) -> Verdict:
    """Announce an event, combine the answers, and write what was stopped to the audit log."""
    event, verdict = decide(registry, event)
    journal.record_verdict(event, verdict)
    return verdict
