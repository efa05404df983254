"""Turns any tool call into effects, so that one policy can judge them all."""

from __future__ import annotations

import os

from ..model.effects import Delete, Overwrite, Probe, Read, Risk, Run, Write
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
_SAME_IN_EVERY_SHELL = frozenset(
    "git gh npm npx pnpm yarn node python python3 pytest uv pip cargo go make docker ls cat cd pwd echo grep rg find "
    "head tail sed awk wc sort jq diff test true mkdir bash sh which nl xargs set export timeout".split()
)


def effects_of(tool: Tool, cwd: str, project: Project) -> list[Effect]:
    if tool.kind == "shell":
        folder = join(cwd, tool.folder) if tool.folder else cwd
        of_text = _of_bash if tool.runs_bash else _of_powershell
        return of_text(tool.command, folder, project)
    if tool.kind == "mcp":
        from .mcp import McpTool

        mcp = McpTool(tool.name, tool.input or {}, cwd)
        of_text = _of_powershell if mcp.is_powershell else _of_bash
        effects = of_text(mcp.command, mcp.command_folder, project)
        # A command in another language is judged as far as it reads as bash, and its syntax is no fault.
        effects = [effect for effect in effects if mcp.is_shell or not _is_about_syntax(effect)] + mcp.effects()
        if tool.name.lower().endswith(("create_pull_request", "create_merge_request")):
            from ..model.git_effects import Push

            effects.append(Push(cwd))
        return effects
    if tool.discards_worktree:
        from ..model.git_effects import RemoveWorktree

        return [RemoveWorktree(cwd, with_branch=True)]
    return _of_files(tool, cwd)


def _of_bash(command: str, cwd: str, project: Project) -> list[Effect]:
    if not command:
        return []
    from .bash.walker import effects_of_command

    effects = effects_of_command(command, cwd, project.root, project.config.wrappers)
    typed = [effect for effect in effects if not effect.origin.place]  # a script has a language of its own
    if _may_be_for_windows(command, typed):
        from .windows.signs import other_language

        if language := other_language(command, typed, cwd):
            from .windows.commands import effects_in_either

            return effects_in_either(language, effects, command, cwd, project.root, project.config.wrappers)
    return effects


def _may_be_for_windows(command: str, as_bash: list[Effect]) -> bool:
    """A cheap first test, so that most commands load nothing from windows/."""
    if any(sign in command for sign in ("\\", "%", "$env:", "$Env:", "$ENV:")) or any(map(_is_about_syntax, as_bash)):
        return True
    return any(effect.target not in _SAME_IN_EVERY_SHELL for effect in as_bash if isinstance(effect, Run))


def _of_powershell(command: str, cwd: str, project: Project) -> list[Effect]:
    from .windows.commands import effects_in

    return effects_in("powershell", command, cwd, project.root, project.config.wrappers)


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
