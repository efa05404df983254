"""Go, Rust and .NET."""

from __future__ import annotations

import re
import shlex

from ...analysis.scripts.reading import strings
from ..folder import Folder
from .ecosystem import LINT, TESTS, Candidate, Ecosystem, Workspace, automation_text, expand, linked_by_name


def _go(folder: Folder, workspace: Workspace) -> list[Candidate]:
    if not folder.has("go.mod"):
        return []
    found = [Candidate(TESTS, "go test", "go test ./...")]
    if any(above.matching(".golangci.*") for above in folder.lineage):
        found.append(Candidate(LINT, "golangci-lint", "golangci-lint run --fix=false"))
    elif re.search(r"(?i)\bgo[)}]* vet\b", automation_text(folder)):
        found.append(Candidate(LINT, "go vet", "go vet ./..."))
    return found


def _go_workspace(root: Folder) -> Workspace:
    used = re.findall(
        r'(?m)^\s*(?:use\s+)?"?(\.[^"\n]*?|[\w-][\w./-]*)"?\s*$', re.sub("//.*", "", root.text("go.work"))
    )
    modules = [root, *expand(root, used, "go.mod")]
    names = {module: "".join(re.findall(r"(?m)^module\s+(\S+)", module.text("go.mod"))) for module in modules}
    return linked_by_name(names, lambda module: module.text("go.mod").split())


def _rust(folder: Folder, workspace: Workspace) -> list[Candidate]:
    if not folder.has("Cargo.toml"):
        return []
    manifest = folder.text("Cargo.toml")
    if workspace.packages and not ("[package]" in manifest and folder.has("src", "tests")):  # only examples, or none
        return []
    scope = " --workspace" if "[workspace]" in manifest and not workspace.packages else ""
    found = [Candidate(TESTS, "cargo test", f"cargo test --no-fail-fast{scope}")]
    in_automation = re.findall(r"\bcargo(?: \+\S+)? clippy.*", automation_text(folder))
    is_configured = any(
        above.has("clippy.toml", ".clippy.toml") or "lints.clippy" in above.text("Cargo.toml")
        for above in folder.lineage
    )
    if in_automation or is_configured:
        denies = " -- -D warnings" if re.search(r"(?:-D|--deny)[ =]?warnings", "".join(in_automation)) else ""
        found.append(Candidate(LINT, "clippy", f"cargo clippy{scope} --message-format short{denies}"))
    return found


def _rust_workspace(root: Folder) -> Workspace:
    settings = root.toml("Cargo.toml")
    members, excluded = (strings(settings.get(("workspace", key))) for key in ("members", "exclude"))
    crates = expand(root, [*members, *(f"!{path}" for path in excluded)], "Cargo.toml")
    manifests = {crate: crate.toml("Cargo.toml") for crate in (root, *crates)}

    def dependencies(crate: Folder) -> list[str]:
        own = {key: value for key, value in manifests[crate].items() if key[0] != "workspace"}
        keys = [key for key in own if any(name.endswith("dependencies") for name in key)]
        return [name for key in keys for name in (strings(own[key]) if key[-1] == "package" else key)]

    names = {crate: str(values.get(("package", "name"), "")) for crate, values in manifests.items()}
    return linked_by_name(names, dependencies)


def _dotnet(folder: Folder, workspace: Workspace) -> list[Candidate]:
    """It takes one solution or project, and does not choose among several."""
    solutions = folder.matching("*.sln", "*.slnx")
    if not solutions and folder is not folder.root:
        return []
    projects = [
        f"{folder.way_to(inner)}/{name}".removeprefix("./")
        for inner in (folder, *folder.below(3))
        for name in inner.names
        if name.endswith((".csproj", ".fsproj", ".vbproj"))
    ]
    tests = [path for path in projects if re.search(r"(?i)Test\.Sdk|xunit|nunit|mstest|tunit", folder.text(path))]
    without_browser = [path for path in tests if not re.search("Playwright|Selenium", folder.text(path))]
    targets = solutions[:1] if solutions and tests and tests == without_browser else without_browser
    return [Candidate(TESTS, f"dotnet test {path}", f"dotnet test {shlex.quote(path)} --nologo") for path in targets]


GO = Ecosystem(_go, "*.go *.mod *.sum *.tmpl", _go_workspace, "go.work .golangci.*")
RUST = Ecosystem(_rust, "*.rs *.lock", _rust_workspace, "Cargo.toml Cargo.lock *clippy.toml")
DOTNET = Ecosystem(_dotnet, "*.cs *.fs *.vb *.razor *.cshtml *.resx *.*proj *.sln *.slnx *.props *.targets")
