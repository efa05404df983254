"""How each language writes comments, strings, tests, skips and assertions.

A string's closing quote is optional and an open-ended repeat is bounded, so that no text makes a search quadratic.
"""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass

NEVER = r"(?!)"
_SLASH_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_DOUBLE = r'"(?:[^"\\\n]|\\[\s\S])*"?'
_SINGLE = r"'(?:[^'\\\n]|\\[\s\S])*'?"
_LONG_DOUBLE = r'"(?:[^"\\]|\\[\s\S])*"?'
_TRIPLE = r'"""(?:[^\\]|\\[\s\S])*?(?:"""|\\?\Z)'
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
_TEMPLATE = r"`(?:\\[\s\S]|\$\{(?:[^{}`]|`[^`]{0,500}`|\{[^{}]{0,500}\}){0,500}\}|[^`\\])*`?"
_REGEX = (
    r"/(?:(?<=[(,=:\[!&|?]/)|(?<=[,=:&|?>~ ] /)|(?<=return /))(?![ >])"
    r"(?:\\.|\[(?:\\.|[^\]\\\n]){0,99}\]|[^/\\\n\[]){1,300}/"
)
_CONDITIONAL_TEST = r"(?:it|test|describe)_?(?:[iI]f|[sS]kip|Only|Unless|When|Except)\w*"  # a project's own wrapper
_METHOD = r"\b(?:class (?P<group>\w+)|(?:void|Task|function)\s+(?P<name>\w+)(?=\s*\())"


@dataclass(frozen=True)
class Language:
    """Each field is a pattern. Those after `string` are tried on code whose comments and strings are blanked."""

    comment: str
    string: str
    block: str  # names a function, a `group` of tests, or the `call` that declares either under a `title`
    test_file: str  # the paths that a test runner picks up
    skip: str
    test_name: str = NEVER
    test_attribute: str = NEVER
    assertion: str = NEVER
    focus: str = NEVER
    is_indented: bool = False


