"""Programs that create, copy, move and delete files."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN, Chmod
from ...model.file_effects import Copy, Restrict, Symlink, Trash
from .. import traces
from ..targets import normalised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...model.file_effects import Duplicate
    from ..call import Call
    from ..options import Options

_BACKUP_WORDS = ("bak", "backup", "orig", "old", "save")


def remove(call: Call) -> None:
    options = call.options("-n -s" if call.name == "shred" else "", abbreviated=True)
    if call.name == "shred":
        call.write(*options.operands)
    call.delete(*options.operands, recursive=call.name == "rimraf" or options.has("-r -R --recursive"))
    call.output = ""


def make_folder(call: Call) -> None:
    for folder in call.options("-m --mode", abbreviated=True).operands:
        if not os.path.isdir(call.path(folder)) and not _is_in_trash(call, folder):
            call.write(folder)
            call.disk.make_folder(call.path(folder))
    call.output = ""


def touch(call: Call) -> None:
    call.write(*call.options("-d -t -r --date --reference", abbreviated=True).operands, content="", append=True)
    call.output = ""


def truncate(call: Call) -> None:
    options = call.options("-s -r --size --reference", abbreviated=True)
    call.write(*options.operands, content="" if options.value("-s --size") == "0" else UNKNOWN)
    call.output = ""


def tee(call: Call) -> None:
    options = call.options(abbreviated=True)
    call.write(*options.operands, content=call.stdin, append=options.has("-a --append"))
    call.output = call.stdin


def copy(call: Call) -> None:
    options = call.options("-t --target-directory -S --suffix -m -o -g --mode", abbreviated=True)
    call.output = ""
    if call.name == "install" and options.has("-d --directory"):
        call.write(*options.operands)
        return
    is_symlink = call.name == "ln" and options.has("-s --symbolic")
    keeps_existing = options.has("--no-clobber -n")
    for source, destination in _copies(call, options):
        if call.name == "mv" and _is_in_trash(call, destination):
            call.affect(Trash, [source], recursive=True)
            continue
        if call.name == "mv":
            call.move(source)
        elif is_symlink:
            duplicate(call, Symlink, traces.join_paths(os.path.dirname(destination), source), destination)
        else:  # a hard link is a copy
            duplicate(call, Copy, source, destination)
        if call.name == "ln":
            _link(call, source, destination, is_symlink)
        elif not keeps_existing:
            call.write(destination, content=call.content(source))
        elif not os.path.lexists(call.path(destination)):
            with call.branch():  # an earlier command may have made it
                call.write(destination, content=call.content(source))


def _is_in_trash(call: Call, text: str) -> bool:
    if "Trash" not in text:
        return False
    from .trash import is_in_trash

    return is_in_trash(call, text)


def duplicate(call: Call, kind: type[Duplicate], source: str, destination: str) -> None:
    """A backup's name may end in a date that is not known. Any other unknown name could be an existing secret's."""
    known_name = destination.partition(UNKNOWN)[0].rpartition("/")[2]
    is_backup = "/" not in destination.partition(UNKNOWN)[2] and any(word in known_name for word in _BACKUP_WORDS)
    if UNKNOWN in source or source in ("", "-") or (UNKNOWN in destination and not is_backup):
        call.affect(kind, [source])
    else:
        effect = kind(normalised(call.path(source)))
        effect.destination = normalised(call.path(destination))
        call.add(effect)


def _copies(call: Call, options: Options) -> list[tuple[str, str]]:
    """Each source, and the path that it gets."""
    sources = list(options.operands)
    if folder := options.value("-t --target-directory"):
        return [(source, path_inside(folder, source)) for source in sources]
    if not sources:
        return []
    target = "." if call.name == "ln" and len(sources) == 1 else sources.pop()
    replaces = options.has("-T --no-target-directory") or (call.name == "ln" and options.has("-n -h"))
    into_folder = not replaces and (len(sources) > 1 or call.is_folder(target))
    return [(source, path_inside(target, source) if into_folder else target) for source in sources]


def path_inside(folder: str, source: str) -> str:
    return traces.join_paths(folder, os.path.basename(source.rstrip("/")))


def _link(call: Call, source: str, destination: str, symbolic: bool) -> None:
    link = os.path.normpath(call.path(destination))
    call.delete(destination)  # it replaces the entry itself, whatever that points to
    call.disk.link(link, os.path.join(os.path.dirname(link), source) if symbolic else call.path(source))


def ditto(call: Call) -> None:
    """macOS. It copies a folder's contents, not the folder; `-c` makes an archive and `-x` unpacks one."""
    options = call.options("--arch --bom --zlibCompressionLevel")
    if len(options.operands) < 2:
        return
    *sources, target = options.operands
    call.read(*sources)
    for source in sources:
        if options.has("-x") or (call.is_folder(source) and not options.has("-c")):
            call.write(target, traces.join_paths(target, UNKNOWN))
        else:
            call.write(path_inside(target, source) if call.is_folder(target) else target, content=call.content(source))


def change_mode(call: Call) -> None:
    options = call.options(abbreviated=True)
    mode_as_option = call.name == "chmod" and options.has("-r -w -x")
    paths = options.operands if mode_as_option or options.has("--reference") else options.operands[1:]
    restricts = call.name == "chmod" and paths != options.operands and _only_restricts(options.operand(0))
    call.affect(Restrict if restricts else Chmod, paths, recursive=options.has("-R --recursive"))
    call.output = ""


def _only_restricts(mode: str) -> bool:
    """Whether the mode gives others nothing new, and leaves the owner able to read."""
    if mode.isdecimal():
        return mode.lstrip("0") in ("400", "500", "600", "700")
    for clause in mode.split(","):
        change = clause.lstrip("ugoa")
        whom, sign, rights = clause.removesuffix(change), change[:1], change[1:]
        has_special_bits = bool(rights.strip("rwx"))
        may_give_to_others = whom != "u" and sign != "-" and change != "="
        names_the_owner = bool(whom.strip("go"))
        keeps_reading = "r" in rights if sign == "=" else sign == "+" or "r" not in rights
        if has_special_bits or may_give_to_others or (names_the_owner and not keeps_reading):
            return False
    return True


def dd(call: Call) -> None:
    settings = {name: value for name, _, value in (traces.partition(arg, "=") for arg in call.options().operands)}
    call.read(settings.get("if", ""))
    call.output = call.content(settings.get("if", "-"))
    if "of" in settings:
        keeps_the_rest = "notrunc" in settings.get("conv", "") or "seek" in settings
        call.write(settings["of"], content=call.output, append=keeps_the_rest)
