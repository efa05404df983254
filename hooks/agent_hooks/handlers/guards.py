"""The path guard and the command policy: one judgement, whichever tool the call goes through."""

from __future__ import annotations

import os

from ..model.effects import Change, Chmod, Delete, Overwrite
from ..model.verdict import Verdict
from ..policy.judge import findings, may_run
from ..support.paths import real

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event


def handle(event: Event) -> Verdict:
    found = [finding for finding in findings(event) if finding.decision != "pass"]
    if may_run(found, event.project.config):
        _keep_edited_files(event)
    if not found:
        return Verdict()
    from ..policy.messages import verdict_on

    return verdict_on(found, event)


def _keep_edited_files(event: Event) -> None:
    """The user may have changed one since the last look. The rules have already kept what the call destroys."""
    changes = [
        effect for effect in event.effects if isinstance(effect, Change) and not isinstance(effect, (Delete, Overwrite))
    ]
    files = [effect for effect in changes if os.path.isfile(effect.target)] if event.session_id else []
    if files:
        from ..history.named_files import NamedFiles

        named = NamedFiles(event.project, event.session_id)
        named.keep([real(effect.target) for effect in files], always=any(isinstance(effect, Chmod) for effect in files))
