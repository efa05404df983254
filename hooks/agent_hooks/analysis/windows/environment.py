"""Windows' environment variables. Where this system lacks one, it has the value that it usually has there."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...support.paths import from_host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..scope import Scope

_SAME_AS = {"USERPROFILE": "HOME", "HOMEPATH": "HOME", "TEMP": "TMPDIR", "TMP": "TMPDIR", "USERNAME": "USER"}
_USUAL = {
    "APPDATA": "~/AppData/Roaming",
    "LOCALAPPDATA": "~/AppData/Local",
    "ONEDRIVE": "~/OneDrive",
    "SYSTEMDRIVE": "C:",
    "SYSTEMROOT": "C:/Windows",
    "WINDIR": "C:/Windows",
    "PROGRAMFILES": "C:/Program Files",
    "PROGRAMFILES(X86)": "C:/Program Files (x86)",
    "PROGRAMDATA": "C:/ProgramData",
    "PUBLIC": "C:/Users/Public",
    "COMSPEC": "cmd",
}


def variable(scope: Scope, name: str) -> str:
    name = name.upper()
    for known in (name, _SAME_AS.get(name, name)):
        if known in scope.variables:
            return scope.text(known)
    if name == "HOMEDRIVE":
        return ""  # HOMEPATH has the drive already
    if name not in _USUAL:
        return UNKNOWN
    return from_host(os.environ.get(name, "")) or _USUAL[name].replace("~", scope.text("HOME"))
