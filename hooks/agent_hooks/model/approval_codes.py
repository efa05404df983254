"""The codes by which a user approves a stopped call."""

from __future__ import annotations

import os

_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # none that look alike
_LENGTH = 6
_VERB = "APPROVE"


def new_code() -> str:
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in os.urandom(_LENGTH))


class Approval:
    """A prompt that is `approve CODE…`, perhaps with `session` at its end, and nothing else, in any case."""

    def __init__(self, codes: list[str], is_for_session: bool) -> None:
        self.codes = codes
        self.is_for_session = is_for_session


def approval_in(prompt: str) -> Approval | None:
    text = prompt.strip().strip("`")
    if text[: len(_VERB)].upper() != _VERB:
        return None
    verb, *codes = text.upper().replace(",", " ").split()
    is_for_session = codes[-1:] == ["SESSION"]
    if is_for_session:
        codes.pop()
    are_codes = codes and all(len(code) == _LENGTH and not code.strip(_LETTERS) for code in codes)
    return Approval(list(dict.fromkeys(codes)), is_for_session) if verb == _VERB and are_codes else None


def is_surely_approval(prompt: str) -> bool:
    """`approve change` has the form of one too, so a code must be typed in capitals or hold a digit."""
    approval = approval_in(prompt)
    return approval is not None and any(code in prompt or not code.isalpha() for code in approval.codes)
