"""Programs that run a command on another machine, or in a cluster."""

from __future__ import annotations

from .. import traces
from . import subcommands
from .tables import GLOBAL_OPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_REMOTE_HOME = "/home/remote"


def ssh(call: Call) -> None:
    valued = "-i -p -l -o -F -J -L -R -D -b -c -E -e -m -O -S -W -w" + (" -M" if call.name == "autossh" else "")
    after_host = call.options(valued, in_order=True).operands[1:]
    run_on_machine(call, traces.concat(call.options(valued, in_order=True, args=after_host).operands, " "))


def run_on_machine(call: Call, command: str) -> None:
    """With no command, the shell there reads the standard input. It has none of our variables, nor our folder."""
    scope = call.child_scope(remote="machine")
    scope.variables = {"HOME": [_REMOTE_HOME], "TMPDIR": ["/tmp"], "$": ["0"]}
    scope.change_folder(_REMOTE_HOME)
    if command:
        call.run_bash(command, scope)
    else:
        call.run_bash(call.stdin, scope, stdin="")


def kubectl(call: Call) -> None:
    options = call.options(f"{GLOBAL_OPTIONS} --container --image")
    action = options.operand(0)
    if action in ("exec", "run", "debug"):
        scope = call.child_scope(remote=call.scope.remote or "container")
        call.run(options.operands[options.separator or 2 :], scope)
    elif action == "cp":
        call.act_as("scp", "--", *call.options(args=options.operands[1:]).operands)
    elif action not in ("get", "describe", "logs") or "secret" in " ".join(options.operands):
        subcommands.match(call)


def sync(call: Call) -> None:
    """rsync, which may also delete at the far end."""
    from . import files
    from .elsewhere import is_disposable

    files.sync(call)
    options = call.options("-e -f --rsh --exclude --include --filter --exclude-from")
    deletes = any(name.startswith("--del") and name != "--delay-updates" for name in options.names)
    if not deletes or len(options.operands) < 2 or options.dry_run or options.has("-n --list-only"):
        return
    host, colon, path = options.operands[-1].partition(":")
    if not colon or "/" in host:
        return
    if path.startswith("//") and host != "rsync":  # a bucket, whose own tool acts as rsync
        call.risk("infra.destroy", "it deletes whatever in the bucket is not in the source")
    elif not is_disposable(path):
        call.risk("remote.change", "it deletes whatever on the other machine is not in the source")
