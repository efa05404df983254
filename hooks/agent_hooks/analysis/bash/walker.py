"""Follows a command's control flow as bash would. Each step takes its standard input and returns its output."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from ...support.limits import COUNTED_ROUNDS
from .. import traces
from ..call import Call
from ..command_line import CommandLine
from ..scope import Scope
from . import builtins, syntax
from .expand import Expander
from .parser import parse
from .shell import Function, Shell
from .simple_command import Redirection, arguments, as_text_of, assign, note_pipes, report_unparsed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...model.effects import Effect
    from ...model.scripts import ScriptLine
    from .syntax import Node

# What follows one of these and `&&` counts as sure to run.
_TAKEN_TO_SUCCEED = (["cd"], ["pushd"], ["mkdir"], ["echo"], ["true"], ["git", "add"])
# These are run to decide. After any other command and `&&`, a `cd` or an assignment is taken to happen.
_TESTS = (["["], ["test"], ["grep"], ["which"], ["type"], ["command", "-v"], ["cmp"], ["git", "diff"])
_KEEP_THEIR_ASSIGNMENTS = ("read", "cd", "eval")


def effects_of_command(command: str, cwd: str, project_root: str, wrappers: Sequence[str] = ()) -> list[Effect]:
    line = CommandLine(project_root, wrappers, run_script)

    def walk(text: str) -> str:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\0", "")
        return run_script(line, text, Scope.initial(cwd), "")

    return line.effects_of(command, walk)


def run_script(line: CommandLine, text: str, scope: Scope, stdin: str) -> str:
    line.budget.characters.spend(len(text))
    try:
        script = parse(text, line.budget)
    except syntax.ParseError as error:
        return report_unparsed(Call(line, (), scope, "", text), error)
    walker = Walker(line)
    shell = scope if isinstance(scope, Shell) else Shell(scope)
    if shell is not scope:
        shell.variables.pop("-", None)  # a new shell has options of its own
    if line.place:
        from .script_walker import ScriptWalker

        walker = ScriptWalker(line, line.place, is_its_own_text=text == line.place.script.text)
    with line.budget.one_level_deeper():
        output = walker.enclosed(script, shell, stdin)
    if shell.has_exited:  # to be safe, what follows `source script` is judged even if the script exits
        shell.has_left = shell.has_exited = False
    return output


class Walker:
    def __init__(self, line: CommandLine) -> None:
        self._line = line

    def place_of(self, offset: int) -> ScriptLine | None:
        return None

    def walk(self, node: Node, shell: Shell, stdin: str) -> str:
        self._line.budget.commands.spend()
        if isinstance(node, syntax.Command):
            self._line.place = self.place_of(node.offset)
            return self._command(node, shell, stdin)
        if isinstance(node, syntax.Series):
            return traces.concat([self.walk(step, shell, stdin) for step in node.steps])
        if isinstance(node, syntax.Chain):
            return self._chain(node, shell, stdin)
        if isinstance(node, syntax.Pipeline):
            return self._pipeline(node, shell, stdin)
        if isinstance(node, syntax.Negated):
            return self.walk(node.body, shell, stdin)
        if isinstance(node, syntax.Subshell):
            return self._subshell(node, shell, stdin)
        if isinstance(node, syntax.Choice):
            return self._choice(node, shell, stdin)
        if isinstance(node, syntax.Redirected):
            self._line.place = self.place_of(node.offset)
            call = Call(self._line, (), shell.copy(), stdin, node.source)
            redirection = Redirection(call, self._expander(shell, stdin))
            redirection.open(node.redirects)
            return redirection.deliver(self.walk(node.body, shell, call.stdin))
        if isinstance(node, syntax.ForLoop):
            return self._for(node, shell, stdin)
        if isinstance(node, syntax.WhileLoop):
            return self._while(node, shell, stdin)
        if isinstance(node, syntax.Function):
            shell.functions[node.name] = Function(node.body, self)
        elif isinstance(node, syntax.Test):
            texts = [self._expander(shell, stdin).text(word) for word in node.words]
            Call(self._line, ["test", *texts], shell, stdin, "").act_as("test", *texts)
        return ""

    def enclosed(self, body: Node, shell: Shell, stdin: str) -> str:
        """A script, a function or a round of a loop, which `exit`, `return` or `break` may end early."""
        saves, was_certain = self._line.saves, self._line.is_certain
        had_left, may_have_left = shell.has_left, shell.may_have_left
        shell.may_have_left = False
        output = self.walk(body, shell, stdin)
        if shell.may_have_left:
            self._line.forget_saves_since(saves)
        self._line.is_certain = was_certain
        shell.has_left, shell.may_have_left = had_left or shell.has_exited, may_have_left
        return output

    def _pipeline(self, pipeline: syntax.Pipeline, shell: Shell, stdin: str) -> str:
        first_effect = len(self._line.effects)
        if any(all(starts_with(stage, [name]) for stage in pipeline.stages) for name in shell.running_functions):
            Call(self._line, (), shell, "", "").risk("system.change", "it is a fork bomb")
        for stage in pipeline.stages:
            stdin = self.enclosed(stage, shell.copy(), stdin)
        note_pipes(pipeline.stages, self._line, first_effect)
        return stdin

    def _subshell(self, node: syntax.Subshell, shell: Shell, stdin: str) -> str:
        saves = self._line.saves
        output = self.enclosed(node.body, shell.copy(), stdin)
        if node.in_background:  # `git stash &` may not have finished when the next command runs
            self._line.forget_saves_since(saves)
        return output

    def _chain(self, chain: syntax.Chain, shell: Shell, stdin: str) -> str:
        line, links = self._line, list(chain.links)
        saves_before = line.saves
        previous = chain.first
        outputs = [self.walk(previous, shell, stdin)]
        while links and links[0].after_success and _is_taken_to_succeed(previous):
            previous = links.pop(0).command
            outputs.append(self.walk(previous, shell, stdin))
        sure_saves = saves_before if isinstance(previous, syntax.Negated) else line.saves
        if_a_test_fails = []
        with line.branch(sure_saves):
            for link in links:
                if link.after_success:
                    if _is_a_test(previous):
                        if_a_test_fails.append(shell.copy())
                    outputs.append(self.walk(link.command, shell, stdin))
                else:
                    line.forget_saves_since(sure_saves)
                    outcome = shell.copy()
                    with line.branch(saves_before):
                        fallback = self.walk(link.command, outcome, stdin)
                    # In `git rev-parse --show-toplevel || pwd`, a known output on the left means that it succeeded.
                    has_succeeded = link is links[0] and outputs[-1] and UNKNOWN not in outputs[-1]
                    outputs.append("" if has_succeeded and UNKNOWN not in fallback else fallback)
                    shell.merge([outcome, shell.copy()])
                if isinstance(link.command, syntax.Negated):
                    line.forget_saves_since(sure_saves)
                previous = link.command
        if links and shell.has_left:  # an `exit` after `&&` is only a possibility
            shell.has_left, shell.may_have_left = False, True
        if if_a_test_fails:
            shell.merge([shell.copy(), *if_a_test_fails])
        line.is_certain &= not shell.may_have_left
        return traces.concat(outputs)

    def _choice(self, choice: syntax.Choice, shell: Shell, stdin: str) -> str:
        line = self._line
        if_failed = line.saves
        outputs = [self.walk(choice.condition, shell, stdin)]
        in_first, in_others = line.saves, if_failed
        if isinstance(choice.condition, syntax.Negated):
            in_first, in_others = in_others, in_first
        outcomes = [shell.copy() for _ in choice.branches]
        for index, (body, outcome) in enumerate(zip(choice.branches, outcomes)):
            with line.branch(in_others if index else in_first):
                outputs.append(self.walk(body, outcome, stdin))
        shell.merge(outcomes)
        line.is_certain &= not shell.may_have_left
        return traces.concat(outputs)

    def _for(self, loop: syntax.ForLoop, shell: Shell, stdin: str) -> str:
        expander, outputs = self._expander(shell, stdin), []
        values = [field for word in loop.words for field in expander.fields(word)]
        if len(values) > COUNTED_ROUNDS and all(value.isdecimal() for value in values):
            values = [UNKNOWN]
        for value in values:
            shell.variables[loop.name] = [traces.plain_copy(value)]
            if UNKNOWN in value:  # it may stand for no round at all
                if_none = shell.copy()
                with self._line.branch():
                    outputs.append(self.enclosed(loop.body, shell, stdin))
                shell.merge([shell.copy(), if_none])
            else:
                outputs.append(self.enclosed(loop.body, shell, stdin))
        return traces.concat(outputs)

    def _while(self, loop: syntax.WhileLoop, shell: Shell, stdin: str) -> str:
        lines = traces.lines(stdin) if starts_with(loop.condition, ["read"]) else []
        outputs = []
        for text in lines or [stdin]:
            saves = self._line.saves  # `until` runs its body after a failure
            outputs.append(self.walk(loop.condition, shell, text))
            if_no_round = shell.copy()
            with self._line.branch(saves):
                outputs.append(self.enclosed(loop.body, shell, text))
            if not lines or UNKNOWN in text:
                shell.merge([shell.copy(), if_no_round])
        return traces.concat(outputs)

    def _expander(self, shell: Shell, stdin: str) -> Expander:
        line = self._line

        def substitute(part: syntax.Substitution) -> str:
            with line.budget.one_level_deeper():
                if isinstance(part.body, str):
                    return run_script(line, part.body, shell.copy(), stdin)
                output = self.enclosed(part.body, shell.copy(), stdin)
            if part.opener == "$":
                return output
            pipe = f"/dev/fd/{62 + line.disk.new_number()}"
            line.disk.write(pipe, output)
            return pipe

        return Expander(shell, line.budget, substitute)

    def _command(self, command: syntax.Command, shell: Shell, stdin: str) -> str:
        expander, place = self._expander(shell, stdin), self._line.place
        if command.words[:1] == [["local"]]:
            for name in (word[0].partition("=")[0] for word in command.words[1:] if isinstance(word[0], str)):
                shell.hidden_by_locals.setdefault(name, shell.variables.get(name))
        argv = arguments(command.words, expander, self._line)
        self._line.place = place  # a substitution has moved it
        call = Call(self._line, argv, shell, stdin, command.source)
        redirection = Redirection(call, expander)
        redirection.open(command.redirects)
        if argv and command.assignments and argv[0] not in _KEEP_THEIR_ASSIGNMENTS:
            shell = call.scope = shell.copy()  # `A=1 program` sets A for that program alone
        for word in command.assignments:
            assign(word, self._expander(shell, stdin), self._line)
        if not argv:
            output = call.stdin if command.redirects else ""  # `$(< file)`
        elif argv[0] in shell.functions and argv[0] not in shell.running_functions:
            output = self._call_function(call, shell)
        else:
            output = builtins.carry_out(call, shell)
            if len(argv) == 2 and argv[0] == "cat":
                output = as_text_of(call.path(argv[1]), output)
        return redirection.deliver(output)

    def _call_function(self, call: Call, shell: Shell) -> str:
        name = call.argv[0]
        outer_arguments, outer_functions = shell.variables.get("@", [UNKNOWN]), shell.running_functions
        shell.variables["@"], shell.running_functions = call.args, (*outer_functions, name)
        function, outer_hidden = shell.functions[name], shell.hidden_by_locals
        shell.hidden_by_locals, traps_before = {}, len(self._line.at_exit)
        with self._line.budget.one_level_deeper():
            output = function.walker.enclosed(function.body, shell, call.stdin)
        # A name that only a local had is now unknown. But a trap that the function has set will find it empty.
        gone = [] if len(self._line.at_exit) > traps_before else [UNKNOWN]
        if not shell.has_exited:
            shell.variables.update({name: value or gone for name, value in shell.hidden_by_locals.items()})
        shell.hidden_by_locals, self._line.place = outer_hidden, call.origin.place
        shell.variables["@"], shell.running_functions = outer_arguments, outer_functions
        return output


def starts_with(node: Node, words: list[str]) -> bool:
    if isinstance(node, syntax.Series) and node.steps:
        node = node.steps[0]
    elif isinstance(node, syntax.Chain):
        node = node.first
    return isinstance(node, syntax.Command) and node.words[: len(words)] == [[word] for word in words]


def _is_a_test(node: Node) -> bool:
    return isinstance(node, (syntax.Test, syntax.Negated)) or any(starts_with(node, words) for words in _TESTS)


def _is_taken_to_succeed(node: Node) -> bool:
    return isinstance(node, syntax.Command) and any(starts_with(node, words) for words in _TAKEN_TO_SUCCEED)
