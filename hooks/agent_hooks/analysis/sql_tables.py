"""The tables that a call has made itself, and so may empty or drop."""

from __future__ import annotations

from ..model.effects import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_KINDS = ("table", "view", "index")
_TEMPORARY = ("temp", "temporary")
_ADJECTIVES = (*_TEMPORARY, "global", "local", "unlogged", "virtual", "unique", "materialized")
_NO_NAME = ("if", "exists", "only", "cascade", "restrict", "from")
# After one of these, a name may stand for another table, or a CREATE may not have run.
_CONFUSING = {"use", "rollback", "abort", "rename", "search_path", "do", "if", "discard"}


class OwnTables:
    """Each is its kind and its name, as in `table probe`."""

    def __init__(self, lasting: Iterable[str] = ()) -> None:
        self.lasting = set(lasting)
        self._temporary: set[str] = set()
        self._is_lost = False

    def lose_track(self) -> None:
        self.lasting, self._temporary, self._is_lost = set(), set(), True

    def changes_only_own(self, words: list[str]) -> bool:
        """Notes what the statement creates or drops, and says whether it changes only such tables."""
        verb, *rest = words or [""]
        if verb in _CONFUSING or (verb in ("alter", "set") and any(map(_is_confusing, rest))):
            self.lose_track()
        adjectives = []
        while rest and rest[0] in _ADJECTIVES and verb in ("create", "drop"):
            adjectives.append(rest.pop(0))
        kind = rest.pop(0) if rest and rest[0] in _KINDS else ""
        is_temporary = any(word in _TEMPORARY for word in adjectives)
        if verb == "create" and kind and rest and _is_whole_name(rest) and "drop" not in rest and not self._is_lost:
            (self._temporary if is_temporary else self.lasting).add(f"{kind} {rest[0]}")
        elif verb == "drop" and kind:
            were_own = [self._take(f"{kind} {name}") for name in _names(rest)]
            return is_temporary or all(were_own)
        elif verb == "truncate":
            return "cascade" not in rest and all(self._has(f"table {name}") for name in _names(rest))
        elif verb == "delete":
            return len(rest) == 2 and self._has(f"table {rest[1]}")
        elif verb == "update" or (verb == "alter" and kind):
            return rest[1:2] in (["set"], ["drop"]) and self._has(f"table {rest[0]}")
        return False

    def _has(self, table: str) -> bool:
        return table in self._temporary or table in self.lasting

    def _take(self, table: str) -> bool:
        """Once a temporary table is gone, its name means the real one again."""
        was_there = self._has(table)
        (self._temporary if table in self._temporary else self.lasting).discard(table)
        return was_there or table.startswith("table pg_temp.")


def _is_confusing(word: str) -> bool:
    return word.startswith(("rename", "search_path", "schema"))


def _is_whole_name(words: list[str]) -> bool:
    """Not after `IF NOT EXISTS`, where the table may be an old one. Nor one part of `schema."table"`."""
    name, following = words[0], "".join(words[1:2])
    return name not in ("if", "'") and UNKNOWN not in name and not name.endswith(".") and not following.startswith(".")


def _names(words: list[str]) -> list[str]:
    return [name.strip() for name in " ".join(word for word in words if word not in _NO_NAME).split(",")]
