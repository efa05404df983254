"""What `history` and `undo` share: finding a timeline, even a deleted project's, and reading the user's paths."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..history.commands import command_line, undo_line
from ..history.history import History
from ..history.points import Point
from ..history.recording import record_present
from ..history.store import Timeline, why_never_kept
from ..project.config import FILE_NAME, Config
from ..project.project import Project
from ..support.errors import HookError
from ..support.masking import printable
from ..support.paths import is_under, join, real, relative_to, within
from ..worktree.checkout import Checkout

_WAIT_SECONDS = 30


@dataclass
class Found:
    checkout: Checkout
    timeline: Timeline

    @property
    def root(self) -> str:
        return self.checkout.root

    @contextlib.contextmanager
    def caught_up(self, only_reads: bool) -> Iterator[History]:
        """With what has changed since the last hook."""
        with History(self.checkout, self.timeline, _WAIT_SECONDS, only_reads) as history:
            record_present(history)
            history.save()
            yield history

    def relative(self, text: str) -> str:
        """A path starts where the user stands, or at the project's root if that is elsewhere."""
        here = current_folder()
        folder, name = os.path.split(os.path.normpath(join(here if within(here, self.root) else self.root, text)))
        # A link is itself the file, so only the way to it is resolved, and only until it has reached the project.
        forms = (join(folder, name), join(real(folder), name), real(join(folder, name)))
        path = next((form for form in forms if within(form, self.root)), None)
        if path is None or not text:
            raise HookError(f"{text or 'an empty path'} is outside the project, {self.root}")
        return relative_to(path, self.root)

    def require_known(self, history: History, path: str) -> None:
        paths = {*history.latest.entries.paths(), *(path for point in history.points() for path in point.changes)}
        if path and not os.path.lexists(f"{self.root}/{path}") and not any(is_under(known, [path]) for known in paths):
            raise HookError(
                f"there is no {path}, and history has never seen one; `{self.command('history')}` lists changes"
            )

    def point(self, points: list[Point], text: str) -> Point:
        point = next((point for point in points if str(point.id) == text.strip()), None)
        if point is None:
            earlier = [point.id for point in points if text.isdecimal() and point.id < int(text) < points[-1].id]
            hint = f"they run from {points[0].id} to {points[-1].id}" if points else "there are none"
            hint = f"it gave way to the size bound, and the one before it is {earlier[-1]}" if earlier else hint
            raise HookError(f"there is no point {text}; {hint}. `{self.command('history')}` lists them")
        return point

    def command(self, *arguments: str) -> str:
        return command_line(self.root, current_folder() == self.root, *arguments)

    def undo_command(self, paths: list[str], to: int) -> str:
        return undo_line(self.root, current_folder() == self.root, paths, to)


def current_folder() -> str:
    try:
        return real(os.getcwd())
    except FileNotFoundError:  # the shell still stands in a folder that has been deleted
        return real(os.environ.get("PWD", "/"))


def find(start: Path) -> Found | None:
    """The nearest folder with a history, up to the top of the project that holds `start`."""
    for folder in (start, *start.parents):
        project = Project(folder)
        if timeline := Timeline.find(project, project.root):
            timeline.store.require_known_format()
            return Found(Checkout(_with_some_config(project), project.root), timeline)
        if any(os.path.lexists(folder / mark) for mark in (".git", FILE_NAME)):
            break
    return None


def why_none(start: Path) -> str:
    project = _with_some_config(Project(start))
    if not project.config.history.is_on:
        return f'history is off: {FILE_NAME} says "history": false'
    return f"{start} has no history: {why_never_kept(project.root) or 'no session has run there with the hooks on'}"


def _with_some_config(project: Project) -> Project:
    """The config may be among what was damaged."""
    try:
        return Project(project.root, config=project.config)
    except HookError as error:
        print(f"agent-hooks: {printable(str(error))}. Going on with the defaults.", file=sys.stderr)
        return Project(project.root, config=Config({}))


def local_time(moment: float) -> str:
    is_today = time.localtime(moment)[:3] == time.localtime()[:3]
    return time.strftime("%H:%M:%S" if is_today else "%b %d %H:%M", time.localtime(moment))
