"""Slips in a config that is still usable. The guards have no time to look for these; other hooks and doctor do."""

from __future__ import annotations

import re

from ..support.masking import excerpt
from .config import FILE_NAME, Config


def broken_patterns(config: Config) -> dict[str, str]:
    """Each `prompts[].pattern` that is no regular expression, with a message."""
    broken = {}
    for index, rule in enumerate(config.prompts):
        try:
            re.compile(rule.pattern)
        except re.error as error:
            why = excerpt(str(error))
            broken[rule.pattern] = f"{FILE_NAME}: prompts[{index}].pattern is not a regular expression: {why}"
    return broken


def unknown_keys(config: Config) -> list[str]:
    warnings = []
    for key in config.unknown_keys:
        from difflib import get_close_matches

        (nearest,) = get_close_matches(key.place.rpartition(".")[2], key.known, n=1, cutoff=0)
        warnings.append(
            f'{FILE_NAME}: the key "{excerpt(key.place)}" is unknown and ignored. Did you mean "{nearest}"?'
        )
    return warnings
