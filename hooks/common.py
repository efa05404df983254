"""What a hook script needs. The seven use `run`; the rest is for scripts of your own."""

import gc
import marshal
import os
import sys
from io import FileIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec, SourceFileLoader
    from importlib.util import MAGIC_NUMBER
    from pathlib import Path
    from types import CodeType
    from typing import Any, NoReturn
else:  # the same classes, without the cost of `importlib`
    from _frozen_importlib import ModuleSpec
    from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("agent-hooks needs Python 3.9 or newer, and this is " + sys.version.split()[0])

gc.disable()  # a hook is over before collecting could pay off
_MOST_BYTECODE = 100_000  # one read takes a module, which spares three system calls


class _EngineLoader(SourceFileLoader):
    """Takes bytecode that is up to date straight from Python's cache. All else is left to Python."""

    source: os.stat_result

    def get_code(self, fullname: str) -> "CodeType | None":
        folder, _, name = self.path.rpartition("/")
        try:
            with FileIO(f"{folder}/__pycache__/{name[:-2]}{sys.implementation.cache_tag}.pyc") as file:
                cached = file.read(_MOST_BYTECODE)
        except OSError:
            return super().get_code(fullname)
        stamp = (self.source.st_size << 64) + (int(self.source.st_mtime) << 32)  # the header of PEP 552
        if len(cached) == _MOST_BYTECODE or not cached.startswith(MAGIC_NUMBER + stamp.to_bytes(12, "little")):
            return super().get_code(fullname)
        code: CodeType = marshal.loads(cached[16:])
        return code


class _EngineFinder:
    """Finds the engine's modules directly. Python's general search and loader would add a sixth to a guard's time."""

    @staticmethod
    def find_spec(name: str, folders: "Sequence[str] | None", target: object = None) -> "ModuleSpec | None":
        if not (folders and name.startswith("agent_hooks.")):
            return None
        place = f"{folders[0]}/{name.rpartition('.')[2]}"
        is_package = os.access(f"{place}/__init__.py", os.F_OK)
        loader = _EngineLoader(name, f"{place}/__init__.py" if is_package else f"{place}.py")
        try:
            loader.source = os.stat(loader.path)
        except OSError:
            return None
        spec = ModuleSpec(name, loader, origin=loader.path)
        spec.has_location, spec.cached = True, ""
        spec.submodule_search_locations = [place] if is_package else None
        return spec


sys.meta_path.insert(0, _EngineFinder)

try:
    from agent_hooks.model.verdict import Verdict
    from agent_hooks.runtime.exchange import Exchange
    from agent_hooks.runtime.hook_process import run
    from agent_hooks.support import paths
    from agent_hooks.support.errors import HookError
except (ImportError, SyntaxError) as error:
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
