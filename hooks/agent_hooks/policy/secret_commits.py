"""`secrets.write` for a commit: its files and its message."""

from __future__ import annotations

import os
import time

from ..model.git_effects import Commit
from ..support import limits
from ..support.errors import FactError
from .credential_facts import is_a_test
from .rules import Finding
from .tracking import entering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .credential_facts import CredentialFacts
    from .facts import Facts
    from .tracking import Entering

_ADVICE = "Leave that file out and ignore it, or read the value from the environment."


def judge_commits(secrets: CredentialFacts, facts: Facts) -> Iterator[Finding]:
    deadline = time.monotonic() + limits.LOSS_SECONDS
    for commit in facts.effects:
        if isinstance(commit, Commit) and commit.resolved and not facts.places.is_scratch(facts.real(commit.target)):
            try:
                why = next(_objections(commit, secrets, facts, deadline), "")
            except FactError as error:
                why = f"it cannot be told whether this commits a credential, because {error}"
            if why:
                yield Finding("secrets.write", commit, why, advice=_ADVICE)


def _objections(commit: Commit, secrets: CredentialFacts, facts: Facts, deadline: float) -> Iterator[str]:
    found = [(each, "its message") for each in secrets.find("\n".join(commit.argv))]
    for file in entering(commit, facts):
        if time.monotonic() > deadline:
            raise FactError(f"it has more files than can be looked through in {limits.LOSS_SECONDS} s")
        shown = facts.display(file.path)
        if _is_a_new_secret_file(file, facts):
            yield f"it commits {shown}, which is a secret file"
        found += [(each, shown) for each in secrets.find(file.text()) if not secrets.is_made_up(each, file.path)]
    committed = secrets.committed([each for each, _ in found], facts.real(commit.target))
    for credential, place in found:
        if credential.value not in committed:
            yield f"it commits a credential ({credential.label}) in {place}"


def _is_a_new_secret_file(file: Entering, facts: Facts) -> bool:
    """Tests have key files of their own. One with a value that the project really has is found by that."""
    if not (file.is_new and os.path.isfile(file.path) and os.path.getsize(file.path)) or is_a_test(file.name):
        return False
    return facts.places.is_secret([file.path]) and not facts.places.is_allowed([file.path])
