"""The narrowest config line that lets a finding pass, and the file that it belongs in."""

from __future__ import annotations

from ..model.effects import UNKNOWN, McpCall
from ..project.config import FILE_NAME, LOCAL_FILE_NAME
from ..support.globs import escape
from ..support.masking import MASK, mask
from ..support.paths import home, real, relative_to, within
from .deciding import command_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.project import Project
    from .rules import Finding

_LONGEST_MATCH = 200


def how_to_lift(finding: Finding, project: Project) -> str:
    line = lifting_line(finding, project)
    return f"The user can lift this in {config_file(project, _is_personal(finding, line, project))}: {line}"


def config_file(project: Project, is_personal: bool = False) -> str:
    name = LOCAL_FILE_NAME if is_personal else FILE_NAME
    return f"{name} (then run `agent-hooks trust` again)" if project.asks_for_trust else name


def lifting_line(finding: Finding, project: Project) -> str:
    import json

    rule, subject = finding.rule, finding.subject
    setting: dict[str, object] = {"rules": {rule: "pass"}}
    if rule in ("outbound.http", "outbound.mcp") and subject and UNKNOWN not in subject:
        table = "tools" if isinstance(finding.effect, McpCall) else "hosts"
        setting = {"outbound": {table: {_as_pattern(subject): "pass"}}}
    elif _is_about_a_path(finding):
        setting = {"paths": {"allow": [mask(_path_pattern(subject, project))]}}
    elif command := command_of(finding):
        setting = {"commands": [{"match": _as_pattern(command), "rule": rule, "decision": "pass"}]}
    return json.dumps(setting, ensure_ascii=False).removeprefix("{").removesuffix("}")


def _is_about_a_path(finding: Finding) -> bool:
    return finding.rule.startswith("paths.") and finding.rule != "paths.hooks" and finding.subject.startswith("/")


def _is_personal(finding: Finding, line: str, project: Project) -> bool:
    """Whether the line holds a path that means nothing on a teammate's machine."""
    if _is_about_a_path(finding):
        return not project.checkout_of(finding.subject)
    return any(folder in line for folder in (home(), real(home()), *project.checkouts) if folder != "/")


def _as_pattern(text: str) -> str:
    """A star stands for each secret, and for the end of a long text."""
    masked = mask(text[: _LONGEST_MATCH + 2000])
    pattern = "*".join(map(escape, masked[:_LONGEST_MATCH].split(MASK)))
    is_cut = max(len(text), len(masked)) > _LONGEST_MATCH
    return pattern.rstrip("*\\") + "*" if is_cut else pattern


def _path_pattern(path: str, project: Project) -> str:
    if checkout := project.checkout_of(path):
        path = f"/{relative_to(path, checkout)}"
    elif within(path, real(home())):
        path = f"~/{relative_to(path, real(home()))}"
    return escape(path).replace(UNKNOWN, "*")
