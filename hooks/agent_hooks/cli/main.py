"""The command's arguments, and its one error handler."""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
from pathlib import Path
from typing import Any

from ..hosts import HOSTS
from ..project.layout import DEFAULT_FOLDER, VERSION
from ..project.project import Project, find_root, root_above
from ..support.errors import HookError
from ..support.masking import printable
from ..support.paths import join, real
from . import check, config, doctor, explain, history, init, log, review, trust, undo, uninstall
from .history_access import current_folder

_SUBCOMMANDS = {
    "init": init,
    "uninstall": uninstall,
    "doctor": doctor,
    "trust": trust,
    "config": config,
    "explain": explain,
    "log": log,
    "check": check,
    "review": review,
    "history": history,
    "undo": undo,
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="agent-hooks", description="Lifecycle hooks for coding-agent CLIs.")
    parser.add_argument("--version", action="version", version=f"agent-hooks {VERSION}")
    commands = parser.add_subparsers(dest="action", required=True, metavar="COMMAND")

    def command(name: str, summary: str, repo_flag: str = "repo") -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        optional: dict[str, Any] = {"nargs": "?"} if repo_flag == "repo" else {}
        added.add_argument(repo_flag, metavar="REPO", help="the repo (default: the one you are in)", **optional)
        added.add_argument("--json", action="store_true", help="report as JSON")
        return added

    installing = command("init", "install the hooks into a repo, or upgrade them")
    installing.add_argument(
        "--host", action="append", default=[], choices=HOSTS, help="repeatable (default: those in use)"
    )
    installing.add_argument(
        "--dir", metavar="FOLDER", help=f"where in the repo the hooks go (default: {DEFAULT_FOLDER})"
    )
    installing.add_argument("--watch", action="store_true", help="stop nothing, and log what would have been stopped")
    removing = command("uninstall", "take the hooks out, keeping the config and the logs")
    examining = command("doctor", "prove that the hooks are live; exit 1 if something is broken")
    trusting = command("trust", "let a user-wide or plugin install use this repo's config, checks and plugins")
    trusting.add_argument("--revoke", action="store_true", help="take the trust back")
    command("config", "show each config value in force, and the file that it came from")
    explaining = command("explain", "show how a command or a path is judged, without running anything", "--repo")
    subject = explaining.add_mutually_exclusive_group(required=True)
    subject.add_argument("command", nargs="?", metavar="COMMAND", help="a shell command, quoted as one argument")
    subject.add_argument("--path", metavar="FILE", help="a file that a tool would write")
    explaining.add_argument("--powershell", action="store_true", help="the command is PowerShell")
    explaining.add_argument("--read", action="store_true", help="with --path: judge reading it instead")
    logging = command("log", "show what the hooks did in the last session")
    logging.add_argument("--all", action="store_true", help="every session")
    checking = command("check", "run the project's checks now; exit 1 unless they pass")
    checking.add_argument("--base", metavar="REF", help="only the checks that the changes since this commit concern")
    reviewing = command("review", "list weakened checks and added credentials; exit 1 if there are any")
    reviewing.add_argument("--base", metavar="REF", default="HEAD", help="the commit to compare with (default: HEAD)")
    listing = command("history", "list the points that undo can go back to", "--repo")
    listing.add_argument("path", nargs="?", metavar="PATH", help="only the changes to this file or folder")
    listing.add_argument("--show", metavar="POINT", help="show what changed at a point")
    listing.add_argument("--all", action="store_true", help="every point, not only the latest")
    listing.add_argument("--clear", action="store_true", help="forget all that is kept for this project")
    undoing = command("undo", "take back the agent's latest turn, or go back to a point", "--repo")
    undoing.add_argument("paths", nargs="*", metavar="PATH", help="only these files or folders")
    undoing.add_argument("--to", metavar="POINT", help="a point that `history` lists")
    for scoped in (installing, removing, examining):
        scoped.add_argument("--user", action="store_true", help="the install for all of your repos")
    for replacing in (installing, removing):
        replacing.add_argument("--force", action="store_true", help="also the copied files that were edited")
    for changing in (installing, undoing, removing):
        changing.add_argument("--dry-run", action="store_true", help="show the changes without making them")
    return parser


def _root(args: argparse.Namespace) -> Path:
    if getattr(args, "user", False):
        if args.repo or getattr(args, "dir", None):
            raise HookError("--user is for all of your repos, so it takes neither a REPO nor --dir")
        return Path.home()
    if args.action in ("history", "undo"):
        return Path(_checkout_or_folder(args.repo))
    if args.repo and not os.path.isdir(args.repo):
        raise HookError(f"{args.repo} is not a folder")
    if args.repo and args.action == "init":
        return Path(real(args.repo))
    if args.repo or args.action == "init":
        return Path(root_above(args.repo or "."))
    return Path(find_root())


def _checkout_or_folder(repo: str | None) -> str:
    """Where to look for a history. It need not exist, since the project may have been deleted."""
    here = current_folder()
    if repo:
        return real(join(here, repo))
    root = find_root(cwd=here)
    return here if root == root_above(here) or Project(root).checkout_of(here) else root


def main() -> int:
    args = _parser().parse_args()
    subcommand = _SUBCOMMANDS[args.action]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        report = subcommand.report(_root(args), args)
        if args.json:
            print(json.dumps(report, indent=2))
        else:
            subcommand.display(report)
    except BrokenPipeError:
        return 0
    except (HookError, OSError) as error:
        print(f"agent-hooks: {printable(str(error))}", file=sys.stderr)
        return 1
    return 0 if report.get("ok", True) else 1
