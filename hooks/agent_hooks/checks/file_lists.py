"""Fills `{files}` in a command with file names, quoted so that the shell cannot take one for code or an option."""

from __future__ import annotations

import copy
import os
import re
import shlex
from collections.abc import Iterable

from ..project.config import Check

_PLACEHOLDER = re.compile(r"(?<!\$)\{files\}")
# A command is cut into escapes, quoted strings and the plain text between them.
_PIECE = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\\'"]+|.""", re.DOTALL)
_CANNOT_QUOTE = "a file name needs quoting, and {files} stands inside other quotes"


def takes_files(check: Check) -> bool:
    return bool(_PLACEHOLDER.search(check.template))


def for_files(check: Check, root: str, changed: Iterable[str]) -> Check | None:
    """The check as it runs for these changes; None if it takes files, and none of them concerns it."""
    if not takes_files(check):
        return check
    return with_files(check, [path for path in check.concerns(changed) if os.path.isfile(f"{root}/{path}")])


def with_files(check: Check, paths: list[str]) -> Check | None:
    if not paths:
        return None
    filled = copy.copy(check)
    filled.given_files = sorted(paths)
    names = [os.path.relpath(path, check.cwd) for path in filled.given_files]
    names = [f"./{name}" if name.startswith(("-", "@")) else name for name in names]
    listed, pieces = shlex.join(names), _PIECE.findall(check.template)
    needs_quotes = listed != " ".join(names)
    if needs_quotes and not _can_quote(pieces):
        filled.run = f"echo {shlex.quote(_CANNOT_QUOTE)} >&2; exit 126"
    else:
        filled.run = "".join(_filled(piece, listed) for piece in pieces)
    return filled


def _can_quote(pieces: list[str]) -> bool:
    """Whether it is plain how many shells will read the list: one, or the one more of `sh -c '…'`."""
    if re.search(r"<<|`|\beval\b", "".join(pieces)):
        return False
    for before, piece in zip(["", *pieces], pieces):
        if piece[0] in "'\"" and _PLACEHOLDER.search(piece):
            is_script, is_alone = bool(re.search(r" -\w*c $", before)), piece[1:-1] == "{files}"
            if is_script == is_alone or re.search(r"""["'\\]""", piece[1:-1]):
                return False
    return True


def _filled(piece: str, listed: str) -> str:
    quote = piece[0] if piece[0] in "'\"" else ""
    if not quote or piece[1:-1] == "{files}":
        return _PLACEHOLDER.sub(lambda _: listed, piece.strip(quote))
    is_bare = "'" not in listed
    return _PLACEHOLDER.sub(lambda _: listed if is_bare else quote + shlex.quote(listed) + quote, piece)
