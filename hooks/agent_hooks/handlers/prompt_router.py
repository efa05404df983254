"""Prompt router: applies the config's `prompts`. A prompt that the user typed also starts a turn, and may approve."""

from __future__ import annotations

from ..events import approvals
from ..events.event import Event
from ..hosts import HOSTS
from ..hosts.host import MACHINE_PROMPTS
from ..model.verdict import Verdict, combine
from ..project.config_review import broken_patterns
from ..support.errors import FactError
from ..support.words import occurrences
from ..worktree.ledger import ledgers_of
from . import keeping, limited_modes, prompt_secrets
from .gates import evidence
from .gates.stop import Holds
from .not_checked import not_checked

_OUR_FEEDBACK = "[stop."  # which some hosts send back as a prompt


def handle(event: Event) -> Verdict:
    if event.prompt.lstrip().startswith((*MACHINE_PROMPTS, _OUR_FEEDBACK)):
        return Verdict()
    verdict = prompt_secrets.judge(event)  # first, since a pattern of the config's may run out of time
    if verdict.decision == "pass" or event.project.config.is_watching:
        verdict = combine([_apply_rules(event), verdict])
    if event.agent_id:  # the model wrote it, for a subagent
        return verdict
    try:
        _start_turn(event)
        verdict = approvals.redeem(event) or verdict
        if not event.project.config.is_watching:  # watch mode drops this verdict, and gives those notices itself
            if verdict.decision != "pass":
                return verdict
            verdict = combine([verdict, *(Verdict(notice=text) for text in limited_modes.notices(event))])
        ledgers = ledgers_of(event, with_earlier=True)
        for ledger in ledgers:
            ledger.catch_up()
    except (FactError, OSError) as error:
        ledgers, verdict = [], combine([verdict, not_checked(event, error)])
    is_sent = verdict.decision == "pass" or event.project.config.is_watching
    return combine([verdict, keeping.at_prompt(event, ledgers)]) if is_sent else verdict


def _start_turn(event: Event) -> None:
    session = event.session
    session.turn.start(evidence.read_prompt(event.prompt, event.project.config.evidence))
    # Where a prompt may be the host sending a block back, only a stop that passed ends the count.
    may_be_echo = _OUR_FEEDBACK in event.prompt or (event.host in HOSTS and HOSTS[event.host].resends_blocks)
    if not may_be_echo or Holds.load(session.holds()).released:
        session.holds().remove()


def _apply_rules(event: Event) -> Verdict:
    config = event.project.config
    if not config.prompts:
        return Verdict()
    import re

    broken = broken_patterns(config)
    verdicts = [Verdict(notice=message) for message in broken.values()]
    for rule in config.prompts:
        fits_pattern = rule.pattern and rule.pattern not in broken and re.search(rule.pattern, event.prompt)
        if fits_pattern or occurrences(rule.keywords, event.prompt):
            verdicts.append(Verdict.deny(rule.block, "prompts.block") if rule.block else Verdict(context=rule.context))
    return combine(verdicts)
