"""Prompt router: starts a turn, takes approvals, and applies the config's `prompts`."""

from __future__ import annotations

from ..approvals import redeem
from ..checks.ledger import ledgers_of
from ..config_review import prompt_patterns
from ..hosts import HOSTS
from ..hosts.base import MACHINE_PROMPTS
from ..verdict import Verdict, combine
from ..words import occurrences
from .evidence import demands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event

_OUR_FEEDBACK = "[stop."  # which some hosts send back as a prompt


def handle(event: Event) -> Verdict:
    if event.prompt.lstrip().startswith((*MACHINE_PROMPTS, _OUR_FEEDBACK)):
        return Verdict()
    may_be_echo = _OUR_FEEDBACK in event.prompt or (event.host in HOSTS and HOSTS[event.host].resends_blocks)
    event.session.start_turn(may_be_echo, typed=True, **demands(event.prompt, event.project.config))
    verdict = redeem(event) or _route(event)
    if verdict.decision == "pass":
        for ledger in ledgers_of(event, event.session.ledger_roots()):
            ledger.catch_up()
    return verdict


def _route(event: Event) -> Verdict:
    patterns, mistakes = prompt_patterns(event.project.config)
    verdicts = [Verdict(notice=mistake) for mistake in mistakes]
    for index, entry in enumerate(event.project.config.get("prompts", ())):
        fits_pattern = index in patterns and patterns[index].search(event.prompt)
        if fits_pattern or occurrences(entry.get("keywords", ()), event.prompt):
            blocks = "block" in entry
            verdicts.append(
                Verdict.deny(entry["block"], "prompts.block") if blocks else Verdict(context=entry.get("context", ""))
            )
    return combine(verdicts)
