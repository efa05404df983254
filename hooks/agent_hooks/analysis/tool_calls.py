"""Turns any tool call into effects, so that one policy can judge them all."""

from __future__ import annotations

import os

from ..model.effects import Delete, Overwrite, Probe, Read, Risk, Write
from ..support.paths import full_path, join
from .targets import effect_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hosts.tools import Tool
    from ..model.effects import Effect, PathEffect
    from ..project.project import Project

_FILE_EFFECTS: dict[str, type[PathEffect]] = {
    "write": Write,
    "delete": Delete,
    "read": Read,
    "search": Read,
    "list": Probe,
}


def effects_of(tool: Tool, cwd: str, project: Project) -> list[Effect]:
    if tool.kind == "shell":
        return _of_command(tool.command, join(cwd, tool.folder) if tool.folder else cwd, project, tool.runs_bash)
    if tool.kind == "mcp":
        from .mcp import McpTool

        mcp = McpTool(tool.name, tool.input or {}, cwd)
        effects = _of_command(mcp.command, mcp.command_folder, project, mcp.is_shell) + mcp.effects()
        if tool.name.lower().endswith(("create_pull_request", "create_merge_request")):
            from ..model.git_effects import Push

            effects.append(Push(cwd))
        return effects
    if tool.discards_worktree:
        from ..model.git_effects import RemoveWorktree

        return [RemoveWorktree(cwd, with_branch=True)]
    return _of_files(tool, cwd)


def _of_command(command: str, cwd: str, project: Project, is_bash: bool) -> list[Effect]:
    """A command in another language is judged as far as it reads as bash, and its syntax is no fault."""
    if not command:
        return []
    from .bash.walker import effects_of_command

    effects = effects_of_command(command, cwd, project.root, project.config.wrappers)
    return [effect for effect in effects if is_bash or not _is_about_syntax(effect)]


def _is_about_syntax(effect: Effect) -> bool:
    return isinstance(effect, Risk) and effect.rule == "exec.unparsed"


def _of_files(tool: Tool, cwd: str) -> list[Effect]:
    named = [(Overwrite if tool.replaces else _FILE_EFFECTS[tool.kind], path) for path in tool.paths]
    if tool.patch:
        from .patches import changed_paths

        named += changed_paths(tool.patch)
    effects: list[Effect] = []
    for kind, text in named:
        path = full_path(text, cwd)
        effects.append(effect_on(kind, path, recursive=kind is Delete and os.path.isdir(path)))
    return effects
