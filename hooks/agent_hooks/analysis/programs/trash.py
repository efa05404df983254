"""The user's trash: what goes there is not lost until it is emptied."""

from __future__ import annotations

from ...model.file_effects import Trash
from ...support.paths import within
from ..targets import normalised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_GIO_ACTS_AS = {"trash": "trash", "remove": "rm", "move": "mv", "copy": "cp", "cat": "cat"}


def is_in_trash(call: Call, text: str) -> bool:
    return any(within(normalised(call.path(text)), folder) for folder in _folders(call))


def _folders(call: Call) -> list[str]:
    home = call.scope.text("HOME")
    return [f"{home}/.Trash", f"{call.scope.text('XDG_DATA_HOME') or home + '/.local/share'}/Trash"]


def trash(call: Call) -> None:
    options = call.options()
    if call.name in ("trash-empty", "trash-rm") or options.has("--empty -e -s"):
        if not options.dry_run:
            call.delete(*_folders(call), recursive=True)
    elif not options.has("--list --restore"):
        call.affect(Trash, options.operands, recursive=True)
    call.output = ""


def gio(call: Call) -> None:
    if call.args and call.args[0] in _GIO_ACTS_AS:
        call.act_as(_GIO_ACTS_AS[call.args[0]], *call.args[1:])
