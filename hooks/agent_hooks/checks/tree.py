"""One checkout of the project, and what all sessions share about it."""

from __future__ import annotations

import time

from .. import audit
from ..policy.places import Places
from ..store import Lock, digest
from . import snapshot
from .shapes import NUMBER, field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..project import Project
    from .snapshot import Differences, Snapshot

ANY_CONTENT = "*"
_MOST_OUTPUTS = 5000
_CLAIM_SECONDS = 24 * 3600


class Tree:
    def __init__(self, project: Project, root: str) -> None:
        self.project, self.root, self.store = project, root, project.store
        self.key = digest(root)
        self.places = Places(project)
        self.latest: Snapshot | None = None

    def load(self, name: str) -> dict[str, Any]:
        return self.store.load(f"trees/{self.key}/{name}.json")

    def save(self, name: str, record: dict[str, Any]) -> None:
        self.store.save(f"trees/{self.key}/{name}.json", record)

    def lock(self, name: str, wait_seconds: float = 10) -> Lock:
        return Lock(self.store, f"trees/{self.key}/{name}", wait_seconds)

    def is_guarded(self, path: str) -> bool:
        return self.places.is_guarded([f"{self.root}/{path}"])

    def look(self) -> Snapshot:
        logs = audit.log_paths(self.project)

        def counts(path: str, ignored: bool) -> bool:
            full = f"{self.root}/{path}"
            # Ignored files are watched only if they are guarded, as .env is.
            return (
                not full.startswith(logs) and full not in self.project.trees and (not ignored or self.is_guarded(path))
            )

        self.latest = snapshot.take(self.root, self.latest, counts)
        return self.latest

    def changed(self, old: Snapshot, new: Snapshot) -> Differences | None:
        """The differences, less the checks' own output files."""
        found = snapshot.differences(self.root, old, new)
        if not found:
            return found
        outputs = self.outputs()
        return {path: ids for path, ids in found.items() if outputs.get(path) not in (ANY_CONTENT, ids[1])}

    def outputs(self) -> dict[str, str]:
        """Path: the content id that a check left there, or ANY_CONTENT."""
        return dict(field(self.load("outputs"), "paths", {str: str}, {}))

    def add_outputs(self, outputs: dict[str, str]) -> None:
        if outputs:
            self.save("outputs", {"paths": dict([*self.outputs().items(), *outputs.items()][-_MOST_OUTPUTS:])})

    def forget_outputs(self, paths: set[str]) -> None:
        outputs = self.outputs() if paths else {}
        if not paths.isdisjoint(outputs):
            self.save("outputs", {"paths": {path: left for path, left in outputs.items() if path not in paths}})

    def claims(self) -> dict[str, tuple[str, float]]:
        """Path: the session that last took a change to it for its own, and when."""
        return dict(field(self.load("claims"), "paths", {str: (str, NUMBER)}, {}))

    def add_claims(self, paths: Iterable[str], session_id: str) -> None:
        now = time.time()
        recent = {path: (owner, at) for path, (owner, at) in self.claims().items() if now - at < _CLAIM_SECONDS}
        self.save("claims", {"paths": {**recent, **dict.fromkeys(paths, (session_id, now))}})
