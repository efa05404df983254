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
