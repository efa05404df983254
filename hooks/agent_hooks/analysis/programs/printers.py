"""Small programs that change nothing, and whose output we can work out."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...support.limits import COUNTED_ROUNDS
from .. import traces
from ..escapes import unescape
from ..options import is_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_ECHO_FLAGS = ("-n", "-e", "-E", "-ne", "-en")


def harmless(call: Call) -> None:
    """It shows no file's content, and its output is not known."""


def silent(call: Call) -> None:
    call.output = ""


def test(call: Call) -> None:
    call.probe(*(path for flag, path in zip(call.args, call.args[1:]) if flag in ("-e", "-f")))
    call.output = ""


def list_files(call: Call) -> None:
    """Its output is known when that is just the names it was given, as in `ls *.log | xargs rm`."""
    names = [arg for arg in call.args if not arg.startswith("-")]
    flags = "".join(arg for arg in call.args if arg.startswith("-"))
    lists_contents = "d" not in flags and any(map(call.is_folder, names))
    if names and not flags.strip("-1adtr") and not lists_contents:
        call.output = traces.concat([*names, ""], "\n")


def sequence(call: Call) -> None:
    if len(call.args) in (1, 2) and all(map(is_count, call.args)):
        first = int(call.args[0]) if len(call.args) == 2 else 1
        last = int(call.args[-1])
        if last - first < COUNTED_ROUNDS:
            call.output = "".join(f"{number}\n" for number in range(first, last + 1))


def echo(call: Call) -> None:
    first_word = next((index for index, arg in enumerate(call.args) if arg not in _ECHO_FLAGS), len(call.args))
    flags = "".join(call.args[:first_word])
    text = traces.concat([traces.concat(call.args[first_word:], " "), "" if "n" in flags else "\n"])
    call.output = unescape(text) if "e" in flags else text


def printf(call: Call, operands: list[str] | None = None) -> None:
    if operands is None:
        operands = call.options(in_order=True).operands
    template, *values = operands or [""]
    template = unescape(template)
    start, *directives = traces.pieces_of(template, template.replace("%%", "\0").split("%"))
    # The template is used again for as long as values are left.
    rounds = range(0, len(values), len(directives)) if values and directives else [0]
    pieces = []
    for first_value in rounds:
        call.budget.characters.spend(len(template))
        pieces.append(start)
        for index, directive in enumerate(directives, first_value):
            letter_at = len(directive) - len(directive.lstrip("-+ #0123456789."))
            value = values[index] if index < len(values) else ""
            pieces.append(unescape(value) if directive.startswith("b", letter_at) else value)
            pieces.append(traces.cut(directive, letter_at + 1))
    text = traces.concat(pieces)
    call.output = traces.edited(text, text.replace("\0", "%"))


def pwd(call: Call) -> None:
    call.output = call.scope.cwd + "\n"


def path_text(call: Call) -> None:
    options = call.options()
    path, *suffix = options.operands or ["."]
    if UNKNOWN in path or (call.name == "readlink" and not options.given):
        call.output = traces.derived(path)
    elif call.name == "dirname":
        top = "/" if path.startswith("/") else "."
        call.output = (os.path.dirname(path.rstrip("/")) or top) + "\n"
    elif call.name == "basename":
        call.output = os.path.basename(path.rstrip("/")).removesuffix("".join(suffix)) + "\n"
    elif UNKNOWN not in call.path(path):
        call.output = os.path.realpath(call.path(path)) + "\n"


def mktemp(call: Call) -> None:
    options = call.options("-p --suffix")
    template = options.operands[0] if options.operands else "tmp.XXXXXX"
    folder = options.value("-p --tmpdir")
    if not folder and (not options.operands or options.has("-t --tmpdir")):
        folder = call.scope.text("TMPDIR") or "/tmp"
    path = call.path(os.path.join(folder, f"{template}{call.disk.new_number()}"))
    if options.has("-d --directory"):
        call.disk.make_folder(path)
    call.output = path + "\n"
