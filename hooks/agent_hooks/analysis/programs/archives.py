"""Archivers and compressors."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_TAR_OPTIONS = "-f --file -C --directory -T -X --exclude --files-from --strip-components"


def tar(call: Call) -> None:
    args = call.args
    if args and not args[0].startswith("-"):
        letters = sorted(args[0], key=lambda letter: letter == "f")  # in the old `tar cfz` form, `f` may come early
        args = ["-" + "".join(letters), *args[1:]]
    options = call.options(_TAR_OPTIONS, abbreviated=True, args=args)
    folder = options.value("-C --directory") or "."
    members = [traces.join_paths(folder, member) for member in options.operands]
    if options.has("-c -r -u --create --append --update"):
        call.read(*members)
        call.write(*options.values("-f --file"), append=not options.has("-c --create"))
        if options.has("--remove-files"):
            call.move(*members)
    elif options.has("-x --extract --get") and not options.has("-O --to-stdout"):
        call.write(*members or [f"{folder}/{UNKNOWN}"])


def zip_files(call: Call) -> None:
    excluding = call.args.index("-x") if "-x" in call.args and call.name == "zip" else len(call.args)
    options = call.options("-P -d -x" if call.name == "unzip" else "-P", args=call.args[:excluding])
    if call.name == "zip":
        call.edit(*options.operands[:1])
        call.read(*options.operands[1:])
    elif not options.has("-l -p -t -v -c -Z"):
        call.write(f"{options.value('-d') or '.'}/{UNKNOWN}")


def seven_zip(call: Call) -> None:
    operands = call.options().operands
    if operands and operands[0] in ("a", "u"):
        call.act_as("zip", "--", *operands[1:])


def compress(call: Call) -> None:
    options = call.options("-S -o -T")
    if options.has("-c --stdout") or not options.operands:
        call.read(*options.operands)
    elif not options.has("-l -t --list --test"):
        call.edit(*options.operands)
