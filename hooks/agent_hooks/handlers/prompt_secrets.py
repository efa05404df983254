"""`secrets.prompt`: stops a prompt that holds a credential of a known form, once."""

from __future__ import annotations

from ..events import journal
from ..events.event import Event
from ..model.verdict import Verdict
from ..project.state import StateError
from ..support import credentials
from ..support.masking import listing

RULE = "secrets.prompt"


def judge(event: Event) -> Verdict:
    decision = event.project.config.rules.of(RULE, "deny")
    if event.agent_id or decision == "pass":
        return Verdict()  # a subagent's prompt comes from the model, which has the value already
    found = credentials.find(event.prompt)
    if not found:
        return Verdict()
    from ..policy.credential_facts import CredentialFacts
    from ..policy.lifting import config_file

    facts = CredentialFacts(event)
    known = facts.committed(found) | facts.made_up_in_tests(found)
    labels = dict.fromkeys(each.label for each in found if each.value not in known)
    if not labels:
        return Verdict()
    holds = f"holds a credential ({listing(list(labels))})"
    if decision == "warn":
        return Verdict.warning(RULE, f"The prompt {holds}, and the model gets it.", "Keep it out of tracked files.")
    if event.is_unattended():
        return _warning(event, holds)
    try:
        if not event.project.state.is_new_prompt(event.prompt.strip()):
            return Verdict()
    except StateError:  # sent again, it would be stopped again
        return _warning(event, holds)
    lines = [
        f"This prompt was not sent, because it {holds}.",
        "Put it in an ignored file or the environment, and name that instead. Or send the same prompt again.",
        f'You can lift this in {config_file(event.project)}: "rules": {{"{RULE}": "pass"}}',
    ]
    return Verdict.deny("\n".join(lines), RULE)


def _warning(event: Event, holds: str) -> Verdict:
    told = f"The prompt {holds}, and the model gets it."
    journal.log_if_possible(event, "exposed", rule=RULE, message=told)
    return Verdict(notice=f"[{RULE}] {told}", context=f"[{RULE}] The prompt {holds}. Keep it out of tracked files.")
