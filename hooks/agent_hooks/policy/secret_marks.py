"""`secrets.output` before a call: a redaction mark must not take the place of the value that it stands for."""

from __future__ import annotations

from ..analysis.writings import Writing
from ..model.effects import UNKNOWN, Delete, Run
from ..model.redaction_marks import MARK_WORDS, words_for
from .credential_facts import text_of
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.effects import Effect, PathEffect
    from ..support.credentials import Credential
    from .credential_facts import CredentialFacts
    from .facts import Facts

RULE = "secrets.output"
_EDIT_AROUND_IT = "Edit only the lines around it, and leave the line with the real value as it is."
_MOVE_IT = "Move or copy the file itself, and then edit only the lines around the value."
_LEAVE_IT = "The mark is not the value. Pass the value on without showing it, or ask the user to set it."
_SETTING_WORDS = {"set", "set-url", "config", "setx"}
_LARGEST_FILE = 20_000_000  # a notebook with its pictures
_MOST_DELETES = 20


def judge_mark(writing: Writing, secrets: CredentialFacts, facts: Facts) -> Finding | None:
    if lost := _lost(writing, writing.effect, secrets, facts):
        return _finding(writing.effect, f"it writes a redaction mark over the real value {lost}", _EDIT_AROUND_IT)
    # A file that is typed again under a new name has only the mark, and the value goes with the old one.
    retyped = Writing(writing.effect, writing.new, UNKNOWN)
    for delete in [each for each in facts.effects if isinstance(each, Delete) and each.resolved][:_MOST_DELETES]:
        if lost := _lost(retyped, delete, secrets, facts):
            return _finding(delete, f"it keeps a redaction mark, and deletes the real value {lost}", _MOVE_IT)
    return None


def judge_settings(facts: Facts) -> Iterator[Finding]:
    """`git remote set-url` and `gh secret set` write to places that the call does not name."""
    for run in facts.effects:
        if isinstance(run, Run) and run.target not in ("echo", "grep", "rg") and _SETTING_WORDS & {*run.argv[:4]}:
            if any(f"[{MARK_WORDS}: " in arg for arg in run.argv):
                yield _finding(run, "it stores a redaction mark in the place of the real value", _LEAVE_IT)


def _finding(effect: Effect, why: str, advice: str) -> Finding:
    return Finding(RULE, effect, why, default="deny", advice=advice)


def _lost(writing: Writing, change: PathEffect, secrets: CredentialFacts, facts: Facts) -> str:
    """Names the first credential that the changed file would lose to a mark."""
    path = facts.forms(change)[-1]
    before = text_of(path, _LARGEST_FILE)
    lost = (each for each in secrets.find(before) if _is_replaced(each, writing, before))
    return next((f"({each.label}) in {facts.display(path)}" for each in lost), "")


def _is_replaced(credential: Credential, writing: Writing, before: str) -> bool:
    """A mark that is only mentioned replaces nothing."""
    new, old, mark, value = writing.new, writing.old, words_for(credential), credential.value
    if value in new and new.count(value) >= (before if old is None else old).count(value):
        return False
    if old is None:
        return new.count(MARK_WORDS) > before.count(MARK_WORDS)
    if old == UNKNOWN:
        return mark in new
    # A second line for the same name overrides the first in most settings files.
    name = before[: credential.start].rpartition("\n")[2].strip()
    is_repeated = bool(name) and any(line.strip().startswith(name) and mark in line for line in new.split("\n"))
    return value in old or (mark in old and mark not in before) or is_repeated
