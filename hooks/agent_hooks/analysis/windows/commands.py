"""The effects of a whole tool call in PowerShell or cmd."""

from __future__ import annotations

from ...model.effects import UNKNOWN, Delete, Run
from ..bash import parser as bash
from ..bash.syntax import ParseError
from ..bash.walker import effects_of_command, run_script
from ..budget import Budget
from ..call import Call
from ..command_line import CommandLine
from ..scope import Scope
from .paths import is_switch
from .signs import is_cmdlet, is_unparsed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...model.effects import Effect

_TRIES_AT_A_START = 50
_ESCAPES_OF_BASH = (" \\;", " \\( ", " \\\n")  # as in Git Bash, where `\` is not the root
_ONLY_IN_BASH = ("export", "source", "then", "fi", "done")


def effects_in(language: str, command: str, cwd: str, project_root: str, wrappers: Sequence[str]) -> list[Effect]:
    if language == "cmd":
        from .cmd import run_cmd as run
    else:
        from .powershell.walker import run_powershell as run
    line = CommandLine(project_root, wrappers, run_script)

    def walk(text: str) -> str:
        call = Call(line, (), Scope.initial(cwd), "", text)
        run(call, text.replace("\0", ""))
        return call.output

    return line.effects_of(command, walk)


def effects_in_either(
    language: str, as_bash: list[Effect], command: str, cwd: str, project_root: str, wrappers: Sequence[str]
) -> list[Effect]:
    """It looks like another language, but bash may get it after all. So both readings count."""
    is_bash = not (len(as_bash) == 1 and is_unparsed(as_bash[0]))
    is_valid = language == "cmd" or _is_powershell(command) or (not is_bash and _starts_as_powershell(command))
    if is_bash and not any(is_cmdlet(run.target) for run in as_bash if isinstance(run, Run)):
        if not is_valid or any(escape in command for escape in _ESCAPES_OF_BASH):
            return as_bash
    as_other = effects_in(language, command, cwd, project_root, wrappers)
    if is_valid and not is_bash and (start := _start_that_bash_runs(command)) is not None:
        as_bash = effects_of_command(start, cwd, project_root, wrappers)
    switches = _switches(as_bash)
    as_bash = [effect for effect in as_bash if effect.recursive or effect.target[:3].rstrip("/") not in switches]
    if is_valid:  # bash takes the text between two of PowerShell's backticks for a command, and cannot parse it
        as_bash = [effect for effect in as_bash if not is_unparsed(effect) or effect.origin.source == command]
    return _without_unresolved(as_other, as_bash) + _without_unresolved(as_bash, as_other if is_valid else [])


def _is_powershell(command: str) -> bool:
    from .powershell import syntax
    from .powershell.parser import Parser

    parser = Parser(command.removeprefix("\ufeff").replace("\r\n", "\n"), Budget())
    commands = [node for node in syntax.descendants(parser.statements()) if isinstance(node, syntax.Command)]
    names = [word.text for command in commands for word in command.words[:1] if isinstance(word, syntax.Text)]
    is_bash = "[[ " in command or any("=" in name or name in _ONLY_IN_BASH for name in names)
    return not parser.faults and not is_bash


def _starts_as_powershell(command: str) -> bool:
    first, second = [*command.split(maxsplit=2), "", ""][:2]
    return is_cmdlet(first) or (first.startswith("$") and second == "=")


def _start_that_bash_runs(command: str) -> str | None:
    """Bash runs the whole commands on the lines before a syntax error. None if they were not found."""
    for _ in range(_TRIES_AT_A_START):
        parser = bash.Parser(command, Budget())
        try:
            parser.commands()
            if not parser.peek():
                return command
        except ParseError:
            pass
        command = command[: command.rfind("\n", 0, min(parser.at, len(command) - 1)) + 1]
    return None


def _switches(as_bash: list[Effect]) -> set[str]:
    """Bash takes the `/s` in `rmdir /s x`, and the `/d` in `cd /d x`, for folders."""
    runs = [effect for effect in as_bash if isinstance(effect, Run) and effect.target in ("rmdir", "cd")]
    return {word[:2] for run in runs if len(run.argv) > 2 for word in run.argv if is_switch(word)}


def _without_unresolved(effects: list[Effect], others: list[Effect]) -> list[Effect]:
    """Only one language can tell what `rm -r $env:TEMP\\x` deletes. The other need not ask about the same words."""
    deletes = [other for other in others if isinstance(other, Delete)]
    unresolved = {other.origin.source for other in deletes if other.target.startswith(UNKNOWN)}
    understood = tuple({other.origin.source for other in deletes} - unresolved)
    return [
        effect
        for effect in effects
        if not (
            isinstance(effect, Delete)
            and effect.target.startswith(UNKNOWN)
            and effect.origin.source.startswith(understood)
        )
    ]
