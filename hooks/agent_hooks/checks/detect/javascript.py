"""Node packages and their workspaces, and Deno."""

from __future__ import annotations

import json
import re
import shlex
from functools import lru_cache

from ...analysis.scripts.reading import strings, table
from ...analysis.scripts.workspaces import turbo_prerequisites
from .. import scripts
from ..folder import Folder
from .ecosystem import LINT, TESTS, TYPES, Candidate, Ecosystem, Workspace, expand, linked_by_name, with_fallbacks
from .suitability import depends_on

_SCRIPTS = {  # the first of each kind that only checks is taken
    TESTS: ("test", "test:unit", "test-unit", "unit", "test:run", "test:ci"),
    TYPES: ("typecheck", "type-check", "types", "check-types", "check:types", "types:check", "test:types", "tsc"),
    LINT: ("lint", "lint:check", "check:lint", "lint:ci", "lint:js", "eslint"),
}
_DENO_TASKS = {**_SCRIPTS, TYPES: (*_SCRIPTS[TYPES], "check")}
_TOOLS = [  # for where no script serves: each with its config files
    (Candidate(TYPES, "tsc", "tsc --noEmit"), ("tsconfig.json",)),
    (Candidate(LINT, "eslint", "eslint ."), ("eslint.config.*", ".eslintrc*")),
    (Candidate(LINT, "biome", "biome lint ."), ("biome.json", "biome.jsonc")),
]
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock*": "bun"}
_RUNS_A_TOOL = {"npm": "npx --no-install", "pnpm": "pnpm exec", "yarn": "yarn run", "bun": "bun run"}
_RUNS_ELSEWHERE = {"npm": "npm run --prefix", "pnpm": "pnpm run --dir", "yarn": "yarn --cwd", "bun": "bun run --cwd"}
_PLAIN_RUNNER = re.compile(r"(?:jest|vitest(?: run)?)(?: --[\w.-]+=\S+| --(?:run|ci|silent|runInBand|globals))*")
_SOURCES = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.css *.snap *.jsonc"


def _node(folder: Folder, workspace: Workspace) -> list[Candidate]:
    if not folder.has("package.json", "project.json"):
        return []
    found = []
    for kind, names in _SCRIPTS.items():
        choices = [_script(kind, name, folder, workspace) for name in names if name in _script_names(folder)]
        if folder is folder.root and _is_left_to_packages(kind, choices, folder, workspace):
            continue
        if folder in workspace.needs and folder is not folder.root and not choices:
            choices = _through_the_root(kind, folder)
        found += with_fallbacks(choices + _tools(kind, folder, workspace))
    return found


def _script_names(folder: Folder) -> list[str]:
    manifest = folder.json("package.json")
    if not manifest:  # breaking the manifest must not switch its checks off
        return re.findall(r'"([\w:-]+)" *:', folder.text("package.json"))
    return [name for name, text in table(manifest.get("scripts")).items() if "no test specified" not in str(text)]


@lru_cache(1000)
def _manager(folder: Folder) -> str:
    for above in folder.lineage:
        declared = str(above.json("package.json").get("packageManager")).partition("@")[0]
        locked = [manager for pattern, manager in _LOCK_FILES.items() if above.matching(pattern)]
        if declared in _RUNS_A_TOOL or locked:
            return declared if declared in _RUNS_A_TOOL else locked[0]
    return "npm"


def _script(kind: str, name: str, folder: Folder, workspace: Workspace) -> Candidate:
    """What a package imports from another's build output is built first, or it would be checked against old code."""
    manager, package = _manager(folder), folder.json("package.json").get("name")
    title, is_member = f"{manager} {name}", folder is not folder.root and folder in workspace.needs
    if is_member and package and turbo_prerequisites(name, folder.root.json("turbo.json")):
        run = f"{_RUNS_A_TOOL[manager]} turbo run {name} {shlex.quote(f'--filter={package}')}"
        return Candidate(kind, title, run, runs_at_root=True)
    built = [needed for needed in workspace.needed_by(folder) if kind != LINT and _is_used_as_built(needed)]
    builds = [f"{_RUNS_ELSEWHERE[manager]} {shlex.quote(folder.way_to(needed))} build" for needed in built]
    return Candidate(kind, title, " && ".join([*builds, f"{manager} run {name}"]))


@lru_cache(1000)
def _is_used_as_built(package: Folder) -> bool:
    entry_points = json.dumps([package.json("package.json").get(key) for key in ("main", "module", "exports")])
    return "build" in _script_names(package) and bool(re.search(r"\b(?:dist|build|lib|out)/", entry_points))


