"""The package scripts, recipes and shell scripts that a check may run. They are only read, and as plain words."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from . import recipes
from .folder import Folder, strings, table

NODE_RUNNERS = {"npm", "pnpm", "yarn", "bun", "npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently"}
WORKSPACE_RUNNERS = {"turbo", "lerna", "nx", "wsrun", "rush", "moon"}
_LEAVES_THE_PACKAGE = re.compile(
    r"(?:-[wrFC]|-ws|--(?:workspaces?|recursive|filter|prefix|dir|cwd)|workspaces?)(?:=|$)"
)
_NAMES_A_PACKAGE = re.compile(r"(?:-[wFC]|--(?:workspace|filter|scope|prefix|dir|cwd)|workspace)(?:=|$)")
_WORD = re.compile(r"""[^\s"'\\]+""")
_QUOTED_PATH = re.compile(r"""(['"])([^'"]*)\1""")
_SHELL_SHEBANG = re.compile(r"#!.*\b(?:ba|z|da)?sh\b")
MOST_SCRIPTS = 5000


@dataclass(frozen=True)
class Script:
    name: str  # as a person would call it
    text: str
    folder: Folder  # where it runs

    @property
    def commands(self) -> list[str]:
        """Without comments."""
        text = re.sub(r"(?m)^[\s@]*#.*|\s##? .*", "", self.text.replace("\\\n", " "))
        return [command.strip().lstrip("@-") for command in re.split(r"[;&|\n()]+", text)]

    @property
    def words(self) -> list[str]:
        return _WORD.findall(" ".join(self.commands))


def reached_by(command: str, folder: Folder) -> list[Script]:
    """The command itself first. Where it is not plain which of several scripts runs, all count."""
    found = [Script("its command", command, folder)]
    seen = set(found)
    for script in found:  # it grows as it is read
        new = [inner for inner in _called_by(script) if inner not in seen]
        found += new
        seen.update(new)
        if len(found) > MOST_SCRIPTS:
            break
    return found


@lru_cache(MOST_SCRIPTS)  # a workspace's packages reach the same scripts; a new Folder starts afresh
def _called_by(script: Script) -> list[Script]:
    return list(dict.fromkeys(_calls(script)))


def _calls(script: Script) -> Iterator[Script]:
    folders = [script.folder]  # a `cd` may last to the end of the script, or only of its line
    for command in script.commands:
        words = _WORD.findall(command)
        quoted = [path for _, path in _QUOTED_PATH.findall(command) if " " in path]
        if len(words) > 1 and words[0] in ("cd", "pushd"):
            folders += [folder.at((quoted or words[1:])[0]) for folder in dict.fromkeys([folders[0], folders[-1]])]
        for folder in dict.fromkeys(folders):
            for index, word in enumerate(words):
                yield from _started_by(word, [*words[index + 1 :], *quoted], folder)
            for path in quoted:
                yield from _shell_script(path, folder)


def _started_by(word: str, arguments: list[str], folder: Folder) -> Iterator[Script]:
    program = os.path.basename(word)
    if program in NODE_RUNNERS | WORKSPACE_RUNNERS or (program == "node" and "--run" in arguments):
        yield from _package_scripts(program, arguments, folder)
    elif program in recipes.READERS:
        yield from _recipes(program, arguments, folder)
    elif program in ("composer", "composer.phar"):
        yield from _composer_scripts(arguments, folder)
    elif program == "deno":
        yield from _deno_tasks(arguments, folder)
    elif "/" in word or word.endswith(".sh"):
        yield from _shell_script(word, folder)


def _shell_script(word: str, folder: Folder) -> Iterator[Script]:
    file = folder.at(word)
    if file.is_in_project and (word.endswith(".sh") or os.access(file.path, os.X_OK)):
        text = folder.text(word)
        if word.endswith(".sh") or _SHELL_SHEBANG.match(text):
            yield Script(file.relative, text, folder)


