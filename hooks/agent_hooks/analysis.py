"""Turns any tool call into effects, so that one policy can judge them all."""

from __future__ import annotations

import os

from .effects import Effect, tool_path
from .folders import join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .hosts.tools import Tool
    from .project import Project

_FILE_EFFECTS = {"write": "write", "delete": "delete", "read": "read", "search": "read", "list": "probe"}


def effects_of(tool: Tool, cwd: str, project: Project) -> list[Effect]:
    if tool.kind == "shell":
        return _shell(tool.command, join(cwd, tool.folder) if tool.folder else cwd, project)
    if tool.kind == "mcp":
        from .mcp import McpCall

        call = McpCall(tool.name, tool.input or {}, cwd)
        command, folder = call.command()
        carried = _shell(command, folder, project) if command else []
        # The `command` of a tool that is no shell may be in any language.
        return [effect for effect in carried if call.is_shell or effect.rule != "exec.unparsed"] + call.effects()
    named = [(_FILE_EFFECTS[tool.kind], path) for path in tool.paths]
    if tool.patch:
        from .patches import changed_paths

        named += changed_paths(tool.patch)
    paths = [(kind, tool_path(path, cwd)) for kind, path in named]
    return [Effect(kind, path, recursive=kind == "delete" and os.path.isdir(path)) for kind, path in paths]


def _shell(command: str, cwd: str, project: Project) -> list[Effect]:
    from .shell.walker import shell_effects

    return shell_effects(command, cwd, project.root, project.config.get("wrappers", ()))
