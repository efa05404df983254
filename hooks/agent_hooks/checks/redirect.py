"""Makes an editable install load from the scratch copy. Runs as `sitecustomize` in the check's own Python."""

import os
import sys


def moved(path: str) -> str:
    root, copy = os.environ["AGENT_HOOKS_COPY_OF"], os.environ["AGENT_HOOKS_COPY"]
    resolved = os.path.realpath(path) if os.path.isabs(path) else path
    prefixes = [os.path.realpath(prefix) + os.sep for prefix in (sys.prefix, sys.base_prefix)]
    environments = tuple(prefix for prefix in prefixes if prefix.startswith(root + os.sep))
    in_project = (resolved + os.sep).startswith(root + os.sep) and not resolved.startswith(environments)
    return copy + resolved[len(root) :] if in_project else path


def redirect() -> None:
    sys.path[:] = [moved(path) for path in sys.path if path != os.path.dirname(__file__)]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools may map packages to folders instead of extending the path
            mapping = getattr(module, "MAPPING", {})
            mapping.update({package: moved(folder) for package, folder in mapping.items()})
    # The Python may have a `sitecustomize` of its own, which this one hides.
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


if __name__ == "sitecustomize":
    redirect()
