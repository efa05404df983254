"""How each host's settings register a hook, and what keeps one from firing. Only `init` and `doctor` load this."""

from .claude_code import ClaudeCodeSetup
from .codex import CodexSetup
from .copilot import CopilotSetup
from .cursor import CursorSetup
from .devin import DevinSetup
from .gemini import GeminiSetup
from .setup import Hook, Plugin, Registration, Setup, Trap

__all__ = ["SETUPS", "USER_SETUPS", "Hook", "Plugin", "Registration", "Setup", "Trap"]

_KINDS = (ClaudeCodeSetup, CodexSetup, CursorSetup, DevinSetup, GeminiSetup, CopilotSetup)
SETUPS: dict[str, Setup] = {kind.host.name: kind() for kind in _KINDS}
USER_SETUPS: dict[str, Setup] = {kind.host.name: kind(is_user_wide=True) for kind in _KINDS}
