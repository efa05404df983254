"""Words the findings: what is stopped or asked, why, what to do now, and the config line that lifts it."""

from __future__ import annotations

from ..model.effects import Send, readable
from ..model.verdict import ALSO, Objection, Verdict, combine
from ..support.masking import excerpt
from .call_kinds import kinds_of
from .lifting import how_to_lift

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from ..project.project import Project
    from .rules import Finding

WARNED = "This is only a warning, and does not stop the call. Mention it in your reply."
_OTHERS_SHOWN = 4
# A reason that starts so may get a capital. Any other may start with a path or a branch's name.
_PLAIN_OPENINGS = ("it ", "the ", "a ", "others ", "what ", "neither ", "nothing ")


def verdict_on(found: list[Finding], event: Event) -> Verdict:
    """`found` has the deciding finding first, and none that passes."""
    stops = [finding for finding in found if finding.decision != "warn"]
    if any(finding.is_final for finding in stops):
        deciding = next(finding for finding in stops if finding.is_final)
        return Verdict.deny(message(deciding, event.project), deciding.rule)
    warned = _one_of_each([finding for finding in found if finding.decision == "warn"])[:_OTHERS_SHOWN]
    warnings = [Verdict.warning(finding.rule, headline(finding, event.project), WARNED) for finding in warned]
    return combine([_stop(stops, event) if stops else None, *warnings])


def _stop(stops: list[Finding], event: Event) -> Verdict:
    deciding, project = stops[0], event.project
    lines = [message(deciding, project)]
    # One approval covers the whole call, so the user must hear of everything in it that asks.
    others = _one_of_each(stops)[1:]
    lines += [f"{ALSO}[{other.rule}] {headline(other, project)}" for other in others[:_OTHERS_SHOWN]]
    if len(others) > _OTHERS_SHOWN:
        lines.append(f"{ALSO}{len(others) - _OTHERS_SHOWN} more.")
    verdict = Verdict(deciding.decision, "\n".join(lines), rule=deciding.rule)
    return verdict.resting_on([_objection(finding, event) for finding in stops])


def _one_of_each(findings: list[Finding]) -> list[Finding]:
    """The first for each rule and command."""
    firsts: dict[tuple[str, ...], Finding] = {}
    for finding in findings:
        firsts.setdefault((finding.rule, *(finding.effect.argv or [finding.subject])), finding)
    return list(firsts.values())


def _objection(finding: Finding, event: Event) -> Objection:
    objection = Objection(finding.rule, finding.decision, finding.why)
    objection.is_final, objection.kinds = finding.is_final, kinds_of(finding, event)
    return objection


def headline(finding: Finding, project: Project) -> str:
    effect = finding.effect
    if effect.origin.source:
        what = f"`{_shown(effect.origin.source)}`"
    else:
        what = f"this {effect.kind}" if effect.kind in ("read", "write", "delete", "move") else "this call"
    if place := effect.origin.place:
        typed = effect.origin.with_callers[-1].source
        what += f" at {_shown(project.display(place.script.path))}:{place.number}, which `{_shown(typed)}` runs"
    why = _shown(finding.why, 600).rstrip(".")
    if finding.decision == "ask":
        return f"Allow {what}? {why[0].upper() + why[1:] if why.startswith(_PLAIN_OPENINGS) else why}."
    return f"{'Warning about' if finding.decision == 'warn' else 'Stopped'} {what}: {why}."


def message(finding: Finding, project: Project) -> str:
    lines = [headline(finding, project), _shown(finding.advice, 300)]
    if isinstance(finding.effect, Send):
        lines += _what_is_sent(finding.effect, project.config.checklist)
    return "\n".join(filter(None, [*lines, how_to_lift(finding, project)]))


def _what_is_sent(effect: Send, checklist: list[str]) -> list[str]:
    return [
        f"Action: {_shown(effect.action)}",
        f"Target: {_shown(effect.target)}",
        f"Payload: {_shown(' '.join(effect.payload), 300) or '(none on the command line)'}",
        "Check first:",
        *(f"- {_shown(item, 300)}" for item in checklist),
    ]


def _shown(text: str, length: int = 160) -> str:
    return excerpt(readable(text[: length + 4000]), length)
