"""Every host's tools, brought to a few kinds."""

from __future__ import annotations

from ..support import jsonio
from ..support.errors import HookError
from ..support.paths import from_host
from . import fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .fields import Json

_NAMES = {
    "shell": "bash shell exec exec_command run_shell_command monitor powershell "
    "write_to_process write_bash write_powershell",
    "write": "write edit multiedit notebookedit notebook_edit strreplace create write_file replace "
    "apply_patch applypatch",
    "delete": "delete",
    "read": "read read_file read_many_files view view_image notebook_read notebookread "
    "webfetch web_fetch websearch readmcpresourcetool read_mcp_resource "
    "taskoutput get_output read_bash read_powershell read_background_output",
    "search": "grep grep_search search_file_content rg",
    "list": "glob list ls list_directory",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_WRITE_WHOLE_FILES = ("write", "create", "write_file")
_BACKGROUND_KEYS = ("run_in_background", "is_background", "detach")
_PATH_KEYS = ("file_path", "path", "paths", "notebook_path", "absolute_path", "target_file", "dir_path")
_PICK_KEYS = ("glob", "glob_pattern", "include", "include_pattern")
_COMMAND_KEYS = ("command", "cmd", "text_input", "bytes_input", "input")
_FOLDER_KEYS = ("workdir", "working_directory", "dir_path", "cwd")


class Tool:
    """One tool call. `kind` is shell, write, delete, read, search, list, mcp or other."""

    def __init__(self, name: str, arguments: Any) -> None:
        if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
            arguments = _decoded(arguments)
        self.name = name
        self.input = arguments
        self.kind = "mcp" if name.startswith("mcp__") else _KINDS.get(name.lower(), "other")
        self.command = ""
        self.folder = ""  # where the command runs, if the call says
        self.patch = ""
        self.paths: list[str] = []
        self.discards_worktree = False  # the one that the call is made in, with its branch
        if isinstance(arguments, str) and "*** " in arguments and self.kind != "mcp":
            self.kind, self.patch = "write", arguments
        elif isinstance(arguments, dict):
            self._read(arguments)
        elif self.kind != "other" and not (self.kind == "mcp" and arguments is None):
            raise HookError(f"the payload's tool input must be an object, not {type(arguments).__name__}")

    @property
    def runs_bash(self) -> bool:
        """By its name. On Windows, some hosts run PowerShell under such a name too."""
        return self.kind == "shell" and "powershell" not in self.name.lower()

    @property
    def replaces(self) -> bool:
        """Whether it writes whole files, rather than editing them."""
        return self.kind == "write" and self.name.lower() in _WRITE_WHOLE_FILES

    @property
    def outlives_call(self) -> bool:
        """Whether it leaves something running."""
        is_asked_for = isinstance(self.input, dict) and any(map(self.input.get, _BACKGROUND_KEYS))
        is_detached = any(word.endswith("&") and word != "&&" for word in self.command.split())
        return self.kind == "shell" and (is_asked_for or is_detached)

    def _read(self, arguments: Json) -> None:
        if not self.name:  # typed by hand: the fields tell the rest
            is_patch = str(arguments.get("command")).lstrip().startswith("*** Begin Patch")
            self.kind = "shell" if "command" in arguments and not is_patch else "write"
        if self.name == "Monitor" and "ws" in arguments and "command" not in arguments:
            self.kind = "other"  # it only listens to a WebSocket
        if self.name == "ExitWorktree":
            self.discards_worktree = arguments.get("action") == "remove" and bool(arguments.get("discard_changes"))
        elif self.kind == "shell":
            self._read_command(arguments)
        elif self.kind not in ("mcp", "other"):
            self._read_paths(arguments)

    def _read_command(self, arguments: Json) -> None:
        self.command = fields.text(arguments, *_COMMAND_KEYS)
        self.folder = from_host(fields.text(arguments, *_FOLDER_KEYS))
        types_into_a_process = self.name.startswith("write_")
        if not types_into_a_process and all(arguments.get(key) is None for key in _COMMAND_KEYS):
            raise HookError("the payload's shell call has no `command`")

    def _read_paths(self, arguments: Json) -> None:
        paths = fields.texts(arguments, *_PATH_KEYS)
        if self.kind in ("search", "read"):
            picks = [pick for pick in fields.texts(arguments, *_PICK_KEYS) if not pick.startswith("!")]
            paths += [f"{folder}/{pick}" for folder in paths or ["."] for pick in picks]
        if self.kind == "write" and (not paths or "patch" in self.name.lower()):
            self.patch = "\n".join(value for value in arguments.values() if isinstance(value, str) and "*** " in value)
        if self.kind in ("write", "delete") and not paths and not self.patch:
            raise HookError("the payload's tool input names no file and no command")
        self.paths = [from_host(path) for path in paths]


def shell_tool(command: str, is_powershell: bool = False) -> Tool:
    return Tool("PowerShell" if is_powershell else "Bash", {"command": command})


def file_tool(path: str, reads: bool) -> Tool:
    return Tool("Read" if reads else "Write", {"file_path": path})


def _decoded(text: str) -> object:
    try:
        return jsonio.loads(text)
    except ValueError as error:
        raise HookError(f"the payload's tool input is not valid JSON: {error}") from None
