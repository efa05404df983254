"""The command line that a host's settings run for each hook, and how to know one of ours."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from ..hosts import HOSTS
from ..hosts.setup import SETUPS, Setup
from ..project.layout import LAUNCHER, SCRIPTS

_SCRIPT = rf"(?P<script>{'|'.join(SCRIPTS)})\.py"
_FLAG = rf" --host[ =](?:{'|'.join(HOSTS)})"
_LAUNCHED = re.compile(rf"sh -c 'off\(\) [^']*{re.escape(LAUNCHER)}[^']*' (?P<path>'.*/|[^\s']*/){_SCRIPT}'?{_FLAG}")
_NAMES_A_SCRIPT = re.compile(rf"""(?:[^\s"';&|)]*/)?(?<![\w-]){_SCRIPT}["']?{_FLAG}(?![\w.:-])""")
_ONLY_RUNS_IT = re.compile(
    rf"""\S*python[\d.]*(?: -\w+)* (?:\$\(git rev-parse --show-toplevel\)|[^\s;&|`()])+{_FLAG}"""
)


@dataclass(frozen=True)
class OurCommand:
    script: str
    folder: str = ""  # of the hooks, if `init` wrote the line; a line written by hand is the user's to change
    is_safe_to_run: bool = True  # it starts our script, and does nothing else


def command_line(setup: Setup, folder: str, script: str) -> str:
    """It holds no path of this machine, so the settings can be committed.

    It looks for the launcher from the start folder upwards, then in the main checkout, for a worktree that lacks it.
    Failing that it exits 0 with a notice: most other exit codes lock some host's session.
    """
    return _line(setup, folder, script, avoids_variables=setup.fills_in_variables)


def _line(setup: Setup, folder: str, script: str, avoids_variables: bool) -> str:
    notice = setup.launch_failure.replace('"', '\\"')
    program = _without_variables(notice) if avoids_variables else _usual(notice, setup.host.project_variable)
    return f"sh -c '{program}' {shlex.quote(f'{folder}/{script}.py')} --host {setup.host.name}"


def _usual(notice: str, project_variable: str) -> str:
    start = f"${{{project_variable}:-.}}" if project_variable else "."
    return (
        f'off() {{ m="agent-hooks is off: $1"; echo "$m" >&2; printf "{notice}" "$m"; exit 0; }}; '
        f"l=${{0%/*}}/{LAUNCHER}; d={start}; i=0; "
        'until [ -f "$d/$l" ] || [ $((i+=1)) -gt 30 ]; do d=$d/..; done; '
        '[ -f "$d/$l" ] || d=$(git rev-parse --git-common-dir 2>/dev/null)/..; '
        '[ -f "$d/$l" ] || off "its folder is missing"; . "$d/$l"'
    )


def _without_variables(notice: str) -> str:
    """The same, reading no variable by name. It starts from the folder that the host runs it in."""
    launcher = f"${{0%/*}}/{LAUNCHER}"
    return (
        f'off() {{ set -- "agent-hooks is off: $1"; echo "$1" >&2; printf "{notice}" "$1"; exit 0; }}; '
        f'up() {{ [ -f "$1/{launcher}" ] && cd -P "$1" || {{ [ ${{#1}} -lt 90 ] && up "$1/.."; }}; }}; '
        'up . || up "$(git rev-parse --git-common-dir 2>/dev/null)/.." || off "its folder is missing"; '
        f'd=.; . "./{launcher}"'
    )


def recognise(command: str, root: Path) -> OurCommand | None:
    """A script's name alone proves nothing: a line is ours if `init` wrote it, or if our engine lies beside it."""
    if launched := _LAUNCHED.fullmatch(command):
        _, _, _, path, *_ = shlex.split(command)
        script, folder = launched["script"], path.rpartition("/")[0]
        as_written = {_line(setup, folder, script, form) for setup in SETUPS.values() for form in (False, True)}
        return OurCommand(script, folder, is_safe_to_run=command in as_written)
    named = _NAMES_A_SCRIPT.search(command)
    if named and _is_beside_engine(named[0], root):
        return OurCommand(named["script"], is_safe_to_run=bool(_ONLY_RUNS_IT.fullmatch(command)))
    return None


def _is_beside_engine(words: str, root: Path) -> bool:
    written = re.sub(r"^\$\{?\w*PROJECT_DIR\}?", "", words.rpartition("/")[0])
    folders = (
        [Path(written).expanduser(), root / written.lstrip("/")] if written.startswith(("/", "~")) else [root / written]
    )
    return any((folder / "agent_hooks/__init__.py").is_file() for folder in folders)


def is_mentioned_in(text: str) -> bool:
    """For a settings file that no longer parses."""
    return LAUNCHER in text and bool(re.search(rf"""{_SCRIPT}'?{_FLAG}""", text))
