"""Interpreters: finds the code or the script that they would run."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_CODE_OPTIONS = {"perl": "-e -E", "ruby": "-e", "php": "-r"}
_NODE_CODE_OPTIONS = "-e --eval -p --print -pe"
_NODE_OPTIONS = "-r --require --import --loader --env-file --input-type --cwd"


def python(call: Call) -> None:
    # -c and -m end Python's own options; what follows is the program's.
    split = next((index + 2 for index, arg in enumerate(call.args) if _is_code_option(arg)), len(call.args))
    options = call.options("-c -m -W -X", in_order=True, args=call.args[:split])
    operands = options.operands + call.args[split:]
    if options.has("-m"):
        module = options.value("-m")
        if module == "json.tool":
            call.act_as("cat", "--", *(operand for operand in operands if not operand.startswith("-")))
        else:
            call.run([module.replace(".", "/") + ".py" if "." in module else module, *operands])
    elif code := _code(call, options.values("-c"), operands):
        from ..inline.python import scan

        scan(call, code, ["-c", *operands] if options.has("-c") else operands)


def _is_code_option(arg: str) -> bool:
    return arg.startswith("-") and arg[1:].isalpha() and arg.endswith(("c", "m"))


def script(call: Call) -> None:
    language = call.name.rstrip("0123456789.")
    code_options = _CODE_OPTIONS.get(language, _NODE_CODE_OPTIONS)
    line_editor = language in ("perl", "ruby")
    valued = "-i? -I -M? -m? -r -F? -C?" if line_editor else _NODE_OPTIONS
    options = call.options(f"{code_options} {valued}", in_order=True)
    inline, operands = options.values(code_options), options.operands
    if language in ("bun", "deno") and not inline and operands:
        subcommand = operands[0]
        operands = operands[1:] if subcommand in ("run", "eval") else operands
        if subcommand == "eval":
            inline = operands
        elif not operands or "." not in operands[0]:
            from .wrappers import unwrap

            unwrap(call)  # as a package manager
            return
    files = operands if inline else operands[1:]
    if line_editor and options.has("-i"):
        call.edit(*files)
    elif line_editor and options.has("-n -p"):
        call.read(*files)
    if code := _code(call, inline, operands):
        from ..inline.node import scan

        scan(call, code, backticks_run=language in ("perl", "ruby", "php"))


def _code(call: Call, inline: list[str], operands: list[str]) -> str:
    """The program's text, when the command line itself holds it."""
    code = traces.concat(inline, "\n") if inline else call.content(operands[0] if operands else "-")
    if not inline:
        call.run_file(operands)
    if UNKNOWN not in code:
        return code
    lines = traces.pieces_of(code, code.split("\n"))
    unknown_lines = [line for line in lines if line.startswith(UNKNOWN)]
    if traces.starts_fetched(code) or any(map(traces.starts_fetched, unknown_lines)):
        call.runs_unread_text()
    # What was appended to a file can be read, though its start is not known.
    return traces.concat([line for line in lines if not line.startswith(UNKNOWN)], "\n")
