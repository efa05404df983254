"""Cmdlets that name files and folders, and change none."""

from __future__ import annotations

import os

from ....model.effects import UNKNOWN
from ....support.globs import has_wildcard
from ..environment import variable
from ..paths import expanded, file_path, is_on_provider, joined, leaf, parent
from .listing import listing
from .session import texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation, Parameters
    from .session import Value

PATH_PARAMETERS = "literalpath lp pspath filter include exclude credential"


def named_paths(cmdlet: Invocation, given: Parameters) -> list[str]:
    """The files that `-Path` or the pipeline names, with wildcards left in."""
    names = texts(given.value("path") if "path" in given.bound else cmdlet.piped)
    return [file_path(cmdlet.call, name) for name in names if name and not is_on_provider(name)]


def files(cmdlet: Invocation, given: Parameters, with_dot_files: bool = False) -> list[str]:
    """The files that a cmdlet acts on, once wildcards and filters have had their say."""
    paths = named_paths(cmdlet, given)
    if given.has("filter include exclude"):
        return [found for path in paths for found in _listed(cmdlet, given, path)]
    if given.has("literal"):
        return paths
    return [match for path in paths for match in expanded(cmdlet.call, path, with_dot_files)]


def _listed(cmdlet: Invocation, given: Parameters, path: str) -> list[str]:
    call, names = cmdlet.call, given.texts("filter")
    if has_wildcard(leaf(path)) and not given.has("literal"):
        path, names = parent(path) or ".", [*names, leaf(path)]
    elif os.path.isfile(call.path(path)):
        return [call.path(path)]
    return [
        listing(
            call,
            folder,
            names=names,
            included=given.texts("include"),
            excluded=given.texts("exclude"),
            kind="d" if given.has("directory ad") else "f" if given.has("file af") else "",
            is_recursive=given.has("recurse s depth"),
            with_hidden=given.has("force hidden"),
        )
        for folder in expanded(call, path)
    ]


def get_children(cmdlet: Invocation) -> Value:
    switches = "recurse s force file af directory ad hidden name"
    given = cmdlet.bind("path filter", f"{PATH_PARAMETERS} depth attributes", switches)
    if any(map(is_on_provider, given.texts("path"))):
        return given.value("path")
    paths = named_paths(cmdlet, given) if "path" in given.bound or cmdlet.piped else ["."]
    return [found for path in paths for found in _listed(cmdlet, given, path)]


def get_item(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("path", PATH_PARAMETERS, "force relative")
    return [path if UNKNOWN in path else cmdlet.call.path(path) for path in files(cmdlet, given)] or given.value("path")


def test_path(cmdlet: Invocation) -> Value:
    paths = named_paths(cmdlet, cmdlet.bind("path", PATH_PARAMETERS))
    cmdlet.call.probe(*(path for path in paths if UNKNOWN not in path))
    return [UNKNOWN]


def change(cmdlet: Invocation) -> Value:
    session = cmdlet.walker.session
    folder = cmdlet.bind("path", "literalpath lp stackname", "passthru").text("path")
    if cmdlet.name == "pop-location":
        folder = session.pushed_folders.pop() if session.pushed_folders else UNKNOWN
    elif cmdlet.name == "push-location":
        session.pushed_folders.append(session.cwd)
    elif folder in ("", "-"):
        folder = variable(session, "OLDPWD" if folder else "HOME")
    session.change_folder(UNKNOWN if is_on_provider(folder) else file_path(cmdlet.call, folder or "."))
    return []


def current(cmdlet: Invocation) -> Value:
    return [cmdlet.call.scope.cwd]


def join_path(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("path childpath", "additionalchildpath", "resolve")
    children = given.texts("childpath additionalchildpath") + texts(given.rest)
    return [joined(folder, *children) for folder in given.texts("path") or texts(cmdlet.piped)]


def split_path(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("path", "literalpath", "parent leaf resolve")
    if given.unknown:
        return [UNKNOWN]
    return [leaf(path) if given.has("leaf") else parent(path) for path in given.texts("path") or texts(cmdlet.piped)]
