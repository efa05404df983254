"""The config of a repo that is not trusted: the user's own layers, and of the repo's only what tightens them."""

from __future__ import annotations

from ..support.paths import is_absolute
from .config import DEFAULT_HISTORY, CommandRule, Config, values_of
from .layers import added_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..support.records import Record
    from .layers import Layer

# These run the repo's code or use its text, and lift no guard.
_RUNNING_KEYS = ("context", "prompts", "checks", "format", "plugins", "evidence", "stop", "audit")
_IDLE_KEYS = ("$schema", "extends")


def restrained(layers: Sequence[Layer], may_run: bool) -> Config:
    """`may_run` is for a repo whose own copy the host has started: its code runs already, so only its lifts wait."""
    of_the_repo = [layer for layer in layers if layer.is_the_repos]
    wishes = added_up(map(values_of, of_the_repo))
    values = added_up(_allowed_part(layer, may_run) for layer in layers)
    if not may_run:
        values = _without_use_of_the_repo(values)
    values["history"] = _keeping_no_less(values.get("history", True), wishes.get("history"))
    config = Config(values, layers)
    config.may_run_the_repo = may_run
    _add_floors(config, wishes)
    config.waiting = _waiting(wishes, config) + [layer.name for layer in of_the_repo if not layer.is_read]
    return config


def _allowed_part(layer: Layer, may_run: bool) -> Record:
    values = values_of(layer)
    if not layer.is_the_repos:
        return values
    allowed = {"mode": "enforce"} if values.get("mode") == "enforce" else {}
    if may_run:
        return {**allowed, **{key: values[key] for key in _RUNNING_KEYS if key in values}}
    return {**allowed, "prompts": [entry for entry in values.get("prompts", []) if "block" in entry]}


def _without_use_of_the_repo(values: Record) -> Record:
    """The user's own checks would run the repo's code too, and a relative path may be the repo's link to anywhere."""
    context = values.get("context", {})
    files = [name for name in context.get("files", []) if _is_full(name)]
    audit = values["audit"] if _is_full(values.get("audit", {}).get("dir", "")) else {}
    return {**values, "checks": [], "format": [], "context": {**context, "files": files}, "audit": audit}


def _is_full(path: str) -> bool:
    return is_absolute(path) or path.startswith("~/")


def _keeping_no_less(own: Record | bool, wished: Record | bool | None) -> Record | bool:
    """A smaller bound would prune what was kept while the repo's config applied."""
    if own is False or not isinstance(wished, dict):
        return own
    bounds = {**DEFAULT_HISTORY, **(own if isinstance(own, dict) else {})}
    larger = {key: wished[key] for key in DEFAULT_HISTORY if wished.get(key, 0) > bounds[key]}
    return {**bounds, **larger}


def _add_floors(config: Config, wishes: Record) -> None:
    outbound, paths = wishes.get("outbound", {}), wishes.get("paths", {})
    config.rules.floor = wishes.get("rules", {})
    config.outbound_hosts.floor = outbound.get("hosts", {})
    config.outbound_tools.floor = outbound.get("tools", {})
    without_notes = {} if config.may_run_the_repo else {"reason": ""}  # the agent would read it
    config.floor_commands = [CommandRule({**entry, **without_notes}) for entry in wishes.get("commands", [])]
    config.floor_protected = _added_patterns(paths.get("protected", []), config.protected_paths)
    config.floor_secret = _added_patterns(paths.get("secret", []), config.secret_paths)
    config.protected_paths = config.protected_paths + config.floor_protected
    config.secret_paths = config.secret_paths + config.floor_secret


def _added_patterns(wished: list[str], present: list[str]) -> list[str]:
    """No exception, and nothing that a file system would refuse for a path."""
    added = [pattern for pattern in wished if pattern not in present]
    return [pattern for pattern in added if pattern.isprintable() and not pattern.startswith("!")]


def _waiting(wishes: Record, config: Config) -> list[str]:
    """The keys that would do more if the repo were trusted."""
    outbound, paths, history = wishes.get("outbound", {}), wishes.get("paths", {}), wishes.get("history", True)
    patterns = [*paths.get("protected", []), *paths.get("secret", [])]
    decisions = [*outbound.get("hosts", {}).values(), *outbound.get("tools", {}).values()]
    partly_applied = {
        "mode": wishes.get("mode") == "watch",
        "prompts": any("block" not in entry for entry in wishes.get("prompts", [])),
        "rules": _may_lower(list(wishes.get("rules", {}).values())),
        "commands": _may_lower([entry.get("decision", "deny") for entry in wishes.get("commands", [])]),
        "outbound": _may_lower(decisions) or "checklist" in outbound,
        "paths": bool(paths.get("allow")) or any(pattern.startswith("!") for pattern in patterns),
        "history": history is False or (history is not True and _differs(history, config.history.values)),
    }
    applied = [*_IDLE_KEYS, *(_RUNNING_KEYS if config.may_run_the_repo else ())]
    unknown = {key.place for layer in config.layers for key in layer.unknown_keys}
    keys = [key for key in wishes if key not in applied and key not in unknown]
    return [key for key in keys if partly_applied.get(key, wishes[key] not in ([], {}, True))]


def _may_lower(decisions: list[str]) -> bool:
    return any(decision in ("pass", "warn") for decision in decisions)


def _differs(wished: Record, in_force: Record) -> bool:
    return any(value != in_force.get(key, []) for key, value in wished.items())
