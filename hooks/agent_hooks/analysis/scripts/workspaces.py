"""The packages of a Node workspace, and the runners that start a script in many of them."""

from __future__ import annotations

import os

from ...support.globs import wildcard
from ..globbing import find_matches
from .packages import Manifest, package_at
from .reading import settings_in, strings, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .steps import Request, Step


class Workspace:
    def __init__(self, request: Request, package: Manifest) -> None:
        self._request = request
        above: Manifest | None = package
        while above and not self._patterns(above):
            parent = os.path.dirname(above.folder)
            above = package_at(request, parent) if parent != above.folder else None
        self.root = above or package

    def _patterns(self, package: Manifest) -> list[str]:
        reader, listed = self._request.reader, package.settings.get("workspaces")
        if file := reader.first_file(package.folder, "pnpm-workspace.yaml"):
            return _yaml_list(file.text, "packages")
        lerna = settings_in(reader.first_file(package.folder, "lerna.json"))
        return strings(table(listed).get("packages", listed)) or strings(lerna.get("packages"))

    def members(self, filters: list[str]) -> list[Manifest]:
        """Those that a filter names; all, if there is none."""
        reader, patterns = self._request.reader, self._patterns(self.root)
        spelled_out = [pattern.replace("**", stars) for pattern in patterns for stars in ("*", "*/*", "*/*/*")]
        found = [
            path
            for pattern in dict.fromkeys(spelled_out)
            for path in find_matches(f"{pattern.rstrip('/')}/package.json", self.root.folder, reader.budget)
        ]
        packages = [
            Manifest(file) for path in dict.fromkeys(found) if (file := reader.file(f"{self.root.folder}/{path}"))
        ]
        wanted = [pattern for pattern in filters if not pattern.startswith("!")] or ["*"]
        unwanted = [pattern[1:] for pattern in filters if pattern.startswith("!")]
        return [package for package in packages if self._fits(package, wanted) and not self._fits(package, unwanted)]

    def _fits(self, package: Manifest, filters: list[str]) -> bool:
        """`name...` and `[commit]` pick by dependencies and by changes, so any package may fit."""
        name = str(package.settings.get("name"))
        for pattern in ("*" if "..." in text or text.endswith("]") else text.strip("{}") for text in filters):
            if wildcard(pattern, name) or wildcard(pattern, name.rpartition("/")[2]):
                return True
            if wildcard(self._request.path(pattern), package.folder):
                return True
        return False


def _yaml_list(text: str, key: str) -> list[str]:
    first, *lines = f"\n{text}".partition(f"\n{key}:")[2].split("\n")
    items = first.strip(" []").split(",")
    for line in lines:
        if line[:1].isalpha():
            break
        if line.lstrip().startswith("-"):
            items.append(line.strip()[1:])
    return [pattern for item in items if (pattern := item.partition(" #")[0].strip(" '\""))]


def turbo_prerequisites(task: str, settings: dict[str, object]) -> list[str]:
    return strings(table(table(settings.get("tasks") or settings.get("pipeline")).get(task)).get("dependsOn"))


def turbo(request: Request) -> Iterator[Step]:
    options = request.options("-F --filter --scope --concurrency --cache-dir --cwd --output-logs --log-order --ui")
    package = package_at(request, options.value("--cwd"))
    if not package or options.has("--dry --dry-run --graph --help"):
        return
    workspace = Workspace(request, package)
    settings = settings_in(request.reader.first_file(workspace.root.folder, "turbo.json", "turbo.jsonc"))
    tasks = [task for task in options.operands[: options.separator] if task not in ("run", "watch")]
    for task in tasks:  # the loop also visits the prerequisites that it adds
        tasks += [name for earlier in turbo_prerequisites(task, settings) if (name := earlier.lstrip("^")) not in tasks]
    members = workspace.members(options.values("-F --filter --scope")) or [package]
    for task in reversed(tasks):
        owner, _, name = task.rpartition("#")
        if owner == "//":
            owners = [workspace.root]
        else:
            owners = workspace.members([owner]) if owner else members
        for member in owners:
            yield from member.run(name)


def lerna(request: Request) -> Iterator[Step]:
    options = request.options("--scope --ignore --concurrency --loglevel")
    if options.operand(0) == "run" and (package := package_at(request)):
        filters = options.values("--scope") + [f"!{name}" for name in options.values("--ignore")]
        for member in Workspace(request, package).members(filters):
            yield from member.run(options.operand(1))
