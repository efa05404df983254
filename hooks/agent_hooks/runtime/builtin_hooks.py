"""Registers the built-in hooks and the project's plugins."""

from __future__ import annotations

from ..project.layout import SCRIPTS
from .registry import Registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.project import Project


def add_builtin_hooks(registry: Registry, *scripts: str) -> Registry:
    """Register the hooks of the named scripts, or of all seven. Each takes an Event."""
    events_by_handler = {SCRIPTS[name].handler: SCRIPTS[name].events for name in scripts or SCRIPTS}
    if "quality_gate" in events_by_handler:
        _add_redaction(registry)  # first, so that its answer stands whatever becomes of the checks
    for handler, events in events_by_handler.items():
        # By name, so that only the handlers that are needed load. `importlib` would be one more import.
        module = __import__(f"handlers.{handler}", globals(), fromlist=["handle"], level=2)
        for event in events:
            registry.register(event, module.handle)
    registry.checks_pushes |= "command_policy" in (scripts or SCRIPTS)
    return registry


def _add_redaction(registry: Registry) -> Registry:
    from ..handlers import redaction

    for event in SCRIPTS["quality_gate"].events:
        registry.register(event, redaction.handle)
    return registry


def registry_after_a_read() -> Registry:
    """Nothing has changed, so there is only the output to look at."""
    return _add_redaction(Registry())


def registry_for(script: str, project: Project) -> Registry:
    registry = add_builtin_hooks(Registry(project.config.on_error.get(script)), script)
    if project.config.plugins:
        from .plugins import add_plugins

        add_plugins(registry, project, SCRIPTS[script].usual_event)
    return registry
