"""Plans an install, an upgrade or an uninstall. Nothing is changed until the plan is applied."""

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
from .settings import Settings, setups_with_our_entries
from .starter import starter_config


@dataclass
class Installation:
    plan: Plan
    folders: list[str]  # of the hooks, old and new
    setups: list[Setup]
    next_steps: list[str] = field(default_factory=list)


def plan_install(root: Path, host_names: list[str], folder: str | None, force: bool = False) -> Installation:
    if root == Path.home().resolve():
        raise HookError("that is your home folder; name a repo")
    chosen = [*setups_with_our_entries(root), *(SETUPS[name] for name in host_names)]
    setups = list(dict.fromkeys(chosen)) or _setups_in_use(root)
    all_settings = [Settings.read(setup, root) for setup in setups]
    earlier = list(dict.fromkeys(found for settings in all_settings for found in settings.folders()))
    folder = _checked_folder(root, folder or next(iter(earlier), DEFAULT_FOLDER))
    plan = Plan(root, force)
    InstalledCopy(root, folder).plan_install(plan)
    for settings in all_settings:
        _register(plan, settings, folder)
    for old in earlier:
        if old != folder:
            InstalledCopy(root, _checked_folder(root, old)).plan_uninstall(plan)
    if plan.current(FILE_NAME) is None:
        plan.set(FILE_NAME, starter_config(root, folder, plan))
    steps = [f"{setup.host.name}: {step}" for setup in setups for step in setup.next_steps]
    steps.append(f"Commit {folder}/, {FILE_NAME} and the settings, so that teammates and worktrees get them.")
    steps.append(f"See that the hooks are live: python3 {shlex.quote(f'{folder}/agent-hooks')} doctor")
    return Installation(plan, [folder, *earlier], setups, steps)


def _register(plan: Plan, settings: Settings, folder: str) -> None:
    setup, is_upgrade = settings.setup, bool(settings.folders())
    if not is_upgrade and settings.content is not None:
        plan.backups[setup.host.name] = settings.content
    settings.add_ours(folder, keeps_earlier_lines=bool(setup.after_change) and not plan.force)
    plan.set(settings.name, settings.rendered())
    if is_upgrade and settings.name in plan.contents and setup.after_change:
        plan.notes.append(f"This changes {settings.name}. {setup.after_change}")
    if any(command.is_earlier_form and command.folder for command in settings.ours().values()):
        plan.notes.append(
            f"Kept the long command lines in {settings.name}: they work, and a changed one must be trusted again. "
            "`init --force` writes the short ones."
        )
    plan.notes += [f"Mend this, or the host may drop every hook: {mistake}." for mistake in settings.mistakes()]


def is_in_use(setup: Setup, root: Path) -> bool:
    signs = (folder / sign for folder in (root, Path.home()) for sign in setup.signs)
    return any(sign.exists() for sign in signs) or bool(shutil.which(setup.program))


def _setups_in_use(root: Path) -> list[Setup]:
    return [setup for setup in SETUPS.values() if is_in_use(setup, root)] or [SETUPS[DEFAULT_HOST.name]]


def _checked_folder(root: Path, folder: str) -> str:
    path = (root / folder).resolve()
    if root not in path.parents or path.relative_to(root).parts[0] in (".git", STATE_FOLDER):
        raise HookError(f"--dir must be a folder of its own inside the repo, not {folder}")
    return path.relative_to(root).as_posix()


def plan_uninstall(root: Path, force: bool = False) -> Installation:
    plan, setups = Plan(root, force), setups_with_our_entries(root)
    sign = root / DEFAULT_FOLDER / ("" if force else MANIFEST)  # an earlier uninstall may have left edited files
    folders = [DEFAULT_FOLDER] if sign.exists() else []
    for setup in setups:
        settings = Settings.read(setup, root)
        if settings.folders():
            folders += settings.folders()
            plan.set(settings.name, _without_ours(settings))
    for folder in dict.fromkeys(folders):
        InstalledCopy(root, _checked_folder(root, folder)).plan_uninstall(plan)
    plan.notes.append(f"Kept {FILE_NAME} and the logs." if folders else "agent-hooks is not installed here.")
    return Installation(plan, folders, setups)


def _without_ours(settings: Settings) -> bytes | None:
    """None removes a file that held nothing else."""
    setup, root = settings.setup, settings.root
    settings.remove_ours()
    backup = State(root.as_posix()).settings_backup(setup.host.name)
    if backup is not None and _holds_the_same(backup, settings):
        return backup  # down to the user's own spacing
    if not any(settings.users_part().values()) and not (root / settings.name).is_symlink():
        return None
    settings.drop_empty_table()
    return settings.rendered()


def _holds_the_same(backup: bytes, settings: Settings) -> bool:
    try:
        return Settings(settings.setup, settings.root, backup).users_part() == settings.users_part()
    except HookError:
        return False  # a damaged backup is no reason to keep the hooks
