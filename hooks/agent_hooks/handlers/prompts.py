"""Prompt router: starts a turn, takes approvals, and applies the config's `prompts`."""

from __future__ import annotations

import re

from ..approvals import redeem
from ..checks.ledger import ledgers_of
from ..config import FILE_NAME
from ..errors import HookError
from ..hosts import HOSTS
from ..verdict import Verdict, combine
from ..words import occurrences
from .evidence import demands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..config import Config
    from ..event import Event

# Notifications from the host, and our own stop feedback, which some hosts send back as a prompt.
_NOT_TYPED = re.compile(
    r"\s*(?:<(?:task-notification|hook_prompt|system[-_](?:reminder|notification)|subagent_notification"
    r"|teammate-message|agent-message|local-command-\w+)|(?:Stop hook feedback:\s*)?\[stop\.\w+\] )"
)


def handle(event: Event) -> Verdict:
    if _NOT_TYPED.match(event.prompt):
        return Verdict()
    config = event.project.config
    may_be_echo = "[stop." in event.prompt or (event.host in HOSTS and HOSTS[event.host].resends_blocks)
    event.session.start_turn(may_be_echo, typed=True, **demands(event.prompt, config))
    verdict = redeem(event) or combine(
        Verdict.deny(entry["block"], "prompts.block") if "block" in entry else Verdict(context=entry.get("context", ""))
        for entry, pattern in routes(config)
        if occurrences(entry.get("keywords", ()), event.prompt) or (pattern and pattern.search(event.prompt))
    )
    if verdict.decision == "pass":
        for ledger in ledgers_of(event, event.session.ledger_roots()):
            ledger.catch_up()
    return verdict


def routes(config: Config) -> list[tuple[dict[str, Any], re.Pattern[str] | None]]:
    found = []
    for index, entry in enumerate(config.get("prompts", ())):
        try:
            found.append((entry, re.compile(entry["pattern"]) if "pattern" in entry else None))
        except re.error as error:
            raise HookError(f"{FILE_NAME}: prompts[{index}].pattern is not a regular expression: {error}") from None
    return found
