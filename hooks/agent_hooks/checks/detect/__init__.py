"""Finds a project's checks when the config names none. It goes by the project's files, never by what is installed."""

from __future__ import annotations

from ...support.globs import escape
from ...support.records import Record
from ..folder import Folder
from . import compiled, javascript, jvm, python, ruby_php, task_runners
from .ecosystem import TESTS, Candidate, Ecosystem, Workspace
from .suitability import is_suitable

_ECOSYSTEMS = [
    python.PYTHON,
    javascript.NODE,
    javascript.DENO,
    compiled.GO,
    compiled.RUST,
    compiled.DOTNET,
    jvm.JVM,
    ruby_php.RUBY,
    ruby_php.PHP,
]
_NOT_PACKAGES = {"test", "tests", "docs", "example", "examples", "demo", "fixtures", "testdata", "third_party"}
_DATA_FILES = "*.json *.yaml *.yml *.toml *.txt *.csv *.sql *.html *.xml"

Found = dict[Folder, list[Candidate]]


def detect(root: str) -> list[Record]:
    """Entries for the config's `checks`."""
    top = Folder(root)
    entries: list[Record] = []
    kinds: set[str] = set()
    for ecosystem in _ECOSYSTEMS:
        workspace = ecosystem.workspace(top)
        found = _find(ecosystem, top, workspace)
        for folder, candidates in found.items():
            for candidate in candidates:
                kinds.add(candidate.kind)
                if folder is top:
                    entries.append(_for_root(candidate, top, ecosystem, workspace, found))
                else:
                    entries.append(_for_package(candidate, folder, ecosystem, workspace))
    if TESTS not in kinds:
        recipes = [recipe for recipe in _suitable(task_runners.candidates(top), top) if recipe.kind not in kinds]
        entries += [{"name": recipe.name, "run": recipe.run, "files": ["*", "!*.md"]} for recipe in recipes]
    return entries


def _find(ecosystem: Ecosystem, root: Folder, workspace: Workspace) -> Found:
    """Without a workspace, packages are searched for only where the root has no tests."""
    at_root = _suitable(ecosystem.candidates(root, workspace), root)
    found, covered = {root: at_root}, {candidate.kind for candidate in at_root}
    if workspace.packages:
        for package in workspace.packages:
            found[package] = _suitable(ecosystem.candidates(package, workspace), package)
    elif TESTS not in covered:
        for package in _possible_packages(root, depth=2):
            if not any(found.get(above) for above in package.lineage[1:-1]):
                own = [own for own in ecosystem.candidates(package, workspace) if own.kind not in covered]
                found[package] = _suitable(own, package)
    return found


def _possible_packages(folder: Folder, depth: int) -> list[Folder]:
    children = [child for child in folder.children if child.name not in _NOT_PACKAGES]
    return children + [inner for child in children if depth > 1 for inner in _possible_packages(child, depth - 1)]


def _suitable(candidates: list[Candidate], folder: Folder) -> list[Candidate]:
    """Each candidate, or else the first of its fallbacks, that is suitable as a check."""
    suitable = []
    for candidate in candidates:
        if is_suitable(candidate.run, folder.root if candidate.runs_at_root else folder):
            suitable.append(candidate)
        elif candidate.fallback:
            suitable += _suitable([candidate.fallback], folder)
    return suitable


def _for_root(candidate: Candidate, root: Folder, ecosystem: Ecosystem, workspace: Workspace, found: Found) -> Record:
    """A package with a check of this kind is left to that check, unless the root's own code needs it."""
    needed = workspace.needed_by(root)
    excluded = [
        package
        for package in workspace.packages
        if package not in needed and any(own.kind == candidate.kind for own in found[package])
    ]
    files = [*ecosystem.files.split(), *_DATA_FILES.split(), *(f"!{_pattern(package)}" for package in excluded)]
    return {"name": candidate.name, "run": candidate.run, "files": files}


def _for_package(candidate: Candidate, package: Folder, ecosystem: Ecosystem, workspace: Workspace) -> Record:
    folders = [package, *(needed for needed in workspace.needed_by(package) if needed is not package.root)]
    files = [*map(_pattern, folders)]
    if package.root in workspace.needed_by(package):  # its code lies among everything else
        excluded = [f"!{_pattern(other)}" for other in workspace.packages if other not in folders]
        files = [*ecosystem.files.split(), *excluded, *files]
    if workspace.packages:
        files += [f"/{pattern}" for pattern in ecosystem.shared_files.split()]
    entry = {"name": f"{package.relative}: {candidate.name}", "run": candidate.run, "files": [*files, "!*.md"]}
    return entry if candidate.runs_at_root else {**entry, "cwd": package.relative}


def _pattern(package: Folder) -> str:
    return f"/{escape(package.relative)}/"
