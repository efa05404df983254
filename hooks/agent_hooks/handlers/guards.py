"""The path guard and the command policy: one judgement, whichever tool the call goes through."""

from __future__ import annotations

from ..model.verdict import Verdict
from ..policy.judge import findings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event

_OTHERS_SHOWN = 4


def handle(event: Event) -> Verdict:
    found = [finding for finding in findings(event) if finding.decision != "pass"]
    if not found:
        return Verdict()
    from ..policy.messages import headline, message

    deciding, *rest = found
    lines = [message(deciding, event.project)]
    if deciding.decision == "ask":
        # One approval covers the whole call, so the user must hear of everything in it that asks.
        others = [other for other in rest if other.effect.argv != deciding.effect.argv]
        lines += [f"Also [{other.rule}] {headline(other)}" for other in others[:_OTHERS_SHOWN]]
        if len(others) > _OTHERS_SHOWN:
            lines.append(f"And {len(others) - _OTHERS_SHOWN} more.")
    return Verdict(deciding.decision, "\n".join(lines), rule=deciding.rule)
