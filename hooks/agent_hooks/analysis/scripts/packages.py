"""The scripts of package.json, and which of them npm, pnpm, yarn, bun and their helpers run."""

from __future__ import annotations

import os

from ...model.scripts import Excerpt, Script
from ...support.globs import wildcard
from ..options import Options
from .reading import settings_in, strings, table
from .steps import Step, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ...model.scripts import ScriptFile
    from .steps import Request

_FOLDER_OPTIONS = "-C --prefix --dir --cwd"
_FILTER_OPTIONS = "-F --filter --workspace --from --include"
_RUN = ("run", "run-script", "rum", "urn")
_OWN_SCRIPTS = {"test": "test", "t": "test", "tst": "test", "start": "start", "stop": "stop", "restart": "restart"}
_INSTALL = ("install", "i", "ci", "")
_LIFECYCLES = {
    "version": "preversion version postversion",
    "pack": "prepack prepare postpack",
    "publish": "prepublishOnly prepack prepare postpack publish postpublish",
}
# pnpm, yarn and bun take any other word for a script's name.
_COMMANDS = "add remove rm up update upgrade link unlink exec dlx x why list ls info audit outdated init create config"
_COMMANDS_OF = {"pnpm": "deploy prune rebuild setup patch store env", "yarn": "check cache", "bun": "test build pm"}


class Manifest:
    """A JSON file with a table of scripts."""

    def __init__(self, file: ScriptFile, key: str = "scripts") -> None:
        self.file = file
        self.folder = os.path.dirname(file.path)
        self.settings = settings_in(file)
        self.scripts = table(self.settings.get(key))
        self._key = key

    def step(self, name: str, command: str, args: Sequence[str] = ()) -> Step:
        text = self.file.text
        start = text.find(f'"{name}"', max(text.find(f'"{self._key}"'), 0))
        while start > 0 and not text[start + len(name) + 2 :].lstrip().startswith(":"):
            start = text.find(f'"{name}"', start + 1)
        written = text[start:].partition("\n")[0].rstrip(", \t") if start > 0 else ""
        excerpt = Excerpt(self.file, written if written.endswith('"') else "")  # else the whole file stands for it
        command = " ".join([command, *map(quoted, args)])
        return Step(Script(f"the script `{name}`", command, [excerpt], text.count("\n", 0, start) + 1), self.folder)

    def steps(self, names: Sequence[str]) -> Iterator[Step]:
        for name in names:
            yield from (self.step(name, command) for command in strings(self.scripts.get(name)))

    def run(self, pattern: str, args: Sequence[str] = (), with_hooks: bool = True) -> Iterator[Step]:
        for name, command in self.scripts.items():
            if isinstance(command, str) and _fits(name, pattern):
                yield from self.steps([f"pre{name}"] if with_hooks else [])
                yield self.step(name, command, args)
                yield from self.steps([f"post{name}"] if with_hooks else [])


def _fits(name: str, pattern: str) -> bool:
    """pnpm takes a `/regex/`, of which the plain start is used. For npm-run-all, one `*` stops at a colon."""
    if len(pattern) > 2 and pattern[0] == "/":
        plain = pattern.strip("/^")
        end = next((at for at, char in enumerate(plain) if not (char.isalnum() or char in "_:-")), len(plain))
        return name.startswith(plain[:end])
    if "*" not in pattern:
        return name == pattern
    return wildcard(pattern, name) and ("**" in pattern or name.count(":") == pattern.count(":"))


def package_at(request: Request, folder: str = "") -> Manifest | None:
    file = request.reader.nearest_file(request.path(folder), "package.json")
    return Manifest(file) if file else None


def package_manager(request: Request) -> Iterator[Step]:
    program = request.program
    # npm keeps options for itself up to `--`; the others hand on all that follows the script's name.
    valued = f"{_FOLDER_OPTIONS} {_FILTER_OPTIONS} --loglevel --reporter --exclude {'-w' if program == 'npm' else ''}"
    options = request.options(valued, in_order=program != "npm")
    words = options.operands
    filters = options.values(f"{_FILTER_OPTIONS} {'-w' if program == 'npm' else ''}")
    if program == "yarn" and words[:1] == ["workspace"]:
        filters, words = words[1:2], words[2:]
    elif program == "yarn" and words[:1] == ["workspaces"]:
        words = _after_options(options, words[2:] if words[1:2] == ["foreach"] else words[1:], valued)
        filters = options.values(_FILTER_OPTIONS) or ["*"]
    is_told_to_run = bool(words) and words[0] in _RUN
    if is_told_to_run and program != "npm":
        words = _after_options(options, words[1:], valued)
        filters = filters or options.values(_FILTER_OPTIONS)
    elif is_told_to_run:
        words = words[1:]
    if options.has("--help -h --version -v") or (options.dry_run and not is_told_to_run):
        return
    if not words and (is_told_to_run or program != "yarn"):
        return
    for package in _packages(request, options, filters):
        yield from _steps_in(package, program, words or [""], is_told_to_run, not options.has("--ignore-scripts"))


def _after_options(options: Options, words: list[str], valued: str) -> list[str]:
    """Adds the options among the first words to those given."""
    later = Options(words, valued, in_order=True)
    options.given += later.given
    return later.operands


def _packages(request: Request, options: Options, filters: list[str]) -> list[Manifest]:
    package = package_at(request, options.value(_FOLDER_OPTIONS))
    is_for_all = options.has("-r --recursive --workspaces") or "-ws" in request.args
    is_for_root = request.program == "pnpm" and options.has("-w --workspace-root")
    if not (package and (filters or is_for_all or is_for_root)):
        return [package] if package else []
    from .workspaces import Workspace

    workspace = Workspace(request, package)
    return workspace.members(filters) if filters or is_for_all else [workspace.root]


def _steps_in(package: Manifest, program: str, words: list[str], is_told_to_run: bool, hooks: bool) -> Iterator[Step]:
    name, *args = words
    args = args[1:] if args[:1] == ["--"] else args
    is_a_command = name in f"{_COMMANDS} {_COMMANDS_OF.get(program, '')}".split()
    if is_told_to_run:
        yield from package.run(name, args, hooks)
    elif name in _INSTALL:
        if hooks and all(arg.startswith("-") for arg in args):  # adding a package runs none of the project's own
            yield from package.steps("preinstall install postinstall prepare".split())
    elif name in _LIFECYCLES:
        if hooks and (args or name != "version"):
            yield from package.steps(_LIFECYCLES[name].split())
    elif not is_a_command and (program != "npm" or name in _OWN_SCRIPTS):
        yield from package.run(_OWN_SCRIPTS.get(name, name), args, hooks)


def node(request: Request) -> Iterator[Step]:
    options = request.options("--run", in_order=True)
    if options.has("--run") and (package := package_at(request)):
        yield from package.run(options.value("--run"), options.operands, with_hooks=False)


def run_all(request: Request) -> Iterator[Step]:
    """npm-run-all, whose operands are scripts' names with their arguments."""
    if package := package_at(request):
        for name, *args in filter(None, map(str.split, request.options("--max-parallel --npm-path").operands)):
            yield from package.run(name, [arg for arg in args if arg != "--"])
