"""Words a finding: what was stopped, why, what to do now, and the config line that lifts it."""

from __future__ import annotations

from ..model.effects import UNKNOWN, McpCall, Send, readable
from ..model.verdict import Verdict, combine
from ..project.config import FILE_NAME
from ..support.globs import escape
from ..support.masking import excerpt, mask
from ..support.paths import home, real, relative_to, within
from .deciding import command_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.project import Project
    from .rules import Finding

WARNED = "This is only a warning, and does not stop the call. Mention it in your reply."
_OTHERS_SHOWN = 4
_FOR_GOOD = "delete.unrecoverable"


def verdict_on(found: list[Finding], project: Project) -> Verdict:
    """`found` has the deciding finding first, and none that passes."""
    stops = [finding for finding in found if finding.decision != "warn"]
    if stops and stops[0].decision == "deny":
        return _stop(stops, project)
    warned = {(finding.rule, finding.effect.origin.source): finding for finding in found if finding.decision == "warn"}
    warnings = [
        Verdict.warning(each.rule, headline(each, project), WARNED) for each in [*warned.values()][:_OTHERS_SHOWN]
    ]
    return combine([_stop(stops, project) if stops else None, *warnings])


def _stop(stops: list[Finding], project: Project) -> Verdict:
    deciding, *rest = stops
    lines = [message(deciding, project)]
    if deciding.decision == "ask":
        # One approval covers the whole call, so the user must hear of everything in it that asks.
        others = [other for other in rest if other.effect.argv != deciding.effect.argv or other.rule == _FOR_GOOD]
        lines += [f"Also [{other.rule}] {headline(other, project)}" for other in others[:_OTHERS_SHOWN]]
        if len(others) > _OTHERS_SHOWN:
            lines.append(f"And {len(others) - _OTHERS_SHOWN} more.")
    return Verdict(deciding.decision, "\n".join(lines), rule=deciding.rule)


def headline(finding: Finding, project: Project) -> str:
    effect = finding.effect
    if effect.origin.source:
        what = f"`{_shown(effect.origin.source)}`"
    else:
        what = f"this {effect.kind}" if effect.kind in ("read", "write", "delete", "move") else "this call"
    if place := effect.origin.place:
        typed = effect.origin.with_callers[-1].source
        what += f" at {_shown(project.display(place.script.path))}:{place.number}, which `{_shown(typed)}` runs"
    verb = "Warning about" if finding.decision == "warn" else "Stopped"
    return f"{verb} {what}: {_shown(finding.why, 600).rstrip('.')}."


def message(finding: Finding, project: Project) -> str:
    lines = [headline(finding, project), _shown(finding.advice, 300)]
    if isinstance(finding.effect, Send):
        lines += _what_is_sent(finding.effect, project.config.checklist)
    lines.append(f"The user can lift this in {FILE_NAME}: {lifting_line(finding, project)}")
    return "\n".join(filter(None, lines))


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


def lifting_line(finding: Finding, project: Project) -> str:
    """The narrowest config that lets this call pass."""
    import json

    rule, subject = finding.rule, mask(finding.subject)
    setting: dict[str, object] = {"rules": {rule: "pass"}}
    if rule == "commands.match":
        setting = {"commands": [{"match": mask(escape(command_of(finding.effect))), "rule": rule, "decision": "pass"}]}
    elif isinstance(finding.effect, Send) and subject and UNKNOWN not in finding.subject:
        setting = {"outbound": {"tools" if isinstance(finding.effect, McpCall) else "hosts": {subject: "pass"}}}
    elif rule.startswith("paths.") and rule != "paths.hooks" and finding.subject.startswith("/"):
        setting = {"paths": {"allow": [mask(_pattern(finding.subject, project))]}}
    return json.dumps(setting, ensure_ascii=False).removeprefix("{").removesuffix("}")


def _pattern(path: str, project: Project) -> str:
    if checkout := project.checkout_of(path):
        path = f"/{relative_to(path, checkout)}"
    elif within(path, real(home())):
        path = f"~/{relative_to(path, real(home()))}"
    return escape(path).replace(UNKNOWN, "*")
