"""What the hooks remember about one agent session."""

from __future__ import annotations

import os

from .store import Store, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Session:
    def __init__(self, store: Store, session_id: str) -> None:
        self.store = store
        self.id = session_id
        plain = session_id.replace("-", "").isalnum() and session_id.isascii() and len(session_id) <= 80
        name = session_id if plain or not session_id else digest(session_id)
        self.folder = f"sessions/{name or '_by-hand'}"

    @property
    def known(self) -> bool:
        return self.store.has(self.folder)

    def load(self, name: str) -> dict[str, Any]:
        return self.store.load(f"{self.folder}/{name}.json")

    def save(self, name: str, record: dict[str, Any]) -> bool:
        return self.store.save(f"{self.folder}/{name}.json", record)

    def records(self, prefix: str) -> list[dict[str, Any]]:
        names = [name for name in self.store.names(self.folder) if name.startswith(prefix) and name.endswith(".json")]
        return [record for name in names if (record := self.store.load(f"{self.folder}/{name}"))]

    def ledger_roots(self) -> list[str]:
        """The checkouts that this session has worked in."""
        return [ledger["root"] for ledger in self.records("ledger-") if isinstance(ledger.get("root"), str)]

    def start_turn(self, may_be_echo: bool = False, **facts: object) -> None:
        for name in self.store.names(f"{self.folder}/turn"):
            self.store.remove(f"{self.folder}/turn/{name}")
        self.save("turn", facts)
        self.mark("began")
        # Where a prompt may be the host sending a block back, only a stop that passed ends the count.
        if not may_be_echo or self.load("holds").get("released"):
            self.store.remove(f"{self.folder}/holds.json")

    def turn_began(self) -> float | None:
        """By the file system's clock. With no prompt seen, the turn began with the session."""
        starts = [name for name in self.store.names(self.folder) if name.startswith("start-")]
        return self.marked_at("began") or min(map(self._written_at, starts), default=None)

    def _written_at(self, name: str) -> float:
        try:
            return os.stat(self.store.path(f"{self.folder}/{name}")).st_mtime
        except OSError:
            return 0

    def mark(self, fact: str) -> None:
        """A fact about this turn is an empty file, so a call costs the same however many came before it."""
        self.store.touch(f"{self.folder}/turn/{fact}")

    def marked(self, fact: str) -> bool:
        return self.store.has(f"{self.folder}/turn/{fact}")

    def marked_at(self, fact: str) -> float:
        """When it was last marked in this turn, or 0."""
        return self._written_at(f"turn/{fact}")

    def note_writes(self, paths: list[str]) -> None:
        self.store.append(f"{self.folder}/turn/writes", "\n".join(paths))

    def recent_writes(self) -> set[str]:
        return set(self.store.lines(f"{self.folder}/turn/writes", last_bytes=32_000))

    def first_time(self, topic: str) -> bool:
        """For what is said only once in a session."""
        name = f"{self.folder}/told/{digest(topic)}"
        told = self.store.has(name)
        self.store.touch(name)
        return not told

    def count(self, what: str) -> None:
        self.store.append(f"{self.folder}/tally", what)

    def counted(self) -> list[str]:
        return self.store.lines(f"{self.folder}/tally")

    def record_untracked(self, tree: str, paths: list[str]) -> None:
        self.save(f"start-{digest(tree)}", {"untracked": paths})

    def has_start_of(self, tree: str) -> bool:
        return self.store.has(f"{self.folder}/start-{digest(tree)}.json")

    def untracked_at_start(self, tree: str) -> set[str] | None:
        paths = self.load(f"start-{digest(tree)}").get("untracked")
        return set(paths) if isinstance(paths, list) and all(isinstance(path, str) for path in paths) else None

    def postpone(self, context: str) -> None:
        self.save("postponed", {"context": f"{self.take_postponed()}\n\n{context}".strip()[-8000:]})

    def take_postponed(self) -> str:
        context = self.load("postponed").get("context", "")
        taken = context and self.store.remove(f"{self.folder}/postponed.json")
        return context if taken and isinstance(context, str) else ""
