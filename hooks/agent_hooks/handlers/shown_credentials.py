"""What becomes of credentials in a tool's output: they are redacted, or agent and user are told."""

from __future__ import annotations

from ..events import journal
from ..events.approvals import was_asked_to_show
from ..hosts.fields import with_each_text
from ..model.effects import Read
from ..model.redaction_marks import MARK_WORDS, redacted
from ..model.verdict import Verdict
from ..policy.credential_facts import CredentialFacts, text_of
from ..policy.lifting import config_file
from ..project.state import StateError
from ..support.errors import HookError
from ..support.masking import listing
from ..support.paths import real
from .redaction import RULE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from ..project.project import Project
    from ..support.credentials import Credential

_HOW_TO_GO_ON = (
    f"A mark that says `{MARK_WORDS}` stands for a credential. The real value is still in its place, and programs "
    "can use it from there. Do not try to see it, and never write a mark back: edit only the lines around it."
)
_KEEP_IT = "Do not repeat it or write it anywhere, and tell the user that it was shown."


def verdict_on(found: dict[str, list[Credential]], event: Event, project: Project, decision: str) -> Verdict:
    """`found` has each text of the output that holds any."""
    assert event.tool
    distinct = list({each.value: each for in_text in found.values() for each in in_text}.values())
    hidden = {each.value: each.label for each in _not_yet_known(distinct, event, CredentialFacts(event, project))}
    if not hidden:
        return Verdict()
    names = listing(list(dict.fromkeys(hidden.values())))
    if decision == "warn":
        return Verdict.warning(RULE, f"This output holds a credential ({names}), and the model gets it.", _KEEP_IT)
    if not event.can_replace_output:
        return _exposed(event, names)
    if project.config.is_watching:
        journal.log_if_possible(event, "would_redact", rule=RULE, tool=event.tool.name, message=names)
        return Verdict()
    output = with_each_text(
        event.shown, lambda text: redacted(text, [each for each in found.get(text, []) if each.value in hidden])
    )
    journal.log_if_possible(event, "redacted", rule=RULE, tool=event.tool.name, message=names)
    lifting = f'"rules": {{"{RULE}": "pass"}} in {config_file(project)} turns this off.'
    is_first_for_agent = _first_time(event, f"{RULE} {event.agent_id}")
    is_first_for_user = _first_time(event, f"{RULE} for the user")
    return Verdict(
        new_output=output,
        context=f"[{RULE}] {_HOW_TO_GO_ON}" if is_first_for_agent else "",
        notice=f"[{RULE}] A credential ({names}) was kept from the agent. {lifting}" if is_first_for_user else "",
    )


def _not_yet_known(found: list[Credential], event: Event, facts: CredentialFacts) -> list[Credential]:
    """Without those that the agent may see: by the user's leave, committed, or made up for a test."""
    if was_asked_to_show(event):
        return []
    opened = _opened_text(event)
    found = [each for each in found if each.value not in opened]
    for known in (facts.committed, facts.made_up_in_tests):
        values = known(found)
        found = [each for each in found if each.value not in values]
    return found


def _opened_text(event: Event) -> str:
    """What the call has read from secret files that `paths.allow` or an entry of `commands` opens."""
    from ..policy.deciding import is_lifted_by_name
    from ..policy.judge import findings
    from ..project.places import Places

    try:
        config, opened = event.project.config, []
        if config.allowed_paths:
            places = Places(event.project)
            read = [[effect.target, real(effect.target)] for effect in event.effects if isinstance(effect, Read)]
            opened += [forms[-1] for forms in read if places.is_secret(forms) and places.is_allowed(forms)]
        if any(entry.rule == "paths.secret" for entry in config.commands):
            lifted = [each for each in findings(event) if each.rule == "paths.secret" and each.decision == "pass"]
            opened += [each.subject for each in lifted if is_lifted_by_name(each, config)]
        return "\n".join(map(text_of, opened))
    except HookError:
        return ""  # then nothing counts as opened


def _exposed(event: Event, names: str) -> Verdict:
    assert event.tool
    journal.log_if_possible(event, "exposed", rule=RULE, tool=event.tool.name, message=names)
    if not _first_time(event, f"{RULE} exposed {names} to {event.agent_id}"):
        return Verdict()
    told = f"[{RULE}] This output holds a credential ({names}), and the host lets no hook redact it."
    return Verdict(
        context=f"{told} {_KEEP_IT}",
        notice=f"{told} The model has seen it, so consider replacing it.",
    )


def _first_time(event: Event, topic: str) -> bool:
    try:
        return event.session.first_time(topic)
    except StateError:
        return True
