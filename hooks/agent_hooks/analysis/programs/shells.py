"""Programs that run shell text, or build command lines from their input."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call


def shell(call: Call) -> None:
    args = ["-" + arg[1:] if arg in ("+o", "+e", "+x", "+u") else arg for arg in call.args]
    options = call.options("-o -O --rcfile --init-file", in_order=True, args=args)
    scope, operands = call.child_scope(), options.operands
    if options.has("-n --version") and "+n" not in operands:
        return
    if options.has("-c"):
        scope.variables.update({"0": operands[1:2], "@": operands[2:]})
        call.run_bash(options.operand(0), scope)
    elif options.has("-s") or not operands or operands[0] in ("-", "+n"):
        scope.variables["@"] = operands
        call.run_bash(call.stdin, scope, stdin="")
    else:
        scope.variables.update({"0": operands[:1], "@": operands[1:]})
        call.run_bash_file(operands[0], scope)
        call.run_file(operands)


def xargs(call: Call) -> None:
    valued = "-I -J -i? -n -P -L -d -s -E -R -S -a --arg-file --max-args --max-procs --delimiter"
    options = call.options(valued, in_order=True)
    command = options.operands or ["echo"]
    call.read(*options.values("-a --arg-file"))
    text = call.content(options.value("-a --arg-file") or "-") or UNKNOWN
    placeholder = options.value("-I -J -i --replace") or ("{}" if options.has("-i --replace") else "")
    if placeholder:
        items = traces.pieces_of(text, [line.strip() for line in text.splitlines()])
        commands = [[traces.replace(word, placeholder, item) for word in command] for item in items]
    elif options.has("-0 --null -d"):
        commands = [command + traces.lines(text)]
    else:
        commands = [command + traces.pieces_of(text, [item.strip("'\"") for item in text.split()])]
    with call.branch():
        for argv in commands:
            call.run(argv, call.child_scope(), stdin="")


def parallel(call: Call) -> None:
    words = call.options("-j -P -n -N -S --jobs --timeout --joblog --results", in_order=True).operands
    split = words.index(":::") if ":::" in words else len(words)
    command, items = words[:split], words[split + 1 :] or traces.lines(call.stdin) or [UNKNOWN]
    template = traces.concat([f"'{word}'" if " " in word and len(command) > 1 else word for word in command], " ")
    if "{}" not in template:
        template = traces.concat([template, " '{}'"])
    with call.branch():
        for item in items:
            call.run_bash(traces.replace(template, "{}", item), stdin="")


def concurrently(call: Call) -> None:
    """Its operands are commands, or `npm:name` for package scripts."""
    with call.branch():
        for command in call.options("-n --names -c --prefix-colors -p --prefix -s --success -m -t").operands:
            runner, _, name = command.partition(":")
            if runner in ("npm", "pnpm", "yarn", "bun") and name:
                call.run([runner, "run", *name.partition("(")[0].replace("*", "**").split()], call.child_scope())
            else:
                call.run_bash(command)
