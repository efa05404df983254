"""Loads the config's plugins."""

from __future__ import annotations

import sys

from ..model.verdict import Verdict
from ..support.errors import HookError, describe
from ..support.paths import join
from .registry import require_handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..project.project import Project
    from .registry import Handler, Registry


class PluginRegistry:
    """What a plugin gets: it can add handlers but remove none, and what they say is masked like our own text."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry

    def register(self, event: str, handler: Handler | None = None, **policy: Any) -> Any:
        if handler is None:
            return lambda function: self.register(event, function, **policy)
        require_handler(handler)
        self._registry.register(event, lambda *args: _checked_and_masked(handler(*args)), **policy)
        return handler


def _checked_and_masked(result: object) -> Verdict | None:
    if isinstance(result, dict) and "decision" in result:
        raise HookError("a plugin's handler returned a dict; it must return a Verdict")
    if not isinstance(result, Verdict):
        return None
    from ..support.masking import mask

    texts = {name: mask(getattr(result, name)) for name in ("reason", "rule", "context", "notice")}
    return Verdict(result.decision, new_input=result.new_input, **texts)


def add_plugins(registry: Registry, project: Project, event: str) -> None:
    for number, path in enumerate(project.config.plugins):
        try:
            _load(f"agent_hooks_plugin_{number}", join(project.root, path)).register(PluginRegistry(registry))
        except (Exception, SystemExit) as error:
            # It fails as a handler, so that the script's other handlers still have their say.
            registry.register(event, _failing(f"the plugin {project.display(path)} did not load: {describe(error)}"))


def _load(module_name: str, path: str) -> Any:
    module = sys.modules[module_name] = type(sys)(module_name)
    module.__file__ = path
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec", dont_inherit=True), vars(module))
    if not hasattr(module, "register"):
        raise HookError("it has no register(registry) function")
    return module


def _failing(message: str) -> Handler:
    def handle(*_: object) -> None:
        raise HookError(message)

    return handle
