"""The kind of call that a finding belongs to, which is what an approval for the session covers."""

from __future__ import annotations

import os

from ..model.effects import UNKNOWN, Send, Write
from ..project.config import FILE_NAME, LOCAL_FILE_NAME
from ..support.paths import home, real, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from .rules import Finding


def kinds_of(finding: Finding, event: Event) -> list[str]:
    """The one to offer, then the wider ones that hold it. With none, only the same call again is like it."""
    rule, subject, effect = finding.rule, finding.subject, finding.effect
    if UNKNOWN in subject:
        return []
    if rule == "outbound.mcp":
        return [f"the tool {subject}"]
    if rule == "paths.outside" and isinstance(effect, Write):
        return _writes_around(subject, [real(home()), *event.project.checkouts])
    # For the other rules one call says nothing of the next: it may hold another credential, or lose other work.
    operation = finding.operation if rule.startswith(("outbound.", "paths.")) else ""
    if rule == "commands.match":
        sends = [send for send in event.effects if isinstance(send, Send) and send.origin is effect.origin]
        operation = sends[0].operation if sends else ""
    return [f"`{operation}`"] if operation else []


def _writes_around(path: str, vital: list[str]) -> list[str]:
    """No folder that holds home or the project, and none above a hidden name or another project's hook config."""
    places = [path]
    while not os.path.basename(places[-1]).startswith((".", FILE_NAME, LOCAL_FILE_NAME)):
        folder = os.path.dirname(places[-1])
        if folder == places[-1] or any(within(place, folder) for place in vital):
            break
        places.append(folder)
    if any(within(place, path) for place in vital):
        return []
    if len(places) > 1 and not os.path.isdir(path):
        file, folder, *wider = places
        places = [folder, file, *wider]  # for a file, its folder is offered
    return [f"writes to {place}" for place in places]
