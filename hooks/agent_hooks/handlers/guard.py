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

    deciding = found[0]
    reason = message(deciding, event.project)
    # One approval covers the whole call, so the user must hear of everything in it that asks.
    others = [
        f for f in found[1:] if f.decision == "ask" == deciding.decision and f.effect.argv != deciding.effect.argv
    ]
    reason += "".join(f"\nAlso [{other.rule}] {message(other, event.project).splitlines()[0]}" for other in others[:4])
    return Verdict(deciding.decision, reason + f"\nAnd {len(others) - 4} more." * (len(others) > 4), rule=deciding.rule)
