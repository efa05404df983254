"""What a hook script needs. The seven use `run`; the rest is for scripts of your own."""

import gc
import os
import sys


def _switch_off(cause: str) -> None:
    """Tell the user, in the host's own way if the launcher has named it, and let the session go on."""
    message, reply = "agent-hooks is off: " + cause, os.environ.get("AGENT_HOOKS_OFF_REPLY", "")
    print(message, file=sys.stderr)
    print(reply.replace("%s", message), end="")
    sys.exit(0 if reply else 1)


if sys.version_info < (3, 9):  # noqa: UP036
    _switch_off("it needs Python 3.9 or newer, and this is " + sys.version.split()[0])

gc.disable()  # a hook is over before collecting could pay off

try:
    from agent_hooks import folders, runner
    from agent_hooks.errors import HookError
    from agent_hooks.runner import run
    from agent_hooks.verdict import Verdict
except (ImportError, SyntaxError):
    _switch_off("a file under agent_hooks/ is missing or damaged; run agent-hooks init again")

__all__ = ["block", "project_root", "read_payload", "resolve_inside_root", "run"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any, NoReturn

_hook = runner.HookRun("command_policy", sys.argv[1:])


def read_payload() -> "dict[str, Any]":
    """The host's JSON from standard input. If it cannot be read, the call is blocked with the cause."""
    try:
        _hook.read_input()
    except HookError as error:
        block(str(error), "hook.fault")
    return _hook.payload


def project_root(payload: "dict[str, Any] | None" = None) -> "Path":
    from pathlib import Path

    return Path(runner.project_for(_hook.host, payload or _hook.payload).root)


def resolve_inside_root(path: "str | os.PathLike[str]", root: "str | os.PathLike[str] | None" = None) -> "Path | None":
    """The real path, or None if it leaves the project. A relative one starts at `root`, else the call's folder."""
    from pathlib import Path

    top = folders.real(os.fspath(root or project_root()))
    start = top if root else folders.join(top, _hook.payload.get("cwd") or ".")
    resolved = folders.real(folders.join(start, folders.from_host(os.path.expanduser(path))))
    return Path(resolved) if folders.within(resolved, top) else None


def block(reason: str, rule: str = "custom") -> "NoReturn":
    """Refuse the call, prompt or stop in the way that the host obeys, and exit."""
    sys.exit(_hook.answer(Verdict.deny(reason, rule)))
