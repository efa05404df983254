"""Plans the change to one host's settings, for a repo's copy and for the user-wide one alike."""

from __future__ import annotations

from ..support.errors import HookError
from .plan import Plan
from .settings import Settings


def register(plan: Plan, settings: Settings, folder: str) -> None:
    setup, is_upgrade = settings.setup, bool(settings.folders())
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


def unregister(plan: Plan, settings: Settings, backup: bytes | None) -> None:
    """`backup` is the file as it was before the first `init`."""
    settings.remove_ours()
    if backup is not None and _holds_the_same(backup, settings):
        plan.set(settings.name, backup)  # down to the user's own spacing
    elif not any(settings.users_part().values()) and not (settings.root / settings.name).is_symlink():
        plan.set(settings.name, None)
    else:
        settings.drop_empty_table()
        plan.set(settings.name, settings.rendered())


def _holds_the_same(backup: bytes, settings: Settings) -> bool:
    try:
        return Settings(settings.setup, settings.root, backup).users_part() == settings.users_part()
    except HookError:
        return False  # a damaged backup is no reason to keep the hooks
