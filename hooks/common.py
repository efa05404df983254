"""What a hook script needs. The seven use `run`; the rest is for scripts of your own."""

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import SourceFileLoader
    from pathlib import Path
    from typing import Any, NoReturn
else:  # the same class, without the cost of `importlib`
    from _frozen_importlib_external import SourceFileLoader

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("agent-hooks needs Python 3.9 or newer, and this is " + sys.version.split()[0])

gc.disable()  # a hook is over before collecting could pay off


def _import_engine() -> None:
    engine = os.path.join(os.path.dirname(__file__), "agent_hooks")
    fast_import: dict[str, Any] = {}
    try:
        code: Any = SourceFileLoader("fast_import", f"{engine}/support/fast_import.py").get_code("fast_import")
        exec(code, fast_import)
    except (FileNotFoundError, ImportError):
        return  # the engine lies elsewhere, or a new Python has moved a private name: its own import takes over
    fast_import["import_engine"](engine)


try:
    _import_engine()
    from agent_hooks.model.verdict import Verdict
    from agent_hooks.runtime.exchange import Exchange
    from agent_hooks.runtime.hook_process import run
    from agent_hooks.support import paths
    from agent_hooks.support.errors import HookError
except (ImportError, OSError, SyntaxError) as error:
    sys.exit(f"agent-hooks is incomplete or damaged: {error}")

__all__ = ["block", "project_root", "read_payload", "resolve_inside_root", "run"]

_exchange = Exchange("command_policy")


def read_payload() -> "dict[str, Any]":
    """The host's JSON from standard input. If it cannot be read, the call is blocked with the cause."""
    try:
        _exchange.read(sys.argv[1:])
    except HookError as error:
        block(str(error), "hook.fault")
    if spoken_pass := _exchange.reply(Verdict()):
        _say_if_silent(spoken_pass)
    return _exchange.payload


def _say_if_silent(reply: str) -> None:
    """Some hosts take silence for a block. So a script that ends with nothing printed says that it passes."""
    import atexit
    import io

    stdout, printed = sys.stdout.buffer, io.BytesIO()
    sys.stdout = io.TextIOWrapper(printed, encoding="utf-8", write_through=True)

    def finish(held: object = sys.stdout) -> None:  # holding it keeps `printed` open
        stdout.write(printed.getvalue() or (b"" if _exchange.has_answered else reply.encode()))
        stdout.flush()

    atexit.register(finish)


def project_root(payload: "dict[str, Any] | None" = None) -> "Path":
    from pathlib import Path

    _exchange.payload = payload or _exchange.payload
    return Path(_exchange.project().root)


def resolve_inside_root(path: "str | os.PathLike[str]", root: "str | os.PathLike[str] | None" = None) -> "Path | None":
    """The real path, or None if it leaves the project. A relative one starts at `root`, else the call's folder."""
    from pathlib import Path

    top = paths.real(os.fspath(root or project_root()))
    start = top if root else paths.join(top, _exchange.host.cwd(_exchange.payload))
    resolved = paths.real(paths.join(start, paths.from_host(os.path.expanduser(path))))
    return Path(resolved) if paths.within(resolved, top) else None


def block(reason: str, rule: str = "custom") -> "NoReturn":
    """Refuse the call, prompt or stop in the way that the host obeys, and exit."""
    from agent_hooks.support.masking import mask

    sys.exit(_exchange.answer(Verdict.deny(mask(reason), rule)))
