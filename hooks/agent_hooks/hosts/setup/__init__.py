"""How each host's settings register a hook, and what keeps one from firing. Only `init` and `doctor` load this."""

from .claude_code import ClaudeCodeSetup
from .codex import CodexSetup
from .copilot import CopilotSetup
from .cursor import CursorSetup
from .devin import DevinSetup
from .gemini import GeminiSetup
from .setup import Hook, Registration, Setup, Trap

__all__ = ["SETUPS", "Hook", "Registration", "Setup", "Trap"]

SETUPS: dict[str, Setup] = {
    setup.host.name: setup
    for setup in (ClaudeCodeSetup(), CodexSetup(), CursorSetup(), DevinSetup(), GeminiSetup(), CopilotSetup())
}
