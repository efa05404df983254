"""`trust`: lets a user-wide or plugin install use this repo's config, and run its checks and plugins."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from ..checks.chosen import checks_of
from ..project.project import Project
from ..project.untrusted import restrained
from ..support.masking import excerpt, listing
from .terminal import Report, show


def report(root: Path, args: Namespace) -> Report:
    project = Project(root)
    trust = project.trust
    about = {"repo": trust.main_checkout, "was_trusted": trust.was_given}
    if args.revoke:
        trust.revoke()
        return {**about, "trusted": False}
    config = project.config
    trust.give(config.layers)
    return {
        **about,
        "trusted": True,
        "files": [version.name for version in trust.versions(config.layers) if version.exists],
        "checks": [excerpt(check.command, 300) for check in checks_of(config, project.root)],
        "formatters": [excerpt(formatter.command, 300) for formatter in config.formatters],
        "plugins": [project.display(path) for path in config.plugins],
        "keys": restrained(config.layers, may_run=False).waiting,
    }


def display(report: Report) -> None:
    repo = report["repo"]
    if not report["trusted"]:
        show(f"{repo} is no longer trusted." if report["was_trusted"] else f"{repo} was not trusted.")
        return
    show(f"Trusted {repo}, with its worktrees.")
    for label, key in (("check", "checks"), ("format", "formatters"), ("plugin", "plugins")):
        for text in report[key]:
            show(text, f"  {label}", width=9)
    if others := [key for key in report["keys"] if key not in ("checks", "format", "plugins")]:
        show(listing(others, 20), "  config", width=9)
    what_waits = "A config file"
    if report["files"]:
        what_waits = f"This covers {listing(report['files'], 20)} as of now; a change"
    show(f"{what_waits} will wait until you run this again. `trust --revoke` takes it back.")
