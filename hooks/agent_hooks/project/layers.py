"""The config files that apply to a project, from the weakest to the strongest."""

from __future__ import annotations

import os

from ..support.paths import home


def user_config_path() -> str:
    chosen = os.environ.get("XDG_CONFIG_HOME", "")
    return f"{chosen if os.path.isabs(chosen) else home() + '/.config'}/agent-hooks/config.json"
