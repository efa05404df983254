"""Commands that a call runs out of a file: a shell script, a package script or a recipe."""

from __future__ import annotations

from .effects import Delete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .effects import Origin

MORE_VARIABLES = "more variables"  # among a scope's variables, once something that was not read may have set others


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


class DeleteIfUnset(Delete):
    """What a delete reaches because nothing gives one of its variables a value."""

    def __init__(self, delete: Delete, variable: str) -> None:
        super().__init__(delete.target, delete.recursive)
        self.origin, self.follows_link, self.from_bare_star = delete.origin, delete.follows_link, delete.from_bare_star
        self.variable = variable

    def describe(self) -> str:
        return f"recursive, since ${self.variable} is not set"
