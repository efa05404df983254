"""What all sessions share about one checkout."""

from __future__ import annotations

from ...support.records import digest
from .files import Slot, StateFiles
from .lock import Lock


class CheckoutRecords:
    def __init__(self, files: StateFiles, root: str) -> None:
        self._files = files
        self.key = digest(root)
        self._folder = f"trees/{self.key}"
        self.outputs = Slot(files, f"{self._folder}/outputs")
        self.claims = Slot(files, f"{self._folder}/claims")
        self.index_facts = Slot(files, f"{self._folder}/index")

    def lock(self, name: str, wait_seconds: float = 10) -> Lock:
        return Lock(self._files, f"{self._folder}/{name}", wait_seconds)

    def results(self, check_key: str) -> Slot:
        return Slot(self._files, f"{self._folder}/results-{check_key}")

    def checked_snapshot(self, check_key: str, snapshot_id: str) -> Slot:
        return Slot(self._files, f"{self._folder}/checked-{check_key}-{snapshot_id}")

    def shared_snapshot(self, snapshot_id: str) -> Slot:
        """Where release 0.1 kept them."""
        return Slot(self._files, f"snapshots/{snapshot_id}")

    def keep_only_checked(self, check_key: str, snapshot_ids: set[str]) -> None:
        prefix = f"checked-{check_key}-"
        for name in self._files.names(self._folder):
            if name.startswith(prefix) and name.removeprefix(prefix).partition(".")[0] not in snapshot_ids:
                self._files.remove(f"{self._folder}/{name}")
