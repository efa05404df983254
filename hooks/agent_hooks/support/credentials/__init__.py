"""Finds credentials in text, by their form or by their value. The guards, masking and the review all ask here."""

from __future__ import annotations

from .sightings import sightings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping


class Credential:
    """`label` says what it is, or names the variable that holds it. `prefix` is a start that gives nothing away."""

    def __init__(self, start: int, value: str, label: str, by_value: bool = False, prefix: str = "") -> None:
        self.start = start
        self.end = start + len(value)
        self.value = value
        self.label = label
        self.by_value = by_value
        self.prefix = prefix

    def __repr__(self) -> str:
        return f"<{self.label} at {self.start}:{self.end}>"


def find(text: str, values: Mapping[str, str] | None = None) -> list[Credential]:
    """In order, and never overlapping. `values` maps each known secret to its name."""
    found = list(_by_value(text, values or {}))
    if seen := list(sightings(text)):
        from .matching import confirmed

        found += confirmed(text, seen)
    return _without_overlaps(text, found)


def _by_value(text: str, values: Mapping[str, str]) -> Iterator[Credential]:
    for value, name in values.items():
        start = text.find(value) if value else -1
        while start >= 0:
            yield Credential(start, value, name, by_value=True)
            start = text.find(value, start + len(value))


def _without_overlaps(text: str, found: list[Credential]) -> list[Credential]:
    """The first of those that overlap grows to cover the others, so that no part of any is left to show."""
    kept: list[Credential] = []
    for credential in sorted(found, key=lambda each: (each.start, -each.end)):
        if kept and credential.start < kept[-1].end:
            kept[-1].end = max(kept[-1].end, credential.end)
        else:
            kept.append(credential)
    for credential in kept:
        credential.value = text[credential.start : credential.end]
    return kept
