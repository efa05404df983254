"""Tells the files of a copy of the hooks, still as `init` wrote them, from the project's own."""

from __future__ import annotations

import os

from .layout import MANIFEST


class CopiedFiles:
    def __init__(self, root: str) -> None:
        self._root = root
        self._by_folder: dict[str, dict[str, str]] = {}

    def holds(self, path: str) -> bool:
        names = path.split("/")
        for depth in reversed(range(len(names))):
            folder = "/".join([self._root, *names[:depth]])
            if os.path.exists(f"{folder}/{MANIFEST}"):
                from . import manifest  # slow to load, and most stops need none

                if folder not in self._by_folder:
                    self._by_folder[folder] = manifest.copied_files(folder)
                if recorded := self._by_folder[folder].get("/".join(names[depth:])):
                    return manifest.has_fingerprint(f"{self._root}/{path}", recorded)
        return False
