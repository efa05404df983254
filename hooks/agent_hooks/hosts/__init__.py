"""The host layer: the only code that knows an agent CLI's field names, tool names and settings files."""

from __future__ import annotations

from .base import Host
from .claude_code import ClaudeCode
from .codex import Codex
from .copilot import Copilot
from .cursor import Cursor
from .devin import Devin
from .gemini import Gemini

__all__ = ["DEFAULT_HOST", "HOSTS", "Host", "identify"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .base import Json

HOSTS: dict[str, Host] = {host.name: host for host in (ClaudeCode(), Codex(), Cursor(), Devin(), Gemini(), Copilot())}
DEFAULT_HOST = HOSTS["claude-code"]


def identify(payload: Json, flagged: Host | None) -> Host:
    """The payload outranks the flag, since several hosts also load Claude Code's settings."""
    assumed = flagged or DEFAULT_HOST
    return next((host for host in (assumed, *HOSTS.values()) if host.recognises(payload)), assumed)
