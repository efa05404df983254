"""The only code that knows an agent CLI's fields, tools, folders and settings.

Each module here is one host's wire protocol and folders. What only `init` and `doctor` need is under setup/.
"""

from __future__ import annotations

from .claude_code import ClaudeCode
from .codex import Codex
from .copilot import Copilot
from .cursor import Cursor
from .devin import Devin
from .gemini import Gemini
from .host import Host

__all__ = ["DEFAULT_HOST", "HOSTS", "Host", "identify"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fields import Json

HOSTS: dict[str, Host] = {host.name: host for host in (ClaudeCode(), Codex(), Cursor(), Devin(), Gemini(), Copilot())}
DEFAULT_HOST = HOSTS["claude-code"]


def identify(payload: Json, flagged: Host | None) -> Host:
    """The payload outranks the flag, since several hosts also load Claude Code's settings."""
    assumed = flagged or DEFAULT_HOST
    return next((host for host in (assumed, *HOSTS.values()) if host.recognises(payload)), assumed)
