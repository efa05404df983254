"""Turns paths that lead into the real tree into the same paths in the copy."""

from __future__ import annotations

import os
import re

from ...support.paths import real, within

_PATH_START = r"(?:(?<![\w./~}@#-])|(?<=://)|(?<=:///)|(?<=\s-\w))"
_PATH = r"""(?:~|\$\w+|\$\{\w+\})?/[^\s'"`:;,&|<>()=$]+"""


class Relocation:
    def __init__(self, root: str, copy: str, lender: str = "") -> None:
        """Paths into `lender`, the main checkout of a worktree that borrows from it, lead to the copy as well."""
        self._copy = copy
        self._places = dict.fromkeys(filter(None, [root, lender]), copy)
        roots = "|".join(map(re.escape, sorted(self._places, key=len, reverse=True)))
        self._paths_in_text = re.compile(rf"{_PATH_START}(?:(?P<root>{roots})(?![\w.-])|{_PATH})")
        self._real: dict[str, str] = {}

    def add(self, folder: str, place_in_copy: str) -> None:
        """For a folder that a link brings in from outside."""
        self._places[folder] = place_in_copy

    def path(self, path: str) -> str | None:
        """None unless it leads into what is copied, directly or through a link."""
        for folder, place in self._places.items():  # the worktree first, since it may lie inside its lender
            start, *names = path.split("/")
            while names:
                start += "/" + names.pop(0)
                if start not in self._real:
                    self._real[start] = real(start)
                if within(self._real[start], folder):
                    return "/".join([place + self._real[start].removeprefix(folder), *names])
        return None

    def text(self, text: str, copy_alias: str = "") -> str:
        """A path that leads into the project through a link gets `copy_alias`, a name that needs no quotes."""

        def relocated(found: re.Match[str]) -> str:
            if found["root"]:
                return self._copy
            variable = found[0].partition("/")[0]
            if variable and self.path(os.path.expandvars(variable)):
                return found[0]  # the variable itself is relocated
            expanded = os.path.expanduser(os.path.expandvars(found[0])) if variable else found[0]
            moved = self.path(expanded) if expanded.startswith("/") else None
            if moved is None:
                return found[0]
            return copy_alias + moved.removeprefix(self._copy) if copy_alias else moved

        return self._paths_in_text.sub(relocated, text)
