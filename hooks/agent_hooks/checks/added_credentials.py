"""Credentials of a well-known form that a set of edits brings in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..support.masking import MASK, mask
from .weakening import FileEdit, Weakening

CREDENTIAL = "credential"
_WORD = re.compile(r"(?<![\w-])[\w-]{20,2000}(?:\.[\w-]{8,2000}){0,2}")
# The body starts on the next line, or after a `\n` in a string.
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?s:.{1,200}?)([A-Za-z0-9+/]{60,76}(?s:.{0,200}))")
_MADE_UP = r"(?i)example|sample|placeholder|dummy|fake|your|redacted|changeme|xxxx|abcdef|123456|(.)\1{5}"


def added_credentials(edits: Sequence[FileEdit]) -> list[Weakening]:
    """One that any of the files held before has only moved."""
    findings = []
    for edit in edits:
        text = edit.after or ""
        for position, value, what in _credentials(text) if text != edit.before else ():
            if not any(value in (other.before or "") for other in edits):
                findings.append(Weakening(CREDENTIAL, edit.path, text.count("\n", 0, position) + 1, f"{what} is added"))
    return findings


def _credentials(text: str) -> Iterator[tuple[int, str, str]]:
    for key in _PRIVATE_KEY.finditer(text):
        # All keys of one type start alike, so it is the last line in reach that tells them apart.
        line = re.findall(r"[A-Za-z0-9+/]{60,}", key[1])[-1]
        if len(set(line)) > 12:
            yield key.start(), line, "a private key"
    for word in _WORD.finditer(text):
        # Masking knows the forms, and leaves only a token's prefix.
        if _looks_random(word[0]) and (masked := mask(word[0])).endswith(MASK) and masked != MASK:
            if len(masked) <= len("github_pat_" + MASK):
                yield word.start(), word[0], f"a credential ({masked})"


def _looks_random(word: str) -> bool:
    has_noise = any(re.search(r"\d", run) or run.isupper() for run in re.findall(r"[A-Za-z0-9]{16,}", word))
    return has_noise and len(set(word)) > 9 and not re.search(_MADE_UP, word)
