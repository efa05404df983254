"""Cmdlets that read, write, move and delete files."""

from __future__ import annotations

from ....model.effects import UNKNOWN, Move, Probe, Read
from ... import traces
from ..paths import file_path, is_in_registry, is_on_provider, joined, leaf, parent
from .locations import PATH_PARAMETERS, files, named_paths
from .session import made_from, text_of, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation
    from .session import Value


def remove(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("path", f"{PATH_PARAMETERS} stream", "recurse force")
    if given.is_what_if:
        return []
    if given.rest:  # where `rm` is the Unix program, it takes any number
        given.bound["path"] = given.value("path") + given.rest
    if given.has("recurse") and any(map(is_in_registry, texts(given.value("path") + cmdlet.piped))):
        cmdlet.call.risk("system.change", "it deletes a registry key with all that is under it")
    cmdlet.call.delete(*files(cmdlet, given, with_dot_files=True), recursive=given.has("recurse"))
    return []


def copy(cmdlet: Invocation) -> Value:
    positional = "destination" if cmdlet.piped else "path destination"
    given = cmdlet.bind(positional, f"path {PATH_PARAMETERS} tosession fromsession", "recurse force passthru container")
    call = cmdlet.call
    *more_sources, target = [file_path(call, text) for text in texts(given.value("destination") + given.rest)] or ["."]
    if given.is_what_if or is_on_provider(given.text("destination")):
        return []
    sources = files(cmdlet, given) + more_sources
    moves = cmdlet.name == "move-item"
    for source in sources:
        call.affect(Move if moves else Read, [source], recursive=moves)
        into_folder = len(sources) > 1 or call.is_folder(target) or bool(traces.sources_of(source))
        if not given.has("tosession"):
            call.write(joined(target, leaf(source)) if into_folder else target, content=call.content(source))
    return []


def rename(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("newname" if cmdlet.piped else "path newname", f"path {PATH_PARAMETERS}", "force passthru")
    call = cmdlet.call
    if given.is_what_if:
        return []
    for path in named_paths(cmdlet, given):
        call.move(path)
        name = leaf(given.text("newname"))
        call.write(joined(parent(path) or ".", name), content=call.content(path), append=True)  # it replaces no file
    return []


def create(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("path", "name itemtype type value target", "force")
    call, kind = cmdlet.call, "d" if cmdlet.name == "mkdir" else given.text("itemtype type").lower()
    given.bound["path"] = given.value("path") + given.rest or (["."] if given.has("name") else cmdlet.piped)
    paths = [joined(path, *given.texts("name")) for path in named_paths(cmdlet, given)]
    for path in [] if given.is_what_if else paths:
        if kind.startswith("d"):
            call.act_as("mkdir", "--", path)
        elif kind in ("symboliclink", "junction", "hardlink"):
            call.act_as("ln", "-sn", "--", call.path(file_path(call, given.text("value target"))), path)
        else:
            call.write(path, content=text_of(given.value("value") or cmdlet.piped), append=not given.has("force"))
    return [path if UNKNOWN in path else call.path(path) for path in paths]


def read(cmdlet: Invocation) -> Value:
    valued = f"{PATH_PARAMETERS} totalcount head first tail last encoding delimiter readcount header"
    given = cmdlet.bind("path", valued, "raw wait force")
    if given.rest:
        given.bound["path"] = given.value("path") + given.rest
    call, paths = cmdlet.call, files(cmdlet, given)
    call.affect(Probe if cmdlet.walker.loads_environment else Read, paths)
    contents = [call.content(path) for path in paths]
    return list(contents) if given.has("raw") else [line for content in contents for line in traces.lines(content)]


def search(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("pattern path", f"{PATH_PARAMETERS} context encoding inputobject", "quiet")
    if "path" not in given.bound:  # piped text is searched itself, and piped files are opened
        cwd = cmdlet.call.scope.cwd
        given.bound["path"] = [text for text in texts(cmdlet.piped) if traces.sources_of(text) or text.startswith(cwd)]
    cmdlet.call.affect(Probe if given.has("quiet") else Read, files(cmdlet, given))
    return made_from(cmdlet.piped)


def write(cmdlet: Invocation) -> Value:
    valued = f"filepath {PATH_PARAMETERS} inputobject encoding width variable delimiter"
    given = cmdlet.bind("path value", valued, "append force nonewline noclobber passthru")
    call, lines = cmdlet.call, given.value("value inputobject") or cmdlet.piped
    if "filepath" in given.bound:
        given.bound["path"] = given.value("filepath")
    if not given.is_what_if and ("path" in given.bound or cmdlet.name == "clear-content"):
        appends = cmdlet.name == "add-content" or given.has("append noclobber")
        content = "" if cmdlet.name == "clear-content" else text_of([*lines, ""], "\n")
        call.write(*files(cmdlet, given), content=content, append=appends)
    return cmdlet.piped if cmdlet.name == "tee-object" else []


def archive(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("path destinationpath", "literalpath lp compressionlevel", "force update")
    call = cmdlet.call
    target = file_path(call, given.text("destinationpath") or ".")
    if not given.is_what_if:
        call.read(*files(cmdlet, given))
        call.write(target if cmdlet.name == "compress-archive" else joined(target, UNKNOWN))
    return []
