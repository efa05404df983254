"""Effects on files that say more than their kind does, so that a rule can tell the harmless ones."""

from __future__ import annotations

from .effects import Chmod, Move, PathEffect, Read


class Duplicate(PathEffect):
    """Its content comes to be at another path too. The change to that path is an effect of its own."""

    destination = ""


class Copy(Duplicate, Read):
    pass


class Symlink(Duplicate):
    kind = "probe"  # no content is shown; yet it is no `Probe`, which stands for a test that the file exists


class Restrict(Chmod):
    """Others lose access to it, and its owner can still read it."""


class Trash(Move):
    """It goes to the user's trash."""
