"""What a copy carries to keep the repo's linters, formatters and diffs out of it.

A folder may hold the user's files too, so nothing here takes in more than ours.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..project.layout import MANIFEST
from ..project.manifest import FORMATTER_CONFIGS, MYPY_STUB, PYTEST_FOLDER
from .json_style import JsonStyle

# ruff obeys flake8's lines too. PGH004 is its rule against a blanket `noqa`, such as the line before it.
HEADER = b"""\
# Copied by `agent-hooks init`. These lines keep the repo's own tools out.
# fmt: off
# isort: off
# flake8: noqa
# flake8: noqa: PGH004
# mypy: ignore-errors
# pylint: skip-file
"""
_OWN_NOQA = re.compile(rb"(?m)  # noqa: [A-Z]+\d+(?:, [A-Z]+\d+)* *([^\"'\n]*)$")  # and the reason beside it
_FOLDED = "linguist-generated gitlab-generated"
_FOLDING_TITLE = b"# Forges fold the copied files away in diffs.\n"

_CONFTEST = """\
# Keeps pytest from importing the copied hooks, as `--doctest-modules` would.

import sys
from pathlib import Path

import pytest

COPY = Path(__file__).parent.parent
OURS = {{COPY / name for name in {names}}}

if sys.path[0] == str(COPY):  # pytest put it first, where common.py would hide the project's own
    sys.path.append(sys.path.pop(0))


class SkipCopiedFiles:
    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector):
        path = getattr(collector, "path", None)
        if path and OURS.intersection([path, *path.parents]) and path.is_file():
            return pytest.CollectReport(collector.nodeid, "passed", None, [])


def pytest_configure(config):
    for name in (__name__, __package__):  # a monorepo may hold another copy
        sys.modules.pop(name, None)
    config.pluginmanager.register(SkipCopiedFiles())
"""
_STUB = b'''\
"""mypy takes this folder in place of common.py, which it would refuse beside a project's own of that name."""
'''


def is_python(name: str, content: bytes) -> bool:
    return name.endswith((".py", ".pyi")) or content.startswith(b"#!/usr/bin/env python")


def is_only_for_tools(name: str) -> bool:
    """The hooks run without it."""
    is_config = name.rpartition("/")[2].startswith(".")
    return is_config or name.startswith((PYTEST_FOLDER, MYPY_STUB))


def without_header(content: bytes) -> bytes:
    shebang, rest = _split_at_shebang(content.replace(b"\r\n", b"\n"))
    return shebang + rest.removeprefix(HEADER)


def _with_header(content: bytes) -> bytes:
    """A line's own `noqa` has no more use, and ruff has a rule against it that no header lifts."""
    source = _OWN_NOQA.sub(lambda found: b"  # " + found[1] if found[1] else b"", without_header(content))
    shebang, rest = _split_at_shebang(source)
    return shebang + HEADER + rest


def _split_at_shebang(source: bytes) -> tuple[bytes, bytes]:
    end = source.find(b"\n") + 1 if source.startswith(b"#!") else 0
    return source[:end], source[end:]


def with_keep_out_files(sources: dict[str, bytes]) -> dict[str, bytes]:
    """The sources with their header, and the files for pytest and git. The sources may be those of a copy."""
    at_top = [name for name in sources if "/" not in name and not name.startswith(".")]
    conftest = _CONFTEST.format(names=[*at_top, "agent_hooks", PYTEST_FOLDER]).encode()
    files = {**sources, f"{PYTEST_FOLDER}/__init__.py": b"", f"{PYTEST_FOLDER}/conftest.py": conftest}
    files = {name: _with_header(content) if is_python(name, content) else content for name, content in files.items()}
    own_lines = sources.get(".gitattributes", b"").replace(b"\r\n", b"\n").partition(_FOLDING_TITLE)[0]
    folded = [*at_top, MANIFEST, f"{PYTEST_FOLDER}/*", MYPY_STUB]
    files[".gitattributes"] = own_lines + _FOLDING_TITLE + _lines(f"/{name} {_FOLDED}" for name in folded)
    unfolded = " ".join(f"-{attribute}" for attribute in _FOLDED.split())
    files["agent_hooks/.gitattributes"] = _FOLDING_TITLE + _lines([f"* {_FOLDED}", f"*.edited* {unfolded}"])
    return files


def search_list(files: dict[str, bytes]) -> bytes:
    """Only Python is listed: biome reads it too, and fails when it is given nothing but ignored files."""
    at_top = [name for name, content in files.items() if "/" not in name and is_python(name, content)]
    names = [*at_top, "agent_hooks/**/*.py", f"{PYTEST_FOLDER}/*.py", MYPY_STUB]
    return _lines(["# ruff and ripgrep pass these by. git does not read this file.", *(f"/{name}" for name in names)])


def for_visible_folder() -> dict[str, bytes]:
    """Only there is a stub needed, since `mypy .` skips hidden folders."""
    return {MYPY_STUB: _with_header(_STUB)}


def formatter_configs(style: JsonStyle) -> dict[str, bytes]:
    """Each takes the place of the repo's own config for the whole folder."""
    # prettier asks no pragma of JSON, but does of YAML.
    left_alone = {"files": ["*.json", ".prettierrc"], "options": {"parser": "yaml", "requirePragma": True}}
    # biome fails when it is given nothing but ignored files, so it is told the style that they have.
    as_written = {
        "indentStyle": "tab" if style.uses_tabs else "space",
        "indentWidth": min(style.indent_width, 24),
        "lineWidth": min(style.line_width, 320),
        "lineEnding": "crlf" if style.line_end == "\r\n" else "lf",
        "expand": "always" if style.expands_lists else "auto",
    }
    values = [{"overrides": [left_alone]}, {"root": False, "json": {"formatter": as_written}}]
    return {name: style.document(value) for name, value in zip(FORMATTER_CONFIGS, values)}


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
