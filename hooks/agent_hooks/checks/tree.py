"""One checkout of the project, and what all sessions share about it."""

from __future__ import annotations

from .. import audit
from ..policy.places import Places
from ..store import Lock, digest
from . import snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..project import Project
    from .snapshot import Snapshot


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
        logs = tuple(f"{audit.folder(self.project)}/{log}" for log in (audit.HOOK_LOG, audit.SESSION_LOG))

        def counts(path: str, ignored: bool) -> bool:
            full = f"{self.root}/{path}"
            # Ignored files are watched only if they are guarded, as .env is.
            return (
                not full.startswith(logs) and full not in self.project.trees and (not ignored or self.is_guarded(path))
            )

        self.latest = snapshot.take(self.root, self.latest, counts)
        return self.latest

    def changed(self, old: Snapshot, new: Snapshot) -> dict[str, tuple[str, str]] | None:
        """The differences, less the checks' own output files."""
        found = snapshot.differences(self.root, old, new)
        outputs = self.outputs() if found else set()
        return found and {path: ids for path, ids in found.items() if path not in outputs}

    def outputs(self) -> set[str]:
        return set(self.load("outputs").get("paths", ()))

    def update_outputs(self, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
        before = self.outputs()
        after = before.union(add).difference(remove)
        if after != before:
            self.save("outputs", {"paths": sorted(after)[-5000:]})
