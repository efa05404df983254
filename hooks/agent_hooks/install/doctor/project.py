"""What `doctor` says about a project's config, state and history."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ...handlers.limited_modes import trust_command, waiting_for_trust, why_untrusted
from ...history import coverage
from ...history.bounds import EXCLUDED, IN_WORDS
from ...history.store import Timeline, why_never_kept
from ...policy.rules import RULES
from ...project.config import FILE_NAME, LOCAL_FILE_NAME
from ...project.config_review import broken_patterns, unknown_keys
from ...project.invocation import invocation
from ...project.project import Project
from ...project.state import STATE_FOLDER
from ...support import git, git_files
from ...support.errors import FactError, HookError, describe
from ...support.globs import wildcard
from ...support.masking import listing
from ...support.sizes import in_units
from ...worktree.checkout import Checkout
from .diagnosis import ERROR, OK, WARNING, Diagnosis


def diagnose_project(project: Project) -> dict[str, list[Diagnosis]]:
    """The findings under each subject."""
    sections = {"config": list(_config(project)), "project": list(_project(project))}
    if all(found.level != ERROR for found in sections["config"]):
        sections["history"] = list(_history(project))
    return sections


def _config(project: Project) -> Iterator[Diagnosis]:
    try:
        config = project.config
    except HookError as error:
        yield Diagnosis(ERROR, str(error), "Mend that file.")
        return
    broken = broken_patterns(config)
    yield from (Diagnosis(ERROR, message, "Mend the pattern.") for message in broken.values())
    if not broken:
        names = [layer.name for layer in config.layers if layer.is_read]
        valid = f"{listing(names, 8)} {'is' if len(names) == 1 else 'are'} valid"
        yield Diagnosis(OK, valid if names else "none; the defaults apply")
    yield from _caveats(project)
    yield from (Diagnosis(WARNING, warning, "Rename or remove the key.") for warning in unknown_keys(config))
    for key in config.rules:
        if not any(wildcard(key, rule) for rule in RULES):
            fix = f"`{invocation(project.root)} explain COMMAND` shows the id."
            yield Diagnosis(WARNING, f'"rules" names {key}, which matches no rule id', fix)


def _caveats(project: Project) -> Iterator[Diagnosis]:
    """What makes the hooks do less than their user may think, or share more."""
    if project.config.is_watching:
        yield Diagnosis(WARNING, "watch mode is on, so nothing is stopped", 'Take "mode" out of the config to enforce.')
    if waiting := waiting_for_trust(project):
        fix = f"Read the repo's config, then run: {trust_command(project)}"
        yield Diagnosis(WARNING, f"{why_untrusted(project)}, so these wait: {listing(waiting, 8)}", fix)
    elif project.asks_for_trust:
        yield Diagnosis(OK, "this repo is trusted" if project.is_trusted() else "not trusted, and nothing waits for it")
    if _would_be_committed(project.root, LOCAL_FILE_NAME):
        yield Diagnosis(WARNING, f"{LOCAL_FILE_NAME} is personal, and git does not ignore it", "Add it to .gitignore.")


def _would_be_committed(root: str, name: str) -> bool:
    if not (os.path.lexists(f"{root}/{name}") and git_files.top_level(root)):
        return False
    try:
        return bool(git.entries(root, "ls-files", "--cached", "--others", "--exclude-standard", "--", name))
    except FactError:
        return False  # the section on the project names the failure


def _project(project: Project) -> Iterator[Diagnosis]:
    state = project.state
    if state.why_moved:
        yield Diagnosis(WARNING, state.why_moved, f"Take {STATE_FOLDER}/ out of git, and delete it.")
    try:
        if os.path.lexists(state.folder):
            state.require_writable()
    except FactError as error:
        yield Diagnosis(
            ERROR, f"{error}, so nothing is checked, approved or logged", "Make room, or mend its permissions."
        )
    try:
        if git_files.top_level(project.root):
            git.status(project.root, "--", ".")
    except FactError as error:
        yield Diagnosis(
            WARNING, f"{error}, so the guards ask before any delete or discard", "Get `git status` to work."
        )


def _history(project: Project) -> Iterator[Diagnosis]:
    bounds = project.config.history
    if not bounds.is_on:
        yield Diagnosis(OK, "off, so nothing can be undone")
        return
    if why := why_never_kept(project.root):
        yield Diagnosis(WARNING, f"nothing is kept here: {why}", "Run the agent in a project's own folder.")
        return
    try:
        timeline = Timeline.find(project, project.root)
        reasons = coverage.not_kept(Checkout(project, project.root), timeline)
        if timeline is None:
            yield Diagnosis(OK, "nothing is kept yet; the first session starts it")
        else:
            size = f"{in_units(timeline.store.bytes())} of {in_units(bounds.total_bytes)}"
            yield Diagnosis(OK, f"{len(timeline.points()):,} points, {size}, in {timeline.store.folder}")
    except (FactError, OSError) as error:
        yield Diagnosis(WARNING, f"it is not known what is kept: {describe(error)}", "Mend that, and run this again.")
        return
    for why, paths in reasons.items():
        level = OK if why in (coverage.REMADE, IN_WORDS[EXCLUDED]) else WARNING
        fix = "" if level == OK else f'Back it up another way, or see "history" in {FILE_NAME}.'
        yield Diagnosis(level, f"not kept: {listing(paths, 8)} ({why})", fix)
