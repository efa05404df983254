"""Runs as `sitecustomize` in any Python that a baseline starts, which may be older than ours.

An editable install then loads from the copy, and a write to the real tree or to installed packages is refused.
"""

import os
import sys

BREACH = "breach"  # left in the scratch folder when something was refused; it says what
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# The audit events that change or enter a path, and how many of their first arguments are paths.
_PATH_EVENTS = {
    "open": 1,
    "os.chdir": 1,
    "os.chmod": 1,
    "os.remove": 1,
    "os.rmdir": 1,
    "os.truncate": 1,
    "shutil.rmtree": 1,
    "sqlite3.connect": 1,
    "os.rename": 2,
}


def _within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def redirect_imports(root: str, copy: str) -> None:
    def moved(path: str) -> str:
        resolved = os.path.realpath(path) if os.path.isabs(path) else path
        return copy + resolved[len(root) :] if _within(resolved, root) else path

    sys.path[:] = [moved(path) for path in sys.path if path != os.path.dirname(__file__)]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools may map packages to folders instead of extending the path
            mapping = getattr(module, "MAPPING", {})
            mapping.update({package: moved(folder) for package, folder in mapping.items()})


def _refuse(scratch: str, what: str, path: str) -> None:
    with open(os.path.join(scratch, BREACH), "w") as file:
        file.write(what)
    raise PermissionError("agent-hooks runs this check in a copy, and it " + what + ": " + path)


def refuse_writes(real_folders: "list[str]", scratch: str) -> None:
    installed = [os.path.realpath(path) for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    kept = real_folders + [folder for folder in installed if not _within(folder, scratch)]

    def audit(event: str, args: "tuple[object, ...]") -> None:
        if event not in _PATH_EVENTS or (event == "open" and not (isinstance(args[2], int) and args[2] & _WRITING)):
            return
        for arg in args[: _PATH_EVENTS[event]]:
            path = os.path.realpath(os.fsdecode(arg)) if isinstance(arg, (str, bytes, os.PathLike)) else ""
            if "__pycache__" not in path and any(_within(path, folder) for folder in kept):
                _refuse(scratch, "writes to the real project or to installed packages", path)

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(audit)


def refuse_lenders_code(lender: str, lent: "list[str]", scratch: str) -> None:
    """For an editable install of a kind that could not be made to lead to the copy."""
    allowed = [*lent, os.path.realpath(sys.base_prefix)]

    def audit(event: str, args: "tuple[object, ...]") -> None:
        file = getattr(args[0], "co_filename", "") if event == "exec" else ""
        path = os.path.realpath(file) if os.path.isabs(file) else ""
        if _within(path, lender) and not any(_within(path, folder) for folder in allowed):
            _refuse(scratch, "loads the main checkout's code", path)

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(audit)


def run_original_sitecustomize() -> None:
    """The Python may have one of its own, which this file hides."""
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


def main() -> None:
    root, lender = os.environ["AGENT_HOOKS_COPY_OF"], os.environ["AGENT_HOOKS_LENDER"]
    scratch = os.path.dirname(os.path.dirname(__file__))
    borrowed = [lender, *os.environ["AGENT_HOOKS_LENT"].split(os.pathsep)] if lender else []
    redirect_imports(root, os.environ["AGENT_HOOKS_COPY"])
    refuse_writes([root, *borrowed], scratch)
    if lender:
        refuse_lenders_code(lender, borrowed[1:], scratch)
    run_original_sitecustomize()


if __name__ == "sitecustomize" and "AGENT_HOOKS_COPY" in os.environ:
    main()
