"""How a person or an agent starts the `agent-hooks` command. Only a pip install has it on PATH."""

from __future__ import annotations

import os

from ..support import shell_words
from ..support.paths import home, real, relative_to, within
from .layout import HOOKS_FOLDER


def invocation(root: str = "", folder: str = HOOKS_FOLDER) -> str:
    """For the hooks in `folder`, by default the running ones. With a `root`, it is to be typed there."""
    script = f"{folder}/agent-hooks"
    if folder == HOOKS_FOLDER and not os.path.isfile(script):
        return "agent-hooks"
    if root and within(script, root):
        return f"python3 {shell_words.joined(relative_to(script, root))}"
    for home_folder in (home(), real(home())):
        if within(script, home_folder):
            return f"python3 ~/{shell_words.joined(relative_to(script, home_folder))}"
    return f"python3 {shell_words.joined(script)}"


def command_for(root: str, is_run_there: bool, *arguments: str) -> str:
    """A subcommand that takes `--repo`, for the checkout at `root`."""
    if is_run_there:
        return f"{invocation(root)} {shell_words.joined(*arguments)}"
    return f"{invocation()} {shell_words.joined(*arguments, '--repo', root)}"
