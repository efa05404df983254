"""The two names of what a finding is about. An entry of `commands` that names a rule is held against both."""

from __future__ import annotations

from ..model.effects import UNKNOWN, PathEffect, Send, readable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Effect
    from .facts import Facts
    from .rules import Finding


def command_of(effect: Effect) -> str:
    """As it would run, or as it is written where that is not known. Empty for a file tool or an MCP tool."""
    argv, source = effect.argv, effect.origin.source
    resolved = " ".join([argv[0].rpartition("/")[2], *argv[1:]]) if argv else ""
    return _on_one_line(source if source and (not resolved or UNKNOWN in resolved) else resolved)


def operation_of(finding: Finding, facts: Facts) -> str:
    """As in `gh pr comment`, `HTTP POST example.com` or `read .env`. Empty where only the command tells."""
    effect = finding.effect
    has_command = bool(effect.argv or effect.origin.source)
    if isinstance(effect, Send) and effect.rule == finding.rule and has_command:
        return _on_one_line(effect.operation)
    if isinstance(effect, PathEffect) and effect.resolved and (finding.rule.startswith("paths.") or not has_command):
        return _on_one_line(f"{effect.kind} {facts.portable(facts.forms(effect)[-1])}")
    return "" if has_command else _on_one_line(effect.target or finding.why)


def _on_one_line(text: str) -> str:
    text = readable(text)
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(text.split())
