"""The command line that a host's settings run for each hook."""

from __future__ import annotations

import re
import shlex

from ..hosts import HOSTS, Host
from ..layout import LAUNCHER, SCRIPTS

# It also fits the raw text of a settings file, where a quote after the script's name is escaped.
_OURS = re.compile(rf"""\b({"|".join(SCRIPTS)})\.py['"\\]* --host[ =]({"|".join(HOSTS)})(?![\w.:-])""")


def command_line(host: Host, folder: str, script: str) -> str:
    """It holds no path of this machine, so the settings can be committed.

    It looks for the launcher from the start folder upwards, then in the main checkout, for a worktree that lacks it.
    Failing that it exits 0 with a notice: most other exit codes lock some host's session.
    """
    start = f"${{{host.project_variable}:-.}}" if host.project_variable else "."
    notice = host.launch_failure.replace('"', '\\"')
    program = (
        f'off() {{ m="agent-hooks is off: $1"; echo "$m" >&2; printf "{notice}" "$m"; exit 0; }}; '
        f"l=${{0%/*}}/{LAUNCHER}; d={start}; i=0; "
        'until [ -f "$d/$l" ] || [ $((i+=1)) -gt 30 ]; do d=$d/..; done; '
        '[ -f "$d/$l" ] || d=$(git rev-parse --git-common-dir 2>/dev/null)/..; '
        '[ -f "$d/$l" ] || off "its folder is missing"; . "$d/$l"'
    )
    return f"sh -c '{program}' {shlex.quote(f'{folder}/{script}.py')} --host {host.name}"


def script_of(command: str) -> str:
    """The script of ours that a command line runs, through the launcher or not; "" for anyone else's hook."""
    found = _OURS.search(command)
    return found[1] if found else ""


def folder_of(command: str) -> str:
    """Where a command line that `command_line` made looks for the hooks; "" for any other."""
    if not (script_of(command) and command.startswith("sh -c 'off()")):
        return ""
    return shlex.split(command)[3].rpartition("/")[0]
