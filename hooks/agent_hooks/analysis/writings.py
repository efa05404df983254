"""The text that a call would put into each file, as far as the call itself shows it."""

from __future__ import annotations

from ..model.effects import UNKNOWN, Move, Overwrite, Read, Run, Write
from ..model.redaction_marks import MARK_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hosts.tools import Tool
    from ..model.effects import Effect, Origin

# What these write is made by a script in their arguments or their here-document.
_EDITORS = ("sed", "awk", "gawk", "jq", "yq", "ed", "ex")
_INTERPRETERS = ("python", "node", "perl", "ruby", "php", "bun", "deno")
_COPIERS = ("cp", "mv", "install", "rsync", "cat")


class Writing:
    """`old` is the text that goes: None for all that the file holds, and UNKNOWN where the call does not show it."""

    def __init__(self, effect: Write, new: str, old: str | None, copy_of: str = "") -> None:
        self.effect = effect
        self.new = new
        self.old = old
        self.copy_of = copy_of  # the file that holds the new text, where the call does not show it

    @property
    def is_script(self) -> bool:
        """Whether `new` only makes the text that is written."""
        return self.old == UNKNOWN and bool(self.effect.origin.source)


def writings(tool: Tool, effects: list[Effect]) -> list[Writing]:
    writes = [effect for effect in effects if isinstance(effect, Write)]
    if tool.patch:
        return _of_patch(tool.patch, writes)
    by_commands = [write for write in writes if write.origin.source]
    found = _of_commands(by_commands, effects, tool.command) if by_commands else []
    if len(by_commands) < len(writes):
        from ..hosts.edits import old_and_new

        old, new = old_and_new(tool.input)
        found += [
            Writing(write, new, None if isinstance(write, Overwrite) else old or UNKNOWN)
            for write in writes
            if not write.origin.source
        ]
    return found


def _of_commands(writes: list[Write], effects: list[Effect], command: str) -> list[Writing]:
    sources = _copied_files(effects)
    marked_lines = _lines_with_marks(command) if MARK_WORDS in command else ""
    # A write has all the texts that its file gets, so one write of each kind stands for the others.
    distinct = {(write.target, isinstance(write, Overwrite)): write for write in writes}.values()
    found = []
    for write in distinct:
        if (text := "".join(write.texts)).strip(UNKNOWN):
            found.append(Writing(write, text, None if isinstance(write, Overwrite) else ""))
        if marked_lines and UNKNOWN in text and isinstance(write, Overwrite):
            found.append(Writing(write, marked_lines, UNKNOWN))  # the unknown text may hold these redaction marks
    for write in writes:
        if source := _source_of(write, sources):
            found.append(Writing(write, "", None if isinstance(write, Overwrite) else "", copy_of=source))
    return found + _by_scripts(writes, effects, command)


def _by_scripts(writes: list[Write], effects: list[Effect], command: str) -> list[Writing]:
    runs = [effect for effect in effects if isinstance(effect, Run) and effect.target in _EDITORS]
    of_editors = {run.origin.source: _script(run, command) for run in runs}
    of_all_editors = "\n".join(of_editors.values())
    scripts: dict[Origin, str] = {}  # one command may write thousands of files
    for write in {write.origin: write for write in writes}.values():
        if write.origin.source in of_editors:
            scripts[write.origin] = of_editors[write.origin.source]
        elif _is_by_inline_code(write) or _applies_a_diff(write):
            scripts[write.origin] = _script(write, command)
        elif of_editors and write.origin.runs("mv"):  # sed ... > draft && mv draft file
            scripts[write.origin] = of_all_editors
    return [Writing(write, scripts[write.origin], UNKNOWN) for write in writes if write.origin in scripts]


def _lines_with_marks(command: str) -> str:
    return "\n".join(line for line in command.split("\n") if MARK_WORDS in line)


def _source_of(write: Write, sources: dict[str, list[str]]) -> str:
    """The file that is copied, where there is just one."""
    paths = sources.get(write.origin.source, [])
    is_an_error_log = not write.argv and "2>" in write.origin.source
    return paths[0] if len(paths) == 1 and not is_an_error_log else ""


def _copied_files(effects: list[Effect]) -> dict[str, list[str]]:
    """By the command that copies them."""
    sources: dict[str, list[str]] = {}
    for effect in effects:
        if isinstance(effect, (Read, Move)) and effect.argv and effect.argv[0] in _COPIERS:
            sources.setdefault(effect.origin.source, []).append(effect.target)
    return sources


def _applies_a_diff(write: Write) -> bool:
    return write.origin.runs("*patch") or write.origin.runs("git apply")


def _is_by_inline_code(write: Write) -> bool:
    """A redirect has no `argv`, and does not count: what `python -c ... > file` prints need not be in its code."""
    return bool(write.argv) and write.argv[0].rpartition("/")[2].rstrip("0123456789.") in _INTERPRETERS


def _script(effect: Effect, command: str) -> str:
    document = command.partition("<<")[2] if "<<" in effect.origin.source else ""
    return "\n".join([*effect.argv[1:], document])


def _of_patch(patch: str, writes: list[Write]) -> list[Writing]:
    """Each header that names a file to write has its effect, in the same order."""
    from .patches import changed_paths

    bodies: list[list[str]] = []
    for line in patch.split("\n"):
        if "*** " in line and any(issubclass(kind, Write) for kind, _ in changed_paths(line)):
            bodies.append([])
        elif bodies:
            bodies[-1].append(line)
    found = []
    for write, body in zip(writes[len(writes) - len(bodies) :], bodies):
        new = "\n".join(line[1:] for line in body if line.startswith("+"))
        old = "\n".join(line[1:] for line in body if line.startswith("-"))
        found.append(Writing(write, new, None if isinstance(write, Overwrite) else old))
    return found
