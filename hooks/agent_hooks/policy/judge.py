"""Holds each effect against the rules and the project's config."""

from __future__ import annotations

from ..model.effects import Change, Delete, HttpRequest, McpCall, Overwrite, Read, Risk, Run, Send, Write
from ..model.redaction_marks import MARK_WORDS
from ..project.decisions import STRICTNESS
from .facts import Facts
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from ..model.effects import Effect
    from ..project.config import Config


def findings(event: Event) -> list[Finding]:
    """Every rule that the call breaks, the deciding one first. A lifted rule has the decision "pass"."""
    facts = Facts(event)
    found = [finding for effect in event.effects if (finding := _judge(effect, facts))]
    if any(map(_may_store_text, event.effects)):
        from .secret_rules import judge_secrets

        found = [decided(finding, facts) for finding in judge_secrets(event, facts)] + found
    found = _those_that_count(found, facts)
    if may_run(found, facts.config):
        found += _those_that_count(_judge_recovery(found, facts), facts)
    return sorted(found, key=lambda finding: (-STRICTNESS[finding.decision], finding.rule != "delete.catastrophic"))


def may_run(found: list[Finding], config: Config) -> bool:
    """Then history must keep what the call would destroy."""
    return config.is_watching or not any(finding.is_final for finding in found)


def _may_store_text(effect: Effect) -> bool:
    is_kept = effect.kind in ("write", "send", "save") and effect.target != "/dev/null"
    return is_kept or MARK_WORDS in effect.origin.source


def _those_that_count(found: list[Finding], facts: Facts) -> list[Finding]:
    if not any(finding.effect.origin.place for finding in found):
        return found
    from .script_rules import as_it_counts

    return [decided(counted, facts) for finding in found if (counted := as_it_counts(finding, facts))]


def _judge(effect: Effect, facts: Facts) -> Finding | None:
    finding = _projects_rule(effect, facts.config) if isinstance(effect, Run) else _built_in_rule(effect, facts)
    return decided(finding, facts) if finding else None


def _judge_recovery(found: list[Finding], facts: Facts) -> list[Finding]:
    may_destroy = any(isinstance(effect, (Delete, Overwrite)) or effect.kind == "discard" for effect in facts.effects)
    if not (may_destroy and facts.config.history.is_on):
        return []
    from .recovery_rules import advise_undo, judge_recovery

    finding = judge_recovery(found, facts)
    for other in found:
        if other.at_stake and other.decision == "ask":
            advise_undo(other, facts)
    return [decided(finding, facts)] if finding else []


def decided(finding: Finding, facts: Facts) -> Finding:
    from .deciding import decision_on
    from .operations import operation_of

    config = facts.config
    finding.operation = operation_of(finding, facts)
    finding.decision = decision_on(finding, config, finding.default)
    # The user may well have asked for an edit next door. A config that itself denies such writes has the last word.
    is_write_outside = finding.rule == "paths.outside" and isinstance(finding.effect, Write)
    finding.is_final = (decision_on(finding, config, "ask") if is_write_outside else finding.decision) == "deny"
    return finding


def _projects_rule(run: Run, config: Config) -> Finding | None:
    if not any(run.origin.runs(entry.match) for entry in (*config.commands, *config.floor_commands) if not entry.rule):
        return None
    from .deciding import projects_own_finding

    return projects_own_finding(run, config)


def _judges_pushes(config: Config) -> bool:
    from .deciding import decision_for_rule

    return decision_for_rule("git.push-default", config, "pass") != "pass"


def _built_in_rule(effect: Effect, facts: Facts) -> Finding | None:
    """The modules of rules are loaded only for a call that needs them."""
    if effect.kind == "discard" or (isinstance(effect, Delete) and effect.recursive):
        from .loss_rules import judge_loss

        return judge_loss(effect, facts)
    if isinstance(effect, (Read, Change)):
        from .path_rules import judge_change, judge_read

        return judge_read(effect, facts) if isinstance(effect, Read) else judge_change(effect, facts)
    if isinstance(effect, Send):
        return _judge_send(effect, facts.config)
    if effect.kind in ("schema", "secret") or (effect.kind == "push" and _judges_pushes(facts.config)):
        from .destination_rules import judge_destination

        return judge_destination(effect, facts)
    if isinstance(effect, Risk):
        in_scratch = effect.target and facts.places.is_scratch(facts.real(effect.target))
        return None if in_scratch else Finding(effect.rule, effect, effect.why)
    if effect.kind == "worktree":
        facts.places.add_tree(facts.real(effect.target))
    return None


def _judge_send(effect: Send, config: Config) -> Finding | None:
    subject = effect.host if isinstance(effect, HttpRequest) else ""
    if isinstance(effect, McpCall):
        subject = effect.target
        if not (effect.sends or _names_tool(effect, config)):
            return None
    return Finding(effect.rule, effect, "others will see it, and it cannot be taken back", subject=subject)


def _names_tool(call: McpCall, config: Config) -> bool:
    if not (config.outbound_tools or config.outbound_tools.floor):
        return False
    from .deciding import names_tool

    return names_tool(call, config)
