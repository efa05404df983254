"""Hangs the built-in hooks and the project's plugins on a registry."""

from __future__ import annotations

import sys

from .errors import HookError, describe
from .folders import join
from .layout import SCRIPTS
from .registry import Registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .project import Project

# Each script's module under handlers/, and the events that its `handle` gets. A failed shell call can edit, too.
_HANDLERS = {
    "session_context": ("context", ["SessionStart"]),
    "prompt_router": ("prompts", ["UserPromptSubmit"]),
    "path_guard": ("guard", ["PreToolUse"]),
    "command_policy": ("guard", ["PreToolUse"]),
    "quality_gate": ("quality", ["PostToolUse", "Error"]),
    "stop_gate": ("stop", ["Stop"]),
    "session_audit": ("summary", ["SessionEnd"]),
}


def events_of(script: str) -> list[str]:
    return _HANDLERS[script][1]


def add_builtin_hooks(registry: Registry, *scripts: str) -> Registry:
    """Register the hooks of the named scripts, or of all seven. Each takes an Event."""
    for module, events in dict(_HANDLERS[script] for script in scripts or SCRIPTS).items():
        handle = __import__(f"handlers.{module}", globals(), fromlist=["handle"], level=1).handle
        for event in events:
            registry.register(event, handle)
    return registry


def registry_for(script: str, project: Project) -> Registry:
    registry = add_builtin_hooks(Registry(project.config.get(f"on_error.{script}")), script)
    for number, name in enumerate(project.config.get("plugins", ())):
        try:
            _load_plugin(f"agent_hooks_plugin_{number}", join(project.root, name), registry)
        except (Exception, SystemExit) as error:
            # It fails as a handler, so that the script's other handlers still have their say.
            problem = HookError(f"the plugin {name} did not load: {describe(error)}")
            registry.register(SCRIPTS[script].event, lambda _, problem=problem: _raise(problem))
    return registry


def _load_plugin(module_name: str, path: str, registry: Registry) -> None:
    module = sys.modules[module_name] = type(sys)(module_name)
    module.__file__ = path
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec", dont_inherit=True), vars(module))
    if not hasattr(module, "register"):
        raise HookError("it has no register(registry) function")
    module.register(registry)


def _raise(error: Exception) -> None:
    raise error
