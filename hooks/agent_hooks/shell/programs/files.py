"""Programs that create, copy, move and delete files."""

from __future__ import annotations

import os

from ...effects import FETCHED, UNKNOWN
from ...patches import changed_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call


def remove(call: Call) -> None:
    options = call.options("-n -s" if call.name == "shred" else "")
    spelled_out = any(len(name) > 2 and "--recursive".startswith(name) for name, _ in options.given)
    recursive = spelled_out or options.has("-r -R") or call.name.startswith(("trash", "rimraf"))
    if call.name == "shred":
        call.write(*options.operands)
    call.affect("move" if call.name.startswith("trash") else "delete", options.operands, recursive)
    call.output = ""


def make_folder(call: Call) -> None:
    for folder in call.options("-m --mode").operands:
        if not os.path.isdir(call.path(folder)):
            call.affect("write", [folder])
            call.walker.new_folders.add(os.path.normpath(call.path(folder)))
    call.output = ""


def touch(call: Call) -> None:
    options = call.options("-d -t -r -s --date --reference --size")
    copies_input = call.name in ("tee", "sponge")
    call.output = call.stdin if copies_input else ""
    call.write(*options.operands, content=call.output, append=call.name == "touch" or options.has("-a --append"))


def _destination(call: Call, source: str, target: str, into_folder: bool) -> str:
    return f"{target.rstrip('/')}/{os.path.basename(source.rstrip('/'))}" if into_folder else target


def copy(call: Call) -> None:
    options = call.options("-t --target-directory -S --suffix -m -o -g --mode")
    sources, target = options.operands, options.value("-t --target-directory")
    call.output = ""
    if call.name == "install" and options.has("-d --directory"):
        call.write(*sources)
        return
    into_folder = bool(target)
    if not target and sources:
        *sources, target = sources if len(sources) > 1 or call.name != "ln" else [*sources, "."]
        replaces = options.has("-T --no-target-directory") or (call.name == "ln" and options.has("-n"))
        into_folder = not replaces and (len(sources) > 1 or call.is_folder(target))
    for source in sources:
        destination = _destination(call, source, target, into_folder)
        keeps_existing = options.has("--no-clobber") or (options.has("-n") and call.name != "ln")
        if call.name == "mv":
            call.affect("move", [source], recursive=True)
        elif call.name != "ln" or not options.has("-s --symbolic"):  # a hard link is a copy
            call.read(source)
        if call.name == "ln":
            _link(call, source, destination, symbolic=options.has("-s --symbolic"))
        elif not (keeps_existing and os.path.lexists(call.path(destination))):
            call.write(destination, content=call.content(source))


def _link(call: Call, source: str, destination: str, symbolic: bool) -> None:
    link = os.path.normpath(call.path(destination))
    call.affect("delete", [destination])  # it replaces the entry itself, whatever that points to
    call.walker.links[link] = os.path.normpath(
        os.path.join(os.path.dirname(link), source) if symbolic else call.path(source)
    )


def sync(call: Call) -> None:
    valued = "-i -P -o -F -J -c -l" if call.name == "scp" else "-e -f --rsh --exclude --include --filter --exclude-from"
    options = call.options(valued)
    if len(options.operands) < 2 or options.dry_run or options.has("-n --list-only"):
        return
    *sources, target = options.operands
    local_sources = [source for source in sources if not _is_remote(source)]
    call.read(*local_sources)
    if options.has("--remove-source-files"):
        call.affect("move", local_sources, recursive=True)
    for source in [] if _is_remote(target) else sources:
        into_folder = not source.endswith("/") and (len(sources) > 1 or call.is_folder(target))
        destination = _destination(call, source.rpartition(":")[2], target, into_folder)
        call.write(destination, content=FETCHED if _is_remote(source) else call.content(source))
        if any(name.startswith("--del") for name, _ in options.given):
            call.affect("delete", [destination], recursive=True)


def _is_remote(operand: str) -> bool:
    return ":" in operand.partition("/")[0]


def change_mode(call: Call) -> None:
    options = call.options()
    mode_as_option = call.name == "chmod" and options.has("-r -w -x")
    paths = options.operands if mode_as_option or options.has("--reference") else options.operands[1:]
    call.affect("chmod", paths, recursive=options.has("-R --recursive"))
    call.output = ""


def dd(call: Call) -> None:
    settings = dict(operand.split("=", 1) for operand in call.options().operands if "=" in operand)
    call.read(settings.get("if", ""))
    call.output = call.content(settings.get("if", "-"))
    if "of" in settings:
        call.write(settings["of"], content=call.output)


def patch(call: Call) -> None:
    if call.name != "patch":
        for kind, path in changed_paths("\n".join([*call.args, call.stdin])):
            call.affect(kind, [path])
        return
    options = call.options("-p -i -o -d -r --input --output --directory --strip")
    if not options.dry_run:
        named = options.values("-o --output") or options.operands[:1]
        diff = call.content(options.value("-i --input") or "-")
        paths = named or diff_paths(diff, options.value("-p --strip") or "0")
        call.write(*(os.path.join(options.value("-d --directory"), path) for path in paths))


def diff_paths(diff: str, strip: str) -> list[str]:
    """The files that a unified diff changes."""
    lines = diff.splitlines()
    pairs = [pair for pair in zip(lines, lines[1:]) if pair[0].startswith("--- ") and pair[1].startswith("+++ ")]
    names = [(old if new.startswith("+++ /dev/null") else new)[4:].partition("\t")[0] for old, new in pairs]
    return [name.split("/", int(strip))[-1] if strip.isdecimal() else UNKNOWN for name in names]
