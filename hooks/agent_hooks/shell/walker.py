"""Follows a parsed command as the shell would, collecting effects instead of causing them."""

from __future__ import annotations

from ..effects import FETCHED, UNKNOWN, Effect
from ..errors import LimitError
from ..limits import COMMAND_CHARACTERS, COUNTED_ROUNDS, Budget
from . import programs, syntax
from .call import Call, HelpOnly
from .expand import Expander
from .parser import Parser, parse
from .scope import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .programs.find import Search
    from .syntax import Node, Word

_DECLARATIONS = ("export", "local", "declare", "typeset", "readonly")
_LOADS_VARIABLES = ("export", "eval", "source", ".", "env")
_PICKS_VALUES = ("grep", "rg", "sed", "awk", "jq", "yq")
_SHOWS_ARGUMENTS = ("echo", "printf", "cat", "tee")
_SHOWS_NO_INPUT = ("wc", "sha256sum", "sha1sum", "shasum", "md5sum", "md5", "cksum")


def shell_effects(command: str, cwd: str, project_root: str, wrappers: Sequence[str] = ()) -> list[Effect]:
    if len(command) > COMMAND_CHARACTERS:
        raise LimitError(f"the command is past the limit of {COMMAND_CHARACTERS:,} characters")
    walker = Walker(project_root, wrappers)
    text = command.removeprefix("\ufeff").replace("\r\n", "\n").replace("\0", "")
    try:
        walker.script(text, Scope.initial(cwd), "")
        for call, handler in walker.traps:
            call.run_script(handler)
    except RecursionError:
        raise LimitError("the command is past the nesting limit of the interpreter") from None
    return walker.effects


