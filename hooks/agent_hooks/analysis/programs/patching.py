"""Programs that apply a diff or a patch."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call


def patch(call: Call) -> None:
    options = call.options("-p -i -o -d -r --input --output --directory --strip")
    if not options.dry_run:
        named = options.values("-o --output") or options.operands[:1]
        diff = call.content(options.value("-i --input") or "-")
        paths = named or diff_paths(diff, options.value("-p --strip") or "0")
        call.edit(*(traces.join_paths(options.value("-d --directory"), path) for path in paths))


def apply_patch(call: Call) -> None:
    from ..patches import changed_paths

    for kind, path in changed_paths("\n".join([*call.args, call.stdin])):
        call.affect(kind, [path])


def diff_paths(diff: str, strip: str) -> list[str]:
    """The files that a unified diff changes."""
    lines, paths = diff.splitlines(), []
    for old, new in zip(lines, lines[1:]):
        if old.startswith("--- ") and new.startswith("+++ "):
            header = old if new.startswith("+++ /dev/null") else new
            name = header[len("+++ ") :].partition("\t")[0]
            paths.append(name.split("/", int(strip))[-1] if strip.isdecimal() else UNKNOWN)
    return paths