def _is_left_to_packages(kind: str, choices: list[Candidate], root: Folder, workspace: Workspace) -> bool:
    """Whether the root's script would only do for all packages what each can do for itself."""
    has_own = (
        not set(_SCRIPTS[kind]).isdisjoint([*_script_names(package), *scripts.nx_targets(package)])
        for package in workspace.packages
    )
    if kind == TESTS and any(_through_the_root(kind, package) for package in workspace.packages):
        return not root.has("test", "tests", "__tests__", "src")
    if not choices or not any(has_own):
        return False
    return any(script.folder is not root for script in scripts.reached_by(choices[0].run, root))


def _through_the_root(kind: str, package: Folder) -> list[Candidate]:
    """For a package without a script: its nx target, or the root's test runner narrowed to its folder."""
    root, manager = package.root, _manager(package)
    if targets := [name for name in _SCRIPTS[kind] if name in scripts.nx_targets(package)]:
        project = shlex.quote(str(package.json("project.json").get("name") or package.name))
        run = f"{_RUNS_A_TOOL[manager]} nx run {project}:{targets[0]}"
        return [Candidate(kind, f"nx {targets[0]}", run, runs_at_root=True)]
    runner = str(table(root.json("package.json").get("scripts")).get("test"))
    if kind == TESTS and _PLAIN_RUNNER.fullmatch(runner) and _has_test_files(package):
        words = [manager, "run", "test", *(["--"] if manager == "npm" else []), f"{package.relative}/"]
        return [Candidate(kind, f"{manager} test", shlex.join(words), runs_at_root=True)]
    return []


def _has_test_files(package: Folder) -> bool:
    patterns = ("*.test.*", "*.spec.*", "__tests__")
    return bool(package.matching(*patterns)) or any(folder.matching(*patterns) for folder in package.below(5))


def _tools(kind: str, folder: Folder, workspace: Workspace) -> list[Candidate]:
    if folder is not folder.root and workspace.packages and _root_covers(kind, folder.root):
        return []
    # A tsconfig.json that only refers to others checks nothing, and a workspace's is often only a base for others.
    tsconfig = folder.json("tsconfig.json")
    is_base = folder is folder.root and bool(workspace.packages) and "include" not in tsconfig
    is_tsc_pointless = is_base or tsconfig.get("files") == []
    return [
        Candidate(kind, tool.name, f"{_RUNS_A_TOOL[_manager(folder)]} {tool.run}")
        for tool, configs in _TOOLS
        if tool.kind == kind and folder.matching(*configs) and depends_on(folder, tool.name)
        if not (tool.name == "tsc" and is_tsc_pointless)
    ]


def _root_covers(kind: str, root: Folder) -> bool:
    has_script = not set(_SCRIPTS[kind]).isdisjoint(_script_names(root))
    return has_script or (kind == TYPES and "include" in root.json("tsconfig.json"))


def _workspace(root: Folder) -> Workspace:
    declared = root.json("package.json").get("workspaces")
    patterns = strings(table(declared).get("packages", declared)) + strings(root.json("lerna.json").get("packages"))
    for listed in re.findall(r"(?m)^packages:(.*(?:\n(?:[ #-].*)?$)*)", root.text("pnpm-workspace.yaml")):
        items = re.split(r"[\n,\[\]]", re.sub(r"#.*", "", listed))
        patterns += filter(None, (item.strip().removeprefix("- ").strip(" '\"") for item in items))
    packages = expand(root, patterns or (["packages/*"] if root.has("lerna.json") else []), "package.json")
    if root.has("nx.json"):
        packages += expand(root, ["**"], "project.json")

    def dependencies(package: Folder) -> list[str]:
        keys = ["dependencies"] if package is root else ["dependencies", "devDependencies", "peerDependencies"]
        listed = [name for key in keys for name in table(package.json("package.json").get(key))]
        return listed + strings(package.json("project.json").get("implicitDependencies"))

    manifests = {package: package.json("package.json") or package.json("project.json") for package in (root, *packages)}
    return linked_by_name({package: str(found.get("name", "")) for package, found in manifests.items()}, dependencies)


def _deno(folder: Folder, workspace: Workspace) -> list[Candidate]:
    if not folder.has("deno.json", "deno.jsonc"):
        return []
    settings = folder.json("deno.json") or folder.json("deno.jsonc")
    found = []
    for kind, names in _DENO_TASKS.items():
        commands = [f"deno task {name}" for name in names if name in table(settings.get("tasks"))]
        if kind == TESTS and "test" not in _script_names(folder):  # else deno.json is only there for publishing
            commands.append("deno test")
        elif kind == LINT and "lint" in settings:
            commands.append("deno lint")
        found += with_fallbacks([Candidate(kind, command, command) for command in commands])
    return found


NODE = Ecosystem(_node, _SOURCES, _workspace, "package.json *lock* tsconfig*.json turbo.json *.config.* *.preset.*")
DENO = Ecosystem(_deno, f"{_SOURCES} deno.lock")
