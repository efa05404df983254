"""Mistakes in a config that is still usable. The guards have no time to look for these; other hooks and doctor do."""

from __future__ import annotations

from ..support.masking import excerpt
from .config import Config


def broken_patterns(config: Config) -> dict[str, str]:
    """Each `prompts[].pattern` that is no regular expression, with a message."""
    broken = {}
    for layer in config.layers:
        for index, entry in enumerate(layer.values.get("prompts", [])):
            import re

            try:
                re.compile(entry.get("pattern", ""))
            except re.error as error:
                place = f"{excerpt(layer.name)}: prompts[{index}].pattern"
                broken[entry["pattern"]] = f"{place} is not a regular expression: {excerpt(str(error))}"
    return broken


def unknown_keys(config: Config) -> list[str]:
    warnings = []
    for key in config.unknown_keys:
        from difflib import get_close_matches

        (nearest,) = get_close_matches(key.place.rpartition(".")[2], key.known, n=1, cutoff=0)
        mistake = f'the key "{excerpt(key.place)}" is unknown and ignored. Did you mean "{nearest}"?'
        warnings.append(f"{excerpt(key.file_name)}: {mistake}")
    return warnings
