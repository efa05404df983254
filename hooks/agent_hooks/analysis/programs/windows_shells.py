"""PowerShell and cmd as programs, and the tools that come with Windows."""

from __future__ import annotations

from ...model.effects import UNKNOWN, Move, Probe, Read
from ...support.paths import has_drive
from .. import traces
from ..windows.native import command_line
from ..windows.paths import expanded, file_path, joined, leaf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_PWSH_VALUED = (
    "executionpolicy ep windowstyle workingdirectory wd outputformat of inputformat if configurationname version "
    "settingsfile psconsolefile custompipename"
).split()
_LONGEST_SWITCH = len("unilog+")  # robocopy's
_PWSH_OPTIONS = ["command", "commandwithargs", "cwa", "file", "encodedcommand", "ec", *_PWSH_VALUED]


def powershell(call: Call) -> None:
    from ..windows.powershell.walker import run_powershell, run_powershell_file

    scope, words, mode = call.child_scope(), call.args[::-1], ""
    while words and not mode and words[-1].startswith(("-", "/")) and words[-1][1:].lstrip("-").isalpha():
        given = words.pop().lstrip("-/").lower()
        option = next((name for name in _PWSH_OPTIONS if name.startswith(given)), "")
        if option not in _PWSH_VALUED:
            mode = option
        elif words:
            value = words.pop()
            if value and option in ("workingdirectory", "wd"):
                scope.change_folder(file_path(call, value))
    words.reverse()
    if words in ([], ["-"]):
        run_powershell(call, call.stdin, scope)
    elif mode in ("encodedcommand", "ec"):
        run_powershell(call, _decoded(words[0]), scope)
    elif mode == "file" or (not mode and words[0].lower().endswith(".ps1")):
        script = file_path(call, words[0])
        run_powershell_file(call, script, words[1:], scope)
        call.run_file([script, *words[1:]])
    else:
        run_powershell(call, traces.concat(words, " "), scope)


def _decoded(text: str) -> str:
    """What cannot be decoded here is text that nobody has read."""
    import binascii

    try:
        return traces.FETCHED if UNKNOWN in text else binascii.a2b_base64(text).decode("utf-16-le")
    except ValueError:
        return traces.FETCHED


def cmd(call: Call) -> None:
    from ..windows.cmd import run_cmd

    starts = [at for at, word in enumerate(call.args) if word.lower().replace("//", "/") in ("/c", "/k", "/r")]
    text = command_line(call.args[starts[0] + 1 :]) if starts else call.stdin
    names_a_program = text.count('"') == 2 and text.split('"')[1].lower().endswith((".exe", ".bat", ".cmd"))
    if text.startswith('"') and not (names_a_program and has_drive(text[1:])):
        before, _, after = text[1:].rpartition('"')  # cmd drops the first quote and the last, wherever that is
        text = traces.edited(text, before + after)
    run_cmd(call, text)


def wsl(call: Call) -> None:
    options = call.options("-d --distribution -u --user --cd --unregister", in_order=True)
    if options.has("--unregister"):
        call.risk("delete.disk", "it deletes a Linux distribution with all its files")
    elif options.has("--shutdown"):
        call.risk("system.change", "it shuts down every Linux distribution, and all that runs in them")
    elif options.has("-e --exec"):
        call.run(options.operands, call.child_scope(options.value("--cd")))
    elif options.operands:
        call.run_bash(command_line(options.operands), call.child_scope(options.value("--cd")))


def _switches_and_paths(call: Call) -> tuple[list[str], list[str]]:
    """A switch is one short word, which tells it from a path that starts with a slash."""
    switches, paths = [], []
    for word in call.args:
        name = word.lstrip("/").partition(":")[0].lower()
        if word.startswith("/") and name.strip("+-?").isalnum() and len(name) <= _LONGEST_SWITCH:
            switches.append(name)
        else:
            paths.append(file_path(call, word))
    return switches, paths


def robocopy(call: Call) -> None:
    switches, paths = _switches_and_paths(call)
    if len(paths) < 2 or "l" in switches:
        return
    source, target, *names = paths
    named = [joined(source, name) for name in names if "xf" not in switches and "xd" not in switches]
    moves = "move" in switches or "mov" in switches
    call.affect(Move if moves else Read, named or [source], recursive=moves)
    call.write(joined(target, UNKNOWN))
    if "mir" in switches or "purge" in switches:
        call.delete(target, recursive=True)


def xcopy(call: Call) -> None:
    switches, paths = _switches_and_paths(call)
    if paths and "l" not in switches:
        target = paths[1] if len(paths) > 1 else "."
        for source in expanded(call, paths[0]):
            call.read(source)
            name = UNKNOWN if call.is_folder(source) else leaf(source)
            call.write(joined(target, name) if call.is_folder(target) or name == UNKNOWN else target)


def findstr(call: Call) -> None:
    switches, paths = _switches_and_paths(call)
    files = [match for path in (paths if "c" in switches else paths[1:]) for match in expanded(call, path)]
    call.affect(Probe if "m" in switches else Read, files)


def format_disk(call: Call) -> None:
    if call.name == "format" and any(has_drive(f"{word}/") and len(word) <= len("C:/") for word in call.args):
        call.risk("delete.disk", "it wipes or formats a disk")
    elif call.name == "diskpart":
        script = "\n".join([call.stdin, *(call.content(file_path(call, word)) for word in call.args)]).lower()
        if any(line.split()[:1] in (["clean"], ["format"], ["delete"]) for line in script.splitlines()):
            call.risk("delete.disk", "it wipes or formats a disk")


def registry(call: Call) -> None:
    switches, words = _switches_and_paths(call)
    if words and words[0].lower() == "delete" and not {"v", "ve"} & set(switches):
        call.risk("system.change", "it deletes a registry key with all that is under it")
