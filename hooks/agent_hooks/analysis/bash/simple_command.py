"""What bash does for one command before its program starts: arguments, assignments and redirects."""

from __future__ import annotations

from ...model.effects import UNKNOWN, Overwrite, Read, Write
from .. import traces
from . import syntax
from .builtins import DECLARATIONS
from .parser import Parser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...model.effects import Effect
    from ..call import Call
    from ..command_line import CommandLine
    from .expand import Expander
    from .syntax import Word

_LOAD_VARIABLES = ("export", "eval", "source", ".", "env")
_PICK_VALUES = ("grep", "rg", "sed", "awk", "jq", "yq")
_SHOW_NO_INPUT = ("wc", "sha256sum", "sha1sum", "shasum", "md5sum", "md5", "cksum")


def arguments(words: list[Word], expander: Expander, line: CommandLine) -> list[str]:
    argv: list[str] = []
    for word in words:
        program = argv[0] if argv else ""
        if program in DECLARATIONS and syntax.is_assignment(word):
            assign(word, expander, line)
        elif _loads_variables(program, word, is_last=word is words[-1]):
            with line.withholding(lambda effect: isinstance(effect, Read)):
                argv += expander.fields(word)
        else:
            argv += expander.fields(word)
    return argv


def _loads_variables(program: str, word: Word, is_last: bool) -> bool:
    """`export $(cat .env)` uses the file without showing it, as `source .env` does. `env` with no command shows it."""
    return (
        program in _LOAD_VARIABLES and isinstance(word[0], syntax.Substitution) and not (program == "env" and is_last)
    )


def assign(word: Word, expander: Expander, line: CommandLine) -> None:
    variables, last = expander.shell.variables, word[-1]
    if isinstance(last, syntax.Array):
        name = expander.text(word[:-1]).partition("=")[0]
        values = [field for item in last.items for field in expander.fields(item)]
        if name.endswith("+"):
            values = variables.get(name[:-1], [UNKNOWN]) + values
    else:
        # `URL=$(grep URL .env)` picks a value out without showing it.
        with line.withholding(_picks_a_value) as reads:
            name, _, text = traces.partition(expander.text(word), "=")
        earlier = variables.get(name[:-1], [UNKNOWN])[:1] if name.endswith("+") else []
        held = [traces.standing_for(traces.HeldReads(reads))] if reads else []
        values = [traces.concat([UNKNOWN, *held] if "[" in name else [*earlier, text, *held])]
    line.budget.characters.spend(sum(map(len, values)))
    variables[name.rstrip("+").partition("[")[0]] = values


def _picks_a_value(effect: Effect) -> bool:
    return isinstance(effect, Read) and bool(effect.argv) and effect.argv[0] in _PICK_VALUES


def report_unparsed(call: Call, error: syntax.ParseError) -> str:
    call.risk("exec.unparsed", f"it cannot be parsed as bash ({error})")
    return UNKNOWN


class Redirection:
    """Where one command's input comes from, and its output goes."""

    def __init__(self, call: Call, expander: Expander) -> None:
        self._call = call
        self._expander = expander
        self._output_files: dict[str, bool] = {}  # each path, and whether it is appended to

    def open(self, redirects: list[syntax.Redirect]) -> None:
        call = self._call
        for redirect in redirects:
            if redirect.operator == "<<<":
                call.stdin = traces.concat([self._expander.text(redirect.target), "\n"])
            elif redirect.operator.startswith("<<"):
                call.stdin = self._heredoc(redirect)
            else:
                for target in self._expander.fields(redirect.target):
                    self._open_file(redirect, target)
        call.muted = list(self._output_files) == ["/dev/null"]

    def _open_file(self, redirect: syntax.Redirect, target: str) -> None:
        call, operator = self._call, redirect.operator
        if operator.endswith("&") and (not target.strip("0123456789-") or target == UNKNOWN):
            return  # another descriptor
        shell = call.inner(())  # it is the shell that opens the file, and no rule for the program covers that
        if operator.startswith("<"):
            if call.name in _SHOW_NO_INPUT:
                shell.probe(target)
            else:
                shell.read(target)
            call.stdin = shell.content(target)
        if operator == "<>" or (">" in operator and redirect.descriptor not in ("", "1")):
            shell.write(target, append=operator != ">")
        elif ">" in operator:
            shell.affect(Write if ">>" in operator else Overwrite, [target])
            self._output_files[call.path(target)] = ">>" in operator

    def _heredoc(self, redirect: syntax.Redirect) -> str:
        if any(isinstance(part, syntax.Quoted) for part in redirect.target):
            return redirect.heredoc
        try:
            return self._expander.text(Parser(redirect.heredoc, self._call.budget).interpolated())
        except syntax.ParseError as error:
            return report_unparsed(self._call.inner(()), error)

    def deliver(self, output: str) -> str:
        """What is left for the next command to read."""
        for path, appends in self._output_files.items():
            self._call.disk.write(path, output, appends)
        return "" if self._output_files else output
