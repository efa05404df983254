"""Where a call would put a credential, or a redaction mark in a credential's place.

Every write passes here, so each step loads only what its texts call for.
"""

from __future__ import annotations

from ..model.effects import UNKNOWN, Read, Send, Write
from ..model.redaction_marks import MARK_WORDS, words_for
from ..support.errors import FactError
from ..support.globs import best_match
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..analysis.writings import Writing
    from ..events.event import Event
    from ..support.credentials import Credential
    from .credential_facts import CredentialFacts
    from .facts import Facts

WRITE, OUTPUT = "secrets.write", "secrets.output"
_EDIT_AROUND_IT = "Edit only the lines around it, and leave the line with the real value as it is."
_SHORTEST_CREDENTIAL = 16
_FEWEST_CAPITALS = 5
_CALLS_A_SERVICE = ("urlopen(", "requests.", "httpx.", "fetch(")


def judge_secrets(event: Event, facts: Facts) -> list[Finding]:
    kinds = {effect.kind for effect in facts.effects}
    written: list[Writing] = []
    if "write" in kinds and event.tool:
        from ..analysis.writings import writings

        written = [writing for writing in writings(event.tool, facts.effects) if _is_worth_a_look(writing)]
    if not written and kinds.isdisjoint(("send", "save")):
        return []
    from .credential_facts import CredentialFacts

    secrets = CredentialFacts(event.project, event.cwd)
    found = [finding for writing in written if (finding := _judge_writing(writing, secrets, facts))]
    if best_match(facts.config.rules, WRITE) == "pass":
        return found
    if "save" in kinds:
        from .secret_commits import judge_commits

        found += judge_commits(secrets, facts)
    for send in (effect for effect in facts.effects if isinstance(effect, Send)):
        from .secret_posts import judge_post

        found += judge_post(send, event.tool_input, secrets, facts)
    return found


def _is_worth_a_look(writing: Writing) -> bool:
    """A credential is a long word with a digit, or with several capitals. Most edits have none."""
    if MARK_WORDS in writing.new or writing.copy_of:
        return True
    long_words = (word for word in writing.new.split() if len(word) >= _SHORTEST_CREDENTIAL)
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
            before = text_of(path)
            if lost := next(_under_marks(writing, before, secrets.find(before)), None):
                why = f"it writes a redaction mark over the real value ({lost.label}) in {shown}"
                decision = best_match(facts.config.rules, OUTPUT) or "deny"
                return Finding(OUTPUT, writing.effect, why, decision=decision, advice=_EDIT_AROUND_IT)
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
    if writing.old == UNKNOWN:  # a script may name a credential to call a service with it, or to take it out
        if any(word in writing.new for word in _CALLS_A_SERVICE):
            return []
        had_it += [effect.target for effect in facts.effects if isinstance(effect, (Read, Write))]
    before = "\n".join(map(text_of, dict.fromkeys(had_it)))
    found = [each for each in found if each.value not in before]
    committed = secrets.committed(found, path)
    return [each for each in found if each.value not in committed]


def _under_marks(writing: Writing, before: str, held: list[Credential]) -> Iterator[Credential]:
    """The file's credentials whose place a mark would take. A mark that is only mentioned takes none."""
    new, old = writing.new, writing.old
    for credential in held:
        mark = words_for(credential)
        if credential.value in new:
            continue
        if old is None:
            is_lost = new.count(MARK_WORDS) > before.count(MARK_WORDS)
        elif old == UNKNOWN:
            is_lost = mark in new
        else:
            # A second line for the same name overrides the first in most settings files.
            name = before[: credential.start].rpartition("\n")[2].strip()
            is_repeated = bool(name) and any(line.strip().startswith(name) and mark in line for line in new.split("\n"))
            is_lost = credential.value in old or (mark in old and mark not in before) or is_repeated
        if is_lost:
            yield credential
