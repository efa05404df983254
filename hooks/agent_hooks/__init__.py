"""Lifecycle hooks for coding agents: the engine behind the seven scripts, and a library for your own agent loop."""

from .events.event import EVENTS, Event
from .hosts.tools import Tool
from .model.effects import Effect
from .model.verdict import Verdict, combine
from .project.layout import VERSION as __version__
from .runtime.builtin_hooks import add_builtin_hooks
from .runtime.registry import Registry
from .runtime.route import dispatch

__all__ = [
    "EVENTS",
    "Effect",
    "Event",
    "Registry",
    "Tool",
    "Verdict",
    "__version__",
    "add_builtin_hooks",
    "combine",
    "dispatch",
]
