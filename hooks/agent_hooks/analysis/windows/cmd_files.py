"""The file commands of cmd, and the programs that take their switches in the same way."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...support.globs import has_wildcard
from .. import traces
from ..search import Search, Term
from .paths import expanded, file_path, is_switch, joined, leaf, parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..call import Call


class Arguments:
    def __init__(self, call: Call, words: list[str]) -> None:
        words = [word[1:] if word.startswith("//") and is_switch(word[1:]) else word for word in words]  # Git Bash
        self._switches = {part[:1] for word in words if is_switch(word) for part in word.lower().split("/")}
        self.paths = [file_path(call, word) for word in words if word and not is_switch(word)]

    def has(self, letter: str) -> bool:
        return letter in self._switches


def search(call: Call, folder: str, pattern: str, kind: str) -> str:
    """Stands for all under the folder that has such a name. `kind` is "f", "d" or empty."""
    tests = [] if pattern in ("*", "*.*") else [Term("-iname", [pattern])]
    tests += [Term("-type", [kind])] if kind else []
    action = Term("-print")
    return traces.standing_for(Search(call, [folder], Term("and", terms=[*tests, action]), action))


def _remove_folder(call: Call, given: Arguments) -> None:
    call.delete(*given.paths, recursive=given.has("s"))


def _delete(call: Call, given: Arguments) -> None:
    """A folder stands for the files in it. With `/s`, a name is looked for in every folder below."""
    for path in given.paths:
        path = joined(path, "*") if call.is_folder(path) else path
        if given.has("s") and UNKNOWN not in leaf(path):
            call.delete(search(call, parent(path) or ".", leaf(path), "f"))
        else:
            matches = expanded(call, path, with_dot_files=True)
            files = [match for match in matches if not os.path.isdir(call.path(match))]
            call.delete(*files, recursive=given.has("s"))


def _copy(call: Call, given: Arguments) -> None:
    *sources, target = given.paths if len(given.paths) > 1 else [*given.paths, "."]
    matches = [match for source in sources if source != "+" for match in expanded(call, source)]
    if matches:
        call.act_as("mv" if call.name.lower().startswith("move") else "cp", "--", *matches, target)


def _rename(call: Call, given: Arguments) -> None:
    if len(given.paths) == 2:
        path, name = given.paths
        call.move(*expanded(call, path))
        call.edit(joined(parent(path) or ".", UNKNOWN if has_wildcard(name) else name))


def _show(call: Call, given: Arguments) -> None:
    paths = [match for path in given.paths if path != "/dev/null" for match in expanded(call, path)]
    call.read(*paths)
    call.output = traces.concat(map(call.content, paths))


def _make_folder(call: Call, given: Arguments) -> None:
    call.act_as("mkdir", "--", *given.paths)


COMMANDS: dict[str, Callable[[Call, Arguments], None]] = {
    **dict.fromkeys(["rd", "rmdir"], _remove_folder),
    **dict.fromkeys(["del", "erase"], _delete),
    **dict.fromkeys(["copy", "move"], _copy),
    **dict.fromkeys(["ren", "rename"], _rename),
    **dict.fromkeys(["md", "mkdir"], _make_folder),
    "type": _show,
}
