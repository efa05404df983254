"""Fills `{files}` in a command with file names that stay file names."""

from __future__ import annotations

import copy
import os
import re
import shlex
from collections.abc import Iterable

from ..project.config import Check

_PLACEHOLDER = re.compile(r"(?<!\$)\{files\}")
_PIECE = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\\'"]+""", re.DOTALL)


def takes_files(check: Check) -> bool:
    return bool(_PLACEHOLDER.search(check.template))


def for_files(check: Check, root: str, changed: Iterable[str]) -> Check | None:
    """The check as it runs for these changes; None if it takes files, and none of them concerns it."""
    if not takes_files(check):
        return check
    return with_files(check, [path for path in check.concerns(changed) if os.path.isfile(f"{root}/{path}")])


def with_files(check: Check, paths: Iterable[str]) -> Check | None:
    filled = copy.copy(check)
    filled.given_files = sorted(paths)
    names = [os.path.relpath(path, check.cwd) for path in filled.given_files]
    listed = shlex.join(f"./{name}" if name.startswith(("-", "@")) else name for name in names)
    filled.run = _PIECE.sub(lambda piece: _filled(piece[0], listed), check.template)
    return filled if names else None


def _filled(piece: str, listed: str) -> str:
    quote = piece[0] if piece[0] in "'\"" else ""
    if not quote or piece[1:-1] == "{files}":
        return _PLACEHOLDER.sub(lambda _: listed, piece.strip(quote))
    # Amid other quoted text, as in `sh -c 'lint {files}'`, a second shell will read the list.
    return _PLACEHOLDER.sub(lambda _: quote + shlex.quote(listed) + quote, piece)
