"""The narrowest config line that lets a finding pass, and the file that it belongs in."""

from __future__ import annotations

from ..model.effects import PathEffect
from ..project.config import FILE_NAME, LOCAL_FILE_NAME
from ..support import jsonio
from ..support.globs import escape
from ..support.masking import MASK, mask
from ..support.paths import home, real
from .operations import command_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.project import Project
    from .rules import Finding

_LONGEST_MATCH = 200


def how_to_lift(finding: Finding, project: Project) -> str:
    return f"The user can lift this in {config_file(project, _is_personal(finding, project))}: {lifting_line(finding)}"


def config_file(project: Project, is_personal: bool = False) -> str:
    name = LOCAL_FILE_NAME if is_personal else FILE_NAME
    if not project.asks_for_trust:
        return name
    from ..project.invocation import invocation

    return f"{name} (then run `{invocation()} trust`)"


def lifting_line(finding: Finding) -> str:
    setting: dict[str, object]
    if finding.rule == "outbound.mcp":
        setting = {"outbound": {"tools": {_as_pattern(finding.subject): "pass"}}}
    else:
        match = _as_pattern(finding.operation or command_of(finding.effect))
        setting = {"commands": [{"match": match, "rule": finding.rule, "decision": "pass"}]}
    return jsonio.dumps(setting, only_ascii=False).removeprefix("{").removesuffix("}")


def _is_personal(finding: Finding, project: Project) -> bool:
    """Whether the line holds a path that means nothing on a teammate's machine."""
    effect = finding.effect
    if isinstance(effect, PathEffect) and effect.resolved and not project.checkout_of(real(effect.target)):
        return True
    named = finding.operation or command_of(effect)
    return any(folder in named for folder in (home(), real(home()), *project.checkouts) if folder != "/")


def _as_pattern(text: str) -> str:
    """A star stands for each secret, and for the end of a long text."""
    masked = mask(text[: _LONGEST_MATCH + 2000])
    pattern = "*".join(map(escape, masked[:_LONGEST_MATCH].split(MASK)))
    is_cut = max(len(text), len(masked)) > _LONGEST_MATCH
    return pattern.rstrip("*\\") + "*" if is_cut else pattern
