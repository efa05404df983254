"""Slips in a config that is still usable. The guards have no time to look for these; other hooks and doctor do."""

from __future__ import annotations

import re

from .config import FILE_NAME, Config
from .masking import excerpt


def prompt_patterns(config: Config) -> tuple[dict[int, re.Pattern[str]], list[str]]:
    """The compiled `prompts[].pattern` by index, and a message for each one that is no regular expression."""
    patterns, mistakes = {}, []
    for index, entry in enumerate(config.get("prompts", ())):
        try:
            if "pattern" in entry:
                patterns[index] = re.compile(entry["pattern"])
        except re.error as error:
            mistakes.append(f"{FILE_NAME}: prompts[{index}].pattern is not a regular expression: {excerpt(str(error))}")
    return patterns, mistakes


def unknown_keys(config: Config) -> list[str]:
    warnings = []
    for place, known in config.unknown_keys:
        from difflib import get_close_matches

        nearest = get_close_matches(place.rpartition(".")[2], list(known), n=1, cutoff=0)[0]
        warnings.append(f'{FILE_NAME}: the key "{excerpt(place)}" is unknown and ignored. Did you mean "{nearest}"?')
    return warnings
