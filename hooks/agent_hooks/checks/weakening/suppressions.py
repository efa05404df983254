"""Comments and attributes that newly silence a linter, a type checker or coverage on code that was there before."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from .blocks import Block, Outline
from .change import Change
from .findings import SUPPRESS, Weakening
from .languages import RUST
from .source import squeezed

_WHOLE_FILE = (
    r"(?:ruff|flake8): ?noqa|mypy: ?(?:ignore-errors|disable-error-code|allow-\w+)|pylint: ?skip-file|@ts-nocheck"
    r"|pyright: ?(?:basic|report\w+ ?= ?false)|eslint-disable(?!-)|(?:istanbul|[cv]8) ignore file|lint:file-ignore"
)
_ONE_PLACE = (
    r"noqa|NOQA|(?:type|ty|pyright|pyrefly): ?ignore|pylint: ?disable|pragma: ?no ?(?:cover|branch)|#?nosec|nosemgrep"
    r"|(?:es|ox)lint-disable-(?:next-)?line|@ts-(?:ignore|expect-error)|(?:biome|deno-lint)-ignore|tslint:disable"
    r"|(?:istanbul|[cv]8) ignore|nolint|lint:ignore|NOSONAR"
)
_COMMENT = re.compile(rf"(?:#|//|/\*)[ *]{{0,9}}(?:(?P<whole>{_WHOLE_FILE})|(?P<one>{_ONE_PLACE}))\b")
_ATTRIBUTE = re.compile(r"#(?P<whole>!)?\[(?:cfg_attr\([^\]]{0,200}?)?(?:allow|expect)\([^\]]{0,500}\]")
_HEADER_LINES = 30  # further down, a comment such as `eslint-disable` is taken to be about the code that follows
_RULES = re.compile(r"[:=\[ ] ?([\w@/-]+(?:, ?[\w@/-]+){0,30})")


@dataclass(frozen=True)
class _Suppression:
    line: int
    name: str
    rules: frozenset[str]  # none means all
    code: str  # the line that it applies to; empty for the whole file
    block: Block | None


def _suppressions(file: Outline) -> list[_Suppression]:
    lines = file.code.split("\n")
    return [*_in_comments(file, lines), *(_in_attributes(file, lines) if file.language is RUST else ())]


def _in_comments(file: Outline, lines: list[str]) -> Iterator[_Suppression]:
    for comment in file.comments:
        for mark in _COMMENT.finditer(comment[0][:500]):
            line = file.line_at(comment.start())
            rules = _RULES.match(comment[0], mark.end())
            names = frozenset(re.split(", ?", rules[1])) if rules and "@ts" not in mark[0] else frozenset()
            code = "" if mark["whole"] and line < _HEADER_LINES else _first_code(lines, line - 1)
            yield _Suppression(line, mark["whole"] or mark["one"], names, code, file.block_at(comment.start()))


def _in_attributes(file: Outline, lines: list[str]) -> Iterator[_Suppression]:
    for mark in _ATTRIBUTE.finditer(file.bare):
        lints = frozenset(re.findall(r"[\w:]+", re.split(r"allow\(|expect\(", mark[0])[-1])) - {"reason"}
        rest_of_line = file.code[mark.end() : mark.end() + 200].partition("\n")[0]
        code = "" if mark["whole"] else squeezed(rest_of_line) or _first_code(lines, file.line_at(mark.end()))
        yield _Suppression(file.line_at(mark.start()), "#[allow]", lints, code, file.block_at(mark.start()))


def _first_code(lines: list[str], index: int) -> str:
    candidates = (squeezed(line) for line in lines[index : index + 30])
    return next((line for line in candidates if line.strip("{}") and not line.startswith("#[")), "")


def added_suppressions(change: Change) -> Iterator[Weakening]:
    for source in change.sources:
        has_any = _COMMENT.search(source.new_text) or _ATTRIBUTE.search(source.new_text)
        if not (source.old_text.strip() and has_any and source.is_readable):
            continue
        before, after = _suppressions(source.before), _suppressions(source.after)
        known: dict[str, list[_Suppression]] = {}
        for old in before:
            known.setdefault(old.code, []).append(old)
        old_lines = Counter(map(squeezed, source.before.code.split("\n")))
        new_lines = Counter(map(squeezed, source.after.code.split("\n")))
        counts = Counter(new.code for new in after)
        for new in after:
            is_old_line = 0 < new_lines[new.code] <= old_lines[new.code]
            is_in_new_block = new.block and new.block.full_name not in source.before.by_full_name
            is_old_code = not new.code or (is_old_line and not is_in_new_block)
            earlier = known.get(new.code, [])
            is_added = len(after) > len(before) and counts[new.code] > len(earlier)
            is_known = any((old.name, old.rules) == (new.name, new.rules) for old in earlier[:50])
            if is_old_code and not is_known and (is_added or any(_widens(old, new) for old in earlier[:50])):
                place = "existing code" if new.code else "the whole file"
                yield Weakening(SUPPRESS, source.path, new.line, f"`{new.name}` is added to {place}")


def _widens(old: _Suppression, new: _Suppression) -> bool:
    return old.name == new.name and bool(old.rules) and (not new.rules or new.rules > old.rules)
