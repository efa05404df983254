"""The Event that every handler gets."""

from __future__ import annotations

import os

from ..hosts import HOSTS
from ..hosts.tools import Tool
from ..project.project import Project, find_root
from ..support.paths import join, slashed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..model.effects import Effect
    from ..project.state import Session

_COMMAND_START = 500
EVENTS = (
    *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd", "Error"),
    *("SubagentStart", "SubagentStop"),
)
TOOL_EVENTS = ("PreToolUse", "PostToolUse", "Error")
STOP_EVENTS = ("Stop", "SubagentStop")


def _no() -> bool:
    return False


class Event:
    """`tool` is a Tool, or a tool's name with its arguments in `tool_input`."""

    def __init__(
        self,
        name: str,
        *,
        cwd: str | os.PathLike[str] = "",
        session_id: str = "",
        agent_id: str = "",  # set inside a subagent, whose `session_id` is its parent's
        host: str = "",
        project: Project | None = None,
        source: str = "",  # SessionStart: startup, resume, compact or clear
        prompt: str = "",
        is_unattended: Callable[[], bool] = _no,  # whether the host shows that nobody is there
        tool: Tool | str | None = None,
        tool_input: object = None,
        receipt: str = "",  # PostToolUse: what the model is told
        output: object = None,  # PostToolUse: the tool's raw result
        error: str = "",  # Error: why the tool or a handler failed
        shown: object = None,  # the part of the result that the model gets; by default the receipt or the error
        can_replace_output: bool = True,
        has_succeeded: Callable[[], bool] = _no,  # PostToolUse: whether the host shows that a command exited with 0
        reply: str = "",  # Stop: the agent's last message
        aborted: bool = False,  # Stop: the user interrupted
        waiting: bool = False,  # Stop: background tasks are still running
        host_blocks: int = 0,  # Stop: blocks in this turn, where the host counts them
        reason: str = "",  # SessionEnd
        transcript_path: str = "",
    ) -> None:
        self.name = name
        self.host = host
        self.session_id = session_id
        self.agent_id = agent_id
        self.project = project or Project(find_root(cwd=os.fspath(cwd)))
        folder = os.fspath(cwd) if project else os.path.abspath(cwd)
        self.cwd = join(self.project.root, slashed(folder)) if cwd else self.project.root
        self.source = source
        self.prompt = prompt
        self.is_unattended = is_unattended
        self.tool = Tool(tool, tool_input) if isinstance(tool, str) else tool
        self.receipt = receipt
        self.output = output
        self.error = error
        self.shown = (receipt or error) if shown is None else shown
        self.can_replace_output = can_replace_output
        self.has_succeeded = has_succeeded
        self.reply = reply
        self.aborted = aborted
        self.waiting = waiting
        self.host_blocks = host_blocks
        self.reason = reason
        self.transcript_path = transcript_path
        self._effects: list[Effect] | None = None
        self.project.note_paths(self.working_paths)

    @property
    def working_paths(self) -> list[str]:
        """A guess at where the call works, which needs no analysis and so cannot fail."""
        if self.tool is None:
            return [self.cwd]
        words = [word.strip("\"';()") for word in self.tool.command[:_COMMAND_START].split()]
        return [self.cwd, *(join(self.cwd, path) for path in (self.tool.folder, *self.tool.paths, *words) if path)]

    @property
    def session(self) -> Session:
        return self.project.state.session(self.session_id)

    @property
    def tool_input(self) -> object:
        return self.tool.input if self.tool else None

    @property
    def effects(self) -> list[Effect]:
        if self._effects is None:
            from ..analysis.tool_calls import effects_of

            self._effects = effects_of(self.tool, self.cwd, self.project) if self.tool else []
        return self._effects

    def with_input(self, tool_input: object) -> Event:
        tool = Tool(self.tool.name if self.tool else "", tool_input)
        return Event(
            self.name,
            cwd=self.cwd,
            session_id=self.session_id,
            agent_id=self.agent_id,
            host=self.host,
            is_unattended=self.is_unattended,
            project=self.project,
            tool=HOSTS[self.host].reinterpreted(tool, self.cwd) if self.host in HOSTS else tool,
            transcript_path=self.transcript_path,
        )
