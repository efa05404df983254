"""Tools that run a command in a development VM or container, or on a hosting platform."""

from __future__ import annotations

from .. import traces
from .remote import run_on_machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_COMPOSE_VERBS = ("up", "down", "stop", "restart", "ps", "build", "logs", "exec", "run")
_INSIDE_TOOLS = "artisan art php wp drush console composer mysql mariadb psql redis-cli npm npx pnpm yarn bun".split()
_PLATFORM_OPTIONS = "-a --app -r --remote -s --size --service -e --env --environment"
_PLATFORM_HOSTS = {"heroku": "heroku.com", "railway": "railway.app"}


def match(call: Call) -> bool:
    action, rest = "".join(call.args[:1]), call.args[1:]
    if call.name == "sail" and action in _COMPOSE_VERBS:
        call.act_as("docker", "compose", *call.args)
    elif call.name in ("sail", "ddev", "lando") and action in _INSIDE_TOOLS:
        _run_inside(call, ["artisan" if action == "art" else action, *rest])
    elif (call.name, action) == ("ddev", "exec"):
        _run_inside(call, call.options("-s --service -d --dir", in_order=True, args=rest).operands)
    elif call.name in ("vagrant", "lando") and action == "ssh":
        _run_inside(call, call.options("-c --command").values("-c --command"))
    elif (call.name, action) in (("multipass", "exec"), ("limactl", "shell"), ("lando", "exec"), ("colima", "ssh")):
        after_name = rest if call.name == "colima" else rest[1:]
        _run_inside(call, call.options(in_order=True, args=after_name).operands)
    elif call.name in _PLATFORM_HOSTS and action == "run":
        _run_with_hosted_settings(call, call.options(_PLATFORM_OPTIONS, in_order=True, args=rest).operands)
    else:
        return _over_ssh(call)
    return True


def _run_inside(call: Call, command: list[str]) -> None:
    """A command in one word is shell text."""
    scope = call.child_scope(remote=call.scope.remote or "container")
    if len(command) == 1:
        call.run_bash(command[0], scope)
    else:
        call.run(command, scope)


def _run_with_hosted_settings(call: Call, command: list[str]) -> None:
    """Heroku runs it there, and Railway here. Either way, the database is the platform's."""
    scope = call.child_scope(remote="container" if call.name == "heroku" else "")
    scope.variables["DATABASE_URL"] = [_PLATFORM_HOSTS[call.name]]
    call.run(command[0].split() if len(command) == 1 else command, scope)


def _over_ssh(call: Call) -> bool:
    options = call.options(f"{_PLATFORM_OPTIONS} -C --command --zone --project")
    words = options.operands
    if call.name in ("fly", "flyctl", "gcloud") and "ssh" in words[:4]:
        after_dashes = words[options.separator :] if options.separator else []
        ssh_command = call.options("-L -R -D -o -i", in_order=True, args=after_dashes).operands
        command = options.values("-C --command") or ssh_command
    elif call.name == "railway" and words[:1] == ["ssh"]:
        command = call.options(_PLATFORM_OPTIONS, in_order=True, args=call.args[1:]).operands
    elif call.name == "kamal" and words[1:2] == ["exec"]:
        command = words[2:]
    else:
        return False
    run_on_machine(call, traces.concat(command, " "))
    return True
