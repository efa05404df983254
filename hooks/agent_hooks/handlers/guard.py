"""The path guard and the command policy: one judgement, whichever tool the call goes through."""

from __future__ import annotations

from ..policy.judge import findings
from ..verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event


def handle(event: Event) -> Verdict:
    found = findings(event)
    if not found or found[0].decision == "pass":
        return Verdict()
    from ..policy.messages import message

    deciding, *rest = found
    lines = [message(deciding, event.project)]
    if deciding.decision == "ask":
        # One approval covers the whole call, so the user must hear of everything in it that asks.
        others = [other for other in rest if other.decision == "ask" and other.effect.argv != deciding.effect.argv]
        lines += [f"Also [{other.rule}] {message(other, event.project).splitlines()[0]}" for other in others[:4]]
        if others[4:]:
            lines.append(f"And {len(others) - 4} more.")
    return Verdict(deciding.decision, "\n".join(lines), rule=deciding.rule)
