"""Follows a cmd command line."""

from __future__ import annotations

import os
from contextlib import contextmanager

from ...model.effects import UNKNOWN
from ...support.globs import has_wildcard
from .. import traces
from .cmd_files import COMMANDS, Arguments, search
from .cmd_parser import Command, Parser
from .environment import variable
from .native import run_program
from .paths import expanded, file_path, leaf, parent
from .script_files import BATCH, Places, restore_place, with_extension

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..call import Call
    from ..scope import Scope

_MODIFIERS = "fdpnxsatz"  # as in `%~dp0`


def run_cmd(call: Call, text: str) -> None:
    """Judge the text as a new cmd process would run it."""
    places = Places(call.origin.place)
    with call.budget.one_level_deeper():
        call.output = Walker(call, call.child_scope(), places).walk(parsed(call, text, places))
    restore_place(call)


def parsed(call: Call, text: str, places: Places) -> list[Command]:
    call.budget.characters.spend(len(text))
    if traces.starts_fetched(text):
        call.runs_unread_text()
    return Parser(text.removeprefix("\ufeff").replace("\r", ""), call.budget, places).commands()


class Walker:
    def __init__(self, call: Call, scope: Scope, places: Places) -> None:
        self.outer = call
        self.scope = scope
        self.places = places
        self._pushed_folders: list[str] = []
        self.percent_values: dict[str, str] = {}  # a batch file's `%1`, and the `%i` of a `for`
        self.jump = ""  # the label that a batch file goes on at
        self.unsure: set[str] = set()  # the variables that a part which may not run has set
        self._is_certain = True

    def walk(self, commands: list[Command]) -> str:
        outputs = [""]
        after_failure = self.outer.branch()
        for command in commands:
            self.outer.budget.commands.spend()
            stdin = outputs.pop() if command.separator == "|" else ""
            if command.separator in ("&&", "||"):
                with after_failure if command.separator == "||" else self.outer.branch(), self.uncertain_part():
                    outputs.append(self._command(command, stdin))
            else:
                after_failure = self.outer.branch()  # made first: if this fails, what it would save is not saved
                outputs.append(self._command(command, stdin))
            if self.jump:
                break
        return traces.concat(outputs)

    @contextmanager
    def uncertain_part(self) -> Iterator[None]:
        """For a part that may not run."""
        was_certain, self._is_certain = self._is_certain, False
        with self.outer.branch():
            yield
        self._is_certain = was_certain
        self.note_possible_jump()

    def note_possible_jump(self) -> None:
        """A command line has no labels."""

    def choice(self, command: Command) -> str:
        outputs = []
        for body in (command.body, command.otherwise):
            with self.uncertain_part():
                outputs.append(self.walk(body))
        return traces.concat(outputs)

    def _command(self, command: Command, stdin: str) -> str:
        words = [word for written in command.words for word in self.fields(written)]
        call = command.spot.call(self.outer, words, self.scope, stdin)
        files = [(operator, file_path(call, " ".join(self.fields(name)))) for operator, name in command.redirects]
        for path in (path for operator, path in files if operator == "<"):
            call.inner(()).read(path)
            call.stdin = call.content(path)
        keyword = words[0].lower() if words else ""
        if keyword == "for":
            output = self._for(call, command)
        elif keyword == "if" or command.otherwise:
            output = self.choice(command)
        elif command.body:
            output = self.walk(command.body)
        else:
            output = self.simple(call, keyword) if words else ""
        restore_place(call)
        for operator, path in files:
            if operator != "<":
                content = UNKNOWN if operator.startswith("2") else output
                call.inner(()).write(path, content=content, append=">>" in operator)
        return "" if any(operator[0] in ">1" for operator, _ in files) else output

    def simple(self, call: Call, name: str) -> str:
        name, slash, switches = name.partition("/") if name.partition("/")[0] in COMMANDS else (name, "", "")
        given = Arguments(call, [slash + switches, *call.args])
        if name in COMMANDS:
            call.carry_out(lambda _: None if given.has("?") else COMMANDS[name](call, given))
        elif name in ("cd", "chdir", "pushd", "popd", "cd..", "cd\\"):
            self._change_folder(call, name, given)
        elif name == "set":
            key, equals, value = traces.partition(traces.concat(call.args, " "), "=")
            if equals:
                name = key.rpartition(" ")[2].upper()
                self.scope.variables[name] = [UNKNOWN if key.startswith("/") else value]
                self.unsure = self.unsure - {name} if self._is_certain else self.unsure | {name}
        elif name.rstrip(".") == "echo":
            return traces.concat([traces.concat(call.args, " "), "\n"])
        elif name in ("call", "start"):
            words = call.args[:]
            while words and name == "start" and (not words[0] or words[0].startswith("/") or " " in words[0]):
                words.pop(0)  # its title and its switches
            return self._start(call, words) if words else ""
        else:
            return self._start(call, list(call.argv))
        return call.output if name == "type" else ""

    def _start(self, call: Call, words: list[str]) -> str:
        return run_program(call, [with_extension(call, file_path(call, words[0]), BATCH), *words[1:]])

    def _change_folder(self, call: Call, name: str, given: Arguments) -> None:
        folder = file_path(call, name[2:]) if name in ("cd..", "cd\\") else traces.concat(given.paths, " ")
        if name == "popd":
            folder = self._pushed_folders.pop() if self._pushed_folders else ""
        elif name == "pushd":
            self._pushed_folders.append(self.scope.cwd)
        self.scope.change_folder(folder or ".")

    def _for(self, call: Call, loop: Command) -> str:
        letter = loop.words[-2][-1:] if len(loop.words) > 2 else ""
        given = Arguments(call, [word for written in loop.words[1:-2] for word in self.fields(written)])
        words = [word for written in loop.items for word in self.fields(written)]
        items = [file_path(call, item) for word in words for item in word.split(",") if item]
        if given.has("f") or given.has("l"):
            items = [traces.derived(self._printed_by(call, traces.concat(words, " ")))]
        elif given.has("r"):
            folder = given.paths[0] if given.paths else "."
            items = [search(call, folder, item, "d" if given.has("d") else "") for item in items]
        else:
            items = [match for item in items for match in expanded(call, item)]
            is_wanted = os.path.isdir if given.has("d") else os.path.isfile
            items = [item for item in items if has_wildcard(item) or item in words or is_wanted(call.path(item))]
        outputs = []
        with self.uncertain_part():
            for item in items:
                self.percent_values[letter] = item
                outputs.append(self.walk(loop.body))
                self.note_possible_jump()
        return traces.concat(outputs)

    def _printed_by(self, call: Call, text: str) -> str:
        """The command in `for /f %i in ('git branch') do`."""
        if not text.startswith(("'", "`")):
            return UNKNOWN
        run_cmd(call, text[1:-1])
        return call.output

    def fields(self, word: str) -> list[str]:
        """With its variables filled in and its quotes gone. Spaces in a variable split a word that has no quotes."""
        text = self._filled(word.replace("!", "%") if word.count("!") == 2 else word)
        self.outer.budget.characters.spend(len(text))
        return [traces.edited(text, text.replace('"', ""))] if '"' in text else traces.words(text)

    def _filled(self, word: str) -> str:
        first, *rest = word.replace("%%", "%").split("%")
        pieces, pending = [first], rest[::-1]
        while pending:
            part = pending.pop()
            name = part.partition(":")[0]
            if pending and name.replace("(x86)", "").isidentifier() and name not in self.percent_values:
                value = self.scope.cwd if name.lower() == "cd" else variable(self.scope, name)
                pieces += [UNKNOWN if ":" in part else value, pending.pop()]
            else:
                pieces += self._percent_value(part)
        return traces.concat(pieces)

    def _percent_value(self, part: str) -> list[str]:
        """What follows a `%` that names no variable."""
        longest = len(part) - len(part[1:].lstrip(_MODIFIERS)) if part.startswith("~") else 0
        at = next((at for at in range(longest, -1, -1) if part[at : at + 1] in self.percent_values and part[at:]), None)
        if at is None:
            return ["%", part]
        value, modifiers = self.percent_values[part[at]], part[1:at]
        if modifiers == "dp":
            value = f"{parent(self.scope.path(value))}/"
        elif modifiers not in ("", "f"):
            value = leaf(value) if modifiers == "nx" else UNKNOWN
        return [value, part[at + 1 :]]
