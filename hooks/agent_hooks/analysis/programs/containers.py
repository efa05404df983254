"""Docker and its like."""

from __future__ import annotations

from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..options import Options

_COMPOSE_OPTIONS = (
    "-f --file -p --project-name --profile --env-file --project-directory -H --host -c --context "
    "--progress --ansi --parallel --log-level --config"
)
_RUN_OPTIONS = (
    "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint "
    "--platform -l --label -h --hostname -m --memory --cpus --restart --add-host --link --index --pull --gpus"
)
_DELETE_VOLUMES = ("volume rm", "volume remove", "volume prune", "system reset", "machine rm", "machine reset")


def containers(call: Call) -> None:
    words = subcommand_of(call)
    action = words[0] if words else ""
    if action in ("exec", "run"):
        _run(call, words[1:])
    elif action == "cp":
        call.act_as("scp", "--", *call.options(args=words[1:]).operands)
    elif action in ("ps", "ls"):
        _list(call, words[1:])
    elif "push" in words[:2] or "--push" in words:
        from .publishing import match

        match(call)
    elif why := _data_lost(call, words):
        call.risk("infra.destroy", why)
    elif action in ("stop", "kill", "rm"):
        from .processes import Containers, listed_in, risk_of_killing

        takes_all = call.name == "podman" and call.options(args=words[1:]).has("-a --all")
        risk_of_killing(call, Containers().which if takes_all else listed_in(words))


def subcommand_of(call: Call) -> list[str]:
    """From the verb on: `docker container rm x` and `docker compose rm x` are both `rm x`."""
    words = call.options(_COMPOSE_OPTIONS, in_order=True).operands
    if words and words[0] in ("compose", "container"):
        words = call.options(_COMPOSE_OPTIONS, in_order=True, args=words[1:]).operands
    return words


def _run(call: Call, args: list[str]) -> None:
    options = call.options(_RUN_OPTIONS, in_order=True, args=args)
    scope = call.child_scope(remote=call.scope.remote or "container")
    for setting in options.values("-e --env"):
        name, equals, value = traces.partition(setting, "=")
        if equals:
            scope.variables[name] = [value]
    call.run(options.operands[1:], scope)


def _list(call: Call, args: list[str]) -> None:
    options = call.options(args=args)
    is_of_one_project = "compose" in (call.name.rpartition("-")[2], *call.args)
    if options.has("-q --quiet") and not options.has("-f --filter -l -n") and not is_of_one_project:
        from .processes import Containers

        call.output = traces.line_standing_for(Containers())


def _data_lost(call: Call, words: list[str]) -> str:
    options = call.options("--filter", args=words)
    action, two_words = options.operand(0), " ".join(options.operands[:2])
    if options.dry_run or call.args[-1:] == ["-h"] or _is_for_tests(call, options):
        return ""
    takes_volumes = (action in ("down", "rm") or two_words == "system prune") and options.has("-v --volumes")
    if two_words in ("volume rm", "volume remove") and _hold_only_packages(options.operands[2:]):
        return ""
    if takes_volumes or two_words in _DELETE_VOLUMES or (action == "up" and options.has("-V --renew-anon-volumes")):
        return "it deletes volumes and the data in them"
    if options.value("--filter").startswith("label="):
        return ""
    if action == "prune" or two_words == "system prune":
        return "it deletes the stopped containers of every project, and the data in them"
    if two_words == "image prune" and options.has("-a --all"):
        return "it deletes the unused images of every project, including those that were built here"
    return "it removes a running stack" if two_words in ("stack rm", "stack down", "service rm") else ""


def _is_for_tests(call: Call, options: Options) -> bool:
    """By the project's or the containers' names. Not by the compose file's: all files in a folder share volumes."""
    from .tables import are_named_for_tests

    if options.operand(0) == "down":
        project = call.options(_COMPOSE_OPTIONS).value("-p --project-name") or call.scope.text("COMPOSE_PROJECT_NAME")
        return are_named_for_tests([project])
    return options.operand(0) == "rm" and are_named_for_tests(options.operands[1:])


def _hold_only_packages(volumes: list[str]) -> bool:
    return bool(volumes) and all(name.endswith(("node_modules", "node-modules")) for name in volumes)
