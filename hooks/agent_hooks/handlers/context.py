"""Session context: live facts about the project, short enough for every host."""

from __future__ import annotations

import os

from ..checks.check import checks_of
from ..checks.ledger import ledgers_of
from ..config import FILE_NAME
from ..config_review import prompt_patterns, unknown_keys
from ..folders import REGENERABLE, STATE, join, real
from ..globs import wildcard
from ..masking import excerpt, listing, mask
from ..verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks.snapshot import Snapshot
    from ..checks.tree import Tree
    from ..event import Event

_MOST_CHARACTERS = 8000  # hosts cut context at about 10,000


def handle(event: Event) -> Verdict:
    config = event.project.config
    if ledgers := ledgers_of(event, []):
        tree = ledgers[0].tree
    else:
        return Verdict()
    # Compaction happens in the middle of a turn, when what has changed may be the agent's own work.
    now = tree.look() if event.source == "compact" and ledgers[0].seen else ledgers[0].catch_up()
    event.project.store.prune()
    notes = [text for branch, text in config.get("context.branches", {}).items() if wildcard(branch, now.branch)]
    warnings = unknown_keys(config) + prompt_patterns(config)[1]
    if not event.session.known:
        warnings.append(f"agent-hooks cannot write to {STATE}/, so the gates, approvals and logs are off.")
    lines = [*_facts(tree, now), *(f"Note: {note}" for note in [*notes, *config.get("context.notes", ())]), *warnings]
    text = mask("\n".join(lines))
    names = config.get("context.files", ())
    for name in names:
        text += "\n\n" + _file(tree, name, max((_MOST_CHARACTERS - len("\n".join(lines))) // len(names) - 200, 0))
    return Verdict(context=text[:_MOST_CHARACTERS], notice="\n".join(warnings))


def _facts(tree: Tree, now: Snapshot) -> list[str]:
    config = tree.project.config
    names = sorted(name for name in os.listdir(tree.root) if name[0] != "." and name not in REGENERABLE)
    layout = [name + "/" * os.path.isdir(f"{tree.root}/{name}") for name in names]
    checks = [f"`{check.command}`" for check in checks_of(tree.project, tree.root)]
    lines = [
        f"Project {excerpt(os.path.basename(tree.root))}, guarded by agent-hooks.",
        f"Layout: {listing(sorted(layout, key=lambda name: name[-1] != '/'), 30) or 'empty'}",
        f"Checks, run for you after changes and before you finish: {listing(checks, 8) or 'none'}",
        f"Protected, do not change: {listing([*config.get('paths.protected'), '.git/', FILE_NAME], 15)}, the hooks",
        f"Secret, do not read or change: {listing([*config.get('paths.secret'), '.env', 'private keys'], 15)}",
    ]
    if now.branch:
        uncommitted = [change.path for change in now.changes if change.code != "!!"]
        lines += [f"Branch: {excerpt(now.branch)}", f"Uncommitted work: {listing(uncommitted, 12) or 'none'}"]
    return lines


def _file(tree: Tree, name: str, room: int) -> str:
    path = join(tree.root, name)
    if tree.places.is_secret([path, real(path)]) and not tree.places.listed("allow", [path]):
        return f"{name} is secret, and is left out."
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = mask(file.read(room + 2000)).strip()
    except OSError as error:
        return f"{name} could not be read: {error.strerror}."
    return f"{name}:\n{text[:room]}" + "\n(Cut short; read the file for the rest.)" * (len(text) > room)