class Walker:
    """Each step takes the text on standard input and returns the text on standard output."""

    def __init__(self, project_root: str, wrappers: Sequence[str]) -> None:
        self.project_root = project_root
        self.wrappers = wrappers
        self.effects: list[Effect] = []
        self.budget = Budget()
        # What earlier parts of the command line have made, which the disk does not show yet.
        self.files: dict[str, str] = {}
        self.new_folders: set[str] = set()
        self.links: dict[str, str] = {}
        self.searches: dict[str, Search] = {}  # by the text that `find` printed
        self.traps: list[tuple[Call, str]] = []  # they run last, and see the variables set after them
        self._captured: dict[str, list[Effect]] = {}  # reads whose result went into a variable, by its stand-in value
        self._active_functions: set[str] = set()

    def script(self, text: str, scope: Scope, stdin: str) -> str:
        self.budget.spend("expanded characters", len(text))
        try:
            tree = parse(text, self.budget)
        except syntax.ParseError as error:
            return self._unparsed(text, scope, error)
        with self.budget:
            return self.walk(tree, scope, stdin)

    def _unparsed(self, text: str, scope: Scope, error: syntax.ParseError) -> str:
        Call(self, (), scope, "", text).risk("exec.unparsed", f"it cannot be parsed as bash ({error})")
        return UNKNOWN

    def walk(self, node: Node, scope: Scope, stdin: str) -> str:
        self.budget.spend("commands")
        if isinstance(node, syntax.Command):
            return self._command(node, scope, stdin)
        if isinstance(node, syntax.Series):
            return "".join([self.walk(step, scope, stdin) for step in node.steps])
        if isinstance(node, syntax.Pipeline):
            for stage in node.stages:
                stdin = self.walk(stage, scope.copy(), stdin)
            return stdin
        if isinstance(node, syntax.Subshell):
            return self.walk(node.body, scope.copy(), stdin)
        if isinstance(node, syntax.Choice):
            outcomes = [scope.copy() for _ in node.branches]
            outputs = [self.walk(branch, outcome, stdin) for branch, outcome in zip(node.branches, outcomes)]
            scope.merge(outcomes)
            return "".join(outputs)
        if isinstance(node, syntax.Redirected):
            call = Call(self, (), scope.copy(), stdin, node.source)
            files = self._redirect(call, node.redirects)
            return self._deliver(call, self.walk(node.body, scope, call.stdin), files)
        if isinstance(node, syntax.ForLoop):
            return self._for(node, scope, stdin)
        if isinstance(node, syntax.WhileLoop):
            return self._while(node, scope, stdin)
        if isinstance(node, syntax.Function):
            scope.functions[node.name] = node.body
        elif isinstance(node, syntax.Test):
            texts = [self._expander(scope, stdin).text(word) for word in node.words]
            programs.look_up("test")(Call(self, ["test", *texts], scope, stdin, ""))
        return ""

    def _for(self, loop: syntax.ForLoop, scope: Scope, stdin: str) -> str:
        expander, outputs = self._expander(scope, stdin), []
        values = [field for word in loop.words for field in expander.fields(word)]
        if len(values) > COUNTED_ROUNDS and all(value.isdecimal() for value in values):
            values = [UNKNOWN]
        for value in values:
            scope.variables[loop.name] = [value]
            outputs.append(self.walk(loop.body, scope, stdin))
        return "".join(outputs)

    def _while(self, loop: syntax.WhileLoop, scope: Scope, stdin: str) -> str:
        first = loop.condition.steps[:1] if isinstance(loop.condition, syntax.Series) else [loop.condition]
        reads_lines = any(isinstance(step, syntax.Command) and step.words[:1] == [["read"]] for step in first)
        rounds = (stdin.splitlines() if reads_lines else []) or [stdin]
        return "".join([self.walk(step, scope, line) for line in rounds for step in (loop.condition, loop.body)])

    def _expander(self, scope: Scope, stdin: str) -> Expander:
        def substitute(part: syntax.Substitution) -> str:
            with self.budget:
                if isinstance(part.body, str):
                    return self.script(part.body, scope.copy(), stdin)
                output = self.walk(part.body, scope.copy(), stdin)
            if part.opener == "$":
                return output
            pipe = f"/dev/fd/{63 + len(self.files)}"
            self.files[pipe] = output
            return pipe

        return Expander(scope, self.budget, substitute)

    def _command(self, command: syntax.Command, scope: Scope, stdin: str) -> str:
        expander = self._expander(scope, stdin)
        argv = self._arguments(command.words, expander)
        call = Call(self, argv, scope, stdin, command.source)
        files = self._redirect(call, command.redirects)
        call.muted = [path for path, _ in files] == ["/dev/null"]
        if argv and command.assignments and call.name not in ("read", "cd", "eval"):
            call.scope = scope.copy()  # `A=1 program` sets A for that program alone
        for word in command.assignments:
            self._assign(word, self._expander(call.scope, stdin))
        if not argv:
            output = call.stdin if command.redirects else ""  # `$(< file)`
        elif argv[0] in scope.functions and argv[0] not in self._active_functions:
            output = self._call_function(call)
        else:
            output = self.dispatch(call)
        return self._deliver(call, output, files)

    def _arguments(self, words: list[Word], expander: Expander) -> list[str]:
        argv: list[str] = []
        for word in words:
            if argv and argv[0] in _DECLARATIONS and syntax.is_assignment(word):
                self._assign(word, expander)
                continue
            start = len(self.effects)
            argv += expander.fields(word)
            if argv and argv[0] in _LOADS_VARIABLES and (word is not words[-1] or argv[0] != "env"):
                # `export $(cat .env)` uses the file without showing it, as `source .env` does.
                if isinstance(word[0], syntax.Substitution):
                    self.effects[start:] = [effect for effect in self.effects[start:] if effect.kind != "read"]
        return argv

    def _assign(self, word: Word, expander: Expander) -> None:
        variables, last, start = expander.scope.variables, word[-1], len(self.effects)
        name, _, text = expander.text(word[:-1] if isinstance(last, syntax.Array) else word).partition("=")
        earlier = variables.get(name.rstrip("+"), [UNKNOWN]) if name.endswith("+") else []
        if isinstance(last, syntax.Array):
            values = earlier + [field for item in last.items for field in expander.fields(item)]
        else:
            values = [UNKNOWN if "[" in name else "".join(earlier[:1]) + text + self._capture(start)]
        self.budget.spend("expanded characters", sum(map(len, values)))
        variables[name.rstrip("+").partition("[")[0]] = values

    def _capture(self, start: int) -> str:
        """`URL=$(grep URL .env)` picks a value out without showing it. The read counts once the value is shown."""
        picked = [e for e in self.effects[start:] if e.kind == "read" and e.argv and e.argv[0] in _PICKS_VALUES]
        if not picked:
            return ""
        self.effects[start:] = [effect for effect in self.effects[start:] if effect not in picked]
        stand_in = f"{UNKNOWN}v{len(self._captured)}{UNKNOWN}"
        self._captured[stand_in] = picked
        return stand_in

    def _call_function(self, call: Call) -> str:
        name, variables = call.argv[0], call.scope.variables
        outer_arguments, variables["@"] = variables.get("@", [UNKNOWN]), call.args
        self._active_functions.add(name)
        with self.budget:
            output = self.walk(call.scope.functions[name], call.scope, call.stdin)
        self._active_functions.discard(name)
        variables["@"] = outer_arguments
        return output

    def dispatch(self, call: Call) -> str:
        self.budget.spend("commands")
        call.add(Effect("run", call.name))
        if call.argv[0].startswith(FETCHED) or ("/" in call.argv[0] and call.content(call.argv[0]) == FETCHED):
            call.runs_unread_text()
        try:
            with self.budget:
                programs.look_up(call.name, self.wrappers)(call)
        except HelpOnly:
            pass
        if self._captured and (call.name in _SHOWS_ARGUMENTS or self.effects[-1].kind == "send"):
            given = "".join([*call.args, call.stdin])
            self.effects += [read for stand_in, reads in self._captured.items() if stand_in in given for read in reads]
        return call.output

    def _redirect(self, call: Call, redirects: list[syntax.Redirect]) -> list[tuple[str, bool]]:
        """Apply the redirects; returns the files that standard output goes to, and whether it appends."""
        expander, files = self._expander(call.scope, call.stdin), []
        shell = Call(self, (), call.scope, call.stdin, call.source)  # it is the shell that opens these files
        for redirect in redirects:
            operator = redirect.operator
            if operator == "<<<":
                call.stdin = expander.text(redirect.target) + "\n"
            elif operator.startswith("<<"):
                call.stdin = self._heredoc(redirect, expander)
            for target in [] if operator.startswith("<<") else expander.fields(redirect.target):
                if operator.endswith("&") and (not target.strip("0123456789-") or target == UNKNOWN):
                    continue
                if operator.startswith("<"):
                    shell.affect("probe" if call.name in _SHOWS_NO_INPUT else "read", [target])
                    call.stdin = shell.content(target)
                if ">" in operator:
                    shell.affect("write", [target])
                    if redirect.descriptor in ("", "1"):
                        files.append((call.path(target), operator.endswith(">>")))
        return files

    def _heredoc(self, redirect: syntax.Redirect, expander: Expander) -> str:
        if any(isinstance(part, syntax.Quoted) for part in redirect.target):
            return redirect.heredoc
        try:
            return expander.text(Parser(redirect.heredoc, self.budget).interpolated())
        except syntax.ParseError as error:
            return self._unparsed(redirect.heredoc, expander.scope, error)

    def _deliver(self, call: Call, output: str, files: list[tuple[str, bool]]) -> str:
        for path, appends in files:
            call.remember(path, output, appends)
        return "" if files else output
