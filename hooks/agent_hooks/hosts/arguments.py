"""Reads the command line that the host was started with, which no payload shows. It needs Linux's /proc."""

from __future__ import annotations

import os

from ..support.paths import join

_GENERATIONS = 6  # a shell or two, and the host's own launcher, stand between it and a hook


def folders_after(option: str, takes_several: bool = False) -> list[str]:
    """The values of the option, in the nearest process above this one that was given it."""
    process = os.getppid()
    for _ in range(_GENERATIONS):
        try:
            with open(f"/proc/{process}/cmdline", "rb") as file:
                values = _values(os.fsdecode(file.read()).split("\0"), option, takes_several)
            if values:
                started_in = os.readlink(f"/proc/{process}/cwd")
                return [join(started_in, os.path.expanduser(value)) for value in values]
            with open(f"/proc/{process}/stat", "rb") as file:
                _, parent, *_ = file.read().rpartition(b")")[2].split()
            process = int(parent)
        except OSError:  # no /proc, or no process above: the folder then counts as outside
            break
    return []


def _values(args: list[str], option: str, takes_several: bool) -> list[str]:
    values = []
    wants_value = False
    for arg in args[: args.index("--")] if "--" in args else args:
        if arg.startswith(f"{option}="):
            values.append(arg.partition("=")[2])
        if arg.startswith("-"):
            wants_value = arg == option
        elif wants_value and arg:
            values.append(arg)
            wants_value = takes_several
    return values
