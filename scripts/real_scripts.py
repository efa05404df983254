"""Judges the build, test, lint and clean scripts of real projects, as committed. None of them is ever run.

Packages come from the npm registry, by way of `npm pack`; recipes from clones that you have made.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import subprocess
import tarfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sample_repo import HOME, commit_all, judge

from agent_hooks.checks.folder import Folder
from agent_hooks.checks.recipes import READERS

LISTS = json.loads(Path(__file__).with_name("real_scripts.json").read_text(encoding="utf-8"))
KINDS = ("build", "test", "lint", "clean")


def unpacked_package(package: str, cache: Path) -> Path:
    """Two folders deep in its repo, since many are published from a workspace and reach up to its root."""
    repo = cache / "packages" / package.replace("/", "+")
    folder = repo / "packages" / "package"
    if not (repo / ".git").exists():
        repo.mkdir(parents=True, exist_ok=True)
        command = ["npm", "pack", "--silent", "--ignore-scripts", package]
        archive = repo / subprocess.run(command, cwd=repo, check=True, capture_output=True, text=True).stdout.strip()
        with tarfile.open(archive) as files:
            files.extractall(repo / "packages", filter="data")
        archive.unlink()
        next((repo / "packages").iterdir()).rename(folder)
        commit_all(repo)
    return folder


def checked_out(repo: str, pattern: str, cache: Path) -> Path:
    owner, name = repo.split("/")
    folder = cache / "repos" / f"{owner}+{name}"
    if not folder.exists():
        git = ["git", "--git-dir", pattern.format(owner=owner, name=name), "--work-tree", str(folder)]
        environment = {**os.environ, "GIT_INDEX_FILE": str(cache / "index")}
        folder.parent.mkdir(exist_ok=True)
        subprocess.run([*git, "read-tree", "HEAD"], check=True, env=environment)
        folder.mkdir()
        subprocess.run([*git, "checkout-index", "--all"], env=environment)  # it names large files that a clone lacks
        for ours in (".claude", "agent-hooks.json"):
            shutil.rmtree(folder / ours, ignore_errors=True)
        commit_all(folder)
    return folder


def commands_in(folder: Path) -> Iterator[tuple[str, str]]:
    """Each with the kind of file that defines it."""
    here = Folder(str(folder))
    names = [("package.json", "npm run", name) for name in here.json("package.json").get("scripts") or {}]
    for runner, kind in (("make", "Makefile"), ("just", "justfile")):
        names += [(kind, runner, name) for recipe in READERS[runner](here) for name in recipe.names]
    for kind, runner, name in dict.fromkeys(names):
        if any(word in name.lower() for word in KINDS) and "%" not in name:
            yield kind, f"{runner} {shlex.quote(name)}"
    for path in [*folder.glob("*.sh"), *folder.glob("script*/*")]:
        if path.is_file() and path.suffix in ("", ".sh") and any(word in path.name for word in KINDS):
            yield "shell script", f"./{shlex.quote(str(path.relative_to(folder)))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder outside this repo, for the downloads")
    parser.add_argument("pattern", help="a clone's git folder, such as 'clones/{name}/.git'")
    args = parser.parse_args()
    cache = args.cache.resolve()
    packages = [unpacked_package(package, cache) for package in LISTS["packages"]]
    repos = [checked_out(repo, args.pattern, cache) for repo in LISTS["repos"]]
    places = [(folder.parent.parent, folder) for folder in packages]
    for repo in repos:
        files = [path for name in ("Makefile", "[Jj]ustfile", "package.json") for path in repo.glob(name)]
        files += [path for name in ("*/Makefile", "packages/*/package.json") for path in repo.glob(name)]
        places += [(repo, folder) for folder in dict.fromkeys([repo, *(path.parent for path in files)])]
    os.environ["HOME"] = HOME
    judged: Counter[str] = Counter()
    sources: dict[str, set[Path]] = {}
    stops, slowest = 0, 0.0
    for root, folder in places:
        for file, command in commands_in(folder):
            kind = f"{file} in {'a repo' if root in repos else 'a published package'}"
            began = time.monotonic()
            verdict = judge(root, command, cwd=folder)
            slowest = max(slowest, time.monotonic() - began)
            judged[kind] += 1
            sources.setdefault(kind, set()).add(folder)
            if verdict.decision != "pass":
                stops += 1
                print(f"{root.name}: {verdict.message.splitlines()[0]}")
    for kind, count in sorted(judged.items()):
        print(f"{kind}: {count} scripts in {len(sources[kind])} folders")
    total = sum(judged.values())
    print(f"{stops} of {total} stopped ({stops / total:.2%}); the slowest took {slowest:.2f} s to judge")


if __name__ == "__main__":
    main()
