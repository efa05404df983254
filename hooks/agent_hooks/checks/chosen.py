"""The checks that apply to a project."""

from __future__ import annotations

from ..project.config import Check, Config


def checks_of(config: Config, root: str) -> list[Check]:
    if config.checks is not None:
        return config.checks
    from .detect import detect  # slow to load

    return [Check(entry) for entry in detect(root)]
