"""Follows a batch file through its labels. What this call's arguments rule out is skipped."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from .. import traces
from .cmd import Walker, parsed
from .script_files import follow_script, ignoring_effects, is_committed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..scope import Scope
    from .cmd_parser import Command
    from .script_files import Places

_END = "eof"
_MOST_VISITS = 20  # of one label, which is enough for a loop that takes the arguments apart


def run_batch_file(call: Call, path: str, arguments: list[str]) -> None:
    def run(text: str, places: Places) -> str:
        with call.budget.one_level_deeper():
            walker = _BatchWalker(call, call.child_scope(), places, parsed(call, text, places))
            return walker.run_from("", [call.path(path), *arguments])

    follow_script(call, path, run)


class _BatchWalker(Walker):
    def __init__(self, call: Call, scope: Scope, places: Places, commands: list[Command]) -> None:
        super().__init__(call, scope, places)
        self._commands = commands
        self._labels = {command.label: at for at, command in reversed(list(enumerate(commands))) if command.label}
        self._labels[""] = 0
        self._arguments: list[str] = []
        self._running: list[str] = []  # the labels that `call` has started
        self._possible_jumps: list[tuple[str, Scope]] = []
        self._has_failed = False  # the jump is an `exit` with an error

    def run_from(self, label: str, arguments: list[str]) -> str:
        if label in self._running:
            return UNKNOWN
        outer_arguments, outer_jumps = self._arguments, self._possible_jumps
        self._running.append(label)
        self._possible_jumps = []
        self._take_arguments(arguments)
        visits: list[str] = []
        outputs, scope = [self._follow_jumps(label, visits)], self.scope
        while self._possible_jumps:
            label, self.scope = self._possible_jumps.pop()
            if label not in visits:
                with self.uncertain_part():
                    outputs.append(self._follow_jumps(label, visits))
        self.scope, self._possible_jumps = scope, outer_jumps
        self._take_arguments(outer_arguments)
        self._running.pop()
        return traces.concat(outputs)

    def _follow_jumps(self, label: str, visits: list[str]) -> str:
        outputs = []
        while label in self._labels and visits.count(label) < _MOST_VISITS:
            visits.append(label)
            outputs.append(self.walk(self._commands[self._labels[label] :]))
            label, self.jump = self.jump or _END, ""
        return traces.concat(outputs)

    def _take_arguments(self, arguments: list[str]) -> None:
        self._arguments = arguments
        self.percent_values |= {str(index): traces.concat(arguments[index : index + 1]) for index in range(10)}
        self.percent_values["*"] = traces.concat(arguments[1:], " ")

    def simple(self, call: Call, name: str) -> str:
        if name.partition(":")[0] == "goto":
            self.jump = "".join([name[len("goto") :], *call.args[:1]]).lstrip(":").lower() or _END
            self._has_failed = False
        elif name == "exit":
            self.jump, self._has_failed = _END, any(word.lower() not in ("/b", "0") for word in call.args)
        elif name == "shift":
            self._take_arguments(self._arguments[:1] + self._arguments[2:])
        elif name == "call" and call.args and call.args[0].startswith(":"):
            with call.budget.one_level_deeper():
                return self.run_from(call.args[0][1:].lower(), self._arguments[:1] + call.args[1:])
        else:
            return super().simple(call, name)
        return ""

    def note_possible_jump(self) -> None:
        if self.jump:
            self._possible_jumps.append((self.jump, self.scope.copy()))
        self.jump = ""

    def choice(self, command: Command) -> str:
        words = [word for word in command.condition if word.lower() not in ("/i", "not")]
        is_negated = "not" in map(str.lower, command.condition[:2])
        if not words or words[0].lower() == "exist" or "errorlevel" in "".join(words).lower():
            return super().choice(command)
        if (holds := self._outcome(words)) is not None:
            return self.walk(command.body if holds != is_negated else command.otherwise)
        if not is_committed(self.places.start):
            return super().choice(command)
        jumps = self._possible_jumps
        self._possible_jumps, self._has_failed = [], False
        with ignoring_effects(self.outer):
            output = super().choice(command)
        if self._possible_jumps and not self._has_failed:  # the rest of the file depends on that argument too
            self.jump = _END
        self._possible_jumps = jumps
        return output

    def _outcome(self, words: list[str]) -> bool | None:
        if any(name in " ".join(words).upper() for name in self.unsure):
            return None
        if words[0].lower() == "defined":
            value = "".join(self.scope.variables.get(words[-1].upper(), [UNKNOWN]))
            return None if UNKNOWN in value else bool(value)
        operator = words[1].lower() if len(words) == 3 else "=="
        written = [words[0], words[2]] if len(words) == 3 else "".join(words).split("==")
        sides = [" ".join(self.fields(side)).lower() for side in written]
        if len(sides) != 2 or operator not in ("==", "equ", "neq") or UNKNOWN in "".join(sides):
            return None
        return sides[0] != sides[1] if operator == "neq" else sides[0] == sides[1]
