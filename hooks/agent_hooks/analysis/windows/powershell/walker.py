"""Follows PowerShell's statements and commands. Each takes what is piped to it, and returns its output."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ....support.limits import COUNTED_ROUNDS
from ... import traces
from ..native import run_program
from ..paths import file_path, is_switch, parent
from . import cmdlets, syntax
from .evaluator import Evaluator
from .invocation import Argument, Invocation, Parameters
from .listing import Listing, as_test
from .parser import Parser
from .processes import Processes, picks_one_command
from .session import Session, made_from, source_of, text_of, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...call import Call
    from ...scope import Scope
    from .session import Value
    from .syntax import Node

_SETS_VARIABLES = ("setenvironmentvariable", "set-item", "new-item", "env:$", "env:\\$")
_ALSO_IN_CMD = ("rd", "rmdir", "del", "erase", "copy", "move")
_SHOWS = ("write-", "echo ", "out-file", "invoke-")


def run_powershell(
    call: Call, text: str, scope: Scope | None = None, arguments: Sequence[str] = (), script: str = ""
) -> None:
    """Judge the text as a new PowerShell process would run it. `script` is the file that it is from, if any."""
    walker = Walker(call, Session(scope or call.scope))
    given = [Argument(word[1:], None) if word.startswith("-") else Argument("", [word]) for word in arguments]
    call.output = text_of([*walker.run_text(text, given, script), ""], "\n")


class Walker(Evaluator):
    def __init__(self, call: Call, session: Session) -> None:
        super().__init__(call, session)
        self.loads_environment = False  # the statement reads a file only to set variables, as `source .env` does
        self._running: list[syntax.Block] = []

    def run_text(self, text: str, arguments: list[Argument], script: str = "", is_dotted: bool = True) -> Value:
        self.budget.characters.spend(len(text))
        if traces.starts_fetched(text):
            self.call([]).runs_unread_text()
        body = Parser(text.removeprefix("\ufeff").replace("\r\n", "\n"), self.budget).statements()
        if script:
            path = self.call([]).path(script)
            self.session.values |= {"psscriptroot": [parent(path)], "pscommandpath": [path]}
            self.session.values["myinvocation"] = [{"mycommand": [{"path": [path], "definition": [path]}]}]
        return self.invoke(syntax.Block(body), arguments, is_dotted=is_dotted)

    def statement(self, node: Node, piped: Value | None) -> Value:
        if isinstance(node, syntax.Command):
            return self._command(node, piped)
        if isinstance(node, (syntax.Pipeline, syntax.Loop)):
            return self._stream(node)
        if isinstance(node, syntax.Redirected):
            return self._redirected(node, piped)
        if isinstance(node, syntax.Chain):
            return self._chain(node)
        if isinstance(node, syntax.Choice):
            return self._choice(node)
        if isinstance(node, syntax.Assignment):
            self._assign(node.target, node.operator, self.value(node.value), node.value)
        elif isinstance(node, syntax.Function):
            self.session.functions[node.name] = node.block
        elif isinstance(node, syntax.Exit):
            value = self.value(node.value)
            self.session.has_left = True
            return value if node.keyword == "return" else []
        return [UNKNOWN] if isinstance(node, syntax.TypeName) else []

    def _assign(self, target: Node, operator: str, value: Value, written: Node) -> None:
        if isinstance(target, syntax.Unary):  # `[string]$name`
            self._assign(target.operand, operator, value, written)
        elif isinstance(target, syntax.Series):
            for index, each in enumerate(target.steps):
                self._assign(each, operator, value[index : index + 1] or made_from(value), written)
        elif isinstance(target, syntax.Variable):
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
        source, was_loading = node.source.lower(), self.loads_environment
        sets_variables = any(word in source for word in _SETS_VARIABLES) and ("env:" in source or "environ" in source)
        self.loads_environment = sets_variables and not any(word in source for word in _SHOWS)
        if isinstance(node, syntax.Loop):
            output = self.for_each(self.value(node.items), node.body, node.variable)
        else:
            output = self.value(node.stages[0])
            for stage in node.stages[1:]:
                output = self.value(stage, output)
        self.loads_environment = was_loading
        return output

    def for_each(self, items: Value, body: Node, variable: str = "_") -> Value:
        if len(items) > COUNTED_ROUNDS and all(text.isdecimal() for text in texts(items)):
            items = [UNKNOWN]
        output: Value = []
        outer, had_left = self.session.get("_"), self.session.has_left
        for item in items:
            self.budget.commands.spend()
            self.session.assign(variable, [item])
            if item == UNKNOWN:  # it may stand for no round at all
                with self.outer.branch():
                    output += self.value(body)
            else:
                output += self.value(body)
        self.session.assign("_", outer)
        self.session.has_left = had_left
        return output

    def where(self, items: Value, condition: Node, variable: str = "_") -> Value:
        self.for_each(items, condition, variable)  # for what the condition itself does
        return [self._narrowed(item, condition, variable) for item in items]

    def _narrowed(self, item: object, condition: Node, variable: str) -> object:
        source = source_of(item)
        if isinstance(source, Listing):
            return source.narrowed(as_test(condition, variable, self.value))
        return UNKNOWN if isinstance(source, Processes) and picks_one_command(condition) else item

    def _choice(self, choice: syntax.Choice) -> Value:
        output: Value = []
        session, outcomes = self.session, []
        for condition, body in choice.clauses:
            self.budget.commands.spend()
            if condition:
                self.value(condition)
            self.session = session.copy()
            if condition:
                self._assume(condition)
            with self.outer.branch():
                output += self.value(body)
            outcomes.append(self.session)
            self.session = session
            if condition and outcomes[-1].has_left:  # `if (...) { continue }`
                self._assume(syntax.Unary("-not", condition))
        has_else = bool(choice.clauses) and choice.clauses[-1][0] is None
        session.merge(outcomes if has_else else [*outcomes, session.copy()])
        return output

    def _assume(self, condition: Node) -> None:
        """Under `if ($_.Name -eq 'bin')`, `$_` stands for fewer files."""
        for name, value in list(self.session.values.items()):
            if len(value) == 1 and source_of(value[0]) and syntax.mentions(condition, name):
                self.session.values[name] = [self._narrowed(value[0], condition, name)]

    def _chain(self, chain: syntax.Chain) -> Value:
        after_failure = self.outer.branch()  # made now, so that it counts on nothing that the chain saves
        output = list(self.value(chain.first))
        successes = next((at for at, (operator, _) in enumerate(chain.rest) if operator == "||"), len(chain.rest))
        with self.outer.branch():
            for _, step in chain.rest[:successes]:
                output += self.value(step)
        if chain.rest[successes:]:
            with after_failure:
                for _, step in chain.rest[successes:]:
                    output += self._choice(syntax.Choice([(syntax.Series([]), step)]))
        return output

    def _redirected(self, node: syntax.Redirected, piped: Value | None) -> Value:
        output = self.value(node.body, piped)
        for operator, target in node.redirects:
            takes_output = operator[0] in ">1*"
            name, self.source = self.text(target), node.source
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
        self.source = command.source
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
        return [Argument("", [item]) for item in value]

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
        if name.lower().endswith(".ps1") and (text := call.content(file_path(call, name))) != UNKNOWN:
            self.run_text(text, arguments, file_path(call, name), is_dotted)
        for block in Invocation(self, call, name, arguments, piped).blocks:  # `pwsh { ... }`, `Describe x { ... }`
            self.invoke(block, [])
        return list(traces.lines(run_program(call, [name, *words])))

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
        return output

    def _bind(self, block: syntax.Block, arguments: list[Argument], piped: Value) -> None:
        steps = [step.steps if isinstance(step, syntax.Series) else [step] for step in block.body.steps]
        declared = [step for group in steps for step in group if isinstance(step, syntax.Declaration)]
        self.budget.characters.spend(len(declared) * (len(arguments) + 1) * 8)
        switches = " ".join(each.name for each in declared if each.is_switch)
        given = Parameters(arguments, " ".join(each.name for each in declared if not each.is_switch), "", switches)
        self.session.values["args"] = given.rest
        if piped:
            self.session.values |= {"input": piped, "_": piped}
        for each in declared:
            unset: Value = ["False"] if each.is_switch else piped or [UNKNOWN]
            default = self.value(each.default) if each.default else unset
            self.session.values[each.name] = given.bound.get(each.name, default)
