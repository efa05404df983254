"""What each ecosystem's module provides, and the little that they share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from ..folder import Folder

TESTS, TYPES, LINT = "tests", "types", "lint"
_AUTOMATION = ("[Mm]akefile", "[Jj]ustfile", "Taskfile.y*ml", "tox.ini", "noxfile.py", ".gitlab-ci.yml")


@dataclass(frozen=True)
class Candidate:
    kind: str
    name: str
    run: str
    runs_at_root: bool = False  # and names its package, as `gradle :cart:test` does
    fallback: Candidate | None = None  # for when this one turns out to be unsuitable


@dataclass
class Workspace:
    needs: dict[Folder, list[Folder]] = field(default_factory=dict)  # each package, and those it directly depends on

    @property
    def packages(self) -> list[Folder]:
        return [package for package in self.needs if package is not package.root]

    def needed_by(self, package: Folder) -> list[Folder]:
        """Also indirectly, each after those that it needs itself."""
        seen, ordered = {package}, []

        def visit(folder: Folder) -> None:
            for needed in self.needs.get(folder, ()):
                if needed not in seen:
                    seen.add(needed)
                    visit(needed)
                    ordered.append(needed)

        visit(package)
        return ordered


@dataclass(frozen=True)
class Ecosystem:
    candidates: Callable[[Folder, Workspace], list[Candidate]]
    files: str  # patterns of what its checks depend on
    workspace: Callable[[Folder], Workspace] = lambda root: Workspace()
    shared_files: str = ""  # those at a workspace's root, on which each package depends


def linked_by_name(names: dict[Folder, str], mentioned: Callable[[Folder], Iterable[str]]) -> Workspace:
    named = {name: package for package, name in names.items() if name}
    return Workspace({package: [named[name] for name in mentioned(package) if name in named] for package in names})


def expand(root: Folder, patterns: list[str], *manifests: str) -> list[Folder]:
    """The folders that a workspace's patterns name. `!` excepts."""
    found: dict[Folder, None] = {}
    for pattern in patterns:
        folders = [root]
        for part in pattern.lstrip("!").split("/"):
            folders = [inner for folder in folders for inner in _step(folder, part)]
        if pattern.startswith("!"):
            found = {folder: None for folder in found if folder not in folders}
        else:
            found.update(dict.fromkeys(folders))
    return [folder for folder in found if folder is not root and folder.is_in_project and folder.has(*manifests)]


def _step(folder: Folder, part: str) -> list[Folder]:
    if part == "**":
        return [folder, *folder.below(4)]
    if "*" in part:
        return [folder.at(name) for name in folder.matching(part) if name != "node_modules"]
    return [folder.at(part)]


def automation_text(folder: Folder) -> str:
    """The text of the recipes and CI files, which shows what the maintainers run."""
    workflows = folder.root.at(".github/workflows")
    texts = [above.text(*above.matching(*_AUTOMATION)) for above in folder.lineage]
    return re.sub(r"(?m)^\s*#.*", "", "\n".join([*texts, workflows.text(*workflows.matching("*.y*ml")[:30])]))


def with_fallbacks(choices: list[Candidate]) -> list[Candidate]:
    """A list of the first choice alone, with the others chained as its fallbacks. Empty if there is no choice."""
    first = None
    for choice in reversed(choices):
        first = replace(choice, fallback=first)
    return [first] if first else []
