"""What `history` and `undo` share: finding a timeline, even a deleted project's, and reading the user's paths."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..history.history import History
from ..history.points import Point
from ..history.recording import record_present
from ..history.store import Timeline, why_never_kept
from ..history.undo_command import undo_line
from ..project.config import FILE_NAME, Config
from ..project.invocation import command_for
from ..project.project import Project
from ..support.errors import HookError
from ..support.masking import printable
from ..support.paths import is_under, join, real, relative_to, within
from ..worktree.checkout import Checkout

LOCK_WAIT_SECONDS = 30


@dataclass
class ProjectHistory:
    checkout: Checkout
    timeline: Timeline

    @property
    def root(self) -> str:
        return self.checkout.root

    @contextlib.contextmanager
    def caught_up(self, only_reads: bool) -> Iterator[History]:
        """The open history, with a point for what has changed since the last hook."""
        with History(self.checkout, self.timeline, LOCK_WAIT_SECONDS, only_reads) as history:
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
            hint = _about_missing_point(points, text)
            raise HookError(f"there is no point {text}; {hint}. `{self.command('history')}` lists them")
        return point

    def command(self, *arguments: str) -> str:
        return command_for(self.root, current_folder() == self.root, *arguments)

    def undo_command(self, paths: list[str], to: int) -> str:
        return undo_line(self.root, current_folder() == self.root, paths, to)


def _about_missing_point(points: list[Point], text: str) -> str:
    if not points:
        return "there are none"
    if text.isdecimal() and points[0].id < int(text) < points[-1].id:
        before = max(point.id for point in points if point.id < int(text))
        return f"it gave way to the size bound, and the one before it is {before}"
    return f"they run from {points[0].id} to {points[-1].id}"


def current_folder() -> str:
    try:
        return real(os.getcwd())
    except FileNotFoundError:  # the shell still stands in a folder that has been deleted
        return real(os.environ.get("PWD", "/"))


def find(start: Path) -> ProjectHistory | None:
    """The nearest folder with a history, up to the top of the project that holds `start`."""
    for folder in (start, *start.parents):
        project = Project(folder)
        if timeline := Timeline.find(project, project.root):
            timeline.store.require_known_format()
            return ProjectHistory(Checkout(_with_config_or_defaults(project), project.root), timeline)
        if any(os.path.lexists(folder / mark) for mark in (".git", FILE_NAME)):
            break
    return None


def why_none(start: Path) -> str:
    project = _with_config_or_defaults(Project(start))
    if not project.config.history.is_on:
        return f'history is off: {FILE_NAME} says "history": false'
    return f"{start} has no history: {why_never_kept(project.root) or 'no session has run there with the hooks on'}"


def _with_config_or_defaults(project: Project) -> Project:
    """Undo must work even where the config is among what the agent has damaged."""
    try:
        return Project(project.root, config=project.config)
    except HookError as error:
        print(f"agent-hooks: {printable(str(error))}. Going on with the defaults.", file=sys.stderr)
        return Project(project.root, config=Config({}))
