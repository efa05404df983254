"""Session context: live facts about the project, for the agent and each subagent, short enough for every host."""

from __future__ import annotations

import os

from ..checks import scratch
from ..checks.chosen import checks_of
from ..checks.launch import command_to_type
from ..events.event import Event
from ..model.verdict import Verdict
from ..project.config import FILE_NAME
from ..project.config_review import broken_patterns, unknown_keys
from ..project.places import Places
from ..support.errors import FactError, describe
from ..support.folders import REGENERABLE
from ..support.globs import wildcard
from ..support.masking import excerpt, listing, mask
from ..support.paths import join, real
from ..worktree.ledger import Ledger, ledgers_of
from ..worktree.snapshot import Snapshot
from . import keeping, limited_modes

_MOST_CHARACTERS = 8000  # hosts cut context at about 10,000


def handle(event: Event) -> Verdict:
    ledgers = ledgers_of(event)
    if not ledgers:
        return Verdict()  # the project has been deleted
    ledger, config = ledgers[0], event.project.config
    config_mistakes, warnings = [*unknown_keys(config), *broken_patterns(config).values()], _state_warning(event)
    try:
        now = _look(event, ledger)
    except (FactError, OSError) as error:
        now = Snapshot("", {}, 0)
        warnings.append(f"Changes are not checked, because {excerpt(describe(error), 400)}.")
    kept = Verdict() if _is_mid_turn(event) else keeping.at_start(event, [ledger])
    if now.shortfall:
        warnings.append(f"agent-hooks: {excerpt(now.shortfall, 400)}.")
    notes = [text for branch, text in config.branch_notes.items() if wildcard(branch, now.branch)] + config.notes
    lines = [*_facts(event, ledger.checkout.root, now), *(f"Note: {note}" for note in notes)]
    text = mask("\n".join([*lines, *(config_mistakes if config.may_run_the_repo else ()), *warnings]))
    room_for_each = max((_MOST_CHARACTERS - len(text)) // max(len(config.context_files), 1) - 200, 0)
    files = [_file(ledger.checkout.places, ledger.checkout.root, name, room_for_each) for name in config.context_files]
    for_the_user = (
        []
        if event.name == "SubagentStart"
        else [*limited_modes.notices(event), *config_mistakes, *warnings, kept.notice]
    )
    notice = "\n".join(filter(None, for_the_user))
    return Verdict(context="\n\n".join(filter(None, [text, kept.context, *files]))[:_MOST_CHARACTERS], notice=notice)


def _look(event: Event, ledger: Ledger) -> Snapshot:
    if event.name == "SessionStart":
        event.session.note_opened()
        event.project.state.prune(running=event.session)
        scratch.remove_abandoned()
    ledger.load()
    return ledger.look() if _is_mid_turn(event) and ledger.entries.seen else ledger.catch_up()


def _is_mid_turn(event: Event) -> bool:
    """Then what has changed may be the agent's own work."""
    return event.name == "SubagentStart" or event.source == "compact"


def _state_warning(event: Event) -> list[str]:
    why = event.project.state.why_moved
    return [f"agent-hooks: {why}."] if why else []


def _facts(event: Event, root: str, now: Snapshot) -> list[str]:
    config = event.project.config
    names = sorted(name for name in os.listdir(root) if not name.startswith(".") and name not in REGENERABLE)
    folders = [name for name in names if os.path.isdir(f"{root}/{name}")]
    layout = [f"{name}/" for name in folders] + [name for name in names if name not in folders]
    checks = [f"`{command_to_type(check, root)}`" for check in checks_of(config, root)]
    # A pattern can be any text, so an untrusted repo's would be a way to instruct the agent.
    protected = config.protected_paths if config.may_run_the_repo else config.trusted_protected
    secret = config.secret_paths if config.may_run_the_repo else config.trusted_secret
    lines = [
        f"Project {excerpt(os.path.basename(root))}, guarded by agent-hooks.",
        f"Layout: {listing(layout, 30) or 'empty'}",
        f"Checks, run for you after changes and before you finish: {listing(checks, 8) or 'none'}",
        f"Protected, do not change: {listing([*protected, '.git/', FILE_NAME], 15)}, the hooks",
        f"Secret, do not read or change: {listing([*secret, '.env', 'private keys'], 15)}",
    ]
    if now.branch:
        lines += [f"Branch: {excerpt(now.branch)}", f"Uncommitted work: {listing(now.uncommitted, 12) or 'none'}"]
    return lines


def _file(places: Places, root: str, name: str, room: int) -> str:
    path = join(root, name)
    if places.is_secret([path, real(path)]) and not places.is_allowed([path]):
        return f"{name} is secret, and is left out."
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = mask(file.read(room + 2000)).strip()
    except OSError as error:
        return f"{name} could not be read: {error.strerror}."
    if len(text) > room:
        return f"{name}:\n{text[:room]}\n(Cut short; read the file for the rest.)"
    return f"{name}:\n{text}"
