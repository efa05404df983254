"""The codes by which a user approves a stopped call."""

from __future__ import annotations

import os

_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # none that look alike
_LENGTH = 6


def new_code() -> str:
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in os.urandom(_LENGTH))


def code_in(prompt: str) -> str:
    """Of a prompt that is `approve CODE` and nothing else, in any case."""
    words = prompt.strip().strip("`").upper().split(None, 2)
    if len(words) != 2:
        return ""
    verb, code = words
    return code if verb == "APPROVE" and len(code) == _LENGTH and not code.strip(_LETTERS) else ""


def is_surely_approval(prompt: str) -> bool:
    """Not English that has the same form, such as `approve change`."""
    code = code_in(prompt)
    return bool(code) and (code in prompt or not code.isalpha())
