"""`find` and `fd`: their command lines. search.py looks their matches up."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from .. import traces
from ..search import EXECUTES, Search, Term, as_extended

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_BSD_OPTIONS = "EHLPXdsx"  # before the folders, alone or in a cluster
_WITHOUT_VALUE = (
    *("-depth", "-d", "-xdev", "-x", "-mount", "-follow", "-true", "-false", "-empty", "-prune", "-quit", "-ls"),
    *("-print", "-print0", "-delete", "-readable", "-writable", "-executable", "-nouser", "-nogroup"),
)
_FD_EXECUTES = ("-x", "-X", "--exec", "--exec-batch")


def find(call: Call) -> None:
    _find(call, call.args)


def _find(call: Call, args: list[str]) -> None:
    words = [word for word in reversed(args) if word not in ("-H", "-L", "-P", "-E")]
    options, roots = _take_start(words)
    expression = _parse(call, words)
    if "-regextype" not in args and "-E" not in args and "E" not in options:
        for leaf in expression.leaves():
            if leaf.name == "-regex":
                leaf.args = [as_extended(pattern) for pattern in leaf.args]
    actions = [leaf for leaf in expression.leaves() if leaf.name in ("-delete", "-print", "-print0", *EXECUTES)]
    if not actions:
        actions = [Term("-print")]
        expression = Term("and", terms=[expression, *actions])
    printed = []
    for action in actions:
        match = _disposable_name(call, args) or traces.standing_for(Search(call, roots or ["."], expression, action))
        if action.name == "-delete":
            call.delete(match)
        elif action.name in EXECUTES:
            with call.branch():
                call.run([traces.replace(arg, "{}", match) for arg in action.args], call.child_scope())
        else:
            printed += [match, "\n"]
    call.output = traces.concat(printed) or UNKNOWN


def _disposable_name(call: Call, args: list[str]) -> str:
    """Another machine cannot be searched from here, but a name such as `__pycache__` says enough."""
    if not call.scope.remote or "-name" not in args[:-1] or not {"-o", "-or", ",", "!", "-not"}.isdisjoint(args):
        return ""
    from .elsewhere import is_disposable

    name = args[args.index("-name") + 1]
    return name if is_disposable(name) else ""


def _take_start(words: list[str]) -> tuple[str, list[str]]:
    """The option letters and the folders. `words` is reversed, so that the next one is popped from its end."""
    options, roots = "", []
    while words:
        word = words[-1]
        if word in ("-f", "-D") and len(words) > 1:  # BSD's way to name a folder, and GNU's debug flags
            option, value = words.pop(), words.pop()
            if option == "-f":
                roots.append(value)
        elif word.startswith("-") and not roots and (not word[1:].strip(_BSD_OPTIONS) or word.startswith(("-O", "--"))):
            options += words.pop()
        elif word.startswith(("-", "(", "!")):
            break
        else:
            roots.append(words.pop())
    return options, roots


def _parse(call: Call, words: list[str]) -> Term:
    alternatives: list[list[Term]] = [[]]
    negated = False
    while words and (word := words.pop()) != ")":
        if word in ("-o", "-or", ","):
            alternatives.append([])
        elif word in ("!", "-not"):
            negated = not negated
        elif word not in ("-a", "-and"):
            with call.budget.one_level_deeper():
                term = _parse(call, words) if word == "(" else Term(word, _arguments(word, words))
            alternatives[-1].append(Term("not", terms=[term]) if negated else term)
            negated = False
    return Term("or", terms=[Term("and", terms=terms) for terms in alternatives])


def _arguments(name: str, words: list[str]) -> list[str]:
    if name not in EXECUTES:
        return [words.pop()] if words and name not in _WITHOUT_VALUE else []
    args: list[str] = []
    while words:
        word = words.pop()
        if word == ";" or (word == "+" and args[-1:] == ["{}"]):
            break
        args.append(word)
    return args


def fd(call: Call) -> None:
    """Rewritten as the `find` that it stands for; its pattern is taken as plain text."""
    split = next((index for index, arg in enumerate(call.args) if arg in _FD_EXECUTES), len(call.args))
    options = call.options("-e -t -d -E --extension --type --max-depth --exclude", args=call.args[:split])
    pattern, *roots = options.operands or [""]
    words = [*(roots or ["."]), "-mindepth", "1"]
    if not options.has("-H -u --hidden"):
        words += ["-name", ".*", "-prune", "-o"]
    if not options.has("-g --glob"):
        pattern = "*" + pattern.strip("^$.").replace("\\", "") + "*"
    words += ["-name", pattern]
    if extension := options.value("-e --extension"):
        words += ["-name", f"*.{extension}"]
    command = call.args[split + 1 :]
    if command and not any("{}" in word for word in command):
        command.append("{}")
    _find(call, words + (["-exec", *command, ";"] if command else ["-print"]))
