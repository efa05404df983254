"""Every host's tools, brought to a few kinds."""

from __future__ import annotations

from .. import jsonio
from ..errors import HookError
from ..folders import from_host
from . import fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAMES = {
    "shell": "bash shell exec exec_command run_shell_command monitor write_to_process write_bash",
    "write": "write edit multiedit notebookedit notebook_edit strreplace create write_file replace "
    "apply_patch applypatch",
    "delete": "delete",
    "read": "read read_file read_many_files view view_image notebook_read notebookread",
    "search": "grep grep_search search_file_content rg",
    "list": "glob list ls list_directory",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_PATH_KEYS = ("file_path", "path", "paths", "notebook_path", "absolute_path", "target_file", "dir_path")
_COMMAND_KEYS = ("command", "cmd", "text_input", "bytes_input", "input")


class Tool:
    """One tool call. `kind` is shell, write, delete, read, search, list, mcp or other."""

    def __init__(self, name: str, arguments: Any) -> None:
        self.name = name
        self.kind = "mcp" if name.startswith("mcp__") else _KINDS.get(name.lower(), "other")
        if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
            arguments = _decoded(arguments)
        self.input = arguments
        self.command = self.patch = self.folder = ""
        self.paths: list[str] = []
        if isinstance(arguments, str) and "*** " in arguments and self.kind != "mcp":
            self.kind, self.patch = "write", arguments
        elif isinstance(arguments, dict):
            self._read(arguments)
        elif self.kind != "other" and not (self.kind == "mcp" and arguments is None):
            raise HookError(f"the payload's tool input must be an object, not {type(arguments).__name__}")

    def _read(self, arguments: dict[str, Any]) -> None:
        if not self.name:  # typed by hand: the fields tell the rest
            self.kind = "shell" if "command" in arguments else "write"
            if str(arguments.get("command")).lstrip().startswith("*** Begin Patch"):
                self.kind = "write"
        if self.kind == "shell":
            self.command = fields.text(arguments, *_COMMAND_KEYS)
            self.folder = from_host(fields.text(arguments, "workdir", "working_directory", "dir_path", "cwd"))
            if not self.name.startswith("write_") and all(arguments.get(key) is None for key in _COMMAND_KEYS):
                raise HookError("the payload's shell call has no `command`")
        elif self.kind not in ("mcp", "other"):
            self._read_paths(arguments)

    def _read_paths(self, arguments: dict[str, Any]) -> None:
        paths = fields.texts(arguments, *_PATH_KEYS)
        if self.kind in ("search", "read"):
            picks = fields.texts(arguments, "glob", "glob_pattern", "include", "include_pattern")
            paths += [f"{folder}/{pick}" for folder in paths or ["."] for pick in picks if not pick.startswith("!")]
        if self.kind == "write" and (not paths or "patch" in self.name.lower()):
            self.patch = "\n".join(value for value in arguments.values() if isinstance(value, str) and "*** " in value)
        if self.kind in ("write", "delete") and not paths and not self.patch:
            raise HookError("the payload's tool input names no file and no command")
        self.paths = [from_host(path) for path in paths]


def _decoded(text: str) -> object:
    try:
        return jsonio.loads(text)
    except ValueError as error:
        raise HookError(f"the payload's tool input is not valid JSON: {error}") from None
