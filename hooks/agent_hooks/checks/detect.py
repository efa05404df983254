"""Finds a project's checks when the config names none."""

from __future__ import annotations

import json
import os
import re
import shlex

from ..project.config import Check, Config
from ..support.folders import BUILD_OUTPUT, REGENERABLE
from ..support.globs import escape
from ..support.paths import relative_to
from ..support.records import Record
from . import scripts
from .scripts import text_of

_NOT_PACKAGES = (
    REGENERABLE | BUILD_OUTPUT | {"test", "tests", "docs", "examples", "fixtures", "testdata", "third_party"}
)
_DATA = "json yaml yml toml txt csv sql html xml"
_PYTHON_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "requirements.txt")
_SCRIPTS = ("test", "typecheck", "type-check", "lint")
_REST = r"[^;&|\n]*"  # of the same command
_REWRITES_OR_NEVER_ENDS = re.compile(
    r"--(?:fix(?!-dry|ture)|write(?!-out)|apply|watch|update-?[sS]napshot)(?!\w*[= ]false)"
    rf"|\b(?:prettier|gofmt|goimports|shfmt)\b{_REST} -w\b|\b(?:jest|vitest)\b{_REST} (?:-u|--update)\b"
    r"|(?:^|[;&|@]|(?:run|exec|-m) )\s*(?:black|isort|ruff format|(?:cargo|go|deno|dprint) fmt)\b"
    rf"(?!{_REST}--(?:check|diff))",
    re.MULTILINE,
)
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def checks_of(config: Config, root: str) -> list[Check]:
    return [Check(entry) for entry in detect(root)] if config.checks is None else config.checks


def _only_checks(command: str, folder: str, root: str) -> bool:
    return not any(_REWRITES_OR_NEVER_ENDS.search(script.text) for script in scripts.reached_by(command, folder, root))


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
    sources = "".join(map(text_of, tests[:20]))
    has_its_files = not {"pytest.ini", "conftest.py"}.isdisjoint([*names, *_names(f"{folder}/tests")])
    is_in_settings = any("pytest" in text_of(f"{folder}/{name}") for name in settings)
    is_its_style = "unittest" not in sources or re.search(r"(?m)^(import pytest|from pytest|def test_)", sources)
    if has_its_files or is_in_settings or is_its_style:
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
    manifest = text_of(f"{folder}/package.json")
    try:
        package = json.loads(manifest or "{}")
        usable = [name for name, text in package["scripts"].items() if "no test specified" not in str(text)]
    except ValueError:  # breaking the manifest must not switch its checks off
        package, usable = {}, [name for name in _SCRIPTS if f'"{name}"' in manifest]
    except (KeyError, TypeError, AttributeError):
        return {}
    manager = _package_manager(str(package.get("packageManager")).partition("@")[0], folder, root)
    commands = {f"{manager} {name}": f"{manager} run {name}" for name in _SCRIPTS if name in usable}
    return {name: command for name, command in commands.items() if _only_checks(command, folder, root)}


def _package_manager(declared: str, folder: str, root: str) -> str:
    if declared in ("npm", "pnpm", "yarn", "bun"):
        return declared
    locked = (tool for home in (folder, root) for name, tool in _LOCK_FILES.items() if os.path.exists(f"{home}/{name}"))
    return next(locked, "npm")


def _go(folder: str, root: str) -> dict[str, str]:
    return {"go test": "go test ./..."} if os.path.exists(f"{folder}/go.mod") else {}


def _rust(folder: str, root: str) -> dict[str, str]:
    manifest = text_of(f"{folder}/Cargo.toml")
    scope = " --workspace" if "[workspace]" in manifest else ""
    return {"cargo test": f"cargo test --no-fail-fast{scope}"} if manifest else {}


_ENDINGS = {  # each way to find checks, with the endings of the files that those depend on
    _python: f"py pyi cfg ini {_DATA}",
    _javascript: f"js jsx mjs cjs ts tsx mts cts vue svelte css snap {_DATA}",
    _go: f"go mod sum tmpl {_DATA}",
    _rust: f"rs lock {_DATA}",
}


def _packages(folder: str, depth: int) -> list[str]:
    children = [f"{folder}/{name}" for name in _names(folder)[:200] if name not in _NOT_PACKAGES and name[0] != "."]
    children = [child for child in children if os.path.isdir(child) and not os.path.exists(f"{child}/.git")]
    return children + [inner for child in children if depth > 1 for inner in _packages(child, depth - 1)]


def detect(root: str) -> list[Record]:
    """Entries for the config's `checks`. Where the root has no tests of a kind, its packages are searched."""
    found: list[Record] = []
    packages = _packages(root, 2)
    for finder, endings in _ENDINGS.items():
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
    return found or _make(root)


def _make(root: str) -> list[Record]:
    commands = [f"make {target}" for target in re.findall(r"(?m)^(test|check)\s*:(?!=)", text_of(f"{root}/Makefile"))]
    usable = [command for command in commands if _only_checks(command, root, root)]
    return [{"name": command, "run": command, "files": ["*", "!*.md"]} for command in usable[:1]]
