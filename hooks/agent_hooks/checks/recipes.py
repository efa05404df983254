"""The recipes that a folder declares. Those of Task and Rake, which the guards do not follow, come with their text."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

from ..analysis.scripts import justfile
from ..analysis.scripts.make import read_makefile
from .folder import Folder

_INDENTED = r"((?:\n+[ \t].*)*)"


@dataclass(frozen=True)
class Recipe:
    names: list[str]
    text: str = ""  # its prerequisites are written as a call of its runner
    folder: str = "."
    needs_arguments: bool = False


def _make(folder: Folder) -> list[Recipe]:
    return [Recipe(rule.targets) for rule in read_makefile(folder.request("make"), folder.path, {}).rules]


def _just(folder: Folder) -> list[Recipe]:
    reader = folder.request("just").reader
    file = reader.first_file(folder.path, *justfile.NAMES)
    if file is None:
        return []
    read = justfile.Justfile(file, reader)
    recipes = [Recipe([name], needs_arguments=recipe.needs_arguments) for name, recipe in read.recipes.items()]
    return recipes + [Recipe([alias]) for alias in read.aliases]


def _task(folder: Folder) -> list[Recipe]:
    text = folder.text(*folder.matching("[Tt]askfile.y*ml", "[Tt]askfile.dist.y*ml"))
    recipes = _tasks_in(text, namespace="")
    for namespace, body in _entries(text, "includes"):
        if path := re.search(r"""(?:taskfile:|\A)[ '"]*([\w./-]+)""", body):
            included = folder.text(path[1], f"{path[1]}/Taskfile.yml", f"{path[1]}/Taskfile.yaml")
            recipes += _tasks_in(included, f"{namespace}:")
    return recipes


def _tasks_in(text: str, namespace: str) -> list[Recipe]:
    variables = dict(re.findall(r"""(?m)^ +(\w+): +['"]?(.+?)['"]?$""", text))
    recipes = []
    for name, body in _entries(_filled(text, r"\{\{ *\.(\w+) *\}\}", variables), "tasks"):
        lists = re.findall(r"(?m)^( *)deps:(.*(?:\n\1[ -].*)*)", body)
        called = re.findall(r"[\w:-]+", " ".join([*(deps for _, deps in lists), *re.findall(r"task: *(.+)", body)]))
        folder = re.search(r"""(?m)^ *dir: *['"]?([^'"\n]+)""", body)
        commands = re.sub(r"(?m)^ *(?:desc|summary):.*|^ *(?:- +)?(?:cmds?:)?", "", body)
        commands = re.sub(r"watch: *true", "--watch", re.sub(r"[\[\],]", "\n", commands))
        calls = " ".join(f"{namespace}{other} {other.lstrip(':')}" for other in called)
        recipes.append(Recipe([namespace + name], f"task {calls}\n{commands}", folder[1] if folder else "."))
    return recipes


def _entries(yaml: str, key: str) -> list[tuple[str, str]]:
    """The names under a top-level key, each with its text."""
    section = re.search(rf"(?m)^{key}:.*{_INDENTED}", re.sub(r"(?m)^ *#.*", "", yaml))
    text = textwrap.dedent(section[1]) if section else ""
    return re.findall(r"""(?m)^['"]?([\w:.-]+)['"]?:(?= |$)(.*(?:\n+[ -].*)*)""", text)


def _rake(folder: Folder) -> list[Recipe]:
    tasks = re.findall(rf"""(?m)^task[ (]+[:'"]?([\w:]*\w)(.*){_INDENTED}""", folder.text("Rakefile"))
    return [Recipe([name], "rake " + re.sub(r"\B:|:\B|[\[\],]", " ", first) + body) for name, first, body in tasks]


def _filled(text: str, use: str, variables: dict[str, str]) -> str:
    for _ in range(3):  # a variable may hold another
        text = re.sub(use, lambda found: variables.get(found[1], found[0])[:1000], text)
    return text


READERS = {"make": _make, "just": _just, "task": _task, "rake": _rake}
