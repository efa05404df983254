"""Words a finding: what was stopped, why, what to do now, and the config line that lifts it."""

from __future__ import annotations

import json

from ..config import FILE_NAME
from ..effects import UNKNOWN, readable
from ..folders import home, real, relative_to, within
from ..globs import escape
from ..masking import excerpt, mask
from .rules import RULES, Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project import Project

_CHECKLIST = ["Is this the right target?", "Is the content final, and free of secrets?", "Did the user ask for this?"]


def message(finding: Finding, project: Project) -> str:
    effect = finding.effect
    what = f"`{_shown(effect.source)}`" if effect.source else f"this {'call' if effect.rule else effect.kind}"
    lines = [f"Stopped {what}: {_shown(finding.why, 600).rstrip('.')}.", RULES[finding.rule][1]]
    if finding.rule.startswith("outbound."):
        lines += [f"Action: {_shown(effect.detail)}", f"Target: {_shown(effect.target)}"]
        lines += [f"Payload: {_shown(' '.join(effect.args), 300) or '(none on the command line)'}", "Check first:"]
        lines += [f"- {_shown(item, 300)}" for item in project.config.get("outbound.checklist", _CHECKLIST)]
    elif effect.kind == "delete" and effect.argv[:1] == ["git"] and finding.subject:
        lines[1] = f"Spare it with `git clean -e {_shown(project.display(finding.subject))}`, or name what to remove."
    lines.append(f"The user can lift this in {FILE_NAME}: {lifting_line(finding, project)}")
    return "\n".join(filter(None, lines))


def _shown(text: str, length: int = 160) -> str:
    return excerpt(readable(text[: length + 4000]), length)


def lifting_line(finding: Finding, project: Project) -> str:
    """The narrowest config that lets this call pass."""
    rule, subject = finding.rule, mask(finding.subject)
    setting: dict[str, object] = {"rules": {rule: "pass"}}
    if rule == "commands.match":
        setting = {"commands": [{"match": subject, "decision": "pass"}]}
    elif rule.startswith("outbound.") and subject and UNKNOWN not in finding.subject:
        setting = {"outbound": {"tools" if rule == "outbound.mcp" else "hosts": {subject: "pass"}}}
    elif rule.startswith("paths.") and rule != "paths.hooks" and (pattern := _pattern(finding.subject, project)):
        setting = {"paths": {"allow": [mask(pattern)]}}
    return json.dumps(setting, ensure_ascii=False)[1:-1]


def _pattern(path: str, project: Project) -> str:
    if path.startswith(UNKNOWN) or not path.startswith("/"):
        return ""
    if tree := project.tree_of(path):
        path = f"/{relative_to(path, tree)}"
    elif within(path, real(home())):
        path = f"~/{relative_to(path, real(home()))}"
    return escape(path).replace(UNKNOWN, "*").replace("\x02", "")
