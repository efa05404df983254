"""A secret that a program prints."""

from __future__ import annotations

from .effects import Risk


class SecretOutput(Risk):
    """It breaks its rule only if it reaches the call's own output, and not a variable, a file or another program."""

    kind = "secret"
    is_shown = False

    def __init__(self) -> None:
        super().__init__("secrets.show", "it prints a secret, which would stay in the transcript")

    def describe(self) -> str:
        return "shown" if self.is_shown else "not shown"
