"""A file's shape is a digest of all that a formatter leaves as it is. It tells a reformatted file from an edited one.

released_shapes.py holds the shapes of earlier releases, so a change to this digest means writing that file again.
"""

from __future__ import annotations

import ast
import codecs
import hashlib
import io
import re
import tokenize
import warnings
from itertools import groupby

from ..project.manifest import fingerprint
from .keep_out import is_python, without_header
from .released_shapes import SHAPES

_RELEASED = frozenset(SHAPES.split())
_NOQA = re.compile(r"#\s*noqa\b(?::\s*[A-Z]+\d+(?:,\s*[A-Z]+\d+)*)?")  # linters add and remove these


def shape(name: str, content: bytes) -> str:
    content = content.removeprefix(codecs.BOM_UTF8)
    essence = _python_essence(content) if is_python(name, content) else fingerprint(content)
    return hashlib.sha256(f"{name} {essence}".encode()).hexdigest()[:8]


def was_released(name: str, content: bytes) -> bool:
    return shape(name, content) in _RELEASED


def _python_essence(content: bytes) -> str:
    """The code and the words of its comments. It must come out the same on every version of Python."""
    source = without_header(content)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the user's own code
            tree = ast.parse(source)
            tokens = list(tokenize.tokenize(io.BytesIO(source).readline))
    except (SyntaxError, ValueError, tokenize.TokenError):
        return fingerprint(content)  # no formatter does that
    comments = [_NOQA.sub("", token.string) for token in tokens if token.type == tokenize.COMMENT]
    return ascii([_plain(tree), sorted(" ".join(comments).replace("#", " ").split())])


def _plain(node: object) -> object:
    if isinstance(node, list):
        runs = groupby(node, key=lambda item: isinstance(item, (ast.Import, ast.ImportFrom)))
        return [_imported(list(run)) if are_imports else list(map(_plain, run)) for are_imports, run in runs]
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
        return node.value.value.split()  # a docstring, which gets indented anew
    if isinstance(node, ast.Constant):
        return [node.value]
    if isinstance(node, ast.JoinedStr):  # some versions of Python add empty parts
        return ["f", *(_plain(part) for part in node.values if getattr(part, "value", None) != "")]
    if isinstance(node, ast.Delete):  # `del (a, b)` loses its brackets
        return ["del", *(_plain(one) for target in node.targets for one in getattr(target, "elts", [target]))]
    fields = [(name, _plain(value)) for name, value in sorted(ast.iter_fields(node)) if value not in (None, [])]
    return [type(node).__name__, fields]


def _imported(statements: list[ast.Import | ast.ImportFrom]) -> list[str]:
    """In any order, and however they are split between statements."""
    return sorted(
        f"{'.' * getattr(statement, 'level', 0)}{getattr(statement, 'module', '')} {alias.name} {alias.asname}"
        for statement in statements
        for alias in statement.names
    )
