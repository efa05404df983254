"""What zsh adds to a word: glob qualifiers, number ranges, and a parameter's flags and modifiers.

Bash would refuse these, or read them as something that nobody means, so they count in any command.
"""

from __future__ import annotations

import os
import re

from ...model.effects import UNKNOWN
from .. import traces
from .syntax import Flagged, Parameter, Qualifiers, Quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .syntax import Part, Word

_MODIFIERS = r"(?::[htreaAlu])*"
# Not `e` or `+`, which run code.
_QUALIFIER = (
    r"[-^,./@=*%FNDMTnrwxAIERWXsStUGp]|[oO][nLlamcdN]"
    r"|(?:[amc][Mwhmsd]?|L[kKmMgG]?|Y)[-+]?\d+|\[-?\d+(?:,-?\d+)?\]"
)
_QUALIFIERS = re.compile(rf"\((?:#q)?(?!\))((?:{_QUALIFIER}){{0,12}})({_MODIFIERS})\)(?![^\s;&|)<>])")
_RANGE = re.compile(r"<\d*-\d*>")
_FLAGS = r"(?:\((?P<flags>(?:[@fFuoOnUL]|[sj](?P<mark>[:./|_]).*?(?P=mark)){1,8})\))?(?P<signs>[=~^]*)"
_FLAG = re.compile(r"([sj])(.)(.*?)\2|(.)")
_KINDS: dict[str, Callable[[str], bool]] = {
    ".": lambda path: os.path.isfile(path) and not os.path.islink(path),
    "/": lambda path: os.path.isdir(path) and not os.path.islink(path),
    "@": os.path.islink,
}


def qualifiers_at(text: str, at: int) -> tuple[Qualifiers, int] | None:
    """With the position after them."""
    match = _QUALIFIERS.match(text, at)
    return (Qualifiers(re.findall(_QUALIFIER, match[1]), match[2]), match.end()) if match else None


def end_of_range(text: str, at: int) -> int:
    """Of `<1-9>`; 0 if none starts here."""
    match = _RANGE.match(text, at)
    return match.end() if match else 0


def qualified(paths: list[str], qualifiers: Qualifiers, full_path: Callable[[str], str]) -> list[str]:
    """Only the kind of file narrows them: any file may be the oldest, or the largest, by the time it runs."""
    if {"^", ",", "-"}.isdisjoint(qualifiers.tests):
        for is_of_kind in (_KINDS[test] for test in qualifiers.tests if test in _KINDS):
            paths = [path for path in paths if UNKNOWN in full_path(path) or is_of_kind(full_path(path))]
    return [_modified(path, qualifiers.modifiers, full_path) for path in paths] if qualifiers.modifiers else paths


def flagged(name: str, inside: Word, quoted: bool) -> Flagged | None:
    """`inside` is what stands between the braces, after the `name` if it starts with one."""
    nested = [part for part in inside if not isinstance(part, str)]
    text = name + "".join(part if isinstance(part, str) else "\0" for part in inside)
    match = re.fullmatch(rf"{_FLAGS}(?P<name>\w+|\0)(?:\[[@*]\])?(?P<modifiers>{_MODIFIERS})", text, re.ASCII)
    if not match or any(isinstance(part, Quoted) for part in nested):
        return None
    if len(nested) != match["name"].count("\0"):  # an expansion may stand only in place of the name
        return None
    is_array = match["name"].isidentifier()
    subject: Part = nested[0] if nested else Parameter(match["name"] + ("[@]" if is_array else ""), quoted)
    flags = (match["flags"] or "") + ("=" if "=" in match["signs"] else "")
    return Flagged(subject, flags, match["modifiers"], is_pattern="~" in match["signs"] and not quoted)


def flagged_values(part: Flagged, values: list[str], full_path: Callable[[str], str]) -> list[str]:
    values = [_modified(value, part.modifiers, full_path) for value in values]
    for with_text, _, text, letter in _FLAG.findall(part.flags):
        if with_text == "j" or letter == "F":
            values = [traces.concat(values, text if with_text else "\n")]
        elif with_text == "s" and not text:
            values = [traces.derived(traces.concat(values))]
        elif with_text == "s" or letter in ("f", "="):
            separator = text or ("\n" if letter == "f" else None)
            values = [piece for value in values for piece in traces.pieces_of(value, value.split(separator)) if piece]
        elif letter in ("U", "L"):
            values = [_modified(value, f":{letter.lower()}", full_path) for value in values]
    return values


def _modified(value: str, modifiers: str, full_path: Callable[[str], str]) -> str:
    for letter in modifiers[1::2]:
        if UNKNOWN in value:
            return traces.derived(value)
        folder, name = os.path.split(value.rstrip("/") or value)
        stem, dot, ending = name.rpartition(".")
        if letter in "aA":
            value = (os.path.realpath if letter == "A" else os.path.normpath)(full_path(value))
        elif letter == "r":
            value = os.path.join(folder, stem) if dot else value
        else:
            value = {"h": folder or ".", "t": name, "e": dot and ending, "l": value.lower(), "u": value.upper()}[letter]
    return value


def print_as_printf(args: list[str]) -> list[str]:
    """The command line that does what `print` does with these arguments."""
    from ..options import Options

    options = Options(args, "-f -u -v -C", in_order=True)
    into_variable = ["-v", options.value("-v")] if options.has("-v") else []
    if options.has("-f -l -N"):
        return ["printf", *into_variable, "--", options.value("-f") or "%s\\n", *options.operands]
    template = "%s" if into_variable or options.has("-n") else "%s\\n"
    return ["printf", *into_variable, template, traces.concat(options.operands, " ")]
