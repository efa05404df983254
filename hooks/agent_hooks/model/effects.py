"""What a tool call would do, in terms that are the same for every tool, shell and program.

The rarer effects are in the other *_effects.py files, so that an ordinary call does not load them.
"""

from __future__ import annotations

from ..support.globs import wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .git_effects import Save
    from .scripts import ScriptLine

UNKNOWN = "\x01"  # stands for text that only running the command could tell


def readable(text: str) -> str:
    return text.replace(UNKNOWN, "…")


class Origin:
    """The command that causes an effect. A file tool has none, and a redirect has no `argv`."""

    def __init__(self, argv: Sequence[str] = (), source: str = "", place: ScriptLine | None = None) -> None:
        self.argv = argv  # as resolved
        self.source = source  # as written
        self.place = place  # where it was not typed, but stands in a script

    @property
    def with_callers(self) -> list[Origin]:
        """Itself, the command that started its script, and so on to the one that was typed."""
        return [self, *self.place.caller.with_callers] if self.place else [self]

    def runs(self, phrase: str) -> bool:
        """Whether it is the phrase's program, with the phrase's other words in order among its arguments."""
        program, *words = phrase.split()
        wanted = program.rpartition("/")[2]
        name = self.argv[0].rpartition("/")[2] if self.argv else ""
        if not name or not (wildcard(wanted, name) or wildcard(wanted, f"{name}.py")):
            return False
        # One iterator serves every word, so each is looked for after the one before it.
        remaining = (form for arg in self.argv[1:] for form in dict.fromkeys([arg, *arg.split("=", 1)]))
        return all(any(word == arg or wildcard(word, arg) for arg in remaining) for word in words)


class Effect:
    """One thing that a call would do. Each subclass names its `kind`, and says what its `target` is."""

    kind = ""
    recursive = False
    origin = Origin()
    certain = True  # false where it hangs on a condition, as in a branch of an `if`
    saves_before: Sequence[Save] = ()  # what the same call is sure to have staged, stashed or committed by then

    def __init__(self, kind: str, target: str, *, recursive: bool = False) -> None:
        self.kind = kind
        self.target = target
        self.recursive = recursive

    @property
    def argv(self) -> Sequence[str]:
        return self.origin.argv

    @argv.setter
    def argv(self, argv: Sequence[str]) -> None:
        self.origin = Origin(argv, self.origin.source, self.origin.place)

    @property
    def resolved(self) -> bool:
        """Whether all of the target is known."""
        return UNKNOWN not in self.target

    def describe(self) -> str:
        """What `explain` shows beside the kind and the target."""
        return "recursive" if self.recursive else ""

    def __repr__(self) -> str:
        return f"Effect({self.kind!r}, {readable(self.target)!r})"


class Run(Effect):
    """A program is started; `argv` is its command line."""

    kind = "run"

    def __init__(self, program: str) -> None:
        self.target = program


class PathEffect(Effect):
    """Its target is an absolute path, with no `.`, `..` or final slash."""

    follows_link = True  # a symlink at the end of the path stands for what it leads to
    from_bare_star = False  # `*` reached it, along with all else in its folder

    def __init__(self, path: str, recursive: bool = False) -> None:
        self.target = path
        self.recursive = recursive


class Read(PathEffect):
    """The content is shown, copied or sent."""

    kind = "read"
    piped_through: Sequence[Sequence[str]] = ()  # the programs that get it next, one after the other, and alone


class Probe(PathEffect):
    """It is looked at, but no content is shown."""

    kind = "probe"


class Change(PathEffect):
    """The file is written, deleted, moved or given another mode."""


class Write(Change):
    kind = "write"
    texts: Sequence[str] = ()  # all that the same command line puts into this file


class Overwrite(Write):
    """Nothing of what it held stays, unlike with an edit or an append."""


class Restore(Write):
    """`agent-hooks undo` brings it back."""

    follows_link = False


class Delete(Change):
    kind = "delete"
    follows_link = False


class Move(Change):
    """It is taken away, without losing its contents."""

    kind = "move"
    follows_link = False


class Chmod(Change):
    """Its mode or owner changes."""

    kind = "chmod"


class Send(Effect):
    """A write that others will see. Its target is a URL, a tool or a place in words."""

    kind = "send"
    operation = ""  # as in `gh pr comment`: names all calls that do the same, whatever their texts and numbers

    def __init__(self, rule: str, action: str, target: str, payload: Sequence[str] = ()) -> None:
        self.rule = rule
        self.action = action
        self.target = target
        self.payload = payload

    def describe(self) -> str:
        return self.action


class HttpRequest(Send):
    def __init__(self, method: str, url: str, host: str, payload: Sequence[str]) -> None:
        super().__init__("outbound.http", f"HTTP {method}", url, payload)
        self.host = host
        self.operation = f"{self.action} {host}" if host and UNKNOWN not in method + host else ""


class McpCall(Send):
    """Its kind is `call` where the tool only reads, or works on this machine."""

    def __init__(self, tool: str, payload: Sequence[str], sends: bool) -> None:
        super().__init__("outbound.mcp", tool.split("__", 2)[-1], tool, payload)
        self.sends = sends
        self.kind = "send" if sends else "call"


class Risk(Effect):
    """It breaks a rule whatever the facts are, unless its target is a scratch folder. The target may be empty."""

    kind = "risk"

    def __init__(self, rule: str, why: str, folder: str = "") -> None:
        self.rule = rule
        self.why = why
        self.target = folder

    def describe(self) -> str:
        return self.why
