"""Scripts on disk, for PowerShell and cmd alike. What counts in them is decided as for a shell script."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...model.scripts import ScriptLine
from .. import traces
from ..call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..command_line import Withholding
    from ..scope import Scope

BATCH = (".bat", ".cmd")


class Spot:
    """A statement as it is written, and where, if that is in a script."""

    def __init__(self, text: str, place: ScriptLine | None) -> None:
        self.text = text
        self.place = place

    def call(self, outer: Call, argv: Sequence[str], scope: Scope, stdin: str) -> Call:
        outer.line.place = self.place
        return Call(outer.line, argv, scope, stdin, self.text)


class Places:
    """Finds the script line for an offset. Text that a command runs, as `iex` does, gets that command's line."""

    def __init__(self, start: ScriptLine | None = None, is_its_own_text: bool = False) -> None:
        self.start = start
        self._is_its_own_text = is_its_own_text

    def at(self, offset: int) -> ScriptLine | None:
        if self.start and self._is_its_own_text:
            return ScriptLine(self.start.script, self.start.caller, offset)
        return self.start


def with_extension(call: Call, path: str, extensions: Sequence[str]) -> str:
    """The script that `build` starts, or else the path as it is."""
    if UNKNOWN in path or call.scope.remote or "." in os.path.basename(path):
        return path
    for extension in extensions:
        candidate = path + extension
        if call.content(candidate) != UNKNOWN or os.path.isfile(call.path(candidate)):
            return candidate
    return path


def follow_script(call: Call, path: str, run: Callable[[str, Places], str]) -> None:
    """Hands `run` the file's text, as it is on disk and as far as the command line itself has written it."""
    written = call.content(path)
    if call.is_as_on_disk(path) and not call.scope.remote:
        call.line.scripts.follow_file(
            call, path, call.child_scope(), lambda start: run(start.script.text, Places(start, is_its_own_text=True))
        )
    if written != UNKNOWN or traces.is_fetched(written):
        call.output = run(written, Places(call.origin.place))
    restore_place(call)


def restore_place(call: Call) -> None:
    """After the call has run other text, later effects belong to the call's own line again."""
    call.line.place = call.origin.place


def is_committed(place: ScriptLine | None) -> bool:
    from ..scripts.committed import is_as_committed

    return place is not None and is_as_committed(place.script)


def ignoring_effects(call: Call, only_if: bool = True) -> Withholding:
    """For a part of a committed script that this call may not have asked for. It is followed only for its variables."""
    return call.line.withholding(lambda _: only_if)
