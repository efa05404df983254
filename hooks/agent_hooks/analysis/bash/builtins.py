"""The builtins that change the shell itself. Those that are programs too, such as `echo`, are under programs/."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from .. import traces
from ..options import is_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..call import Call
    from .shell import Shell

DECLARATIONS = ("export", "local", "declare", "typeset", "readonly")


def carry_out(call: Call, shell: Shell) -> str:
    """Bash looks among its builtins first, then for a program."""
    builtin = _BUILTINS.get(call.argv[0])
    if builtin is None:
        return call.carry_out()
    call.output = ""
    return call.carry_out(lambda call: builtin(call, shell))


def _do_nothing(call: Call, shell: Shell) -> None:
    pass


def _leave(call: Call, shell: Shell) -> None:
    shell.has_left = True


def _set(call: Call, shell: Shell) -> None:
    for option, following in zip(call.args, [*call.args[1:], ""]):
        if option == "--":
            break
        if option.startswith(("-", "+")) and ("u" in option or following == "nounset"):
            shell.variables["-"] = ["u"] if option.startswith("-") else []  # of the options in `$-`, only `u` matters
    if "--" in call.args:
        shell.variables["@"] = call.args[call.args.index("--") + 1 :]


def _shift(call: Call, shell: Shell) -> None:
    arguments = shell.variables.get("@", [UNKNOWN])
    if not call.args or is_count(call.args[0]):
        count = int(call.args[0]) if call.args else 1
        shell.variables["@"] = arguments[count:] or ([UNKNOWN] if UNKNOWN in arguments else [])
    elif shell.text("OPTIND") != "1":  # after `getopts` the options are gone already
        shell.variables["@"] = [UNKNOWN]


def _cd(call: Call, shell: Shell) -> None:
    operands = call.options().operands
    target = operands[0] if operands else shell.text("HOME")
    if target == "-":
        shell.change_folder(shell.text("OLDPWD") or UNKNOWN)
    else:
        shell.change_folder(call.path(target))


def _pushd(call: Call, shell: Shell) -> None:
    shell.pushed_folders.append(shell.cwd)
    _cd(call, shell)


def _popd(call: Call, shell: Shell) -> None:
    shell.change_folder(shell.pushed_folders.pop() if shell.pushed_folders else UNKNOWN)


def _declare(call: Call, shell: Shell) -> None:
    """The walker has already made the plain assignments; these are the quoted or computed ones."""
    for operand in call.options().operands:
        name, equals, value = traces.partition(operand, "=")
        if equals:
            shell.variables[name] = [value]
        if UNKNOWN in name:
            _note_unread_variables(shell)


def _note_unread_variables(shell: Shell) -> None:
    from ...model.scripts import MORE_VARIABLES

    shell.variables[MORE_VARIABLES] = [UNKNOWN]


def _unset(call: Call, shell: Shell) -> None:
    for name in call.options().operands:
        shell.variables[name] = []


def _read(call: Call, shell: Shell) -> None:
    options = call.options("-d -n -N -p -t -u -a")
    text = call.stdin or UNKNOWN
    if options.has("-a"):
        shell.variables[options.value("-a")] = traces.lines(text)
        return
    names = options.operands or ["REPLY"]
    line = traces.partition(text, "\n")[0]
    values = traces.pieces_of(line, line.split(None, len(names) - 1))
    for index, name in enumerate(names):
        shell.variables[name] = [values[index] if index < len(values) else UNKNOWN]


def _mapfile(call: Call, shell: Shell) -> None:
    shell.variables["".join(call.options("-d -n -s -u").operands)] = traces.lines(call.stdin or UNKNOWN)


def _printf(call: Call, shell: Shell) -> None:
    from ..programs.printers import printf

    options = call.options("-v", in_order=True)
    printf(call, options.operands)
    if options.has("-v"):
        shell.variables[options.value("-v")] = [call.output]
        call.output = ""


def _eval(call: Call, shell: Shell) -> None:
    call.run_bash(traces.concat(call.args, " "), shell)
    if any(UNKNOWN in arg for arg in call.args):
        _note_unread_variables(shell)


def _trap(call: Call, shell: Shell) -> None:
    operands = call.options(in_order=True).operands
    if operands[1:] == ["RETURN"]:  # it sees the function's own variables, which are gone at the exit
        call.run_bash(operands[0], shell.copy())
    elif len(operands) > 1:
        call.run_bash_at_exit(operands[0], shell.latest)  # so it sees the variables that are set after it


def _source(call: Call, shell: Shell) -> None:
    if not call.args:
        return
    file, *arguments = call.args
    to_restore = {"BASH_SOURCE": shell.variables.get("BASH_SOURCE", [UNKNOWN])}
    if arguments:
        to_restore["@"] = shell.variables.get("@", [UNKNOWN])
        shell.variables["@"] = arguments
    call.run_bash_file(file, shell)
    shell.variables.update(to_restore)
    call.run_file(call.args)


def _command(call: Call, shell: Shell) -> None:
    options = call.options(in_order=True)
    if options.has("-v -V"):
        call.output = UNKNOWN
    elif options.operands:
        call.output = carry_out(call.inner(options.operands), shell)


_BY_NAMES: dict[str, Callable[[Call, Shell], None]] = {
    "shopt wait umask": _do_nothing,
    "exit return break continue": _leave,
    "set": _set,
    "shift": _shift,
    "cd": _cd,
    "pushd": _pushd,
    "popd": _popd,
    " ".join(DECLARATIONS): _declare,
    "unset": _unset,
    "read": _read,
    "mapfile readarray": _mapfile,
    "printf": _printf,
    "eval": _eval,
    "trap": _trap,
    "source .": _source,
    "command builtin noglob nocorrect": _command,
}
_BUILTINS = {name: builtin for names, builtin in _BY_NAMES.items() for name in names.split()}
