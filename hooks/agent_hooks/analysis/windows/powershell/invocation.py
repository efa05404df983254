"""One call of a cmdlet or a function, with its arguments bound to parameters as PowerShell binds them."""

from __future__ import annotations

from .session import text_of, texts
from .syntax import Block

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...call import Call
    from .session import Value
    from .walker import Walker

_BOOLEANS = {"true": "True", "false": "False"}
_COMMON_SWITCHES = "whatif wi confirm cf verbose vb debug db"
_COMMON = "erroraction ea warningaction wa informationaction infa progressaction errorvariable ev outvariable ov"


class Argument:
    """A value, `-Name`, or `-Name:value`."""

    def __init__(self, name: str, value: Value | None) -> None:
        self.name = name
        self.value = value

    def words(self) -> list[str]:
        """As a program gets it."""
        if self.value is None:
            return [f"-{self.name}"]
        return [text_of([f"-{self.name}:", *self.value], "")] if self.name else texts(self.value)


def arguments_of(words: Sequence[str]) -> list[Argument]:
    """As a script gets them from a command line."""
    arguments = []
    for word in words:
        name, colon, value = word[1:].partition(":")
        if word.startswith("-") and name.isidentifier():
            arguments.append(Argument(name, [_BOOLEANS.get(value.lower().lstrip("$"), value)] if colon else None))
        else:
            arguments.append(Argument("", [word]))
    return arguments


class Parameters:
    """Names are given in lower case, as one string. The start of a name stands for it, and the first that fits wins."""

    def __init__(self, arguments: list[Argument], positional: str, valued: str = "", switches: str = "") -> None:
        self.bound: dict[str, Value] = {}
        self.unknown: list[str] = []
        all_switches = f"{switches} {_COMMON_SWITCHES}".split()
        names = f"{switches} {positional} {valued} {_COMMON_SWITCHES} {_COMMON}".split()
        unnamed, pending = [], arguments[::-1]
        while pending:
            argument = pending.pop()
            given = argument.name.lower()
            name = given if given in names else next((name for name in names if name.startswith(given)), "")
            if not given:
                unnamed.append(argument.value or [])
            elif not name:
                self.unknown.append(given)
            elif argument.value is not None:
                self.bound[name] = argument.value
            elif name in all_switches or not pending or pending[-1].name:
                self.bound[name] = ["True"]
            else:
                self.bound[name] = pending.pop().value or []
        for alias in ("literalpath", "lp", "pspath"):
            if alias in self.bound and "path" in names:
                self.bound["path"] = self.bound.pop(alias)
                self.bound["literal"] = ["True"]
        free = [name for name in positional.split() if name not in self.bound]
        self.bound.update(zip(free, unnamed))
        self.rest = [item for value in unnamed[len(free) :] for item in value]

    def value(self, names: str) -> Value:
        return [item for name in names.split() for item in self.bound.get(name, ())]

    def texts(self, names: str) -> list[str]:
        return texts(self.value(names))

    def text(self, names: str) -> str:
        return text_of(self.value(names))

    def has(self, names: str) -> bool:
        """`-Recurse:$false` does not count."""
        return any(item not in ("False", "0") for item in self.value(names))

    @property
    def is_what_if(self) -> bool:
        return "True" in self.value("whatif wi")


class Invocation:
    def __init__(self, walker: Walker, call: Call, name: str, arguments: list[Argument], piped: Value | None) -> None:
        self.walker = walker
        self.call = call
        self.name = name  # the cmdlet's own, in lower case
        self.arguments = arguments
        self.piped = piped or []

    def bind(self, positional: str = "", valued: str = "", switches: str = "") -> Parameters:
        return Parameters(self.arguments, positional, valued, switches)

    @property
    def blocks(self) -> list[Block]:
        return [item for argument in self.arguments for item in argument.value or () if isinstance(item, Block)]
