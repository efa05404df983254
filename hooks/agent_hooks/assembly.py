"""Hangs the built-in hooks and the project's plugins on a registry."""

from __future__ import annotations

from .layout import SCRIPTS
from .registry import Registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .project import Project


def add_builtin_hooks(registry: Registry, *scripts: str) -> Registry:
    """Register the hooks of the named scripts, or of all seven. Each takes an Event."""
    for module, events in {SCRIPTS[name].module: SCRIPTS[name].events for name in scripts or SCRIPTS}.items():
        handle = __import__(f"handlers.{module}", globals(), fromlist=["handle"], level=1).handle
        for event in events:
            registry.register(event, handle)
    return registry


def registry_for(script: str, project: Project) -> Registry:
    registry = add_builtin_hooks(Registry(project.config.get(f"on_error.{script}")), script)
    if project.config.get("plugins"):
        from .plugins import add_plugins

        add_plugins(registry, project, SCRIPTS[script].events[0])
    return registry
