"""Finds a project's checks when the config names none."""

from __future__ import annotations

import os
import re
import shlex

from .. import jsonio
from ..folders import BUILD_OUTPUT, REGENERABLE, relative_to
from ..globs import escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NOT_PACKAGES = (
    REGENERABLE | BUILD_OUTPUT | {"test", "tests", "docs", "examples", "fixtures", "testdata", "third_party"}
)
_DATA = "json yaml yml toml txt csv sql html xml"
_PYTHON_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "requirements.txt")
_SCRIPTS = ("test", "typecheck", "type-check", "lint")
_NO_CHECK = r"no test specified|--fix|--write|--watch(?!\w*=false)"  # a script that rewrites files or never ends
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(200_000)
    except OSError:
        return ""


def _names(folder: str) -> list[str]:
    return sorted(os.listdir(folder)) if os.path.isdir(folder) and os.access(folder, os.R_OK) else []


def _python_tests(folder: str, depth: int) -> list[str]:
    names = _names(folder)
    found = [f"{folder}/{name}" for name in names if re.fullmatch(r"test.*\.py|.*_test\.py", name)]
    for name in names if depth and not found else ():
        if name not in REGENERABLE | BUILD_OUTPUT and "." not in name:
            found += _python_tests(f"{folder}/{name}", depth - 1)
    return found


def _python(folder: str, root: str) -> dict[str, str]:
    names = _names(folder)
    has_manifest = any(name in names for name in _PYTHON_MANIFESTS)
    usual = [test for name in ("tests", "test") for test in _python_tests(f"{folder}/{name}", 2)]
    tests = usual or _python_tests(folder, 3 if has_manifest else 0)
    if not tests or not (has_manifest or folder == root):
        return {}
    python = _interpreter(folder, root)
    settings = [name for name in names if name in _PYTHON_MANIFESTS or name.startswith("requirements")]
    sources = "".join(map(_text, tests[:20]))
    wants_pytest = {"pytest.ini", "conftest.py"} & {*names, *_names(f"{folder}/tests")} or any(
        "pytest" in _text(f"{folder}/{name}") for name in settings
    )
    if wants_pytest or "unittest" not in sources or re.search(r"(?m)^(import pytest|from pytest|def test_)", sources):
        # Or one old import error would hide every new failure.
        return {"pytest": f"{python} -m pytest -q --continue-on-collection-errors"}
    start = relative_to(os.path.commonpath([os.path.dirname(test) for test in tests]), folder)
    words = [python, "-m unittest discover"]
    # Discovery from the top finds a package's tests, and keeps their relative imports working.
    if start and not os.path.exists(f"{folder}/{start.partition('/')[0]}/__init__.py"):
        words += ["-s", shlex.quote(start)]
    if not any(os.path.basename(test).startswith("test") for test in tests):
        words.append("-p '*_test.py'")
    return {"unittest": " ".join(words)}


def _interpreter(folder: str, root: str) -> str:
    for home in dict.fromkeys([folder, root]):
        for python in (".venv/bin/python", "venv/bin/python", "env/bin/python", ".venv/Scripts/python.exe"):
            if os.path.exists(f"{home}/{python}"):
                return os.path.relpath(f"{home}/{python}", folder)
        for lock_file, tool in (("uv.lock", "uv"), ("poetry.lock", "poetry"), ("Pipfile.lock", "pipenv")):
            if os.path.exists(f"{home}/{lock_file}"):
                return f"{tool} run python"
    return "python3"


def _javascript(folder: str, root: str) -> dict[str, str]:
    manifest = _text(f"{folder}/package.json")
    try:
        package = jsonio.loads(manifest or "{}")
        scripts = {name: str(script) for name, script in package["scripts"].items()}
    except ValueError:  # breaking the manifest must not switch its checks off
        package, scripts = {}, {name: "" for name in _SCRIPTS if f'"{name}"' in manifest}
    except (KeyError, TypeError, AttributeError):
        return {}
    locked = [tool for home in (folder, root) for name, tool in _LOCK_FILES.items() if os.path.exists(f"{home}/{name}")]
    declared = str(package.get("packageManager")).partition("@")[0]
    manager = declared if declared in ("npm", "pnpm", "yarn", "bun") else [*locked, "npm"][0]
    usable = [name for name in _SCRIPTS if name in scripts and not re.search(_NO_CHECK, scripts[name])]
    return {f"{manager} {name}": f"{manager} run {name}" for name in usable}


def _go(folder: str, root: str) -> dict[str, str]:
    return {"go test": "go test ./..."} if os.path.exists(f"{folder}/go.mod") else {}


def _rust(folder: str, root: str) -> dict[str, str]:
    manifest = _text(f"{folder}/Cargo.toml")
    scope = " --workspace" if "[workspace]" in manifest else ""
    return {"cargo test": f"cargo test --no-fail-fast{scope}"} if manifest else {}


_ECOSYSTEMS = [  # how to find its checks, and the endings of the files that they depend on
    (_python, f"py pyi cfg ini {_DATA}"),
    (_javascript, f"js jsx mjs cjs ts tsx mts cts vue svelte css snap {_DATA}"),
    (_go, f"go mod sum tmpl {_DATA}"),
    (_rust, f"rs lock {_DATA}"),
]


def _packages(folder: str, depth: int) -> list[str]:
    children = [f"{folder}/{name}" for name in _names(folder)[:200] if name not in _NOT_PACKAGES and name[0] != "."]
    children = [child for child in children if os.path.isdir(child) and not os.path.exists(f"{child}/.git")]
    return children + [inner for child in children if depth > 1 for inner in _packages(child, depth - 1)]


def detect(root: str) -> list[dict[str, Any]]:
    """Entries for the config's `checks`. Where the root has no tests of a kind, its packages are searched."""
    found: list[dict[str, Any]] = []
    packages = _packages(root, 2)
    for finder, endings in _ECOSYSTEMS:
        files = [f"*.{ending}" for ending in endings.split()]
        at_root = finder(root, root)
        found += [{"name": name, "run": run, "files": files} for name, run in at_root.items()]
        if any(name.endswith("test") for name in at_root):
            continue
        for folder in packages:
            cwd = relative_to(folder, root)
            scope = {"files": [f"/{escape(cwd)}/", "!*.md"], "cwd": cwd}
            own = {name: run for name, run in finder(folder, root).items() if name not in at_root}
            found += [{"name": f"{cwd}: {name}", "run": run, **scope} for name, run in own.items()]
    target = re.search(r"(?m)^(test|check)\s*:(?!=)", _text(f"{root}/Makefile"))
    if target and not found:
        found.append({"name": f"make {target[1]}", "run": f"make {target[1]}", "files": ["*", "!*.md"]})
    return found
