"""The config that `init` writes into a repo that has none."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ..checks.detect import detect
from ..project.config import FILE_NAME, Config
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
    return (_with_flat_lists(config) + "\n").encode()


def _with_flat_lists(value: object, indent: str = "") -> str:
    """Indented JSON, with each list of strings on one line."""
    inner = indent + "  "
    if isinstance(value, dict):
        rows = [f"{inner}{json.dumps(key)}: {_with_flat_lists(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + ",\n".join(inner + _with_flat_lists(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
