"""Not, and, or, for conditions that may be unknown. None stands for "it depends"."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def opposite(result: bool | None) -> bool | None:
    return None if result is None else not result


def all_hold(results: Iterable[bool | None]) -> bool | None:
    seen = set(results)
    if False in seen:
        return False
    return None if None in seen else True


def any_holds(results: Iterable[bool | None]) -> bool | None:
    return opposite(all_hold(map(opposite, results)))
