"""Starts a program from PowerShell or cmd. From here on it is a call like any of bash's."""

from __future__ import annotations

from ...support.paths import has_drive
from .. import traces
from .paths import expanded, file_path
from .script_files import BATCH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_EXTENSIONS = (".exe", ".cmd", ".com")
_READ_THEIR_OWN_TEXT = ("cmd", "pwsh", "powershell", "bash", "sh", "wsl", "ssh", "reg")
_TAKE_WILDCARDS = ("rm", "cp", "mv", "cat", "rimraf", "chmod")
_IN_NO_PATH = frozenset("\"'\n|<>{}^;")


def run_program(call: Call, argv: list[str]) -> str:
    """Returns its output."""
    path = file_path(call, argv[0])
    folder, slash, name = path.rpartition("/")
    printed = ""
    if name.lower().endswith(BATCH):
        from .batch import run_batch_file

        run_batch_file(call, path, argv[1:])
        printed = call.output
    if name.lower().endswith(".exe") and traces.starts_fetched(call.content(path)):
        call.runs_unread_text()
    if name.lower().endswith(_EXTENSIONS):
        name = name[: -len(".exe")]
    name = name if "." in name else name.lower()
    args = argv[1:] if name in _READ_THEIR_OWN_TEXT else [_argument(call, arg) for arg in argv[1:]]
    if name in _TAKE_WILDCARDS:
        args = [match for arg in args for match in expanded(call, arg)]
    call.run([traces.edited(path, folder + slash + name), *args], call.child_scope())
    return traces.concat([printed, call.output]) if traces.sources_of(printed) else call.output


def _argument(call: Call, word: str) -> str:
    """Backslashes turn into slashes in what looks like a path, but not in code, SQL or a message."""
    is_rooted = has_drive(word) or word.startswith((".\\", "..\\", "~", "/", "\\"))
    if not _IN_NO_PATH.isdisjoint(word) or (" " in word and not is_rooted):
        return word
    return file_path(call, word) if "\\" in word or word.startswith("~") else word


def command_line(words: list[str]) -> str:
    """The one string that Windows hands a program. Quotes within a word are not escaped."""
    return traces.concat([traces.concat(['"', word, '"']) if " " in word else word for word in words], " ")


def split_command_line(text: str) -> list[str]:
    """As most programs split that string, `\\"` being a quote that stays."""
    words: list[list[str]] = [[]]
    is_quoted = False
    for char in text.replace('\\"', "\0"):
        if char == '"':
            is_quoted = not is_quoted
        elif char.isspace() and not is_quoted:
            words.append([])
        else:
            words[-1].append('"' if char == "\0" else char)
    return traces.pieces_of(text, ["".join(word) for word in words if word])
