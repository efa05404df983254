"""Programs that run shell text, or build command lines from their input."""

from __future__ import annotations

from ...effects import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call


def shell(call: Call) -> None:
    args = ["-" + arg[1:] if arg in ("+o", "+e", "+x", "+u") else arg for arg in call.args]
    options = call.options("-o -O --rcfile --init-file", in_order=True, args=args)
    scope, operands = call.child(), options.operands
    if options.has("-n --version") and "+n" not in operands:
        return
    if options.has("-c"):
        scope.variables.update({"0": operands[1:2], "@": operands[2:]})
        call.run_script("".join(operands[:1]), scope)
    elif options.has("-s") or operands[:1] in ([], ["-"], ["+n"]):
        scope.variables["@"] = operands
        call.run_script(call.stdin, scope, stdin="")
    else:
        scope.variables.update({"0": operands[:1], "@": operands[1:]})
        call.run_script(call.content(operands[0]), scope)
        call.run_file(operands)


def evaluate(call: Call) -> None:
    if call.name == "trap":
        operands = call.options(in_order=True).operands
        if len(operands) > 1:
            call.walker.traps.append((call, operands[0]))
        call.output = ""
    else:
        call.run_script(" ".join(call.args), call.scope)


def source(call: Call) -> None:
    if call.args:
        call.run_script(call.content(call.args[0]), call.scope)
        call.run_file(call.args)


def xargs(call: Call) -> None:
    options = call.options("-I -J -i? -n -P -L -d -s -E -a --arg-file --max-args --max-procs --delimiter", True)
    command = options.operands or ["echo"]
    call.read(*options.values("-a --arg-file"))
    text = call.content(options.value("-a --arg-file") or "-") or UNKNOWN
    placeholder = options.value("-I -J -i --replace") or ("{}" if options.has("-i --replace") else "")
    if placeholder:
        for line in text.splitlines():
            call.run([word.replace(placeholder, line.strip()) for word in command], call.child(), stdin="")
    else:
        items = text.splitlines() if options.has("-0 --null -d") else [item.strip("'\"") for item in text.split()]
        call.run(command + items, call.child(), stdin="")


def parallel(call: Call) -> None:
    words = call.options("-j -P -n -N -S --jobs --timeout --joblog --results", in_order=True).operands
    split = words.index(":::") if ":::" in words else len(words)
    template = " ".join(f"'{word}'" if " " in word and split > 1 else word for word in words[:split])
    for item in words[split + 1 :] or call.stdin.splitlines() or [UNKNOWN]:
        call.run_script(template.replace("{}", item) if "{}" in template else f"{template} '{item}'", stdin="")
