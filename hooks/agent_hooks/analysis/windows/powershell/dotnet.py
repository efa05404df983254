"""The properties and methods of .NET that name or change files, reach the web, or end processes."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ... import traces
from ...web import request_effect
from ..environment import variable
from ..paths import file_path, joined, leaf, parent
from ..script_files import Places
from .listing import Listing, listing
from .processes import Processes, stop
from .session import made_from, source_of, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...call import Call
    from .evaluator import Evaluator
    from .session import Value

_OWN_PATH = ("fullname", "path", "pspath", "providerpath")
_SPECIAL_FOLDERS = {"userprofile": "", "desktop": "/Desktop", "mydocuments": "/Documents"}
_SPECIAL_FOLDERS |= {"applicationdata": "/AppData/Roaming", "localapplicationdata": "/AppData/Local"}
_FILE_TYPES = ("io.file", "io.directory", "microsoft.visualbasic.fileio.filesystem")


def property_of(item: object, name: str, cwd: str) -> Value:
    if isinstance(item, dict):
        return [part for value in item.values() for part in value] if name == "values" else item.get(name, [UNKNOWN])
    if not isinstance(item, str) or name in ("length", "count"):
        return [UNKNOWN]
    source = source_of(item)
    if name in _OWN_PATH or isinstance(source, Processes) or (source and name.lstrip("-").isdecimal()):
        return [item]
    if isinstance(source, Listing):
        return [item if name == "name" and source.lists_only(cwd) else UNKNOWN]
    if name in ("parent", "directory", "directoryname"):
        return [parent(item)]
    return [leaf(item)] if name == "name" and not source else made_from([item])


def method(evaluator: Evaluator, item: object, name: str, arguments: list[Value]) -> Value:
    text = text_of([item])
    first, second = (text_of(argument) for argument in [*arguments, [], []][:2])
    call = evaluator.call([name, text])
    if name == "tostring" and not arguments:
        return [text]
    if name in ("trim", "trimend", "trimstart") and UNKNOWN not in first:
        trim = {"trim": str.strip, "trimend": str.rstrip, "trimstart": str.lstrip}[name]
        return [traces.edited(text, trim(text, first + second or None))]
    if name in ("startswith", "endswith", "contains"):
        return [UNKNOWN]
    if name in ("tolower", "toupper") and UNKNOWN not in text:
        return [text.lower() if name == "tolower" else text.upper()]
    if name == "replace":
        return [evaluator.replaced(text, first, second)]
    if name == "delete":
        call.delete(file_path(call, text), recursive=first == "True")
    elif name == "kill":
        stop(call, [item])
    elif name.startswith("download"):
        if second:
            call.write(file_path(call, second), content=traces.FETCHED)
        return [traces.FETCHED]
    elif name.startswith("upload"):
        payload = text_of(arguments[-1]) if arguments else ""
        if name == "uploadfile":
            call.read(file_path(call, payload))
        if effect := request_effect("POST", first, [payload]):
            call.add(effect)
    return made_from([item], *arguments)


def static_member(evaluator: Evaluator, type_name: str, name: str, arguments: list[Value]) -> Value:
    words = [text_of(argument, "\n") for argument in arguments]
    call = evaluator.call([f"[{type_name}]::{name}", *words])
    first, second = [*words, "", ""][:2]
    if type_name in _FILE_TYPES:
        return _file_method(call, name, [first, second, *words[2:]])
    if type_name == "io.path":
        return _path_method(call, name, words or [""])
    if name == "getfolderpath" and first.lower() in _SPECIAL_FOLDERS:
        return [variable(call.scope, "HOME") + _SPECIAL_FOLDERS[first.lower()]]
    if name == "getenvironmentvariable":
        return [variable(call.scope, first)]
    if name == "setenvironmentvariable":
        evaluator.session.assign(f"env:{first}", [second])
        return []
    if name == "frombase64string":
        return [traces.FETCHED]
    if name.startswith("isnullor"):
        return [UNKNOWN]
    if name == "newguid":
        return [f"guid{call.disk.new_number()}"]
    if type_name.endswith("scriptblock") and UNKNOWN not in first:
        from .parser import Parser
        from .syntax import Block

        return [Block(Parser(first, call.budget, Places(call.origin.place)).statements())]
    return [first] if name == "new" and type_name in ("io.fileinfo", "io.directoryinfo") else made_from(*arguments)


def _file_method(call: Call, name: str, words: list[str]) -> Value:
    path, second = file_path(call, words[0]), words[1]
    if name.startswith("delete"):
        call.delete(path, recursive=second == "True" or name == "deletedirectory")
    elif name.startswith(("read", "openread", "opentext")):
        call.read(path)
        return [call.content(path)]
    elif name.startswith(("write", "append")) or name in ("create", "createtext", "openwrite"):
        call.write(path, content=second, append=name.startswith("append"))
    elif name in ("move", "copy"):
        call.act_as("mv" if name == "move" else "cp", "-T", "--", path, file_path(call, second))
    elif name == "createdirectory":
        call.act_as("mkdir", "--", path)
        return [call.path(path)]
    elif name == "exists":
        call.probe(path)
    elif name == "getcurrentdirectory":
        return [call.scope.cwd]
    elif name.endswith(("files", "directories")):
        kind = "f" if name.endswith("files") else "d"
        return [listing(call, path, names=[second or "*"], kind=kind, is_recursive=len(words) > 2)]
    return [UNKNOWN]


def _path_method(call: Call, name: str, words: list[str]) -> Value:
    if name in ("combine", "join"):
        return [joined(*words)]
    if name == "getfullpath":
        return [words[0] if UNKNOWN in words[0] else call.path(file_path(call, words[0]))]
    if name in ("getdirectoryname", "getfilename"):
        return [parent(words[0]) if name == "getdirectoryname" else leaf(words[0])]
    if name == "gettemppath":
        return [variable(call.scope, "TEMP") + "/"]
    if name in ("gettempfilename", "getrandomfilename"):
        folder = variable(call.scope, "TEMP") + "/" if name == "gettempfilename" else ""
        return [f"{folder}tmp{call.disk.new_number()}.tmp"]
    return [UNKNOWN]
