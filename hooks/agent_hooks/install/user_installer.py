"""Plans the install for all of a user's repos, and its removal. Its files go by their absolute paths."""

from __future__ import annotations

from pathlib import Path

from ..hosts.setup import USER_SETUPS, Setup
from ..project.invocation import invocation
from ..project.layers import user_config_path
from ..project.layout import MANIFEST, USER_MARK, USER_WIDE, user_copy_folder
from ..support.errors import HookError
from ..support.paths import within
from .copies import InstalledCopy
from .installer import Installation, setups_to_install
from .plan import Plan
from .registering import register, unregister
from .settings import Settings, has_our_entries
from .user_record import UserRecord
from .watch_mode import plan_watching, with_watch_mode

_SIGNS_OF_A_COPY = (USER_MARK, MANIFEST)


def user_setups_with_our_entries() -> list[Setup]:
    return [
        setup
        for setup in USER_SETUPS.values()
        if has_our_entries(setup, Path.home(), setup.host.user_settings_path(), USER_WIDE)
    ]


def plan_user_install(host_names: list[str], force: bool = False, watch: bool = False) -> Installation:
    folder, plan = user_copy_folder(), Plan(Path.home(), force)
    if Path(folder, ".git").exists():
        raise HookError(f"{folder} is a git checkout; move it away, or set XDG_DATA_HOME")
    setups = setups_to_install(USER_SETUPS, user_setups_with_our_entries(), host_names, Path.home())
    all_settings = [_read(setup) for setup in setups]
    earlier = [found for found in _copies_named_in(all_settings) if Path(found).resolve() != Path(folder).resolve()]
    record = UserRecord.read([*earlier, folder], plan)
    InstalledCopy(plan.root, folder).plan_install(plan)
    for settings in all_settings:
        if not settings.folders():
            record.keep_original(settings.name, settings.content)
        register(plan, settings, folder)
    if watch:
        plan_watching(plan, user_config_path())
        if user_config_path() in plan.contents:
            record.keep_original(user_config_path(), plan.current(user_config_path()))
    _plan_removing(plan, earlier, record)
    record.plan_saving(plan, folder)
    return Installation(plan, [folder, *earlier], setups, _next_steps(setups, folder))


def _next_steps(setups: list[Setup], folder: str) -> list[str]:
    command = invocation(folder=folder)
    return [
        *(f"{setup.host.name}: {step}" for setup in setups for step in setup.user_next_steps),
        f"See that the hooks are live: {command} doctor --user",
        "The guards serve every repo. A repo's checks, notes and plugins wait until you trust it.\n"
        f"In each repo that you trust, run: {command} trust",
    ]


def plan_user_uninstall(force: bool = False) -> Installation:
    plan, setups = Plan(Path.home(), force), user_setups_with_our_entries()
    all_settings = [_read(setup) for setup in setups]
    usual = [user_copy_folder()] if any(Path(user_copy_folder(), name).exists() for name in _SIGNS_OF_A_COPY) else []
    folders = list(dict.fromkeys([*usual, *_copies_named_in(all_settings)]))
    record = UserRecord.read(folders, plan)
    for settings in all_settings:
        unregister(plan, settings, record.original(settings.name))
    _plan_end_of_watching(plan, record)
    _plan_removing(plan, folders, record)
    plan.notes.append(
        "Kept the logs, the history and the list of trusted repos."
        if plan.contents
        else "There is no user-wide install."
    )
    plan.notes += [
        f"The plugin {plugin.id} stays; `{setup.program} plugin remove {plugin.id}` takes it out."
        for setup in USER_SETUPS.values()
        for plugin in setup.plugins(plan.root.as_posix())
    ]
    return Installation(plan, folders, setups)


def _plan_end_of_watching(plan: Plan, record: UserRecord) -> None:
    """The user's config also applies to each repo's own copy, which would go on stopping nothing."""
    name = user_config_path()
    if name not in record.originals or plan.current(name) is None:
        return
    if plan.current(name) == with_watch_mode(plan, name, record.original(name)):
        plan.set(name, record.original(name))
    else:
        plan.notes.append(f'Kept {name}, which you have edited. Its "mode" applies to a repo\'s own copy too.')


def _plan_removing(plan: Plan, copies: list[str], record: UserRecord) -> None:
    for folder in copies:
        InstalledCopy(plan.root, folder).plan_uninstall(plan)
        plan.set(f"{folder}/{USER_MARK}", None)
    ours = [*copies, user_copy_folder()]
    plan.may_prune = lambda folder: folder in record.made_folders or any(within(folder, copy) for copy in ours)


def _read(setup: Setup) -> Settings:
    return Settings.read(setup, Path.home(), setup.host.user_settings_path(), USER_WIDE)


def _copies_named_in(all_settings: list[Settings]) -> list[str]:
    """A line written by hand may name a checkout, which is not ours to remove."""
    named = dict.fromkeys(folder for settings in all_settings for folder in settings.folders())
    return [folder for folder in named if Path(folder, USER_MARK).exists()]
