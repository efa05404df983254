"""What a tool call would do, in terms that are the same for every tool and program."""

from __future__ import annotations

from .folders import home, join
from .globs import wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Stand inside any string for text that only running the command could tell.
UNKNOWN = "\x01"
FETCHED = UNKNOWN + "\x02"  # downloaded or decoded


def readable(text: str) -> str:
    return text.replace(FETCHED, UNKNOWN).replace(UNKNOWN, "…")


def tool_path(text: str, cwd: str) -> str:
    """The full path that a file tool's argument names. No path can hold a NUL, which ends it."""
    text = text.partition("\0")[0]
    return home() + text[1:] if text.startswith("~/") else join(cwd, text)


class Effect:
    """One thing that a call would do.

    kind      target
    run       a program; `argv` is its resolved command line
    read      a path whose content is shown, copied or sent
    probe     a path whose existence is tested
    write     a path that is created or changed
    delete    a path that is removed; `recursive` takes its contents too
    move      a path that is taken away without losing its contents
    chmod     a path whose mode or owner changes
    discard   the folder where git throws work away; `detail` says which work, `args` narrows it
    save      the folder where git stages, stashes or commits work; `detail` says how, `args` narrows it
    worktree  the path of a new worktree
    call      an MCP tool that sends nothing
    send      the host or tool that gets a write; `detail` is the action and `args` the payload
    risk      the subject of `rule`; `detail` says why
    """

    def __init__(
        self,
        kind: str,
        target: str,
        *,
        rule: str = "",
        detail: str = "",
        args: Sequence[str] = (),
        recursive: bool = False,
    ) -> None:
        self.kind = kind
        self.target = target
        self.rule = rule
        self.detail = detail
        self.args = args
        self.recursive = recursive
        self.sweeping = False  # reached by a bare `*`, along with all else in its folder
        self.argv: Sequence[str] = ()  # the command that causes it; empty for a file tool or a redirect
        self.source = ""  # that command as it was written

    def runs(self, phrase: str) -> bool:
        """Whether its command is the phrase's program, with the phrase's other words in order among its arguments."""
        program, *words = phrase.split()
        name = self.argv[0].rpartition("/")[2] if self.argv else ""
        if not any(wildcard(program.rpartition("/")[2], form) for form in (name, f"{name}.py")) or not name:
            return False
        remaining = (form for arg in self.argv[1:] for form in dict.fromkeys([arg, *arg.split("=", 1)]))
        return all(any(word == arg or wildcard(word, arg) for arg in remaining) for word in words)

    def __repr__(self) -> str:
        return f"Effect({self.kind!r}, {readable(self.target)!r})"
