"""Follows a script from a file. One script serves many calls, so what this call's arguments rule out is skipped."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from ...model.scripts import ScriptLine
from .. import traces
from ..options import Options
from . import syntax
from .expand import Expander
from .shell import Shell
from .unset_variables import WithSwitchesOff, try_with_empty_values
from .walker import Walker, starts_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..command_line import CommandLine
    from .syntax import Node


class ScriptWalker(Walker):
    def __init__(self, line: CommandLine, start: ScriptLine, is_its_own_text: bool) -> None:
        super().__init__(line)
        self._start = start
        self._is_its_own_text = (
            is_its_own_text  # false for text that one of the script's commands runs, as `sh -c` does
        )

    def place_of(self, offset: int) -> ScriptLine:
        return ScriptLine(self._start.script, self._start.caller, offset) if self._is_its_own_text else self._start

    def walk(self, node: Node, shell: Shell, stdin: str) -> str:
        if shell.has_left:
            return ""
        output = super().walk(node, shell, stdin)
        if isinstance(node, syntax.Command):
            if starts_with(node, ["exit"]):
                shell.has_exited = True
            elif starts_with(node, ["let"]):
                _forget_counters(node.source, shell)
        elif isinstance(node, syntax.Test):
            arithmetic = [part for word in node.words for part in word if isinstance(part, syntax.Opaque)]
            _forget_counters(" ".join(str(text) for part in arithmetic for text in part.inner), shell)
        if not shell.has_left:  # the `exit` was only a possibility, as after `&&`
            shell.has_exited = False
        return output

    def _command(self, command: syntax.Command, shell: Shell, stdin: str) -> str:
        run, place = super()._command, self.place_of(command.offset)
        try_with_empty_values(command, shell, self._line, place, lambda trial: run(command, trial, stdin))
        self._line.place = place
        return run(command, shell, stdin)

    def _outcome(self, test: Node, shell: Shell) -> bool | None:
        from .conditions import outcome

        def within(known: Shell) -> bool | None:
            return outcome(test, Expander(known, self._line.budget, lambda _: UNKNOWN))

        result = within(Shell(shell))
        if result is None and (likely := within(WithSwitchesOff(shell))) is not None:
            from ..scripts.committed import is_as_committed

            return likely if is_as_committed(self._start.script) else None
        return result

    def _choice(self, choice: syntax.Choice, shell: Shell, stdin: str) -> str:
        possible = []
        for test, branch in zip(choice.tests, choice.branches):
            holds = True if test is None else self._outcome(test, shell)
            if holds is not False:
                possible.append(branch)
            if holds:
                break
        if len(possible) == len(choice.branches) or not possible:
            return super()._choice(choice, shell, stdin)
        if len(possible) > 1:
            return super()._choice(syntax.Choice(syntax.Series([choice.condition]), possible), shell, stdin)
        return traces.concat([self.walk(choice.condition, shell, stdin), self.walk(possible[0], shell, stdin)])

    def _chain(self, chain: syntax.Chain, shell: Shell, stdin: str) -> str:
        first, links = chain.first, list(chain.links)
        while links and (succeeds := self._outcome(first, shell)) is not None:
            self.walk(first, shell, stdin)
            while links and links[0].after_success != succeeds:
                links.pop(0)
            if not links:
                return ""
            first = links.pop(0).command
        return super()._chain(syntax.Chain(first, links), shell, stdin) if links else self.walk(first, shell, stdin)

    def _while(self, loop: syntax.WhileLoop, shell: Shell, stdin: str) -> str:
        """A loop that takes the arguments apart is followed round by round."""
        if isinstance(loop.condition, syntax.Command) and starts_with(loop.condition, ["getopts"]):
            return self._each_option(loop.condition, loop.body, shell, stdin)
        outputs, arguments_left = [], None
        # A round that takes no argument off is the last to be followed, or this would never end.
        while (holds := self._outcome(loop.condition, shell)) and len(shell.variables.get("@", ())) != arguments_left:
            arguments_left = len(shell.variables.get("@", ()))
            outputs.append(self.enclosed(loop.body, shell, stdin))
        if holds is not False and not shell.has_left:
            outputs.append(super()._while(loop, shell, stdin))
            shell.has_left = False  # there may have been no round
        return traces.concat(outputs)

    def _each_option(self, getopts: syntax.Command, body: Node, shell: Shell, stdin: str) -> str:
        expander = self._expander(shell, stdin)
        letters, name, *_ = [*map(expander.text, getopts.words[1:]), "", ""]
        valued = " ".join(f"-{letter}" for letter, after in zip(letters, letters[1:]) if after == ":")
        arguments = shell.variables.get("@", [UNKNOWN])
        options = Options(arguments, valued, in_order=True)
        is_known = UNKNOWN not in "".join([letters, *options.operands[:1]])
        outputs = []
        for option, value in options.given if is_known else [(f"-{UNKNOWN}", UNKNOWN)]:
            shell.variables.update({name: [option[1:]], "OPTARG": [value]})
            outputs.append(self.enclosed(body, shell, stdin))
        # The options are taken off here, since the count in `shift $((OPTIND - 1))` is not worked out.
        shell.variables.update({"@": options.operands, "OPTIND": ["1"]})
        return traces.concat(outputs)

    def _for(self, loop: syntax.ForLoop, shell: Shell, stdin: str) -> str:
        output = super()._for(loop, shell, stdin)
        if UNKNOWN in shell.text(loop.name):
            shell.has_left = False  # there may have been no round
        return output


def _forget_counters(arithmetic: str, shell: Shell) -> None:
    for name in "".join(char if char.isalnum() or char == "_" else " " for char in arithmetic).split():
        if name in shell.variables and syntax.is_name(name):
            shell.variables[name] = [UNKNOWN]
