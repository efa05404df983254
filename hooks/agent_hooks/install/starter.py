"""The config that `init` writes into a repo that has none."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..checks.detect import detect
from ..project.config import FILE_NAME, Config
from .formatters import json_style_for
from .plan import Plan


def starter_config(root: Path, folder: str, plan: Plan) -> bytes:
    defaults = Config({})
    config: dict[str, Any] = {
        "$schema": f"./{folder}/agent_hooks/config.schema.json",
        "paths": {"protected": defaults.protected_paths, "secret": defaults.secret_paths, "allow": []},
    }
    if checks := detect(root.as_posix()):
        config["checks"] = checks
    found = ", ".join(f"`{check['run']}`" for check in checks)
    plan.notes.append(f"Checks: {found}." if checks else f'No checks were found; add yours to "checks" in {FILE_NAME}.')
    return json_style_for(root, FILE_NAME).document(config)
