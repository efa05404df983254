"""Imports the engine in a hook process. Python's general search and loader would add a quarter to a guard's time.

`common.py` runs this file by its path, since importing it would import the engine first.
"""

import builtins
import marshal
import os
import sys
from _thread import RLock
from io import FileIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec, SourceFileLoader
    from importlib.util import MAGIC_NUMBER
    from types import CodeType, ModuleType
    from typing import Any
else:  # the same classes, without the cost of `importlib` and `types`
    from _frozen_importlib import ModuleSpec
    from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader

    ModuleType = type(sys)

_MOST_BYTECODE = 100_000  # one read takes a module, which spares three system calls
_importing = RLock()  # a plugin may have threads


def import_engine(folder: str) -> None:
    """From then on, the engine's relative imports come here. No other module's do."""
    if "agent_hooks" not in sys.modules:
        _load("agent_hooks", folder)
    _module("agent_hooks.runtime.hook_process")


def _import(
    name: str, importer: "Any" = None, _locals: object = None, fromlist: "Sequence[str] | None" = (), level: int = 0
) -> ModuleType:
    if level == 0:
        return __import__(name, importer, None, fromlist or ())
    package = importer["__package__"].rsplit(".", level - 1)[0]
    with _importing:
        module = _module(f"{package}.{name}" if name else package)
        for wanted in fromlist or ():
            if wanted not in module.__dict__ and "__path__" in module.__dict__:
                _module(f"{module.__name__}.{wanted}")
    return module


_ENGINE_BUILTINS = {**vars(builtins), "__import__": _import}


def _module(name: str) -> ModuleType:
    if name not in sys.modules:
        package_name, _, last_part = name.rpartition(".")
        package = _module(package_name)
        if name not in sys.modules:  # its package may have imported it just now
            setattr(package, last_part, _load(name, f"{package.__path__[0]}{os.sep}{last_part}"))
    return sys.modules[name]


def _load(name: str, place: str) -> ModuleType:
    is_package = os.access(f"{place}/__init__.py", os.F_OK)
    path = f"{place}{os.sep}__init__.py" if is_package else f"{place}.py"
    loader = SourceFileLoader(name, path)
    try:
        code: Any = _cached_code(path) or loader.get_code(name)
    except FileNotFoundError:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name) from None
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__spec__ = path, ModuleSpec(name, loader, origin=path)
    module.__package__ = name if is_package else name.rpartition(".")[0]
    if is_package:
        module.__path__ = module.__spec__.submodule_search_locations = [place]
    module.__dict__["__builtins__"] = _ENGINE_BUILTINS
    try:
        exec(code, module.__dict__)
    except BaseException:  # a deadline too: the answer to it may need this module whole
        del sys.modules[name]
        raise
    return module


def _cached_code(path: str) -> "CodeType | None":
    """The bytecode in Python's own cache, if it is up to date."""
    folder, _, name = path.rpartition(os.sep)
    try:
        with FileIO(f"{folder}/__pycache__/{name[:-2]}{sys.implementation.cache_tag}.pyc") as file:
            cached = file.read(_MOST_BYTECODE)
    except OSError:
        return None
    source = os.stat(path)
    stamp = (source.st_size << 64) + (int(source.st_mtime) << 32)  # the header of PEP 552
    if len(cached) == _MOST_BYTECODE or not cached.startswith(MAGIC_NUMBER + stamp.to_bytes(12, "little")):
        return None
    code: CodeType = marshal.loads(cached[16:])
    return code
