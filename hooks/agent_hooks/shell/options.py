"""Reads a program's options as getopt does: clusters, `--name=value`, `--`, in any order."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Options:
    """Option names are given as one string, such as "-o --output".

    `valued` names those that take a value. "-i?" takes only an attached one, and "--arg:2" takes two.
    With `in_order`, the first operand ends the options, as in `sudo -u root rm -r x`.
    """

    def __init__(self, args: Sequence[str], valued: str = "", in_order: bool = False) -> None:
        self.given: list[tuple[str, str]] = []
        self.operands: list[str] = []
        self.separator: int | None = None  # how many operands came before `--`
        self._valued = set(valued.split())
        self._rest = iter(args)
        for arg in self._rest:
            if arg == "--":
                self.separator = len(self.operands)
                self.operands += self._rest
            elif arg.startswith("--") or arg.partition("=")[0] in self._valued and len(arg.partition("=")[0]) > 2:
                self._long(arg)
            elif arg.startswith("-") and arg != "-":
                self._cluster(arg)
            else:
                self.operands += [arg, *self._rest] if in_order else [arg]

    def _long(self, arg: str) -> None:
        name, equals, value = arg.partition("=")
        if f"{name}:2" in self._valued:
            next(self._rest, "")
            value = next(self._rest, "")
        elif not equals and name in self._valued:
            value = next(self._rest, "")
        self.given.append((name, value))

    def _cluster(self, arg: str) -> None:
        for index, letter in enumerate(arg[1:], 2):
            name = f"-{letter}"
            if name in self._valued:
                self.given.append((name, arg[index:] or next(self._rest, "")))
                return
            if f"{name}?" in self._valued:
                self.given.append((name, arg[index:]))
                return
            self.given.append((name, ""))

    def values(self, names: str) -> list[str]:
        wanted = names.split()
        return [value for name, value in self.given if name in wanted]

    def value(self, names: str) -> str:
        return (self.values(names) or [""])[-1]

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    @property
    def dry_run(self) -> bool:
        return any(value not in ("none", "false") for value in self.values("--dry-run --dryrun --what-if --preview"))
