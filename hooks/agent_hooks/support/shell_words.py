"""Writes a command line for people to paste."""

from __future__ import annotations


def joined(*words: str) -> str:
    """As `shlex.join`. That loads `re`, and a stopped call's words seldom need quoting."""
    if all(word and all(char.isascii() and (char.isalnum() or char in "_-./") for char in word) for word in words):
        return " ".join(words)
    import shlex

    return shlex.join(words)
