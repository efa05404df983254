"""`uninstall`: takes the hooks out, keeping the config and the logs."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from ..hosts import HOSTS
from ..install.installer import plan_uninstall
from ..install.user_installer import plan_user_uninstall, user_setups_with_our_entries
from ..project.state import State
from . import changes
from .terminal import Report

display = changes.display


def report(root: Path, args: Namespace) -> Report:
    if args.user:
        return changes.carry_out(plan_user_uninstall(args.force), args.dry_run, is_user_wide=True)
    done = changes.carry_out(plan_uninstall(root, args.force), args.dry_run)
    if not done["changes"] and user_setups_with_our_entries():
        done["notes"].append("It is installed for all of your repos; `uninstall --user` takes that out.")
    if not args.dry_run:
        state = State(root.as_posix())
        for host in HOSTS:
            state.remove_settings_backup(host)
    return done
