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
    verdict = combine(registry.trigger(event.name, event))
    new_input, verdict.new_input = verdict.new_input, None
    if event.name == "PreToolUse" and new_input not in (None, event.tool_input):
        event = event.with_input(new_input)
        verdict = combine(registry.trigger(event.name, event))
        verdict.new_input = None if verdict.decision == "deny" else new_input
    return event, verdict


def dispatch(registry: Registry, event: Event) -> Verdict:
    """Announce an event, combine the answers, and write what was stopped to the audit log."""
    event, verdict = decide(registry, event)
    journal.record_verdict(event, verdict)
    return verdict
