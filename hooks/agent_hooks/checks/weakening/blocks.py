"""Finds a file's tests, groups of tests and other functions."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from .languages import GO, JAVASCRIPT, PHP, PYTHON, RUST, Language
from .source import Source, words_in

TEST, GROUP, FUNCTION = "test", "group", "function"
_DEEPEST = 20  # blocks nested deeper count as part of the one around them
_NOT_A_DECLARATION = r"\.(?:before|after|step|use|extend|set|configure|slow|info)"
_TITLE = re.compile(r'[(\s]{1,200}("[ ]*"|[\w.:]+(?=, *(?:async|\(|function)| do\b))')  # a string, or a name
_BODY_OR_END = re.compile(r"[(\[{;}]")


@dataclass(eq=False)
class Block:
    role: str
    name: str
    start: int  # decorators and attributes included
    named_at: int
    body_start: int
    end: int
    parent: Block | None = None

    def lineage(self) -> list[Block]:
        """Itself, then the blocks around it."""
        return [self, *self.parent.lineage()] if self.parent else [self]

    @cached_property
    def full_name(self) -> tuple[str, ...]:
        return tuple(block.name for block in self.lineage())


class Outline(Source):
    """A source file and its blocks, in the order of the text."""

    def __init__(self, path: str, text: str, language: Language) -> None:
        super().__init__(text, language)
        self.path = path

    @cached_property
    def blocks(self) -> list[Block]:
        if not self.is_balanced:
            return []
        blocks: list[Block] = []
        around: list[Block] = []
        for found in re.finditer(self.language.block, self.bare):
            while around and around[-1].end <= found.start():
                around.pop()
            if len(around) < _DEEPEST and (block := self._block(found)):
                block.parent = around[-1] if around else None
                if block.role == TEST and not found.groupdict().get("call") and not self._is_test(block):
                    block.role = FUNCTION
                blocks.append(block)
                around.append(block)
        return blocks

    @cached_property
    def tests(self) -> list[Block]:
        return [block for block in self.blocks if block.role == TEST]

    @cached_property
    def _starts(self) -> list[int]:
        return [block.start for block in self.blocks]

    def block_at(self, position: int) -> Block | None:
        index = bisect_right(self._starts, position)
        candidates = self.blocks[index - 1].lineage() if index else []
        return next((block for block in candidates if position < block.end), None)

    @cached_property
    def all_words(self) -> set[str]:
        return words_in(self.code)

    def body(self, block: Block) -> str:
        return self.code[block.body_start : block.end]

    def words(self, block: Block) -> set[str]:
        return words_in(self.body(block))

    @cached_property
    def is_test_file(self) -> bool:
        return bool(re.search(self.language.test_file, self.path))

    @cached_property
    def by_full_name(self) -> dict[tuple[str, ...], Block]:
        return {block.full_name: block for block in self.blocks}

    def is_collected(self, test: Block) -> bool:
        """Whether a test runner would find it."""
        if self.language is PYTHON and self.by_full_name[test.full_name] is not test:
            return False  # a later definition replaces it
        if self.language is PYTHON and test.parent:
            head = self.bare[test.parent.named_at : test.parent.body_start]
            if not re.search(r"Test|Mixin|Base|\(\s*(?!object\b)\w", head):
                return False
        return self.is_test_file or self.language is RUST

    def _is_test(self, block: Block) -> bool:
        if self.language is PYTHON:
            is_nested = block.parent is not None and block.parent.role != GROUP
            if is_nested or re.search(r"@[\w.]{0,40}fixture\b", self.bare[block.start : block.named_at]):
                return False
        if re.match(self.language.test_name, block.name):
            return True
        view = self.text if self.language is PHP else self.bare  # PHPUnit reads doc comments
        return bool(re.search(self.language.test_attribute, view[block.start : block.body_start]))

    def _block(self, found: re.Match[str]) -> Block | None:
        parts = found.groupdict()
        if parts.get("call"):
            return self._titled_block(found)
        role, name = (GROUP, parts["group"]) if parts.get("group") else (TEST, parts["name"])
        named_at = found.end() - len(name)
        if self.language.is_indented:
            body_start = self._python_colon(named_at) if self.language is PYTHON else self.statement_end(named_at)
            return Block(
                role, name, self.decorators_start(named_at), named_at, body_start, self.indented_block_end(named_at)
            )
        brace = self._brace_after(named_at)
        if brace is None:  # `mod tests;`, or a method without a body
            return Block(FUNCTION, name, self._attributes_start(found.start()), named_at, found.end(), found.end())
        return Block(role, name, self._attributes_start(found.start()), named_at, brace, self.closer[brace] + 1)

    def _titled_block(self, found: re.Match[str]) -> Block | None:
        """One that a call declares, such as `it("adds up", ...)`."""
        call, start, arguments = found["call"], found.start("call"), found.end()
        if re.search(_NOT_A_DECLARATION, call):
            return None
        if self.language.is_indented:
            end = self.indented_block_end(start)
        else:
            # `it.each(table)("title", ...)` and `it.skipIf(condition)("title", ...)`
            if table := re.compile(r'" *"(?=\()').match(self.bare, arguments):
                arguments = table.end()
            while self.bare.startswith("(", self.closer.get(arguments, len(self.bare)) + 1):
                arguments = self.closer[arguments] + 1
            end = self.statement_end(start)
        title = _TITLE.match(self.bare, arguments)
        if not title:
            return None
        name = self.code[title.start(1) : title.end(1)]
        role = GROUP if re.search("describe|context|suite", call) else TEST
        return Block(role, name[1:-1] if title[1].startswith('"') else name, start, start, title.end(), end)

    def _brace_after(self, position: int) -> int | None:
        limit = position + 2000
        while found := _BODY_OR_END.search(self.bare, position, limit):
            if found[0] in ";}":
                return None
            if found[0] == "{":
                return found.start()
            position = self.closer[found.start()] + 1
        return None

    def _attributes_start(self, position: int) -> int:
        """Goes back over annotations such as `#[test]` and `@Test`, to where the previous item ends."""
        if self.language in (GO, JAVASCRIPT):
            return position
        limit = max(position - 4000, 0)
        while position > limit and self.bare[position - 1] not in "{};([":
            opener = self.opener.get(position - 1, position - 1)
            if self.bare.endswith("#!", 0, opener):  # belongs to the module around it
                break
            position = opener
        return position

    def _python_colon(self, position: int) -> int:
        return self.find_outside_brackets(re.compile(r"[(\[{:\n]"), position)
