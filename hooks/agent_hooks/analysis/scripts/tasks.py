"""The scripts of composer.json and the tasks of deno.json."""

from __future__ import annotations

from ...support.globs import wildcard
from .packages import Manifest, package_at
from .reading import strings, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .steps import Request, Step


def composer(request: Request) -> Iterator[Step]:
    options = request.options("-d --working-dir --timeout")
    words = options.operands[1:] if options.operand(0) in ("run", "run-script") else options.operands
    file = request.reader.first_file(request.path(options.value("-d --working-dir")), "composer.json")
    if file and words:
        manifest = Manifest(file)
        for command in strings(manifest.scripts.get(words[0])):
            # `@php` is that program, and any other `@name` is a script.
            is_a_script = command.startswith("@") and not command.startswith(("@php ", "@composer "))
            yield manifest.step(words[0], f"composer {command[1:]}" if is_a_script else command.lstrip("@"), words[1:])


def deno(request: Request) -> Iterator[Step]:
    if request.args[:1] != ["task"]:
        return
    request.args = request.args[1:]
    options = request.options("-c --config --cwd -f --filter", in_order=True)
    pattern, args = options.operand(0), options.operands[1:]
    file = request.reader.nearest_file(request.folder, "deno.json", "deno.jsonc")
    manifest = Manifest(file, "tasks") if file else None
    if manifest and any(wildcard(pattern, name) for name in manifest.scripts):
        yield from _deno_tasks(manifest, pattern, args)
    elif package := package_at(request):
        yield from package.run(pattern, args)


def _deno_tasks(manifest: Manifest, pattern: str, args: list[str]) -> Iterator[Step]:
    for name, task in manifest.scripts.items():
        if wildcard(pattern, name):
            for earlier in strings(table(task).get("dependencies")):
                yield manifest.step(name, "deno task", [earlier])
            for command in strings(table(task).get("command", task)):
                yield manifest.step(name, command, args)
