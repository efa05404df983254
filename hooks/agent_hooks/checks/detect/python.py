"""Python: pytest, unittest or Django's runner, the linters and type checkers that are configured, and uv workspaces."""

from __future__ import annotations

import re
import shlex

from ...analysis.scripts.reading import strings
from ...project.layout import DEFAULT_FOLDER
from ..folder import Folder
from . import python_tests
from .ecosystem import LINT, TESTS, TYPES, Candidate, Ecosystem, Workspace, expand, linked_by_name

_RUNNERS = {"uv.lock": "uv run --frozen", "poetry.lock": "poetry run", "Pipfile.lock": "pipenv run"}


def _candidates(folder: Folder, workspace: Workspace) -> list[Candidate]:
    if folder is not folder.root and not folder.has(*python_tests.MANIFESTS, "manage.py"):
        return []
    runner = next((run for above in folder.lineage for lock, run in _RUNNERS.items() if above.has(lock)), "")
    if runner.startswith("uv") and workspace.packages:
        runner += " --all-packages"  # or the tools that only the root lists would be missing
    found = [Candidate(tool.kind, tool.name, f"{runner} {tool.run}".lstrip()) for tool in _tools(folder)]
    if tests := python_tests.command(folder, is_workspace_root=folder is folder.root and bool(workspace.packages)):
        python = f"{runner} python" if runner else "python3"
        found.insert(0, Candidate(TESTS, tests.name, f"{python} {tests.arguments}"))
    return found


def _tools(folder: Folder) -> list[Candidate]:
    found = []
    if folder.has("ruff.toml", ".ruff.toml") or _section(folder, "ruff"):
        fixes_only = re.search(r"fix-only *= *true", folder.text("pyproject.toml", "ruff.toml", ".ruff.toml"))
        flags = "--no-fix --no-fix-only" if fixes_only else "--no-fix"
        found.append(
            Candidate(LINT, "ruff", f"ruff check {flags} --output-format concise --extend-exclude {DEFAULT_FOLDER}")
        )
    if folder.has(".flake8") or _section(folder, "flake8"):
        tests = " tests" if folder.has("tests") else ""
        found.append(Candidate(LINT, "flake8", f"flake8 {_sources(folder)}{tests}"))
    if mypy := folder.text("mypy.ini", ".mypy.ini") or _section(folder, "mypy"):
        knows_its_files = re.search(r"(?m)^(?:files|packages|modules) *=", mypy)
        found.append(Candidate(TYPES, "mypy", "mypy" if knows_its_files else f"mypy {_sources(folder)}"))
    if folder.has("pyrightconfig.json") or _section(folder, "pyright"):
        found.append(Candidate(TYPES, "pyright", "pyright"))
    return found


def _section(folder: Folder, tool: str) -> str:
    """The tool's settings in the files that tools share."""
    text = folder.text("pyproject.toml", "setup.cfg", "tox.ini")
    return "".join(re.findall(rf"(?m)^\[(?:tool\.)?{tool}[].].*(?:\n(?!\[).*)*", text))


def _sources(folder: Folder) -> str:
    """For the tools that would walk into a virtual environment if they were given the whole folder."""
    code = [child for child in folder.children if child.name not in ("test", "tests", "docs", "examples")]
    packages = [child.name for child in code if child.name == "src" or child.has("__init__.py")]
    return shlex.join(packages or [child.name for child in code if child.matching("*.py")]) or "*.py"


def _workspace(root: Folder) -> Workspace:
    settings = root.toml("pyproject.toml")
    members, excluded = (strings(settings.get(("tool", "uv", "workspace", key))) for key in ("members", "exclude"))
    packages = expand(root, [*members, *(f"!{pattern}" for pattern in excluded)], "pyproject.toml")
    manifests = {package: package.toml("pyproject.toml") for package in (root, *packages)}

    def requirements(package: Folder) -> list[str]:
        listed = [value for key, value in manifests[package].items() if "dependenc" in ".".join(key)]
        return [_project_name(requirement) for value in listed for requirement in strings(value)]

    names = {package: _project_name(str(values.get(("project", "name"), ""))) for package, values in manifests.items()}
    return linked_by_name(names, requirements)


def _project_name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


PYTHON = Ecosystem(_candidates, "*.py *.pyi *.cfg *.ini .flake8", _workspace, "pyproject.toml uv.lock conftest.py")
