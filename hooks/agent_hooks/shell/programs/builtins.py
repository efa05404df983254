"""Shell builtins, and the small programs whose output is a path."""

from __future__ import annotations

import os

from ...effects import FETCHED, UNKNOWN
from ...limits import COUNTED_ROUNDS
from ..escapes import unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_ECHO_FLAGS = ("-n", "-e", "-E", "-ne", "-en")


def harmless(call: Call) -> None:
    """It shows no file's content and changes nothing."""


def list_files(call: Call) -> None:
    """Its output is known when that is just the names it was given, as in `ls *.log | xargs rm`."""
    names = [arg for arg in call.args if not arg.startswith("-")]
    flags = "".join(arg for arg in call.args if arg.startswith("-"))
    if names and not flags.strip("-1adtr") and ("d" in flags or not any(map(call.is_folder, names))):
        call.output = "\n".join(names) + "\n"


def sequence(call: Call) -> None:
    if len(call.args) in (1, 2) and all(arg.isdecimal() and len(arg) < 10 for arg in call.args):
        first, last = map(int, ["1", *call.args][-2:])
        if last - first < COUNTED_ROUNDS:
            call.output = "".join(f"{number}\n" for number in range(first, last + 1))


def silent(call: Call) -> None:
    call.output = ""
    if call.name == "set" and "--" in call.args:
        call.scope.variables["@"] = call.args[call.args.index("--") + 1 :]


def change_folder(call: Call) -> None:
    scope, operands = call.scope, call.options().operands
    call.output = ""
    if call.name == "popd":
        scope.change_folder(scope.pushed.pop() if scope.pushed else UNKNOWN)
        return
    if call.name == "pushd":
        scope.pushed.append(scope.cwd)
    target = operands[0] if operands else scope.text("HOME")
    scope.change_folder(scope.text("OLDPWD") or UNKNOWN if target == "-" else call.path(target))


def declare(call: Call) -> None:
    """The walker has already made the plain assignments; these are the quoted or computed ones."""
    call.output = ""
    for name, equals, value in (operand.partition("=") for operand in call.options().operands):
        if equals or call.name == "unset":
            call.scope.variables[name] = [value] if equals else []


def read(call: Call) -> None:
    options = call.options("-d -n -N -p -t -u -a" if call.name == "read" else "-d -n -s -u")
    variables, text = call.scope.variables, call.stdin or UNKNOWN
    call.output = ""
    if call.name != "read" or options.has("-a"):
        variables[options.value("-a") or "".join(options.operands)] = text.splitlines()
        return
    names = options.operands or ["REPLY"]
    values = text.partition("\n")[0].split(None, len(names) - 1)
    for index, name in enumerate(names):
        variables[name] = values[index : index + 1] or [UNKNOWN]


def shift(call: Call) -> None:
    count = int(call.args[0]) if call.args and call.args[0].isdecimal() and len(call.args[0]) < 10 else 1
    call.scope.variables["@"] = call.scope.variables.get("@", [])[count:] or [UNKNOWN]
    call.output = ""


def test(call: Call) -> None:
    call.affect("probe", [path for flag, path in zip(call.args, call.args[1:]) if flag in ("-e", "-f")])
    call.output = ""


def echo(call: Call) -> None:
    first = next((index for index, arg in enumerate(call.args) if arg not in _ECHO_FLAGS), len(call.args))
    flags, words = "".join(call.args[:first]), call.args[first:]
    text = " ".join(words) + ("" if "n" in flags else "\n")
    call.output = unescape(text) if "e" in flags else text


def printf(call: Call) -> None:
    options = call.options("-v", in_order=True)
    template, *values = options.operands or [""]
    first, *directives = unescape(template).replace("%%", "\0").split("%")
    pieces = []
    for start in range(0, len(values) or 1, len(directives) or len(values) or 1):
        call.walker.budget.spend("expanded characters", len(template))
        pieces.append(first)
        for index, directive in enumerate(directives, start):
            directive = directive.lstrip("-+ #0123456789.")
            value = values[index] if index < len(values) else ""
            pieces += [unescape(value) if directive.startswith("b") else value, directive[1:]]
    call.output = "".join(pieces).replace("\0", "%")
    if options.has("-v"):
        call.scope.variables[options.value("-v")], call.output = [call.output], ""


def path_text(call: Call) -> None:
    options = call.options()
    path = (options.operands or ["."])[0]
    if call.name == "pwd":
        call.output = call.scope.cwd + "\n"
    elif UNKNOWN in path or (call.name == "readlink" and not options.given):
        call.output = FETCHED if FETCHED in path else UNKNOWN
    elif call.name == "dirname":
        call.output = (os.path.dirname(path.rstrip("/")) or ("/" if path.startswith("/") else ".")) + "\n"
    elif call.name == "basename":
        call.output = os.path.basename(path.rstrip("/")).removesuffix("".join(options.operands[1:])) + "\n"
    elif UNKNOWN not in call.path(path):
        call.output = os.path.realpath(call.path(path)) + "\n"


def mktemp(call: Call) -> None:
    options = call.options("-p --suffix")
    template = (options.operands or ["tmp.XXXXXX"])[0]
    in_temp = not options.operands or options.has("-t --tmpdir")
    folder = options.value("-p --tmpdir") or (call.scope.text("TMPDIR") or "/tmp" if in_temp else ".")
    path = call.path(os.path.join(folder, f"{template}{len(call.walker.effects)}"))
    if options.has("-d --directory"):
        call.walker.new_folders.add(os.path.normpath(path))
    call.output = path + "\n"
