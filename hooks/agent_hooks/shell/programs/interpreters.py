"""Interpreters: finds the code or the script that they would run."""

from __future__ import annotations

from ...effects import FETCHED, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_CODE_OPTIONS = {"perl": "-e -E", "ruby": "-e", "php": "-r", "pwsh": "-c -Command", "powershell": "-c -Command"}
_NODE_CODE_OPTIONS = "-e --eval -p --print -pe"
_NODE_OPTIONS = "-r --require --import --loader --env-file --input-type --cwd"


def python(call: Call) -> None:
    # -c and -m end Python's own options; what follows is the program's.
    split = next((i + 2 for i, arg in enumerate(call.args) if _is_code_option(arg)), len(call.args))
    options = call.options("-c -m -W -X", in_order=True, args=call.args[:split])
    operands = options.operands + call.args[split:]
    if options.has("-m"):
        module = options.value("-m")
        if module == "json.tool":
            call.act_as("cat", "--", *(operand for operand in operands if not operand.startswith("-")))
        else:
            call.run([module.replace(".", "/") + ".py" if "." in module else module, *operands])
    elif code := _code(call, options.values("-c"), operands):
        from .inline_python import scan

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
    if line_editor and options.has("-i -n -p"):
        call.affect("write" if options.has("-i") else "read", operands if inline else operands[1:])
    if code := _code(call, inline, operands):
        from .inline_script import scan

        scan(call, code, backticks_run=language in ("perl", "ruby", "php"))


def _code(call: Call, inline: list[str], operands: list[str]) -> str:
    """The program's text, when the command line itself holds it."""
    code = "\n".join(inline) if inline else call.content(operands[0] if operands else "-")
    if not inline:
        call.run_file(operands)
    if code.lstrip().startswith(FETCHED):
        call.runs_unread_text()
    return "" if code.startswith(UNKNOWN) else code
