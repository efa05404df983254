"""Variables that a script uses though nothing sets them, as in `rm -rf "$OUT/"*`."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN, Delete
from ...model.scripts import MORE_VARIABLES, DeleteIfUnset
from ...support.paths import home, within
from . import syntax
from .shell import Shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...model.scripts import ScriptLine
    from ..command_line import CommandLine

# A wrapper or an env file, which are not read, often sets these.
_OFTEN_PROVIDED = ("TOKEN", "KEY", "SECRET", "PASSWORD", "URL")
_SET_BY_THE_SHELL = ("BASH", "ZSH", "OSTYPE", "HOSTNAME", "UID", "EUID", "RANDOM", "REPLY", "SECONDS", "PIPESTATUS")
_SET_BY_THE_RUNNER = ("npm_", "INIT_CWD", "PROJECT_CWD", "PNPM_", "LERNA_", "COMPOSER_", "MAKE")
_LOAD_VARIABLES = ("dotenv", "env-cmd", "env-file", "direnv", "doppler", "infisical", "op run", "mise ", "bun ")
_DELETE_OR_MOVE_ON = (["rm"], ["rimraf"], ["find"], ["cd"])
_SIGNS_OF_A_TEST = ("[ ", "test ", "case ", ":?", "?}", "${!")
# Where `cd "$UNSET"` leads, then the unset names. It is kept among the variables, under a name that none can have.
_AFTER_EMPTY_CD = "folder after an empty cd"


class WithSwitchesOff(Shell):
    """A switch such as `$CI` is off, unless the command or the environment has it."""

    def lookup(self, name: str) -> list[str] | None:
        values = super().lookup(name)
        is_a_switch = name.isupper() and not name.endswith(_OFTEN_PROVIDED)
        return [] if values is None and is_a_switch and not _comes_from_outside(name) else values


def _comes_from_outside(name: str) -> bool:
    return name in os.environ or name.startswith((*_SET_BY_THE_SHELL, *_SET_BY_THE_RUNNER))


def try_with_empty_values(
    command: syntax.Command, shell: Shell, line: CommandLine, place: ScriptLine, run: Callable[[Shell], object]
) -> None:
    """Follows the command an extra time with those variables empty, and keeps only the deletes that are a disaster."""
    if not any(word in _DELETE_OR_MOVE_ON for word in command.words[:2]):
        return
    names, trial = _unset_in(command, shell, place), shell.copy()
    folder_after_cd, *unset_in_cd = shell.variables.get(_AFTER_EMPTY_CD, [UNKNOWN])
    if command.words[0] == ["cd"]:
        shell.variables.pop(_AFTER_EMPTY_CD, None)
    if shell.cwd.startswith(UNKNOWN) and UNKNOWN not in folder_after_cd:
        trial.cwd, names = folder_after_cd, unset_in_cd + names
    if not names:
        return
    trial.variables.update({name: [] for name in names})
    with line.withholding(lambda _: True) as effects:
        run(trial)
    if command.words[0] == ["cd"]:
        shell.variables[_AFTER_EMPTY_CD] = [trial.cwd, *names]
    for effect in effects:
        if isinstance(effect, Delete) and _is_a_disaster(effect, line.project_root):
            line.emit(DeleteIfUnset(effect, names[0]))


def _unset_in(command: syntax.Command, shell: Shell, place: ScriptLine) -> list[str]:
    used = [
        part.name for word in command.words for part in word if isinstance(part, syntax.Parameter) and not part.operator
    ]
    names = [name for name in used if syntax.is_name(name) and name not in shell.variables]
    if not names or MORE_VARIABLES in shell.variables or _stops_at_unset(shell, place):
        return []
    callers = place.caller.with_callers
    if any(loader in caller.source for caller in callers for loader in _LOAD_VARIABLES):
        return []
    tests = [line for line in place.script.text.split("\n") if any(sign in line for sign in _SIGNS_OF_A_TEST)]
    return [name for name in names if not _comes_from_outside(name) and not any(name in test for test in tests)]


def _stops_at_unset(shell: Shell, place: ScriptLine) -> bool:
    """After `set -u`, under `bash -u`, or in a recipe of `just`, which always passes that option."""
    first_line = place.script.text.partition("\n")[0]
    options = [*(first_line.split() if first_line.startswith("#!") else ()), *place.caller.argv[1:2]]
    is_told_to = any(word[:1] == "-" and word[1:].isalpha() and "u" in word for word in options)
    return bool(shell.text("-")) or is_told_to or place.caller.runs("just")


def _is_a_disaster(delete: Delete, project_root: str) -> bool:
    if not (delete.recursive and delete.resolved):
        return False
    whole = os.path.dirname(delete.target) if delete.from_bare_star else delete.target
    is_a_system_folder = whole.count("/") == 1 and os.path.isdir(whole)
    return is_a_system_folder or within(project_root, whole) or within(home(), whole)
