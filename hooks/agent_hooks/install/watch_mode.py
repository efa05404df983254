"""Writes watch mode into a config file, leaving all else as it was."""

from __future__ import annotations

from ..support.errors import HookError
from . import json_text
from .formatters import json_style_for
from .plan import Plan
from .settings import parse_json

_BOM = "\ufeff"


def plan_watching(plan: Plan, name: str) -> None:
    plan.set(name, with_watch_mode(plan, name, plan.contents.get(name) or plan.current(name)))
    plan.notes.append(f'Watch mode: nothing is stopped, only logged. To end it, take "mode" out of {name}.')


def with_watch_mode(plan: Plan, name: str, config: bytes | None) -> bytes:
    try:
        saved = (config or b"").decode()
        text = saved.removeprefix(_BOM)
        values = parse_json(text) if text.strip() else {}
    except ValueError as error:
        raise HookError(f'"mode": "watch" cannot be added to {name}: {error}') from None
    if not isinstance(values, dict):
        raise HookError(f"{name} must be a JSON object")
    changed = json_text.rewritten(text, {**values, "mode": "watch"}, json_style_for(plan.root, name))
    return ((_BOM if saved.startswith(_BOM) else "") + changed).encode(errors="backslashreplace")
