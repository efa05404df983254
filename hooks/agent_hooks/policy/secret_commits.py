"""`secrets.write` for a commit: its files and its message."""

from __future__ import annotations

import os
import time

from ..model.effects import Read
from ..model.git_effects import Commit
from ..project.secret_values import names_a_secret
from ..support import limits
from ..support.errors import FactError
from .credential_facts import is_a_test, text_of
from .rules import Finding
from .tracking import files_to_commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .credential_facts import CredentialFacts
    from .facts import Facts
    from .tracking import FileToCommit

_ADVICE = "Leave that file out and ignore it, or read the value from the environment."
# direnv, Vite and Next.js expect these to be committed, with the settings that are no secret.
_OFTEN_SHARED = (".envrc", ".env.development", ".env.production", ".env.staging")


def judge_commits(command: str, secrets: CredentialFacts, facts: Facts) -> Iterator[Finding]:
    deadline = time.monotonic() + limits.LOSS_SECONDS
    for commit in facts.effects:
        if isinstance(commit, Commit) and commit.resolved and not facts.places.is_scratch(facts.real(commit.target)):
            try:
                why = next(_objections(commit, command, secrets, facts, deadline), "")
            except FactError as error:
                why = f"it cannot be told whether this commits a credential, because {error}"
            if why:
                yield Finding("secrets.write", commit, why, advice=_ADVICE)


def _objections(commit: Commit, command: str, secrets: CredentialFacts, facts: Facts, deadline: float) -> Iterator[str]:
    files = files_to_commit(commit, facts)
    secrets.include_paths([os.path.dirname(file.path) for file in files])
    found = [(each, "its message") for each in secrets.find(_message(commit, command, facts))]
    for file in files:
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


def _message(commit: Commit, command: str, facts: Facts) -> str:
    """From its arguments, or with `-F` from a file or a here-document."""
    source = commit.origin.source
    files = [each.target for each in facts.effects if isinstance(each, Read) and each.origin.source == source]
    texts = [*commit.argv, *map(text_of, files)]
    if "<<" in source and {"-", "-F-", "--file=-"} & {*commit.argv}:
        delimiter = source.partition("<<")[2].strip("-'\" ")
        texts.append(command.partition(source)[2].partition(f"\n{delimiter}")[0])
    return "\n".join(texts)


def _is_a_new_secret_file(file: FileToCommit, facts: Facts) -> bool:
    """Tests have key files of their own. One with a value that the project really has is found by that."""
    if not (file.is_new and os.path.isfile(file.path) and os.path.getsize(file.path)) or is_a_test(file.name):
        return False
    if not facts.places.is_secret([file.path]) or facts.places.is_allowed([file.path]):
        return False
    return os.path.basename(file.path) not in _OFTEN_SHARED or names_a_secret(file.text())
