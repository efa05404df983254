"""`init`: installs the hooks into a repo or for the user, or upgrades them."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from ..hosts.setup import SETUPS, USER_SETUPS
from ..install.installer import is_in_use, plan_install
from ..install.user_installer import plan_user_install
from . import changes
from .terminal import Report, show


def report(root: Path, args: Namespace) -> Report:
    if args.user:
        installation = plan_user_install(args.host, args.force, args.watch)
    else:
        installation = plan_install(root, args.host, args.dir, args.force, args.watch)
    done = changes.carry_out(installation, args.dry_run, args.user)
    for setup in (USER_SETUPS if args.user else SETUPS).values():
        if setup in installation.setups or is_in_use(setup, root):
            done["notes"] += [f"{caution.message}. {caution.fix}" for caution in setup.cautions(root.as_posix())]
    hosts = [setup.host.name for setup in installation.setups]
    return {**done, "hosts": hosts, "next_steps": installation.next_steps}


def display(report: Report) -> None:
    changes.display(report)
    if not report["dry_run"]:
        show("\nLeft to do:")
        for step in report["next_steps"]:
            show(step, "-", width=1)
