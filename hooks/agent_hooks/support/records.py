"""Reads values out of a saved JSON record, and makes names for stored files.

Each `as_` function raises TypeError, by which a damaged record counts as missing.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Record = dict[str, "Any"]
_OPENSSL_FROM_BYTES = 50_000
_LARGE_PRIME = 0x9E3779B97F4A7C55


def as_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    return value


def as_number(value: object) -> float:
    if not isinstance(value, (int, float)):
        raise TypeError("not a number")
    return value


def as_list(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError("not a list")
    return value


def as_record(value: object) -> Record:
    if not isinstance(value, dict):
        raise TypeError("not an object")
    return value


def as_texts(value: object) -> list[str]:
    return [as_text(item) for item in as_list(value)]


def as_text_table(value: object) -> dict[str, str]:
    return {key: as_text(item) for key, item in as_record(value).items()}


def quick_digest(text: str) -> str:
    """As `digest`, with nothing to import. Two texts with the same result are easy to make on purpose."""
    return f"{int.from_bytes(text.encode('utf-8', 'backslashreplace'), 'big') % _LARGE_PRIME:016x}"


def digest(text: str) -> str:
    """A short name for any text. Stored files are named by it, so it must never change."""
    content = text.encode("utf-8", "backslashreplace")
    hasher = new_hasher("sha256", len(content))
    hasher.update(content)
    return str(hasher.hexdigest()[:20])


def new_hasher(algorithm: str, size: int) -> Any:
    """For sha1 or sha256. `hashlib` takes longer to load OpenSSL than Python's own code takes for a small file."""
    if size < _OPENSSL_FROM_BYTES:
        own_module = "_sha2" if algorithm == "sha256" and sys.version_info >= (3, 12) else f"_{algorithm}"
        try:
            return getattr(__import__(own_module), algorithm)()
        except (ImportError, AttributeError):
            pass  # some builds leave it out, and a new Python may rename it
    import hashlib

    return hashlib.new(algorithm, usedforsecurity=False)
