"""The `undo` command that a message offers, ready to paste."""

from __future__ import annotations

import os

from ..project.invocation import command_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_MOST_ARGUMENTS = 200


def undo_line(root: str, is_run_there: bool, paths: Sequence[str] = (), to: int = 0, most: int = 20) -> str:
    """Files that are too many to name, or whose names cannot be shown, give way to their folders."""
    named = [_printable_part(path) for path in paths]
    while len(named) > most and any("/" in path for path in named):
        deepest = max(path.count("/") for path in named)
        named = list(dict.fromkeys(os.path.dirname(path) if path.count("/") == deepest else path for path in named))
    if "" in named or len(named) > _MOST_ARGUMENTS:
        named = []
    if not is_run_there:
        named = [f"{root}/{path}" for path in named]
    arguments = [f"./{path}" if path.startswith("-") else path for path in dict.fromkeys(named)]
    return command_for(root, is_run_there, "undo", *arguments, *(["--to", str(to)] if to else []))


def _printable_part(path: str) -> str:
    while not path.isprintable():
        path = os.path.dirname(path)
    return path
