"""Reads an assertion, in any language's spelling, as a subject, a relation and an expected value.

`assert total == 3`, `expect(total).toBe(3)` and `assert.Equal(t, 3, total)` are all `total`, EQUAL and `3`.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace

from .change import FileBlock
from .languages import GO, PYTHON
from .source import Source, Span, squeezed

EQUAL, CLOSE, CONTAINS, AT_MOST, AT_LEAST = "equal", "close", "contains", "at most", "at least"
DIFFERS, TRUTHY, RAISES, OTHER = "differs", "truthy", "raises", "other"

_OPERATORS = {
    **dict.fromkeys(["==", "===", "is"], EQUAL),
    **dict.fromkeys(["!=", "!==", "is not", "not in"], DIFFERS),
    **dict.fromkeys(["<", "<="], AT_MOST),
    **dict.fromkeys([">", ">="], AT_LEAST),
    "in": CONTAINS,
}
_OPPOSITES = {EQUAL: DIFFERS, DIFFERS: EQUAL, AT_MOST: AT_LEAST, AT_LEAST: AT_MOST}
_OPERATOR = r"[=!]==?| [<>]=? | is not | is | not in | in "
# By a matcher's name, in lower case and without underscores. The first that fits counts.
_MATCHERS = [
    (r"raises|throw|panics|warns", RAISES),
    (
        r"not(?:none|nil|empty|zero)|defined$(?<!undefined)|truthy|exist$|instance|typeof|istype|called(?:once)?$",
        TRUTHY,
    ),
    (r"not|ne!", DIFFERS),
    (r"close|almost|delta|epsilon", CLOSE),
    (r"less|below", AT_MOST),
    (r"greater|above", AT_LEAST),
    (r"contain|match(?:object|es!)?$|include|regex|assertin$|subset|property", CONTAINS),
    (r"equal|eq!|eql|tobe$|\.is$|len(?:gth)?$|with$|times$|none$|null$|nil$|undefined$", EQUAL),
]
_CONDITION_CALL = r"(?:debug)?assert(?:!|true|\.ok|\.true)?$|require\.true$|t\.(?:ok|true)$"
_ASSIGNMENT = re.compile(r"(?m)^[ \t]+(?:const |let |var )?(\w+)(?:: \w+)? :?= ([^\n]{0,200}[^\s(\[{,]) *$")
_WILDCARD = r"expect\.(?:any|\w+Containing|\w+Matching)|\bANY\b|\.Anything"


@dataclass(frozen=True)
class Assertion:
    position: int
    text: str
    subject: str
    relation: str
    expected: str = ""  # with any tolerance

    @property
    def wildcards(self) -> int:
        return len(re.findall(_WILDCARD, self.expected))


def assertions_in(test: FileBlock) -> list[Assertion]:
    file, block = test.file, test.block
    starts = re.compile(file.language.assertion).finditer(file.bare, block.body_start, block.end)
    found = []
    for start in starts:
        inner = file.block_at(start.start())
        if inner is block or (inner and inner.role != block.role):  # a subtest has its own
            found += _read(file, start)
    assignments = _ASSIGNMENT.findall(file.body(block))
    times = Counter(name for name, _ in assignments)
    values = {name: squeezed(value) for name, value in assignments if times[name] == 1}
    return [_with_values(assertion, values) for assertion in found]


def _with_values(assertion: Assertion, values: dict[str, str]) -> Assertion:
    """With `limit` replaced by what the test sets it to, so that a change there shows."""
    expected = re.sub(r"(?<![^,=(])\w+(?![^,)])", lambda name: values.get(name[0], name[0]), assertion.expected)
    if assertion.expected in (expected, assertion.subject):
        return assertion
    return replace(assertion, expected=expected, text=assertion.text.replace(assertion.expected, expected))


def _read(file: Source, start: re.Match[str]) -> list[Assertion]:
    position, name = start.start(), start[0].lower().replace("_", "")
    if file.language is PYTHON and start[0] == "assert":
        condition = file.split(start.end(), file.statement_end(start.end()))[:1]
        return [each for span in condition for each in _conditions(file, position, *span)]
    if file.language is GO and re.match(r"tb?\.", name):
        return [_go_failure(file, position)]
    closer = file.closer[start.end()]
    spans = file.split(start.end() + 1, closer)
    if file.language is GO and not name.startswith(("s.", "suite.")):
        spans = spans[1:]  # the `t`
    if re.match(_CONDITION_CALL, name) and spans:
        return _conditions(file, position, *spans[0])
    return _matcher_call(file, position, name, spans, closer)


def _matcher_call(file: Source, position: int, name: str, spans: list[Span], closer: int) -> list[Assertion]:
    """One whose name gives the relation: `assertEqual(a, b)`, `expect(a).toBe(b)` or `a.assert_called_with(b)`."""
    arguments = [file.squeezed(*span) for span in spans]
    if name.startswith("expect"):
        chain = re.compile(r"(?:\s{0,200}\.\w+){0,9}").match(file.bare, closer + 1)
        chain_end = chain.end() if chain else closer + 1
        name = file.squeezed(closer + 1, chain_end).lower()
        if not name:
            return []  # without a matcher it checks nothing
        arguments = [*arguments[:1], file.squeezed(chain_end + 1, file.closer.get(chain_end, 0))]
    elif file.language is PYTHON and re.match(r"assert(?:not|any|has)?(?:call|await)", name):
        receiver = file.squeezed(max(file.line_start(position), position - 200), position)
        arguments = [receiver, ",".join(arguments)]
    relation = next((relation for pattern, relation in _MATCHERS if re.search(pattern, name)), OTHER)
    if relation == RAISES and file.language is PYTHON:
        arguments = ["", *arguments]
    elif len(arguments) > 1 and _expected_comes_first(file, name, relation, arguments):
        arguments[:2] = arguments[1], arguments[0]
    subject, *expected = arguments or [""]
    if relation in (EQUAL, DIFFERS, AT_MOST, AT_LEAST):
        expected = expected[:1]  # the rest is a message
    return [Assertion(position, f"{name}({subject},{','.join(expected)})", subject, relation, ",".join(expected))]


def _expected_comes_first(file: Source, name: str, relation: str, arguments: list[str]) -> bool:
    if name == "assertin":
        return not arguments[1].startswith(("(", "[", "{"))
    is_testify = file.language is GO and re.search("equal|delta|epsilon", name) and not is_literal(arguments[1])
    return relation in (EQUAL, DIFFERS, CLOSE) and bool(is_testify or is_literal(arguments[0]))


def is_literal(code: str) -> bool:
    return bool(re.fullmatch(r'-?\d[\w.]*|"[^"]*"|[tT]rue|[fF]alse|None|null|nil', code))


def _conditions(file: Source, position: int, start: int, end: int) -> list[Assertion]:
    """`a and b` makes two."""
    start += len(file.bare[start:end]) - len(file.bare[start:end].lstrip())
    if start in file.closer and file.bare[start] == "(" and not file.bare[file.closer[start] + 1 : end].strip():
        start, end = start + 1, file.closer[start]
        if file.language is PYTHON and len(file.split(start, end)) > 1:  # a tuple is always true
            return [Assertion(position, "True", "True", TRUTHY)]
    return [_comparison(file, position, *span) for span in file.split(start, end, r"\band\b|&&")]


def _comparison(file: Source, position: int, start: int, end: int) -> Assertion:
    text = file.squeezed(start, end)
    sides = file.split(start, end, _OPERATOR)
    if len(file.split(start, end, r"\bor\b|\|\|")) > 1 or len(sides) > 2:
        return Assertion(position, text, text, OTHER)
    if close := re.fullmatch(r"(?:\w+\.)?(?:is|all)close\((.*?),(-?[\w.]+(?:,\w+=[^,()]+)*)\)", text):
        return Assertion(position, text, close[1], CLOSE, close[2])
    if len(sides) < 2:
        typed = re.fullmatch(r"isinstance\((.*),[^,]*\)|(.*)\.is_(?:ok|some)\(\)", text)
        return Assertion(position, text, (typed[1] or typed[2] or "") if typed else text, TRUTHY)
    left, right = sides
    operator = file.bare[left.end : right.start].strip()
    relation = _OPERATORS.get(operator, OTHER)
    subject, expected = file.squeezed(*left), file.squeezed(*right)
    searches_right_side = operator in ("in", "not in") and not re.match(r"[(\[{]", expected)
    if searches_right_side or is_literal(subject):  # `name in result` and `3 == result` are about `result`
        subject, expected = expected, subject
        relation = _OPPOSITES[relation] if relation in (AT_MOST, AT_LEAST) else relation
    return Assertion(position, text, subject, CLOSE if "approx(" in expected else relation, expected)


def _go_failure(file: Source, position: int) -> Assertion:
    """`if got != want { t.Errorf(...) }` asserts the opposite of its condition."""
    window = max(position - 400, 0)
    guards = list(re.compile(r"\bif (?:[^\n;]{0,200}; )?([^\n]{1,200}) \{").finditer(file.bare, window, position))
    if not guards or file.closer.get(guards[-1].end() - 1, 0) < position:
        text = file.squeezed(position, file.statement_end(position))
        return Assertion(position, text, text, OTHER)
    failure = _comparison(file, position, *guards[-1].span(1))
    relation = _OPPOSITES.get(failure.relation, OTHER)
    return Assertion(position, file.squeezed(*guards[-1].span()), failure.subject, relation, failure.expected)
