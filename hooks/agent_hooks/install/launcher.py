"""The command lines that a host's settings run for each hook.

Each starts the launcher. Failing that it prints a notice and exits 0: most other exit codes lock some host's session.
"""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from ..hosts import DEFAULT_HOST
from ..hosts.setup import Setup
from ..project.layout import LAUNCHER, OWN_COPY, PLUGIN, WINDOWS_LAUNCHER

LONGEST_LINE = 199
_MAIN_CHECKOUT = '"$(git rev-parse --git-common-dir)/.."'
_MAIN_CHECKOUT_IN_BRIEF = '"$(cut -c9- .git)/../../.."'  # a worktree's .git says "gitdir: MAIN/.git/worktrees/NAME"
_CANNOT_START = "agent-hooks could not start"


def command_line(setup: Setup, folder: str, script: str, install: str = OWN_COPY) -> str:
    """`folder` holds the launcher. It is relative to the repo or the plugin, or absolute for a user-wide install."""
    if install == OWN_COPY:
        lines = list(_lines_for_a_repo(setup, folder, script))
        return next((line for line in lines if len(line) <= LONGEST_LINE), lines[0])
    if install == PLUGIN:
        launcher = f'"${{{setup.plugin_variable}}}/{folder}/{LAUNCHER}"'
    else:
        home, rest = _split_at_home(folder)
        launcher = home + _quoted(f"{rest}/{LAUNCHER}")
    notice = _notice(setup, script, _CANNOT_START)
    # Not `sh`, which a relative entry in PATH would let the repo supply.
    return f"/bin/sh {launcher} {script} {setup.host.name} --install {install} || echo {notice}"


def _lines_for_a_repo(setup: Setup, folder: str, script: str) -> Iterator[str]:
    """The same line in ever fewer characters. It holds no path of this machine, so the settings can be committed."""
    launcher = "$0" if re.fullmatch(r"[\w.][\w./-]*", folder) else '"./$0"'
    # The agent may have moved into a nested repo, whose launcher must not run.
    variable = "" if setup.fills_in_variables else setup.host.project_variable
    start = f'cd "${variable}"; ' if variable else ""
    if setup.runs_hooks_in_subfolders:
        search = f"until [ -f {launcher} -o -e .git -o . -ef / ]; do cd -P ..; done; "
        search += f"[ -f {launcher} ] || cd {_MAIN_CHECKOUT_IN_BRIEF}"
    else:
        search = f"[ -f {launcher} ] || cd {_MAIN_CHECKOUT}"
    host = "" if setup.host.name == DEFAULT_HOST.name else f" {setup.host.name}"
    arguments = f"{_quoted(f'{folder}/{LAUNCHER}')} {script}{host}"
    spaced = f"{start}sh -c '{search}; . {launcher}' {{}} || echo {{}}"
    tight = spaced.replace("; ", ";").replace(" || ", "||")
    for form, message in ((spaced, "{} is missing"), (spaced, "no {}"), (tight, "no {}")):
        yield form.format(arguments, _notice(setup, script, message.format(_plain(folder))))


def powershell_line(setup: Setup, folder: str, script: str, install: str = OWN_COPY) -> str:
    """It keeps to what Windows PowerShell 5.1 has, which lacks `||`."""
    start, flags, message = "", f" --install {install}", _CANNOT_START
    if install == OWN_COPY:
        start = f"$l={_in_single_quotes(f'./{folder}/{WINDOWS_LAUNCHER}')}; "
        start += f"if (!(Test-Path $l)) {{cd {_MAIN_CHECKOUT}}}; "
        launcher, flags, message = "$l", "", f"cannot run {_plain(folder)}"
    elif install == PLUGIN:
        launcher = f'"$env:{setup.plugin_variable}/{folder}/{WINDOWS_LAUNCHER}"'
    else:
        launcher = _in_single_quotes(f"{''.join(_split_at_home(folder))}/{WINDOWS_LAUNCHER}")
    return f"{start}try {{& {launcher} {script} {setup.host.name}{flags}}} catch {{{_notice(setup, script, message)}}}"


def _notice(setup: Setup, script: str, message: str) -> str:
    return f"'{json.dumps(setup.notice(script, message), separators=(',', ':'), ensure_ascii=False)}'"


def _split_at_home(folder: str) -> tuple[str, str]:
    """With `~`, settings that are shared between machines work on each."""
    path, home = Path(folder), Path.home()
    return ("~/", path.relative_to(home).as_posix()) if home in path.parents else ("", folder)


def _quoted(path: str) -> str:
    """A name never follows a `$`, since a host may fill in variables before any shell sees the quotes."""
    return shlex.quote(path).replace("$", "$''")


def _in_single_quotes(text: str) -> str:
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"  # PowerShell takes curly quotes too


def _plain(folder: str) -> str:
    """Fit to stand in JSON, in quotes."""
    return re.sub(r"[^\w./ -]", "?", folder)
