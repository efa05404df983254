"""Commands that a call runs out of a file: a shell script, a package script or a recipe."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .effects import Origin


class ScriptFile:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.committed_text: str | None = None  # once it has been looked up; empty if git does not have the file


class Excerpt:
    """A part of a file. Without `text`, all of it."""

    def __init__(self, file: ScriptFile, text: str = "") -> None:
        self.file = file
        self.text = text


class Script:
    """Shell text that starts at a line of a file."""

    def __init__(self, name: str, text: str, definition: Sequence[Excerpt], first_line: int = 1) -> None:
        self.name = name  # as a person would call it
        self.text = text
        self.definition = definition  # where it is written, then the variables that were filled in
        self.first_line = first_line

    @property
    def path(self) -> str:
        return self.definition[0].file.path


class ScriptLine:
    """Where in a script a command stands, and the command that started the script."""

    def __init__(self, script: Script, caller: Origin, offset: int = 0) -> None:
        self.script = script
        self.caller = caller
        self.offset = offset

    @property
    def number(self) -> int:
        return self.script.first_line + self.script.text.count("\n", 0, self.offset)
