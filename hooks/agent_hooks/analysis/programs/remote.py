"""Programs that run a command in a container or on another machine."""

from __future__ import annotations

from .. import traces
from . import subcommands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_COMPOSE_OPTIONS = "-f --file -p --project-name --profile --env-file --project-directory -H --host -c --context"
_RUN_OPTIONS = (
    "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint "
    "--platform -l --label -h --hostname -m --memory --cpus --restart --add-host --link --index --pull --gpus"
)


def ssh(call: Call) -> None:
    valued = "-i -p -l -o -F -J -L -R -D -b -c -E -e -m -O -S -W -w"
    after_host = call.options(valued, in_order=True).operands[1:]
    command = call.options(valued, in_order=True, args=after_host).operands
    scope = call.child_scope(remote="machine")
    if command:
        call.run_bash(traces.concat(command, " "), scope)
    else:
        call.run_bash(call.stdin, scope, stdin="")


def containers(call: Call) -> None:
    words = call.options(_COMPOSE_OPTIONS, in_order=True).operands
    if words and words[0] in ("compose", "container"):
        words = call.options(_COMPOSE_OPTIONS, in_order=True, args=words[1:]).operands
    subcommand = words[0] if words else ""
    if subcommand in ("exec", "run"):
        command = call.options(_RUN_OPTIONS, in_order=True, args=words[1:]).operands[1:]
        call.run(command, call.child_scope(remote="container"))
    elif subcommand == "cp":
        _copy(call, words[1:])
    elif subcommand == "down" or words[:2] == ["system", "prune"]:
        options = call.options()
        if options.has("-v --volumes") and not options.dry_run:
            call.risk("infra.destroy", "it deletes volumes and the data in them")
    else:
        subcommands.match(call)


def kubectl(call: Call) -> None:
    options = call.options(f"{subcommands.GLOBAL_OPTIONS} --container --image")
    if options.operand(0) in ("exec", "run", "debug"):
        call.run(options.operands[options.separator or 2 :], call.child_scope(remote="container"))
    elif options.operand(0) == "cp":
        _copy(call, options.operands[1:])
    else:
        subcommands.match(call)


def heroku(call: Call) -> None:
    if call.args[:1] == ["run"]:
        command = call.options("-a --app -r --remote -s --size -e --env", in_order=True, args=call.args[1:]).operands
        call.run(command[0].split() if len(command) == 1 else command, call.child_scope(remote="container"))
    else:
        subcommands.match(call)


def _copy(call: Call, args: list[str]) -> None:
    call.act_as("scp", "--", *call.options(args=args).operands)
