"""Gradle and Maven, through their wrappers where the project has them."""

from __future__ import annotations

import os
import re
import shlex

from ..folder import Folder
from .ecosystem import TESTS, Candidate, Ecosystem, Workspace, expand, linked_by_name

_GRADLE_BUILD = ("build.gradle", "build.gradle.kts")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")


def _candidates(folder: Folder, workspace: Workspace) -> list[Candidate]:
    is_module = folder is not folder.root and folder in workspace.needs
    home = folder.root if is_module else folder
    if workspace.packages and not folder.has("src"):  # it only groups other modules
        return []
    if home.has(*_GRADLE_BUILD, *_GRADLE_SETTINGS):
        task = f"{_gradle_path(folder)}:test" if workspace.packages else "test"
        run = f"{_program(home, 'gradlew', 'gradle')} {shlex.quote(task)} --continue --console=plain"
        return [Candidate(TESTS, "gradle test", run, runs_at_root=is_module)]
    if home.has("pom.xml"):
        # Without -am it would take the modules that this one needs from an earlier install.
        scope = f" -pl {shlex.quote(folder.relative or '.')} -am" if workspace.packages else ""
        run = f"{_program(home, 'mvnw', 'mvn')} -B test --fail-at-end{scope}"
        return [Candidate(TESTS, "mvn test", run, runs_at_root=is_module)]
    return []


def _program(folder: Folder, wrapper: str, plain: str) -> str:
    if not folder.has(wrapper):
        return plain
    return f"./{wrapper}" if os.access(f"{folder.path}/{wrapper}", os.X_OK) else f"sh {wrapper}"


def _gradle_path(module: Folder) -> str:
    return "".join(f":{name}" for name in module.relative.split("/") if name)


def _workspace(root: Folder) -> Workspace:
    return _gradle_modules(root) if root.has(*_GRADLE_BUILD, *_GRADLE_SETTINGS) else _maven_modules(root)


def _gradle_modules(root: Folder) -> Workspace:
    """Where the settings move modules or work out their names, the build is checked whole."""
    settings = re.sub(r"(?m)^\s*//.*", "", root.text(*_GRADLE_SETTINGS))
    lists = " ".join(re.findall(r"""\binclude\b[\s(]*((?:['"][^'"]+['"][\s,]*)+)""", settings))
    paths = [name.strip(":").replace(":", "/") for name in re.findall(r"""['"]([^'"]+)['"]""", lists)]
    if re.search(r"projectDir|\.name *=", re.sub(r"rootProject\.name", "", settings)) or "$" in lists:
        return Workspace()

    def dependencies(module: Folder) -> list[str]:
        pattern = r"""project\((?:path *[:=] *)?['"]([^'"]+)|\bprojects(\.[\w.]+)"""
        return [_gradle_name(path or accessor) for path, accessor in re.findall(pattern, module.text(*_GRADLE_BUILD))]

    modules = [root, *expand(root, paths, "src")]
    return linked_by_name({module: _gradle_name(module.relative) for module in modules}, dependencies)


def _gradle_name(text: str) -> str:
    """The same for `libs/cart-core`, `:libs:cart-core` and the accessor `libs.cartCore`."""
    return re.sub(r"[\W_]", "", text).lower()


def _maven_modules(root: Folder) -> Workspace:
    modules = [root]
    for module in modules:  # it grows as it is read
        listed = [module.at(path) for path in re.findall(r"<module>\s*(.+?)\s*</module>", _pom(module, "profiles"))]
        modules += [inner for inner in listed if inner.is_in_project and inner.has("pom.xml") and inner not in modules]
    names = {module: "".join(_artifacts(_pom(module, "parent"))[:1]) for module in modules}
    return linked_by_name(names, lambda module: _artifacts(_pom(module, "parent|dependencyManagement")))


def _pom(module: Folder, without: str) -> str:
    return re.sub(rf"(?s)<!--.*?-->|<({without})>.*?</\1>", "", module.text("pom.xml"))


def _artifacts(pom: str) -> list[str]:
    return re.findall(r"<artifactId>\s*(.+?)\s*</artifactId>", pom)


JVM = Ecosystem(
    _candidates,
    "*.java *.kt *.kts *.groovy *.scala *.gradle *.properties",
    _workspace,
    "pom.xml *.gradle *.gradle.kts gradle.properties gradle/ buildSrc/",
)
