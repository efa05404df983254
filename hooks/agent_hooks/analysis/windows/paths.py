"""Paths as PowerShell and cmd write them, brought to the form that a `Call` takes."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from ...support.globs import has_wildcard
from ...support.paths import has_drive
from .. import traces
from ..call import StarMatch
from ..globbing import find_matches
from .environment import variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_REGISTRY = ("hklm:", "hkcu:", "hkcr:", "hku:", "registry::")
_OTHER_PROVIDERS = ("env:", "variable:", "function:", "alias:", "cert:", "wsman:", "iis:", "testdrive:")
_LONGEST_PATH = 4096


def is_in_registry(text: str) -> bool:
    return text.lower().startswith(_REGISTRY)


def is_on_provider(text: str) -> bool:
    """Whether it names something other than a file, as `Env:PATH` does."""
    return text.lower().startswith(_REGISTRY + _OTHER_PROVIDERS)


def is_switch(word: str) -> bool:
    """As cmd's commands take them: `/s`, `/s/q`, `/a:h`, `/-y`."""
    return word.startswith("/") and all(len(part.partition(":")[0].lstrip("-")) == 1 for part in word[1:].split("/"))


def _slashed(text: str) -> str:
    return traces.edited(text, text.replace("\\", "/"))


def file_path(call: Call, text: str) -> str:
    path = _slashed(text)
    if path.startswith(("//?/", "//./")) and has_drive(path[4:]):
        path = traces.cut(path, 4)
    first, slash, rest = traces.partition(path, "/")
    if first in ("~", "Temp:", "temp:"):
        return traces.concat([variable(call.scope, "HOME" if first == "~" else "TEMP"), slash, rest])
    if has_drive(f"{path}/") and not slash:
        return f"{path}/"
    if path.lower() in ("nul", "nul:", "con"):
        return "/dev/null"
    if slash and not first and not rest.startswith("/") and has_drive(call.scope.cwd):
        return traces.concat([call.scope.cwd[:2], path])  # `\` is the root of the current drive
    return path


def expanded(call: Call, path: str, with_dot_files: bool = False) -> list[str]:
    """What its wildcards match. Windows does not hide a name for its dot, but git hides its own folder."""
    if not has_wildcard(path):
        return [path]
    folder, slash, name = path.rpartition("/")
    takes_all = name in ("*", "*.*", "**")
    matches = []
    if UNKNOWN not in call.path(path) and not call.scope.remote and len(path) < _LONGEST_PATH:
        patterns = [path, f"{folder}{slash}.{name}"] if with_dot_files and name.startswith("*") else [path]
        matches = [match for pattern in patterns for match in find_matches(pattern, call.scope.cwd, call.budget)]
    matches = [match for match in matches if leaf(match) != ".git" or name.startswith(".")] or [path]
    return [StarMatch(match) for match in matches] if takes_all and not traces.sources_of(path) else matches


def joined(folder: str, *names: str) -> str:
    for name in names:
        folder = traces.concat([folder, name], "" if folder.endswith(("/", "\\")) else "/")
    return folder


def parent(path: str) -> str:
    folder, slash, name = _slashed(path).rstrip("/").rpartition("/")
    if UNKNOWN in name:
        return UNKNOWN
    return folder + slash if not folder or folder.endswith(":") else folder


def leaf(path: str) -> str:
    return _slashed(path).rstrip("/").rpartition("/")[2]
