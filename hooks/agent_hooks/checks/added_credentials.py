"""Credentials of a well-known form that a set of edits brings in."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..support.credentials import Credential, find
from .weakening import FileEdit, Weakening

CREDENTIAL = "credential"


def added_credentials(edits: Sequence[FileEdit]) -> list[Weakening]:
    """One that any of the files held before has only moved."""
    findings = []
    for edit in edits:
        text = edit.after or ""
        if text == edit.before:
            continue
        for found in find(text):
            if not any(_identifying_part(found) in (other.before or "") for other in edits):
                line = text.count("\n", 0, found.start) + 1
                findings.append(Weakening(CREDENTIAL, edit.path, line, f"a credential ({found.label}) is added"))
    return findings


def _identifying_part(credential: Credential) -> str:
    """A private key may be indented or quoted anew. All of a type start alike, so its last full line is used."""
    lines = re.findall(r"(?<!\\)[A-Za-z0-9+/]{60,}", credential.value) if "PRIVATE KEY" in credential.value else []
    return lines[-1] if lines else credential.value
