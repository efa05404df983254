"""The package scripts, recipes and shell scripts that a check may run. They are only read.

It uses the guards' readers in `analysis/scripts/`, but does not follow the shell as they do. To be on the safe side,
any word of a script may start another, whatever branch it is in.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from ..analysis.programs import script_runner
from ..analysis.scripts.reading import table
from ..analysis.scripts.steps import Step
from ..model.effects import UNKNOWN
from ..support.errors import FactError, LimitError
from . import recipes
from .folder import Folder

NODE_RUNNERS = {"npm", "pnpm", "yarn", "bun", "npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently"}
WORKSPACE_RUNNERS = {"turbo", "lerna", "nx", "wsrun", "rush", "moon"}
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
    try:
        return list(dict.fromkeys(_calls(script)))
    except LimitError as error:
        raise FactError(f"what {script.name} runs cannot be worked out, because {error}") from None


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
    if runner := script_runner(program, arguments):
        yield from (_as_script(step, folder) for step in runner(folder.request(program, arguments)))
    elif program in WORKSPACE_RUNNERS or program == "concurrently":
        yield from _scripts_named(program, arguments, folder)
    elif program in recipes.READERS:
        yield from _recipes(program, arguments, folder)
    elif "/" in word or word.endswith(".sh"):
        yield from _shell_script(word, folder)


def _as_script(step: Step, folder: Folder) -> Script:
    """Where a variable's value is not known, all that it may be counts."""
    script = step.script
    variables = [excerpt.text.partition("=")[2].strip() for excerpt in script.definition[1:]]
    return Script(script.name, script.text.replace(UNKNOWN, " ".join(variables)), folder.at(step.folder))


def _shell_script(word: str, folder: Folder) -> Iterator[Script]:
    file = folder.at(word)
    if file.is_in_project and (word.endswith(".sh") or os.access(file.path, os.X_OK)):
        text = folder.text(word)
        if word.endswith(".sh") or _SHELL_SHEBANG.match(text):
            yield Script(file.relative, text, folder)


def _scripts_named(runner: str, words: list[str], folder: Folder) -> Iterator[Script]:
    """For a runner whose options are not known, any word may name a script."""
    values = [word.rpartition("=")[2] for word in words]
    wanted = [part for value in values for name in value.split(",") for part in (name, name.partition(":")[2])]
    packages = [folder]
    if runner in WORKSPACE_RUNNERS:
        named = _packages_named(values, folder) if any(map(_NAMES_A_PACKAGE.match, words)) else []
        # Called from the root, such a runner leaves the root's own scripts out.
        left_out = folder if folder is folder.root else None
        packages = named or [package for package in folder.root.node_packages if package is not left_out]
    wanted += [f"{moment}{name}" for name in wanted for moment in ("pre", "post")]
    for package in packages:
        declared = table(package.json("package.json").get("scripts"))
        for name, text in {**declared, **(nx_targets(package) if runner == "nx" else {})}.items():
            if any(fnmatchcase(name, pattern) for pattern in wanted):
                yield Script(f"the script `{name}`", str(text), package)


def _packages_named(words: list[str], folder: Folder) -> list[Folder]:
    by_path = [package for package in map(folder.at, words) if package is not folder and package.has("package.json")]
    return by_path + [package for word in words for package in folder.root.node_packages_by_name.get(word, ())]


def nx_targets(package: Folder) -> dict[str, str]:
    """Each with its options written as flags."""
    targets = table(package.json("project.json").get("targets"))
    texts = {name: json.dumps({**table(target), "configurations": None}) for name, target in targets.items()}
    return {name: re.sub(r'"(\w+)": true', r"--\1", text) for name, text in texts.items()}


def _recipes(runner: str, words: list[str], folder: Folder) -> Iterator[Script]:
    for option, value in zip(words, words[1:]):
        if option in ("-C", "-d", "--dir"):
            folder = folder.at(value)
    for recipe in recipes.READERS[runner](folder):
        if not set(words).isdisjoint(recipe.names):
            yield Script(f"the target `{' '.join(recipe.names)}`", recipe.text, folder.at(recipe.folder))
