"""Brace expansion: `a{b,c}` and `{1..5}`."""

from __future__ import annotations

from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..budget import Budget
    from .syntax import Word


def expand_braces(word: Word, budget: Budget) -> list[Word]:
    atoms: Word = []
    for part in word:
        atoms += _split_at_braces(part) if isinstance(part, str) else [part]
    pending, done = [atoms], []
    while pending:
        current = pending.pop()
        if group := _first_group(current, budget):
            start, end, options = group
            budget.words.spend(len(options) * (1 + len(current) // 16))
            pending += [current[:start] + option + current[end + 1 :] for option in reversed(options)]
        else:
            done.append(current)
    return done


def _split_at_braces(text: str) -> list[str]:
    marked = text.replace("{", "\0{\0").replace(",", "\0,\0").replace("}", "\0}\0")
    return traces.pieces_of(text, [piece for piece in marked.split("\0") if piece])


def _first_group(atoms: Word, budget: Budget) -> tuple[int, int, list[Word]] | None:
    open_groups: list[list[int]] = []
    for index, atom in enumerate(atoms):
        if not isinstance(atom, str):
            continue
        if atom == "{":
            open_groups.append([index])
        elif atom == "," and open_groups:
            open_groups[-1].append(index)
        elif atom == "}" and open_groups:
            marks = [*open_groups.pop(), index]
            if len(marks) > 2:
                return marks[0], index, [atoms[left + 1 : right] for left, right in zip(marks, marks[1:])]
            inside = atoms[index - 1]
            if index == marks[0] + 2 and isinstance(inside, str) and (items := _sequence(inside, budget)):
                return marks[0], index, [[item] for item in items]
    return None


def _sequence(text: str, budget: Budget) -> list[str]:
    bounds = text.split("..")[:2]
    if len(bounds) < 2:
        return []
    letters = all(len(bound) == 1 and bound.isalpha() for bound in bounds)
    if not letters and not all(bound.removeprefix("-").isdecimal() and len(bound) < 19 for bound in bounds):
        return []
    low, high = sorted(ord(bound) if letters else int(bound) for bound in bounds)
    budget.words.spend(high - low)
    width = len(bounds[0]) if bounds[0].startswith("0") else 0
    return [chr(number) if letters else str(number).zfill(width) for number in range(low, high + 1)]
