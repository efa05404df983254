"""Plans an install into a repo, an upgrade or an uninstall. Nothing is changed until the plan is applied."""

from __future__ import annotations

import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from ..hosts import DEFAULT_HOST
from ..hosts.setup import SETUPS, Setup
from ..project.config import FILE_NAME
from ..project.layout import DEFAULT_FOLDER, MANIFEST
from ..project.state import STATE_FOLDER, State
from ..support.errors import HookError
from .copies import InstalledCopy
from .plan import Plan
from .registering import register, unregister
from .settings import Settings, setups_with_our_entries
from .starter import starter_config
from .watch_mode import plan_watching


@dataclass
class Installation:
    plan: Plan
    folders: list[str]  # of the hooks, old and new
    setups: list[Setup]
    next_steps: list[str] = field(default_factory=list)


def plan_install(
    root: Path, host_names: list[str], folder: str | None, force: bool = False, watch: bool = False
) -> Installation:
    if root == Path.home().resolve():
        raise HookError("that is your home folder; name a repo, or use --user for all of them")
    setups = setups_to_install(SETUPS, setups_with_our_entries(root), host_names, root)
    all_settings = [Settings.read(setup, root) for setup in setups]
    earlier = list(dict.fromkeys(found for settings in all_settings for found in settings.folders()))
    folder = _checked_folder(root, folder or next(iter(earlier), DEFAULT_FOLDER))
    plan = Plan(root, force)
    InstalledCopy(root, folder).plan_install(plan)
    for settings in all_settings:
        if not settings.folders() and settings.content is not None:
            plan.backups[settings.setup.host.name] = settings.content
        register(plan, settings, folder)
    for old in earlier:
        if old != folder:
            InstalledCopy(root, _checked_folder(root, old)).plan_uninstall(plan)
    if plan.current(FILE_NAME) is None:
        plan.set(FILE_NAME, starter_config(root, folder, plan))
    if watch:
        plan_watching(plan, FILE_NAME)
    steps = [f"{setup.host.name}: {step}" for setup in setups for step in setup.next_steps]
    steps.append(f"Commit {folder}/, {FILE_NAME} and the settings, so that teammates and worktrees get them.")
    steps.append(f"See that the hooks are live: python3 {shlex.quote(f'{folder}/agent-hooks')} doctor")
    return Installation(plan, [folder, *earlier], setups, steps)


def is_in_use(setup: Setup, root: Path) -> bool:
    signs_of_use = (folder / sign for folder in (root, Path.home()) for sign in setup.signs_of_use)
    return any(sign.exists() for sign in signs_of_use) or bool(shutil.which(setup.program))


def setups_to_install(by_host: dict[str, Setup], installed: list[Setup], named: list[str], root: Path) -> list[Setup]:
    """The hosts that have the hooks, and those that are named. With none of either, the hosts in use."""
    if chosen := [*installed, *(by_host[name] for name in named)]:
        return list(dict.fromkeys(chosen))
    return [setup for setup in by_host.values() if is_in_use(setup, root)] or [by_host[DEFAULT_HOST.name]]


def _checked_folder(root: Path, folder: str) -> str:
    path = (root / folder).resolve()
    if root not in path.parents or path.relative_to(root).parts[0] in (".git", STATE_FOLDER):
        raise HookError(f"--dir must be a folder of its own inside the repo, not {folder}")
    return path.relative_to(root).as_posix()


def plan_uninstall(root: Path, force: bool = False) -> Installation:
    plan, setups = Plan(root, force), setups_with_our_entries(root)
    usual = root / DEFAULT_FOLDER
    # An earlier uninstall may have left edited files there, with no manifest; --force takes those too.
    folders = [DEFAULT_FOLDER] if (usual / MANIFEST).exists() or (force and usual.exists()) else []
    for setup in setups:
        settings = Settings.read(setup, root)
        if settings.folders():
            folders += settings.folders()
            unregister(plan, settings, State(root.as_posix()).settings_backup(setup.host.name))
    for folder in dict.fromkeys(folders):
        InstalledCopy(root, _checked_folder(root, folder)).plan_uninstall(plan)
    plan.notes.append(f"Kept {FILE_NAME} and the logs." if folders else "agent-hooks is not installed here.")
    return Installation(plan, folders, setups)
