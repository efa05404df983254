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
_KEYS_WITHOUT_EFFECT = ("$schema", "extends")


def restrained(layers: Sequence[Layer], may_run: bool) -> Config:
    """`may_run` says that the host runs the repo's own copy already, so only what lifts a rule waits."""
    of_the_repo = [layer for layer in layers if layer.is_the_repos]
    requested = added_up(map(values_of, of_the_repo))
    values = added_up(_allowed_part(layer, may_run) for layer in layers)
    if not may_run:
        values = _without_use_of_the_repo(values)
    values["history"] = _keeping_no_less(values.get("history", True), requested.get("history"))
    config = Config(values, layers)
    config.may_run_the_repo = may_run
    _add_floors(config, requested)
    config.waiting = _waiting(requested, config) + [layer.name for layer in of_the_repo if not layer.is_read]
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


def _keeping_no_less(own: Record | bool, requested: Record | bool | None) -> Record | bool:
    """A smaller bound would prune what was kept while the repo's config applied."""
    if own is False or not isinstance(requested, dict):
        return own
    bounds = {**DEFAULT_HISTORY, **(own if isinstance(own, dict) else {})}
    larger = {key: requested[key] for key in DEFAULT_HISTORY if requested.get(key, 0) > bounds[key]}
    return {**bounds, **larger}


def _add_floors(config: Config, requested: Record) -> None:
    outbound, paths = requested.get("outbound", {}), requested.get("paths", {})
    config.rules.floor = requested.get("rules", {})
    config.outbound_hosts.floor = outbound.get("hosts", {})
    config.outbound_tools.floor = outbound.get("tools", {})
    without_notes = {} if config.may_run_the_repo else {"reason": ""}  # the agent would read it
    config.floor_commands = [CommandRule({**entry, **without_notes}) for entry in requested.get("commands", [])]
    config.floor_protected = _added_patterns(paths.get("protected", []), config.protected_paths)
    config.floor_secret = _added_patterns(paths.get("secret", []), config.secret_paths)
    config.protected_paths = config.protected_paths + config.floor_protected
    config.secret_paths = config.secret_paths + config.floor_secret


def _added_patterns(requested: list[str], present: list[str]) -> list[str]:
    """Without `!` patterns, which would lift a rule, and without what a file system would refuse in a path."""
    added = [pattern for pattern in requested if pattern not in present]
    return [pattern for pattern in added if pattern.isprintable() and not pattern.startswith("!")]


def _waiting(requested: Record, config: Config) -> list[str]:
    """The keys that would do more if the repo were trusted."""
    outbound, paths, history = requested.get("outbound", {}), requested.get("paths", {}), requested.get("history", True)
    patterns = [*paths.get("protected", []), *paths.get("secret", [])]
    decisions = [*outbound.get("hosts", {}).values(), *outbound.get("tools", {}).values()]
    partly_applied = {
        "mode": requested.get("mode") == "watch",
        "prompts": any("block" not in entry for entry in requested.get("prompts", [])),
        "rules": _may_lower(list(requested.get("rules", {}).values())),
        "commands": _may_lower([entry.get("decision", "deny") for entry in requested.get("commands", [])]),
        "outbound": _may_lower(decisions) or "checklist" in outbound,
        "paths": bool(paths.get("allow")) or any(pattern.startswith("!") for pattern in patterns),
        "history": history is False or (history is not True and _differs(history, config.history.values)),
    }
    applied = [*_KEYS_WITHOUT_EFFECT, *(_RUNNING_KEYS if config.may_run_the_repo else ())]
    unknown = {key.place for layer in config.layers for key in layer.unknown_keys}
    keys = [key for key in requested if key not in applied and key not in unknown]
    return [key for key in keys if partly_applied.get(key, requested[key] not in ([], {}, True))]


def _may_lower(decisions: list[str]) -> bool:
    return any(decision in ("pass", "warn") for decision in decisions)


def _differs(requested: Record, in_force: Record) -> bool:
    return any(value != in_force.get(key, []) for key, value in requested.items())
