"""The package scripts, Make recipes and shell scripts that a check may run. They are only read, and as plain words."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ..support.folders import BUILD_OUTPUT, REGENERABLE
from ..support.paths import relative_to, within

_RUNNERS = {"npm", "pnpm", "yarn", "bun", "npm-run-all", "run-s", "run-p", "concurrently"}
_WORKSPACE_RUNNERS = {"turbo", "lerna", "nx", "wsrun", "rush", "moon"}
_LEAVES_THE_PACKAGE = re.compile(
    r"(?:-[wrFC]|-ws|--(?:workspaces?|recursive|filter|prefix|dir|cwd)|workspaces?)(?:=|$)"
)
_SHELL_SHEBANG = re.compile(r"#!.*\b(?:ba|z|da)?sh\b")
_WORKSPACE_DEPTH = 4
_MOST_SCRIPTS = 500


@dataclass(frozen=True)
class Script:
    name: str  # as a person would call it
    text: str
    folder: str  # where it runs


def text_of(path: str) -> str:
    """Empty where there is no such file. One that cannot be read is an error."""
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read(200_000)


def reached_by(command: str, folder: str, root: str) -> list[Script]:
    """The command itself first. Where it is not plain which of several scripts runs, all count."""
    found = [Script("its command", command, os.path.normpath(folder))]
    for script in found:  # it grows as it is read
        found += [inner for inner in dict.fromkeys(_called_by(script, root)) if inner not in found]
        if len(found) > _MOST_SCRIPTS:
            break
    return found


def _called_by(script: Script, root: str) -> Iterator[Script]:
    folder = script.folder
    for command in re.split(r"[;&|\n()]+", re.sub(r"(?m)^\s*#.*", "", script.text)):
        words = re.findall(r"""[^\s"'\\]+""", command.lstrip("\t @"))
        if len(words) > 1 and words[0] in ("cd", "pushd"):
            folder = os.path.normpath(os.path.join(folder, words[1]))
        for index, word in enumerate(words):
            program, rest = os.path.basename(word), words[index + 1 :]
            if program in _RUNNERS | _WORKSPACE_RUNNERS:
                yield from _package_scripts(program, rest, folder, root)
            elif program in ("make", "MAKE"):
                yield from _recipes(rest, folder)
            elif "/" in word or word.endswith(".sh"):
                yield from _shell_script(word, folder, root)


def _shell_script(word: str, folder: str, root: str) -> Iterator[Script]:
    path = os.path.normpath(os.path.join(folder, word))
    if within(path, root) and (path.endswith(".sh") or os.access(path, os.X_OK)):
        text = text_of(path)
        if path.endswith(".sh") or _SHELL_SHEBANG.match(text):
            yield Script(relative_to(path, root), text, folder)


def _package_scripts(runner: str, words: list[str], folder: str, root: str) -> Iterator[Script]:
    values = [word.rpartition("=")[2] for word in words]
    folders = [folder]
    if runner in _WORKSPACE_RUNNERS or any(map(_LEAVES_THE_PACKAGE.match, words)):
        packages = _packages(root)
        named = [package for package in packages if _is_named(package, values, folder)]
        folders = named or [package for package in packages if package != folder]
    wanted = [name.removeprefix("npm:").rpartition("#")[2] for value in values for name in value.split(",")]
    wanted += [f"{moment}{name}" for name in wanted for moment in ("pre", "post")]
    for package in folders:
        declared = _manifest(package).get("scripts")
        for name, text in declared.items() if isinstance(declared, dict) else ():
            if any(fnmatchcase(name, pattern) for pattern in wanted):
                yield Script(f"the script `{name}`", str(text), package)


def _is_named(package: str, words: list[str], folder: str) -> bool:
    is_named_by_path = any(os.path.normpath(os.path.join(folder, word)) == package for word in words)
    return package != folder and (is_named_by_path or _manifest(package).get("name") in words)


def _manifest(folder: str) -> dict[str, object]:
    try:
        manifest = json.loads(text_of(f"{folder}/package.json"))
    except ValueError:
        return {}  # its package manager could run nothing from it either
    return manifest if isinstance(manifest, dict) else {}


def _packages(root: str) -> list[str]:
    found = []
    for folder, subfolders, files in os.walk(root):
        goes_deeper = relative_to(folder, root).count("/") + 1 < _WORKSPACE_DEPTH
        subfolders[:] = [name for name in subfolders if goes_deeper and _may_hold_packages(name)]
        if "package.json" in files:
            found.append(folder)
    return found


def _may_hold_packages(name: str) -> bool:
    return not name.startswith(".") and name not in REGENERABLE and name not in BUILD_OUTPUT


def _recipes(words: list[str], folder: str) -> Iterator[Script]:
    if "-C" in words[:-1]:
        folder = os.path.normpath(os.path.join(folder, words[words.index("-C") + 1]))
    makefile = text_of(f"{folder}/Makefile").replace("\\\n", " ")
    variables = {**dict(re.findall(r"(?m)^(\w+)[ \t]*[:?+]*=[ \t]*(.*)", makefile)), "MAKE": "make"}
    expanded = re.sub(r"\$[({](\w+)[)}]", lambda use: variables.get(use[1], use[0]), makefile)
    rules = re.findall(r"(?m)^([^\s#:=][^:=\n]*)::?(?!=)(.*)((?:\n+\t.*)*)", expanded)
    for targets, prerequisites, recipe in rules:
        if not set(words).isdisjoint(targets.split()):
            yield Script(f"the target `{targets.strip()}`", f"make {prerequisites}\n{recipe}", folder)
