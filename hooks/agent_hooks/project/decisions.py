"""The config's tables of decisions: for rule ids, hosts and tools."""

from __future__ import annotations

from ..support.globs import best_match

STRICTNESS = {"": 0, "pass": 0, "warn": 1, "ask": 2, "deny": 3}


class Decisions(dict[str, str]):
    """From a name or a wildcard to a decision. `floor` is an untrusted repo's table, which can only raise one."""

    def __init__(self, table: dict[str, str], floor: dict[str, str]) -> None:
        super().__init__(table)
        self.floor = floor

    def of(self, name: str, default: str = "") -> str:
        decision = best_match(self, name) or default
        return max(decision, best_match(self.floor, name) or "", key=STRICTNESS.__getitem__)
