"""Reads a program's options as getopt does: clusters, `--name=value`, `--`, in any order."""

from __future__ import annotations

from . import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def is_count(text: str) -> bool:
    # `int()` is slow on thousands of digits, and newer Pythons refuse them.
    return text.isdecimal() and len(text) < 10


class Options:
    """Option names are given as one string, such as "-o --output".

    `valued` names those that take a value. "-i?" takes only an attached one, and "--arg:2" takes two.
    With `in_order`, the first operand ends the options, as in `sudo -u root rm -r x`.
    With `abbreviated`, the start of a long option stands for it, as in git and the GNU tools.
    """

    def __init__(
        self, args: Sequence[str], valued: str = "", *, in_order: bool = False, abbreviated: bool = False
    ) -> None:
        self.given: list[tuple[str, str]] = []  # each name, with its value
        self.operands: list[str] = []
        self.separator: int | None = None  # how many operands came before `--`
        self._valued = valued.split()
        self._abbreviated = abbreviated
        self._rest = iter(args)
        for arg in self._rest:
            if arg == "--":
                self.separator = len(self.operands)
                self.operands += self._rest
            elif not arg.startswith("-") or arg == "-":
                self.operands += [arg, *self._rest] if in_order else [arg]
            elif self._is_long(arg):
                self._long(arg)
            else:
                self._cluster(arg)

    def _is_long(self, arg: str) -> bool:
        """Some programs give long options one dash."""
        name = arg.partition("=")[0]
        return arg.startswith("--") or (len(name) > 2 and name in self._valued)

    def _long(self, arg: str) -> None:
        name, equals, value = traces.partition(arg, "=")
        if f"{name}:2" in self._valued:
            next(self._rest, "")
            value = next(self._rest, "")
        elif not equals and self._is_among(name, self._valued):
            value = next(self._rest, "")
        self.given.append((name, value))

    def _cluster(self, arg: str) -> None:
        for end, letter in enumerate(arg[1:], 2):
            name = f"-{letter}"
            if name in self._valued:
                self.given.append((name, traces.cut(arg, end) or next(self._rest, "")))
                return
            if f"{name}?" in self._valued:
                self.given.append((name, traces.cut(arg, end)))
                return
            self.given.append((name, ""))

    def _is_among(self, name: str, names: list[str]) -> bool:
        if name in names:
            return True
        may_be_short_for = self._abbreviated and name.startswith("--") and name not in self._valued
        return may_be_short_for and any(full.startswith(name) for full in names)

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.given]

    def operand(self, index: int) -> str:
        return self.operands[index] if index < len(self.operands) else ""

    def values(self, names: str) -> list[str]:
        wanted = names.split()
        return [value for name, value in self.given if self._is_among(name, wanted)]

    def value(self, names: str) -> str:
        values = self.values(names)
        return values[-1] if values else ""

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    @property
    def asks_for_help(self) -> bool:
        return "--help" in self.names

    @property
    def dry_run(self) -> bool:
        others = [value for name, value in self.given if name in ("--dryrun", "--what-if", "--preview")]
        return any(value not in ("none", "false") for value in self.values("--dry-run") + others)