PYTHON = Language(
    comment=r"#[^\n]*",
    string="|".join([_TRIPLE, _TRIPLE.replace('"', "'"), _DOUBLE, _SINGLE]),
    block=r"\b(?:def (?P<name>\w+)|class (?P<group>\w+))",
    test_file=r"(?:^|/)(?:test[^/]*|[^/]*_tests?)\.py$|(?:^|/)tests/__init__\.py$",
    test_name=r"test",
    skip=r"@[\w.]{0,80}(?:[sS]kip|xfail|expectedFailure)\w*|\b(?:pytest\.(?:skip|xfail|importorskip)|\w+\.skipTest)(?=\()"
    r"|\bmark\.(?:skip|skipif|xfail)\b|\braise [\w.]{0,40}SkipTest|\b__test__ *= *False",
    assertion=r"\bassert\b|\b(?:assert[_A-Z]\w*|pytest\.(?:raises|warns|fail)|self\.fail)(?=\()",
    is_indented=True,
)
JAVASCRIPT = Language(
    comment=_SLASH_COMMENT,
    string="|".join([_DOUBLE, rf"(?<!\w){_SINGLE}", _TEMPLATE, _REGEX]),  # not the apostrophe in JSX text
    block=r"(?<![\w.$])(?P<call>(?:[xf]?(?:it|test|describe|context|suite|specify)|Deno\.test|t\.test"
    rf"|{_CONDITIONAL_TEST})(?:\.\w+){{0,4}})"
    r"(?=[(`])|\b(?:function |const (?=\w+ = (?:async )?\([^()]{0,300}\)[^=\n]{0,80}=> \{))(?P<name>\w+)",
    test_file=r"[._-](?:test|spec|cy|eval)\.\w+$|(?:^|/)(?:__tests__|tests?|spec)/|(?:^|/)test(?:-[^/]*)?\.\w+$",
    skip=rf"(?<![\w.$])(?:x(?:it|test|describe|context|specify)|skip|pending|{_CONDITIONAL_TEST}"
    r"|(?:it|test|describe|context|suite|this|t|ctx)(?:\.\w+){0,2}"
    r"\.(?:skip|skipIf|runIf|ignore|todo|fixme|fail|fails|failing))(?=\(|\.(?:each|concurrent|for))"
    r"|(?P<option>(?<=\"), \{[^{}]{0,200}\b(?:skip|todo|ignore):(?! false))",
    assertion=r"(?<![\w.$])(?:expect(?:\.soft|\.poll)?|(?:t\.)?assert\w*(?:\.\w+){0,2}"
    r"|t\.(?:is|not|true|false|ok|equal|deepEqual|throws))(?=\()",
    focus=r"(?<![\w.$])(?:(?:it|test|describe|context|suite)(?:\.\w+)?\.only\b|f(?:it|describe)(?=\(\s*['\"`]))",
)
GO = Language(
    comment=_SLASH_COMMENT,
    string="|".join([_DOUBLE, r"`[^`]*`?", _CHARACTER]),
    block=r"(?m)^func (?:\([^()\n]*\) )?(?P<name>\w+)|\b(?P<call>t\.Run)(?=\(\")",
    test_file=r"_test\.go$",
    test_name=r"(?:Test(?!Main$)|Fuzz|Example)(?![a-z])",
    skip=r"\b(?:t|b|f|tb|T\(\))\.Skip(?:f|Now)?(?=\()|\b[sS]kip[A-Z]\w*(?=\(t\b)",
    assertion=r"\b(?:(?:assert|require)\.\w+|(?:assert|require)[A-Z]\w*|(?:t|tb)\.(?:Error|Fatal|Fail)\w*"
    r"|(?:s|suite)\.(?:Equal|NotEqual|True|False|Nil|NotNil|NoError|ErrorIs|Len|Contains|Empty|NotEmpty))(?=\()",
)
RUST = Language(
    comment=_SLASH_COMMENT,
    string="|".join([r'\bb?r(?P<hashes>#{0,9})"(?s:.*?)(?:"(?P=hashes)|\Z)', _LONG_DOUBLE, _CHARACTER]),
    block=r"\b(?:fn (?P<name>\w+)|mod (?P<group>\w+))",
    test_file=r"(?:^|/)tests/|(?:^|[/_])tests?\.rs$",
    test_attribute=r"#\[(?:\w+::)*(?:\w*test|test_case|quickcheck)\b",
    skip=r"#!?(?=\[(?:ignore|should_panic|cfg\((?!test\))|cfg_attr\([^\]]{0,300}\bignore\b))",
    assertion=r"\b(?:debug_)?assert\w*!(?=\()",
)
JAVA = Language(
    comment=_SLASH_COMMENT,
    string="|".join([_TRIPLE, _DOUBLE, _CHARACTER]),
    block=_METHOD,
    test_file=r"(?:^|/)(?:tests?/|Test[^/]*$)|(?:Tests?|IT|TestCase)\.java$",
    test_attribute=r"@(?:[\w.]{0,60}Test|TestFactory)\b|\bpublic void test",
    skip=r"@(?:[\w.]{0,60}\.)?(?:Disabled|Ignore|Enabled)\w*|\bassume(?:True|False|That)\b|\benabled *= *false",
)
CSHARP = Language(
    comment=_SLASH_COMMENT,
    string="|".join([r'"""(?s:.*?)(?:"""|\Z)', r'@\$?"(?:[^"]|"")*"?', _DOUBLE, _CHARACTER]),
    block=_METHOD,
    test_file=r"(?i:tests?)(?:/|\.cs$)",
    test_attribute=r"[\[,] ?(?:\w*Fact|\w*Theory|Test|TestCase\w*|\w*TestMethod)\b",
    skip=r"[\[,] ?(?:Ignore|Explicit)\b|\bSkip *=(?!=)|\bAssert\.(?:Ignore|Inconclusive|Skip\w*)|\bSkip\.If\w*",
)
PHP = Language(
    comment=rf"{_SLASH_COMMENT}|#(?!\[)[^\n]*",
    string="|".join(
        [r"<<<['\"]?(?P<end>\w+)(?s:.*?)(?:\n[ \t]*(?P=end)\b|\Z)", _LONG_DOUBLE, r"'(?:[^'\\]|\\[\s\S])*'?"]
    ),
    block=rf"{_METHOD}|(?<![\w>:$])(?P<call>it|test|describe)(?=\()",
    test_file=r"Test\.php$|(?:^|/)[tT]ests?/",
    test_name=r"test",
    test_attribute=r"@test\b|#\[Test\]",
    skip=r"\bmarkTest(?:Skipped|Incomplete)\b|(?<=\))->(?:skip|todo)\w*(?=\((?!\d))|#\[Requires\w+",
)
RUBY = Language(
    comment=r"#[^\n]*|(?m:^=begin\b)(?s:.*?)(?:\n=end|\Z)",
    string="|".join([r"<<[~-]['\"]?(?P<end>[A-Z_]+)(?s:.*?)(?:\n[ \t]*(?P=end)\b|\Z)", _DOUBLE, _SINGLE, _REGEX]),
    block=r"(?m)^[ \t]*(?:def (?P<name>\w+)|class (?P<group>\w+)"
    r"|(?:RSpec\.)?(?P<call>[xf]?(?:it|test|specify|scenario|describe|context))(?=[ (]))",
    test_file=r"_(?:test|spec)\.rb$|(?:^|/)test_[^/]*$",
    test_name=r"test_",
    skip=r"(?m)^[ \t]*(?:x(?:it|specify|scenario|describe|context)|skip|pending|omit)\b(?! *=)"
    r"|, (?::(?:skip|pending)\b|(?:skip|pending):(?! false))",
    focus=r"(?m)^[ \t]*f(?:it|describe|context)\b|, (?::focus\b|focus: true)",
    is_indented=True,
)

_BY_SUFFIX = {
    **dict.fromkeys([".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"], JAVASCRIPT),
    **{".py": PYTHON, ".go": GO, ".rs": RUST, ".java": JAVA, ".cs": CSHARP, ".php": PHP, ".rb": RUBY},
}
_TEST_SUPPORT = r"(?:^|/)(?:tests?|testing|__tests__|__mocks__|spec|[\w-]*test-?utils?)/|(?:^|/)conftest\.py$"


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1])


def is_test_code(path: str) -> bool:
    """A file of tests, or of their helpers."""
    language = language_of(path)
    return bool(language and (re.search(language.test_file, path) or re.search(_TEST_SUPPORT, path)))
