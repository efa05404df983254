"""What bash does for one command before its program starts: arguments, assignments and redirects."""

from __future__ import annotations

from ...model.effects import UNKNOWN, Overwrite, Read, Run, Write
from .. import traces
from ..targets import normalised
from . import syntax
from .builtins import DECLARATIONS
from .parser import Parser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...model.effects import Effect
    from ..call import Call
    from ..command_line import CommandLine
    from .expand import Expander
    from .syntax import Word

_MOST_FOLLOWED = 10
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
    if argv[:1] == ["print"] and "print" not in expander.shell.functions:
        from .zsh_words import print_as_printf

        return print_as_printf(argv[1:])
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


def note_pipes(stages: list[syntax.Node], line: CommandLine, first_effect: int) -> None:
    """Tells each read in a pipeline which programs its text goes on to, for as long as it can go nowhere else."""
    withheld = [effect for withholding in line.withholdings for effect in withholding.effects[-_MOST_FOLLOWED:]]
    effects = line.effects[first_effect:] + [
        read for read in withheld if isinstance(read, Read) and not read.piped_through
    ]
    if not any(isinstance(effect, Read) for effect in effects):
        return
    by_stage: dict[int, list[Effect]] = {}  # by the identity of its text, since two stages may be spelled alike
    for effect in effects:
        by_stage.setdefault(id(effect.origin.source), []).append(effect)
    following: list[Sequence[str]] = []
    for stage in reversed(stages):
        own = by_stage.get(id(stage.source), []) if isinstance(stage, syntax.Command) else []
        programs = [effect.argv for effect in own if isinstance(effect, Run)]
        if not isinstance(stage, syntax.Command) or len(programs) != 1:
            following = []
            continue
        if any(">" in redirect.operator and redirect.descriptor != "2" for redirect in stage.redirects):
            following = []
        for effect in own:
            if isinstance(effect, Read) and (effect.argv or effect.piped_through):
                effect.piped_through = [*effect.piped_through, *following]
        following = [*programs, *following[:_MOST_FOLLOWED]]


def as_text_of(path: str, content: str) -> str:
    """Marks unknown content with its file, so that `cat setup.sh | sh` can read the script from disk."""
    is_on_disk = content == UNKNOWN and not traces.sources_of(content) and UNKNOWN not in path
    return traces.standing_for(traces.FileText(path)) if is_on_disk else content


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
            elif UNKNOWN in target:
                shell.read(target)
            else:
                read = Read(normalised(call.path(target)))
                read.piped_through = [call.argv]
                shell.add(read)
            call.stdin = as_text_of(call.path(target), shell.content(target))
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
