"""Follows the scripts that a call starts, so that their effects are the call's."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN, Origin, Risk
from ...model.scripts import MORE_VARIABLES, Excerpt, Script, ScriptLine
from ...support.errors import LimitError, describe
from ...support.limits import SCRIPTS_CUT_SHORT
from .. import traces
from ..targets import normalised
from .reading import Reader, names_set_in
from .steps import Request, Step, runs_in_a_shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..call import Call
    from ..command_line import CommandLine
    from ..scope import Scope


class Scripts:
    """Those of one command line."""

    def __init__(self, line: CommandLine) -> None:
        self._line = line
        self._reader = Reader(line.project_root, line.disk, line.budget)
        self._times_cut_short = 0

    def follow_runner(self, call: Call, steps_of: Callable[[Request], Iterable[Step]]) -> None:
        def run(step: Step) -> str:
            scope = call.child_scope(step.folder)
            scope.variables.update({"@": [], **step.variables})
            return self._run(call, step.script, scope)

        def run_all() -> None:
            request = Request(call.name, call.args, call.scope.cwd, self._reader, call.scope.variables, run)
            _pass_on([run(step) for step in steps_of(request)], call)

        self._within_bounds(call, run_all)

    def follow_file(self, call: Call, name: str, scope: Scope, walk: Callable[[ScriptLine], str] | None = None) -> None:
        """A shell reads the file. One that is not bash brings its own `walk`."""
        from ...project.secrets import is_secret

        path = normalised(call.path(name))

        def run() -> None:
            if file := self._reader.file(path):
                scope.variables["BASH_SOURCE"] = [name]
                script = Script(os.path.basename(path), file.text, [Excerpt(file)])
                _pass_on([self._run(call, script, scope, walk)], call)
            else:
                scope.variables[MORE_VARIABLES] = [UNKNOWN]

        if is_secret(path, scope.text("HOME")):  # a message could show its values
            scope.variables.update({name: [UNKNOWN] for name in names_set_in(path) if name not in scope.variables})
        else:
            self._within_bounds(call, run)

    def follow_program(self, call: Call) -> None:
        """The file is started by its path."""
        path = call.path(call.argv[0])
        if UNKNOWN not in path and self._reader.is_readable(path) and is_shell_script(path):
            scope = call.child_scope()
            scope.variables.update({"0": [call.argv[0]], "@": call.args})
            self.follow_file(call, call.argv[0], scope)

    def _run(self, call: Call, script: Script, scope: Scope, walk: Callable[[ScriptLine], str] | None = None) -> str:
        if _is_already_running(script, call.origin):
            return UNKNOWN
        line = self._line
        outer, saves = line.place, line.saves
        line.place = ScriptLine(script, call.origin)
        try:
            return walk(line.place) if walk else line.run_bash(line, script.text, scope, call.stdin)
        finally:
            line.place = outer
            line.forget_saves_since(saves)  # it may have failed half way

    def _within_bounds(self, call: Call, follow: Callable[[], None]) -> None:
        """A script that is too much to judge is cut short, and the rest of the command line is still judged."""
        line, outer = self._line, self._line.place
        try:
            follow()
        except (LimitError, RecursionError) as error:
            if outer or self._times_cut_short == SCRIPTS_CUT_SHORT:
                raise
            self._times_cut_short += 1
            line.budget.renew()
            everything_read = [Excerpt(file) for file in self._reader.files_read]
            place = ScriptLine(Script("", "", everything_read), call.origin) if everything_read else None
            risk = Risk("exec.unparsed", f"a script cannot be judged to its end, because {describe(error)}")
            risk.origin = Origin((), "", place) if place else call.origin
            line.emit(risk)


def _pass_on(outputs: list[str], call: Call) -> None:
    """What a script prints is not known for sure, but a secret or a download in it stays one."""
    call.output = traces.derived(traces.concat([call.output, *outputs]))


def is_shell_script(path: str) -> bool:
    with open(path, "rb") as file:
        first_line = file.readline(200).decode("utf-8-sig", "replace")
    return runs_in_a_shell(first_line) if first_line.startswith("#!") else path.endswith(".sh")


def _is_already_running(script: Script, caller: Origin) -> bool:
    """With the same arguments, so that another round would show nothing new."""
    place = caller.place
    while place:
        if (place.script.path, place.script.text, place.caller.argv) == (script.path, script.text, caller.argv):
            return True
        place = place.caller.place
    return False
