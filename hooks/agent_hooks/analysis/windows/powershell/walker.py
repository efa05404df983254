"""Follows PowerShell's statements and commands. Each takes what is piped to it, and returns its output."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ... import traces
from ..native import run_program
from ..paths import file_path, is_switch, parent
from ..script_files import BATCH, Places, follow_script, ignoring_effects, is_committed, restore_place, with_extension
from . import cmdlets, syntax
from .branches import Branches
from .invocation import Argument, Invocation, Parameters, arguments_of
from .parser import Parser
from .session import NOT_GIVEN, Session, made_from, text_of, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...call import Call
    from ...command_line import Withholding
    from ...scope import Scope
    from .session import Value
    from .syntax import Node

_SETS_VARIABLES = ("setenvironmentvariable", "set-item", "new-item", "env:$", "env:\\$")
_ALSO_IN_CMD = ("rd", "rmdir", "del", "erase", "copy", "move")
_SHOWS = ("write-", "echo ", "out-file", "invoke-")


def run_powershell(call: Call, text: str, scope: Scope | None = None) -> None:
    """Judge the text as a new PowerShell process would run it."""
    walker = Walker(call, Session(scope or call.scope))
    call.output = text_of([*walker.invoke(walker.parsed(text, Places(call.origin.place)), []), ""], "\n")
    restore_place(call)


def run_powershell_file(call: Call, path: str, words: Sequence[str], scope: Scope) -> None:
    inner = call.inner(call.argv, scope)
    Walker(call, Session(scope)).run_file(inner, path, arguments_of(words), is_dotted=False)
    call.output = inner.output


class Walker(Branches):
    def __init__(self, call: Call, session: Session) -> None:
        super().__init__(call, session)
        self.loads_environment = False  # the statement reads a file only to set variables, as `source .env` does
        self._running: list[syntax.Block] = []

    def parsed(self, text: str, places: Places) -> syntax.Block:
        self.budget.characters.spend(len(text))
        if traces.starts_fetched(text):
            self.call([]).runs_unread_text()
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return syntax.Block(Parser(text, self.budget, places).statements())

    def run_file(self, call: Call, name: str, arguments: list[Argument], is_dotted: bool) -> None:
        path, session = call.path(name), self.session
        own: dict[str, Value] = {"psscriptroot": [parent(path)], "pscommandpath": [path]}
        own["myinvocation"] = [{"mycommand": [{"path": [path], "definition": [path]}]}]
        callers = {name: session.get(name) for name in own}

        def run(text: str, places: Places) -> str:
            if "supportsshouldprocess" in text.lower() and any(each.name.lower() == "whatif" for each in arguments):
                return ""
            session.values |= own
            return text_of(self.invoke(self.parsed(text, places), arguments, is_dotted=is_dotted), "\n")

        follow_script(call, name, run)
        self.session, session.skips_after = session, ""  # also where the script was cut short
        session.values |= callers

    def ignoring_blocks_of(self, command: Invocation) -> Withholding:
        """Whether an unknown command runs its blocks, as with `Task Publish { ... }`, may be up to an argument."""
        return ignoring_effects(self.outer, only_if=bool(command.blocks) and is_committed(command.call.origin.place))

    def statement(self, node: Node, piped: Value | None) -> Value:
        if isinstance(node, syntax.Command):
            return self._command(node, piped)
        if isinstance(node, (syntax.Pipeline, syntax.Loop)):
            return self._stream(node)
        if isinstance(node, syntax.Redirected):
            return self._redirected(node, piped)
        if isinstance(node, syntax.Chain):
            return self.chain(node)
        if isinstance(node, syntax.Choice):
            return self.choice(node)
        if isinstance(node, syntax.Assignment):
            self._assign(node.target, node.operator, self.value(node.value), node.value)
        elif isinstance(node, syntax.Function):
            self.session.functions[node.name] = node.block
        elif isinstance(node, syntax.Exit):
            value = self.value(node.value)
            self.leave(node.keyword)
            return value if node.keyword == "return" else []
        return [UNKNOWN] if isinstance(node, syntax.TypeName) else []

    def _assign(self, target: Node, operator: str, value: Value, written: Node) -> None:
        if isinstance(target, syntax.Unary):  # `[string]$name`
            self._assign(target.operand, operator, value, written)
        elif isinstance(target, syntax.Series):
            for index, each in enumerate(target.steps):
                self._assign(each, operator, value[index : index + 1] or made_from(value), written)
        elif isinstance(target, syntax.Variable):
            self.conditions.note_assignment(target.own_name, written)
            old = self.session.get(target.name)
            if operator == "+=" and target.name in self.session.arrays:
                value = old + value
            elif operator != "=":
                value = self.combined(old, operator[:-1], value)
            elif isinstance(written, syntax.Series):
                self.session.arrays.add(target.name)
            self.session.assign(target.name, value)
        elif isinstance(target, syntax.Member) and isinstance(target.owner, syntax.Variable):
            tables = [item for item in self.value(target.owner) if isinstance(item, dict)]
            if tables:
                self.budget.characters.spend(len(tables[0]))
                self.session.assign(target.owner.name, [{**tables[0], self.text(target.name).lower(): value}])

    def _stream(self, node: syntax.Pipeline | syntax.Loop) -> Value:
        source, was_loading = node.spot.text.lower(), self.loads_environment
        sets_variables = any(word in source for word in _SETS_VARIABLES) and ("env:" in source or "environ" in source)
        self.loads_environment = sets_variables and not any(word in source for word in _SHOWS)
        if isinstance(node, syntax.Loop):
            self.conditions.note_assignment(node.variable, node.items)
            output = self.for_each(self.value(node.items), node.body, node.variable)
        else:
            self.conditions.note_assignment("_", node.stages[0])
            output = self.value(node.stages[0])
            for stage in node.stages[1:]:
                output = self.value(stage, output)
        self.loads_environment = was_loading
        return output

    def _redirected(self, node: syntax.Redirected, piped: Value | None) -> Value:
        output = self.value(node.body, piped)
        for operator, target in node.redirects:
            takes_output = operator[0] in ">1*"
            name, self.spot = self.text(target), node.spot
            if name:  # else `$null`
                call, content = self.call([]), text_of([*output, ""], "\n") if takes_output else UNKNOWN
                call.write(file_path(call, name), content=content, append=operator.endswith(">>"))
            output = [] if takes_output else output
        return output

    def _command(self, command: syntax.Command, piped: Value | None) -> Value:
        if not command.words:
            return []
        program = self.value(command.words[0])
        arguments = [argument for word in command.words[1:] for argument in self._arguments(word)]
        self.spot = command.spot
        if program and isinstance(program[0], syntax.Block):
            return self.invoke(program[0], arguments, piped, command.is_dotted)
        name = text_of(program)
        if name.lower() in self.session.functions:
            return self.invoke(self.session.functions[name.lower()], arguments, piped, command.is_dotted)
        return self.run(name, arguments, piped, command.is_dotted)

    def _arguments(self, word: Node) -> list[Argument]:
        if isinstance(word, syntax.Flag):
            return [Argument(word.name, self.value(word.value) if word.value else None)]
        value = self.value(word)
        if not (isinstance(word, syntax.Variable) and word.is_splatted):
            return [Argument("", value)]
        if value and isinstance(value[0], dict):
            return [Argument(name, entry) for name, entry in value[0].items()]
        return arguments_of(texts(value)) if word.name == "args" else [Argument("", [item]) for item in value]

    def run(self, name: str, arguments: list[Argument], piped: Value | None = None, is_dotted: bool = False) -> Value:
        """A cmdlet, a script or a program."""
        words = [word for argument in arguments for word in argument.words()]
        self.budget.words.spend(len(words))
        stdin = text_of([*piped, ""], "\n") if piped else ""
        call = self.call([name, *words], stdin)
        if name.lower() in _ALSO_IN_CMD and any(map(is_switch, words)):  # `rd /s /q` is meant for cmd
            return list(traces.lines(run_program(call, ["cmd", "/c", name, *words])))
        if cmdlet := cmdlets.cmdlet_named(name, words):
            invocation, output = Invocation(self, call, cmdlet, arguments, piped), []
            call.carry_out(lambda _: output.extend(cmdlets.carry_out(invocation)))
            return output
        path = file_path(call, name)
        path = with_extension(call, path, (".ps1", *BATCH)) if "/" in path else path
        if path.lower().endswith(".ps1"):
            self.run_file(call, path, arguments, is_dotted)
        printed = traces.lines(call.output) if traces.sources_of(call.output) else []
        program = Invocation(self, call, name, arguments, piped)
        with self.ignoring_blocks_of(program):
            for block in program.blocks:  # `pwsh { ... }`, `Describe x { ... }`
                self.invoke(block, [])
        restore_place(call)
        return [*printed, *traces.lines(run_program(call, [path, *words]))]

    def invoke(
        self, block: syntax.Block, arguments: list[Argument], piped: Value | None = None, is_dotted: bool = False
    ) -> Value:
        if block in self._running:
            return [UNKNOWN]
        self.budget.commands.spend()
        session, before = self.session, self.session.copy()
        self._running.append(block)
        with self.budget.one_level_deeper():
            self._bind(block, arguments, piped or [])
            output = self.value(block.body)
        self._running.pop()
        if not is_dotted:
            shared = {name: value for name, value in session.values.items() if name in session.shared_names}
            session.values = before.values | shared
        session.has_left = False
        if session.skips_after == "return":
            session.skips_after = ""
        return output

    def _bind(self, block: syntax.Block, arguments: list[Argument], piped: Value) -> None:
        steps = [step.steps if isinstance(step, syntax.Series) else [step] for step in block.body.steps]
        declared = [step for group in steps for step in group if isinstance(step, syntax.Declaration)]
        self.budget.characters.spend(len(declared) * (len(arguments) + 1) * 8)
        switches = " ".join(each.name for each in declared if each.is_switch)
        given = Parameters(arguments, " ".join(each.name for each in declared if not each.is_switch), "", switches)
        words: Value = [word for argument in arguments for word in argument.words()]
        has_flags = not declared and any(argument.name for argument in arguments)
        self.session.values |= {"args": words if has_flags else given.rest, "psboundparameters": [given.bound]}
        self.conditions.chosen |= {each.name for each in declared}
        if given.unknown:  # it may be an alias of any of them
            self.conditions.unsure |= {each.name for each in declared if each.name not in given.bound}
        if piped:
            self.session.values |= {"input": piped, "_": piped}
        for each in declared:
            unset: Value = ["False"] if each.is_switch else piped or [NOT_GIVEN]
            default = self.value(each.default) if each.default else unset
            self.session.values[each.name] = given.bound.get(each.name, default)
