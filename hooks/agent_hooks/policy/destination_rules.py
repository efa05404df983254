"""The rules that depend on where something goes: to which database, which branch, or the screen."""

from __future__ import annotations

from ..model.database_effects import SchemaChange
from ..model.push_effects import CURRENT_BRANCH, EVERY_BRANCH, BranchPush
from ..model.secret_effects import SecretOutput
from ..support.errors import FactError
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Effect
    from .facts import Facts


def judge_destination(effect: Effect, facts: Facts) -> Finding | None:
    if isinstance(effect, SecretOutput):
        return Finding(effect.rule, effect, effect.why) if effect.is_shown else None
    if isinstance(effect, SchemaChange):
        return _judge_schema_change(effect, facts)
    return _judge_push(effect, facts) if isinstance(effect, BranchPush) else None


def _judge_schema_change(change: SchemaChange, facts: Facts) -> Finding | None:
    try:
        host = facts.destinations.remote_database(change)
    except FactError as error:
        return Finding(change.rule, change, f"{change.why}, and which database it reaches is not known: {error}")
    return Finding(change.rule, change, f"{change.why}, and the database at {host} is not local") if host else None


def _judge_push(push: BranchPush, facts: Facts) -> Finding | None:
    if not push.branches:
        return None
    try:
        defaults = facts.destinations.default_branches(push.target, push.remote)
        current = facts.destinations.current_branch(push.target) if CURRENT_BRANCH in push.branches else ""
    except FactError as error:
        return Finding("git.push-default", push, f"it may push to the default branch: {error}")
    reached = [name for name in defaults if name in (current, *push.branches) or EVERY_BRANCH in push.branches]
    return Finding("git.push-default", push, f"it pushes to the default branch, {reached[0]}") if reached else None
