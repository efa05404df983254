"""One moment in an agent's lifecycle, the same for every host."""

from __future__ import annotations

import os

from .analysis import effects_of
from .folders import join, slashed
from .hosts import HOSTS
from .hosts.tools import Tool
from .project import Project, find_root
from .session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .effects import Effect

EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd", "Error")


class Event:
    """`tool` is a Tool, or a tool's name with its arguments in `tool_input`."""

    def __init__(
        self,
        name: str,
        *,
        cwd: str | os.PathLike[str] = "",
        session_id: str = "",
        host: str = "",
        project: Project | None = None,
        source: str = "",  # SessionStart: startup, resume, compact or clear
        prompt: str = "",
        tool: Tool | str | None = None,
        tool_input: object = None,
        receipt: str = "",  # PostToolUse: what the model is told
        output: object = None,  # PostToolUse: the tool's raw result
        error: str = "",  # Error: why the tool or a handler failed
        reply: str = "",  # Stop: the agent's last message
        aborted: bool = False,  # Stop: the user interrupted
        waiting: bool = False,  # Stop: background tasks are still running
        host_blocks: int = 0,  # Stop: blocks in this turn, where the host counts them
        reason: str = "",  # SessionEnd
        transcript_path: str = "",
    ) -> None:
        self.name, self.host, self.session_id = name, host, session_id
        self.project = project or Project(find_root(cwd=os.fspath(cwd)))
        folder = os.fspath(cwd) if project else os.path.abspath(cwd)
        self.cwd = join(self.project.root, slashed(folder)) if cwd else self.project.root
        self.session = Session(self.project.store, session_id)
        self.tool = Tool(tool, tool_input) if isinstance(tool, str) else tool
        self.source, self.prompt, self.reply, self.reason = source, prompt, reply, reason
        self.receipt, self.output, self.error = receipt, output, error
        self.aborted, self.waiting, self.host_blocks = aborted, waiting, host_blocks
        self.transcript_path = transcript_path
        self._effects: list[Effect] | None = None

    @property
    def tool_input(self) -> object:
        return self.tool.input if self.tool else None

    @property
    def effects(self) -> list[Effect]:
        if self._effects is None:
            self._effects = effects_of(self.tool, self.cwd, self.project) if self.tool else []
        return self._effects

    def with_input(self, tool_input: object) -> Event:
        tool = Tool(self.tool.name if self.tool else "", tool_input)
        if self.host in HOSTS:
            tool = HOSTS[self.host].reinterpreted(tool, self.cwd)
        return Event(
            self.name, cwd=self.cwd, session_id=self.session_id, host=self.host, project=self.project, tool=tool
        )
