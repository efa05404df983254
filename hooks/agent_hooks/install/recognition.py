"""Tells our command lines, of this release and earlier ones, from the user's own."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from ..hosts import HOSTS
from ..hosts.setup import SETUPS
from ..project.layout import LAUNCHER, OWN_COPY, PLUGIN, SCRIPTS, SHARED_INSTALLS
from .launcher import command_line

_SCRIPT = rf"(?P<script>{'|'.join(SCRIPTS)})"
_HOST = rf"(?:{'|'.join(HOSTS)})"
_FLAG = rf" --host[ =]{_HOST}"
_LAUNCHER = re.escape(LAUNCHER)
_ARGUMENTS = rf"{_SCRIPT}(?: {_HOST})?(?: --install (?P<install>{'|'.join(SHARED_INSTALLS)}))?"
_LAUNCHED = re.compile(
    rf"""(?:[^']*sh -c '[^']*\$0[^']*'|/bin/sh) (?P<path>.*/{_LAUNCHER}['"]?) {_ARGUMENTS} ?\|\| ?echo '[^']*'"""
)
_LAUNCHED_EARLIER = re.compile(
    rf"sh -c '(?P<program>off\(\) [^']*{_LAUNCHER}[^']*)' (?P<path>(?:'.*/|[^\s']*/){_SCRIPT}\.py'?){_FLAG}"
)
# What the lines of 0.1 to 0.3 give to `sh -c`. NOTICE and START stand for the parts that differ between hosts.
_EARLIER_PROGRAMS = (
    'off() { m="agent-hooks is off: $1"; echo "$m" >&2; printf "NOTICE" "$m"; exit 0; }; '
    "l=${0%/*}/launch.sh; d=START; i=0; "
    'until [ -f "$d/$l" ] || [ $((i+=1)) -gt 30 ]; do d=$d/..; done; '
    '[ -f "$d/$l" ] || d=$(git rev-parse --git-common-dir 2>/dev/null)/..; '
    '[ -f "$d/$l" ] || off "its folder is missing"; . "$d/$l"',
    'off() { set -- "agent-hooks is off: $1"; echo "$1" >&2; printf "NOTICE" "$1"; exit 0; }; '
    'up() { [ -f "$1/${0%/*}/launch.sh" ] && cd -P "$1" || { [ ${#1} -lt 90 ] && up "$1/.."; }; }; '
    'up . || up "$(git rev-parse --git-common-dir 2>/dev/null)/.." || off "its folder is missing"; '
    'd=.; . "./${0%/*}/launch.sh"',
)
_EARLIER_PROGRAM = re.compile(
    "|".join(map(re.escape, _EARLIER_PROGRAMS))
    .replace("NOTICE", r'\{(?:[\w:,%]|\\")*\}')
    .replace("START", r"(?:\.|\$\{\w+:-\.\})")
)
_NAMES_A_SCRIPT = re.compile(rf"""(?:[^\s"';&|)]*/)?(?<![\w-]){_SCRIPT}\.py["']?{_FLAG}(?![\w.:-])""")
_ONLY_RUNS_IT = re.compile(
    rf"""\S*python[\d.]*(?: -\w+)* (?:\$\(git rev-parse --show-toplevel\)|[^\s;&|`()])+{_FLAG}"""
)


@dataclass(frozen=True)
class OurCommand:
    script: str
    folder: str = ""  # of the hooks, if `init` wrote the line; a line written by hand is the user's to change
    is_safe_to_run: bool = True  # it starts our script, and does nothing else
    install: str = OWN_COPY
    is_earlier_form: bool = False


def recognise(command: str, root: Path) -> OurCommand | None:
    """A script's name alone proves nothing: a line is ours if `init` wrote it, or if our engine lies beside it."""
    if (launched := _LAUNCHED.fullmatch(command)) and (folder := _folder_of(launched["path"])):
        script, install = launched["script"], launched["install"] or OWN_COPY
        if install == PLUGIN:
            folder = folder.partition("/")[2]
        elif install != OWN_COPY:
            folder = os.path.expanduser(folder)
        as_written = {command_line(setup, folder, script, install) for setup in SETUPS.values()}
        return OurCommand(script, folder, command in as_written, install)
    if (launched := _LAUNCHED_EARLIER.fullmatch(command)) and (folder := _folder_of(launched["path"])):
        script = launched["script"]
        is_quoted = launched["path"] == shlex.quote(f"{folder}/{script}.py")
        is_as_written = is_quoted and bool(_EARLIER_PROGRAM.fullmatch(launched["program"]))
        return OurCommand(script, folder, is_as_written, is_earlier_form=True)
    named = _NAMES_A_SCRIPT.search(command)
    if named and _is_beside_engine(named[0], root):
        return OurCommand(named["script"], is_safe_to_run=bool(_ONLY_RUNS_IT.fullmatch(command)))
    return None


def _folder_of(quoted_path: str) -> str:
    """Empty unless that is one word to a shell."""
    try:
        (path,) = shlex.split(quoted_path)
    except ValueError:
        return ""
    return path.rpartition("/")[0]


def _is_beside_engine(words: str, root: Path) -> bool:
    written = re.sub(r"^\$\{?\w*PROJECT_DIR\}?", "", words.rpartition("/")[0])
    folders = [root / written.lstrip("/")]
    if written.startswith(("/", "~")):
        folders.append(Path(written).expanduser())
    return any((folder / "agent_hooks/__init__.py").is_file() for folder in folders)


def is_mentioned_in(text: str) -> bool:
    """For a settings file that no longer parses."""
    return LAUNCHER in text and bool(re.search(rf"{_LAUNCHER}'? {_SCRIPT}|\.py'?{_FLAG}", text))
