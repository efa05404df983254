"""What judging one call may still spend."""

from __future__ import annotations

from ..support import limits
from ..support.errors import LimitError


class Allowance:
    def __init__(self, most: int, unit: str) -> None:
        self._most = most
        self._unit = unit
        self.spent = 0

    def spend(self, amount: int = 1) -> None:
        self.spent += amount
        if self.spent > self._most:
            raise LimitError(f"the command is past the limit of {self._most:,} {self._unit}")


class _Nesting:
    def __init__(self) -> None:
        self._depth = 0

    def __enter__(self) -> None:
        if self._depth >= limits.NESTING:
            raise LimitError(f"the command is past the nesting limit of {limits.NESTING} levels")
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1


class Budget:
    def __init__(self) -> None:
        self.words = Allowance(limits.WORDS, "words")
        self.commands = Allowance(limits.COMMANDS, "commands")
        self.characters = Allowance(limits.EXPANDED_CHARACTERS, "expanded characters")
        self.files = Allowance(limits.FILES_SEARCHED, "files searched")
        self._nesting = _Nesting()

    def renew(self) -> None:
        for allowance in (self.words, self.commands, self.characters, self.files):
            allowance.spent = 0

    def one_level_deeper(self) -> _Nesting:
        return self._nesting
