"""`scp` and `rsync`, which copy files here or to another machine."""

from __future__ import annotations

from ...model.file_effects import Copy
from .. import traces
from .files import duplicate, path_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..options import Options

_SCP_OPTIONS = "-i -P -o -F -J -c -l"
_RSYNC_OPTIONS = "-e -f --rsh --exclude --include --filter --exclude-from"


def transfer(call: Call) -> None:
    options = call.options(_SCP_OPTIONS if call.name == "scp" else _RSYNC_OPTIONS)
    if len(options.operands) < 2 or options.dry_run or options.has("-n --list-only"):
        return
    *sources, target = options.operands
    local_sources = [source for source in sources if not _is_remote(source)]
    if options.has("--remove-source-files"):
        call.move(*local_sources)
    if _is_remote(target):
        call.read(*local_sources)
        if _deletes_extra_files(options):
            _delete_at_far_end(call, target)
        return
    for source in sources:
        into_folder = not source.endswith("/") and (len(sources) > 1 or call.is_folder(target))
        destination = path_inside(target, source.rpartition(":")[2]) if into_folder else target
        if not _is_remote(source):
            duplicate(call, Copy, source, destination)
        call.write(destination, content=traces.FETCHED if _is_remote(source) else call.content(source))
        if _deletes_extra_files(options):
            call.delete(destination, recursive=True)


def _is_remote(operand: str) -> bool:
    return ":" in operand.partition("/")[0]


def _deletes_extra_files(options: Options) -> bool:
    return any(name == "--del" or name.startswith("--delete") for name in options.names)


def _delete_at_far_end(call: Call, target: str) -> None:
    from .elsewhere import is_disposable

    host, _, path = target.partition(":")
    if path.startswith("//") and host != "rsync":  # a bucket, whose own tool acts as rsync
        call.risk("infra.destroy", "it deletes whatever in the bucket is not in the source")
    elif not is_disposable(path):
        call.risk("remote.change", "it deletes whatever on the other machine is not in the source")
