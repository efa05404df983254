"""Names a tool call, so that the hook after it finds what the hook before it has noted."""

from __future__ import annotations

from ..support import jsonio
from ..support.records import quick_digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Event

IDENTITY_CHARACTERS = 2000


def identity_of(event: Event) -> str:
    assert event.tool
    tool = event.tool
    command, patch = tool.command[:IDENTITY_CHARACTERS], tool.patch[:IDENTITY_CHARACTERS]
    return quick_digest(f"{event.agent_id} {tool.name} {command} {tool.paths} {patch}")


def exact_identity_of(event: Event) -> str:
    """It also tells apart two calls of one MCP tool."""
    assert event.tool
    arguments = jsonio.dumps(event.tool.input)[:IDENTITY_CHARACTERS] if event.tool.kind == "mcp" else ""
    return identity_of(event) + quick_digest(arguments)
