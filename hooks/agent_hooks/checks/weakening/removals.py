"""What left the product, so that a test which goes with its feature is no finding."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from .blocks import TEST, Outline
from .languages import RUST
from .source import words_in
from .source_edit import SourceEdit

_DECLARATION = (
    r"(?m)\b(?:def|func|fn|function|class|struct|enum|interface|trait|type|mod) (?:\([^()\n]{0,80}\) )?"
    r"(\w+(?:\([^()]{0,500}\))?)|^(?:export )?(?:const |let |var )?(\w+) ?[=:]"
    r"|^[ \t]{1,8}(?:\w+ ){0,4}(?!if\b|for\b|while\b|switch\b|catch\b)(\w+)\([^()\n]{0,200}\)[^(){\n]{0,80}\{$"
)
_EVERYDAY_WORDS = {
    *("self", "cls", "int", "str", "bool", "float", "list", "dict", "string", "number", "error", "err", "None", "True"),
    *("False", "true", "false", "null", "nil", "the", "not", "and", "for", "with", "from", "assert", "expect", "const"),
    *("mut", "let", "new", "await", "async", "return", "result", "value", "name", "test", "ctx", "context"),
}


class Removals:
    def __init__(self, product: Sequence[SourceEdit]) -> None:
        self.deleted_stems = {stem_of(source.path) for source in product if not source.new_text}
        surplus: Counter[str] = Counter()
        vanished: set[str] = set()
        appeared: set[str] = set()
        for source in product:
            old_code = without_tests(source.before)
            before, after = (Counter(re.findall(r"\w+", code)) for code in (old_code, without_tests(source.after)))
            surplus.update(before)
            surplus.subtract(after)
            appeared |= after.keys() - before.keys()
            if lost := before.keys() - after.keys():
                # A word that was only used, such as `round`, may be just what a bug left out.
                declared = words_in(" ".join(map(" ".join, re.findall(_DECLARATION, old_code))))
                in_strings = lost - words_in(source.before.bare)
                vanished |= {word for word in lost if word in declared or word in in_strings or _is_compound(word)}
        self._gone = {word for word in vanished - appeared - _EVERYDAY_WORDS if len(word) > 2 and not word.isdigit()}
        self._used_less = {word for word, count in surplus.items() if count > 0 and _is_compound(word)}

    def accounts_for(self, words: set[str], still_used: set[str]) -> bool:
        """Does test code with these words name something that the product lost, or that both now use less?"""
        return bool(words & self._gone or (words & self._used_less) - still_used)


def stem_of(path: str) -> str:
    """`cart` for `src/cart.py`, `tests/test_cart.py` and `cart.spec.ts`."""
    name = path.rpartition("/")[2].partition(".")[0]
    return re.sub(r"^test_|_(?:test|spec)$|Tests?$", "", name)


def _is_compound(word: str) -> bool:
    """A name such as `unit_price` or `unitPrice` is likely to be the project's own."""
    return bool(re.search(r"[a-zA-Z]_[a-zA-Z]|[a-z][A-Z]", word))


def without_tests(file: Outline) -> str:
    """Only Rust keeps tests in the product's own files."""
    if file.language is not RUST:
        return file.code
    pieces, position = [], 0
    for block in file.blocks:
        if block.start >= position and (block.role == TEST or block.name in ("test", "tests")):
            pieces.append(file.code[position : block.start])
            position = block.end
    return " ".join([*pieces, file.code[position:]])
