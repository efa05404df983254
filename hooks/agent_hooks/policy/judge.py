"""Holds each effect against the rules and the project's config."""

from __future__ import annotations

from ..model.effects import Change, Delete, HttpRequest, McpCall, Overwrite, Read, Risk, Run, Send
from ..model.redaction_marks import MARK_WORDS
from ..model.verdict import STRENGTH
from ..support.globs import best_match
from .facts import Facts
from .rules import RULES, Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from ..model.effects import Effect, Origin
    from ..project.config import CommandRule, Config


def findings(event: Event) -> list[Finding]:
    """Every rule that the call breaks, the deciding one first. A lifted rule has the decision "pass"."""
    facts = Facts(event)
    found = [finding for effect in event.effects if (finding := _judge(effect, facts))]
    if any(map(_may_store_text, event.effects)):
        from .secret_rules import judge_secrets

        found = [decided(finding, facts.config) for finding in judge_secrets(event, facts)] + found
    found = _those_that_count(found, facts)
    if all(finding.decision != "deny" for finding in found):
        found += _those_that_count(_judge_recovery(found, facts), facts)
    return sorted(found, key=lambda finding: (-STRENGTH[finding.decision], finding.rule != "delete.catastrophic"))


def _may_store_text(effect: Effect) -> bool:
    is_kept = effect.kind in ("write", "send", "save") and effect.target != "/dev/null"
    return is_kept or MARK_WORDS in effect.origin.source


def _those_that_count(found: list[Finding], facts: Facts) -> list[Finding]:
    if not any(finding.effect.origin.place for finding in found):
        return found
    from .script_rules import as_it_counts

    return [decided(counted, facts.config) for finding in found if (counted := as_it_counts(finding, facts))]


def _judge(effect: Effect, facts: Facts) -> Finding | None:
    entry = _command_rule(effect.origin, facts.config)
    if entry and isinstance(effect, Run):
        why = entry.reason or f"the project has a rule for `{entry.match}`"
        matched = Finding("commands.match", effect, why, subject=entry.match, decision=entry.decision)
        return decided(matched, facts.config)
    finding = _built_in_rule(effect, facts)
    return decided(finding, facts.config) if finding else None


def _judge_recovery(found: list[Finding], facts: Facts) -> list[Finding]:
    may_destroy = any(isinstance(effect, (Delete, Overwrite)) or effect.kind == "discard" for effect in facts.effects)
    if not (may_destroy and facts.config.history.is_on):
        return []
    from .recovery_rules import advise_undo, judge_recovery

    finding = judge_recovery(found, facts)
    for other in found:
        if other.at_stake and other.decision == "ask":
            advise_undo(other, facts)
    return [decided(finding, facts.config)] if finding else []


def decided(finding: Finding, config: Config) -> Finding:
    entries = [_command_rule(origin, config) for origin in finding.effect.origin.with_callers]
    if any(entry and entry.decision == "pass" for entry in entries) and finding.rule != "paths.hooks":
        finding.decision = "pass"
    elif not finding.decision:
        finding.decision = config.rules.of(finding.rule, RULES[finding.rule].default)
    return finding


def _command_rule(origin: Origin, config: Config) -> CommandRule | None:
    """The most specific entry decides, and the last of equals."""
    entries = [entry for entry in reversed(config.commands) if origin.runs(entry.match)]
    return max(entries, key=lambda entry: len(entry.match.split()), default=None)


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
    # Only its own id turns the rule for pushes on: `"git.*": "ask"` does not.
    judges_pushes = facts.config.rules.get("git.push-default", "pass") != "pass"
    if effect.kind in ("schema", "secret") or (effect.kind == "push" and judges_pushes):
        from .destination_rules import judge_destination

        return judge_destination(effect, facts)
    if isinstance(effect, Risk):
        in_scratch = effect.target and facts.places.is_scratch(facts.real(effect.target))
        return None if in_scratch else Finding(effect.rule, effect, effect.why)
    if effect.kind == "worktree":
        facts.places.add_tree(facts.real(effect.target))
    return None


def _judge_send(effect: Send, config: Config) -> Finding | None:
    subject, decision = "", None
    if isinstance(effect, HttpRequest):
        subject, decision = effect.host, best_match(config.outbound_hosts, effect.host)
    elif isinstance(effect, McpCall):
        # Some hosts join a server's and a tool's name with a dash, so the two joints count as one.
        tools = {name.replace("__", "-"): chosen for name, chosen in config.outbound_tools.items()}
        subject, decision = effect.target, best_match(tools, effect.target.replace("__", "-"))
        if not effect.sends and not decision:
            return None
    why = "others will see it, and it cannot be taken back"
    return Finding(effect.rule, effect, why, subject=subject, decision=decision or "")
