"""Lets masking, which knows no project, hide the secret values of the one that this process works on."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# A Project puts its own here. It is a function, since most hooks mask nothing and need not read any file.
values: Callable[[], dict[str, str]] = dict