def _package_scripts(runner: str, words: list[str], folder: Folder) -> Iterator[Script]:
    values = [word.rpartition("=")[2] for word in words]
    wanted = [name.removeprefix("npm:").rpartition("#")[2] for value in values for name in value.split(",")]
    packages = [folder]
    if runner in WORKSPACE_RUNNERS or any(map(_LEAVES_THE_PACKAGE.match, words)):
        named = _packages_named(values, folder) if any(map(_NAMES_A_PACKAGE.match, words)) else []
        packages = named or [
            package for package in folder.root.node_packages if package is not folder or folder is not folder.root
        ]
    elif words[:1] == ["exec"]:  # what follows is a program
        return
    elif words[:1] == ["run"] and not "".join(words[1:2]).startswith("-"):
        wanted = wanted[1:2]  # the rest are its arguments
    if runner == "turbo":
        yield from _turbo_prerequisites(wanted, folder.root)
    if runner == "nx":
        wanted += [name.partition(":")[2] for name in wanted]  # project:target
    wanted += [f"{moment}{name}" for name in wanted for moment in ("pre", "post")]
    for package in packages:
        declared = table(package.json("package.json").get("scripts"))
        if runner == "nx":
            declared = {**declared, **nx_targets(package)}
        for name, text in declared.items():
            if any(_fits(name, pattern) for pattern in wanted):
                yield Script(f"the script `{name}`", str(text), package)


def _fits(name: str, pattern: str) -> bool:
    """pnpm takes a `/regex/`, and npm-run-all a wildcard."""
    if len(pattern) > 2 and pattern[0] == "/":
        return name.startswith(re.split(r"[^\w:-]", pattern.lstrip("/^"))[0])
    return name == pattern or ("*" in pattern and fnmatchcase(name, pattern))


def _packages_named(words: list[str], folder: Folder) -> list[Folder]:
    by_path = [package for package in map(folder.at, words) if package is not folder and package.has("package.json")]
    return by_path + [package for word in words for package in folder.root.node_packages_by_name.get(word, ())]


def nx_targets(package: Folder) -> dict[str, str]:
    """Each with its options written as flags."""
    targets = table(package.json("project.json").get("targets"))
    texts = {name: json.dumps({**table(target), "configurations": None}) for name, target in targets.items()}
    return {name: re.sub(r'"(\w+)": true', r"--\1", text) for name, text in texts.items()}


def turbo_prerequisites(task: str, root: Folder) -> list[str]:
    settings = root.json("turbo.json")
    return strings(table(table(settings.get("tasks") or settings.get("pipeline")).get(task)).get("dependsOn"))


def _turbo_prerequisites(tasks: list[str], root: Folder) -> Iterator[Script]:
    for task in tasks:
        for earlier in turbo_prerequisites(task, root):
            runner = "npm" if earlier.startswith("//#") else "turbo"
            yield Script(f"what `{task}` depends on", f"{runner} run {earlier.lstrip('^')}", root)


def _recipes(runner: str, words: list[str], folder: Folder) -> Iterator[Script]:
    for option, value in zip(words, words[1:]):
        if option in ("-C", "-d", "--dir"):
            folder = folder.at(value)
    for recipe in recipes.READERS[runner](folder):
        if not set(words).isdisjoint(recipe.names):
            yield Script(f"the target `{' '.join(recipe.names)}`", recipe.text, folder.at(recipe.folder))


def _composer_scripts(words: list[str], folder: Folder) -> Iterator[Script]:
    for name, steps in table(folder.json("composer.json").get("scripts")).items():
        if name in words:
            text = "\n".join(re.sub(r"^@(?!php |composer )", "composer ", step) for step in strings(steps))
            yield Script(f"the script `{name}`", text, folder)


def deno_settings(folder: Folder) -> dict[str, object]:
    return folder.json("deno.json") or folder.json("deno.jsonc")


def _deno_tasks(words: list[str], folder: Folder) -> Iterator[Script]:
    for name, task in table(deno_settings(folder).get("tasks")).items() if "task" in words else ():
        if any(fnmatchcase(name, word) for word in words):
            earlier = " ".join(strings(table(task).get("dependencies")))
            yield Script(f"the task `{name}`", f"deno task {earlier}\n{table(task).get('command', task)}", folder)
