"""Lifecycle hooks for coding agents: the engine behind the seven scripts, and a library for your own agent loop."""

from .assembly import add_builtin_hooks
from .effects import Effect
from .event import EVENTS, Event
from .hosts.tools import Tool
from .layout import VERSION as __version__
from .registry import Registry
from .route import dispatch
from .verdict import Verdict, combine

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
