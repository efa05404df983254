"""Where a call would put a credential, or a redaction mark in a credential's place.

Every write passes here, so each step loads only what its texts call for.
"""

from __future__ import annotations

from ..model.effects import Read, Send, Write
from ..model.redaction_marks import MARK_WORDS
from ..support.errors import FactError
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..analysis.writings import Writing
    from ..events.event import Event
    from ..support.credentials import Credential
    from .credential_facts import CredentialFacts
    from .facts import Facts

WRITE = "secrets.write"
_SHORTEST_CREDENTIAL = 16
_FEWEST_CAPITALS = 5
_LONG_TEXT = 200_000  # past this, the detector is quicker than splitting it into words
_CALLS_A_SERVICE = ("urlopen(", "requests.", "httpx.", "fetch(")


def judge_secrets(event: Event, facts: Facts) -> list[Finding]:
    kinds = {effect.kind for effect in facts.effects}
    found: list[Finding] = []
    if event.tool and MARK_WORDS in event.tool.command:
        from .secret_marks import judge_settings

        found += judge_settings(facts)
    written: list[Writing] = []
    if "write" in kinds and event.tool:
        from ..analysis.writings import writings

        written = writings(event.tool, facts.effects)
        suspects = set(filter(_is_worth_a_look, {writing.new for writing in written}))
        written = [writing for writing in written if writing.copy_of or writing.new in suspects]
    if not written and kinds.isdisjoint(("send", "save")):
        return found
    from .credential_facts import CredentialFacts

    secrets = CredentialFacts(event)
    secrets.include_paths([writing.effect.target for writing in written])
    found += [finding for writing in written if (finding := _judge_writing(writing, secrets, facts))]
    if facts.config.rules.of(WRITE, "ask") == "pass":
        return found
    if "save" in kinds:
        from .secret_commits import judge_commits

        found += judge_commits(event.tool.command if event.tool else "", secrets, facts)
    for send in (effect for effect in facts.effects if isinstance(effect, Send)):
        from .secret_posts import judge_post

        found += judge_post(send, event.tool_input, secrets, facts)
    return found


def _is_worth_a_look(text: str) -> bool:
    """A credential is a long word with a digit, or with several capitals. Most edits have none."""
    if len(text) > _LONG_TEXT or MARK_WORDS in text:
        return True
    long_words = (word for word in text.split() if len(word) >= _SHORTEST_CREDENTIAL)
    return any(any(map(str.isdigit, word)) or sum(map(str.isupper, word)) >= _FEWEST_CAPITALS for word in long_words)


def _judge_writing(writing: Writing, secrets: CredentialFacts, facts: Facts) -> Finding | None:
    from .credential_facts import text_of

    if not writing.effect.resolved:
        return None
    path = facts.forms(writing.effect)[-1]
    shown = facts.display(path)
    try:
        if writing.copy_of:
            writing.new = text_of(writing.copy_of)
        if MARK_WORDS in writing.new:
            from .secret_marks import judge_mark

            if finding := judge_mark(writing, secrets, facts):
                return finding
        leaked = _leaked(writing, path, secrets, facts)
    except FactError as error:
        return Finding(WRITE, writing.effect, f"it cannot be told whether {shown} gets a credential, because {error}")
    if not leaked:
        return None
    return Finding(
        WRITE, writing.effect, f"it writes a credential ({leaked[0].label}) to {shown}, which git would track"
    )


def _leaked(writing: Writing, path: str, secrets: CredentialFacts, facts: Facts) -> list[Credential]:
    found = [each for each in secrets.find(writing.new) if not secrets.is_made_up(each, path)]
    if not found or facts.places.is_scratch(path):
        return []
    from .credential_facts import text_of
    from .tracking import would_track

    if not would_track(path, facts.effects) or (writing.copy_of and would_track(facts.real(writing.copy_of), [])):
        return []
    had_it = [path]
    if writing.is_script:  # it may name a credential to call a service with it, or to take it out
        if any(word in writing.new for word in _CALLS_A_SERVICE):
            return []
        had_it += [effect.target for effect in facts.effects if isinstance(effect, (Read, Write))]
    before = "\n".join(map(text_of, dict.fromkeys(had_it)))
    found = [each for each in found if each.value not in before]
    committed = secrets.committed(found, path)
    return [each for each in found if each.value not in committed]
