"""What the config decides about a finding.

An untrusted repo's config is the "floor". It is asked apart from the trusted part, and the stricter answer wins.
"""

from __future__ import annotations

from ..model.effects import HttpRequest, McpCall
from ..project.decisions import STRICTNESS
from ..support.globs import best_match, wildcard
from .operations import command_of
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Effect, Origin
    from ..project.config import CommandRule, Config

_BY_OWN_ID_ONLY = ("git.push-default", "stop.weakened")  # `"git.*": "ask"` does not turn the first on


class _Tables:
    """The trusted part of a config, or its floor."""

    def __init__(
        self, rules: dict[str, str], commands: list[CommandRule], hosts: dict[str, str], tools: dict[str, str]
    ) -> None:
        self.rules = rules
        self.commands = commands
        self.hosts = hosts
        self.tools = tools

    def decision(self, finding: Finding, default: str) -> str:
        if entry := self.entry_for_rule(finding):
            return entry.decision
        decisions = [self.for_subject(finding) or self.for_rule(finding.rule) or default]
        if finding.rule != "paths.hooks":
            entries = map(self.entry_for, finding.effect.origin.with_callers)
            decisions += [entry.decision for entry in entries if entry and entry.decision in ("pass", "warn")]
        return min(decisions, key=_strictness)

    def for_rule(self, rule: str) -> str | None:
        return self.rules.get(rule) if rule in _BY_OWN_ID_ONLY else best_match(self.rules, rule)

    def entry_for(self, origin: Origin) -> CommandRule | None:
        """The most specific entry decides, and the last of equals."""
        entries = [entry for entry in reversed(self.commands) if not entry.rule and origin.runs(entry.match)]
        return max(entries, key=lambda entry: len(entry.match.split()), default=None)

    def entry_for_rule(self, finding: Finding) -> CommandRule | None:
        entries = [entry for entry in reversed(self.commands) if entry.rule == finding.rule]
        names = [name for name in (finding.operation, command_of(finding.effect)) if name] if entries else []
        fitting = [entry for entry in entries if any(wildcard(entry.match, name) for name in names)]
        return max(fitting, key=lambda entry: len(entry.match), default=None)

    def for_subject(self, finding: Finding) -> str | None:
        effect = finding.effect
        if finding.rule == "commands.match":
            entry = self.entry_for(effect.origin)
            return entry.decision if entry else "pass"
        if finding.rule == "outbound.http" and isinstance(effect, HttpRequest):
            return best_match(self.hosts, effect.host)
        if finding.rule == "outbound.mcp" and isinstance(effect, McpCall):
            return self.for_tool(effect) or (None if effect.sends else "pass")
        return None

    def for_tool(self, call: McpCall) -> str | None:
        """Some hosts join a server's and a tool's name with a dash, so the two joints count as one."""
        tools = {name.replace("__", "-"): chosen for name, chosen in self.tools.items()}
        return best_match(tools, call.target.replace("__", "-"))


def _trusted(config: Config) -> _Tables:
    return _Tables(config.rules, config.commands, config.outbound_hosts, config.outbound_tools)


def _floor(config: Config) -> _Tables:
    return _Tables(config.rules.floor, config.floor_commands, config.outbound_hosts.floor, config.outbound_tools.floor)


def _strictness(decision: str) -> int:
    return STRICTNESS[decision]


def _stricter(*decisions: str) -> str:
    return max(decisions, key=_strictness)


def decision_on(finding: Finding, config: Config, default: str) -> str:
    return _stricter(_trusted(config).decision(finding, default), _floor(config).decision(finding, "pass"))


def decision_for_rule(rule: str, config: Config, default: str) -> str:
    """For a rule that is about no command."""
    return _stricter(_trusted(config).for_rule(rule) or default, _floor(config).for_rule(rule) or "pass")


def projects_own_finding(run: Effect, config: Config) -> Finding | None:
    entries = [entry for tables in (_trusted(config), _floor(config)) if (entry := tables.entry_for(run.origin))]
    entry = max(entries, key=lambda entry: STRICTNESS[entry.decision], default=None)
    if entry is None:
        return None
    return Finding("commands.match", run, entry.reason or f"the project has a rule for `{entry.match}`")


def names_tool(call: McpCall, config: Config) -> bool:
    return bool(_trusted(config).for_tool(call) or _floor(config).for_tool(call))


def is_lifted_by_name(finding: Finding, config: Config) -> bool:
    """Whether an entry for just this rule and this call lets it pass."""
    entry = _trusted(config).entry_for_rule(finding)
    return entry is not None and entry.decision == "pass"
