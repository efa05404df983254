"""`config`: each value in force, and the file that it came from."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..checks.detect import detect
from ..handlers.limited_modes import waiting_for_trust
from ..project.config import DEFAULT_HISTORY, Config
from ..project.config_review import broken_patterns, unknown_keys
from ..project.layers import Layer, added_up
from ..project.project import Project
from ..support.masking import listing, mask
from ..support.records import Record
from .terminal import Report, show

_WIDEST_COLUMN = 60


class _Source(NamedTuple):
    name: str
    values: Record


def report(root: Path, args: Namespace) -> Report:
    project = Project(root)
    config = project.config
    sources = [_Source(layer.name, _settings(layer)) for layer in config.layers]
    rows = list(_rows((), added_up(source.values for source in sources), sources))
    stated = {row["key"] for row in rows}
    fallbacks = [_Source("default", _defaults())]
    if config.checks is None:
        fallbacks.append(_Source("detected", {"checks": detect(project.root)}))
    for source in fallbacks:
        rows += [
            row for row in _rows((), source.values, [source]) if not _overrides_default(row["key"], stated, config)
        ]
    under_a_shared_install = Project(root, asks_for_trust=True)
    return {
        "files": [layer.name for layer in config.layers],
        "values": sorted(rows, key=lambda row: row["key"].partition(".")[0]),
        "trusted": project.is_trusted(),
        "waiting": waiting_for_trust(under_a_shared_install),
        "warnings": [*unknown_keys(config), *broken_patterns(config).values()],
    }


def _settings(layer: Layer) -> Record:
    return {key: value for key, value in layer.values.items() if key not in ("$schema", "extends")}


def _defaults() -> Record:
    config = Config({})
    return {
        "mode": "enforce",
        "paths": {"protected": config.protected_paths, "secret": config.secret_paths},
        "outbound": {"checklist": config.checklist},
        "stop": {"max_blocks": config.max_blocks},
        "evidence": {"sources": config.evidence.sources},
        "history": DEFAULT_HISTORY,
        "audit": {"dir": config.audit_folder},
    }


def _overrides_default(key: str, stated: set[str], config: Config) -> bool:
    is_off = {"history": not config.history.is_on, "evidence": not config.evidence.is_on}
    return key in stated or is_off.get(key.partition(".")[0], False)


def _rows(place: tuple[str, ...], value: Any, sources: list[_Source]) -> Iterator[Record]:
    """A row for each plain value, and for each item of a list. The last file that has it is its source."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _rows((*place, key), inner, sources)
        return
    is_list = isinstance(value, list) and bool(value)
    for item in value if is_list else [value]:
        source = next(source for source in reversed(sources) if _states(_value_at(source.values, place), item, is_list))
        yield {"key": mask(".".join(place)), "value": _masked(item), "source": source.name}


def _value_at(values: Any, place: tuple[str, ...]) -> Any:
    for key in place:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def _states(stated: Any, item: Any, is_in_a_list: bool) -> bool:
    return bool(item in (stated or []) if is_in_a_list else item == stated)


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner) for inner in value]
    return mask(value) if isinstance(value, str) else value


def display(report: Report) -> None:
    show(f"Files, the later winning: {', '.join(report['files']) or 'none'}\n")
    lines = [(row, f"{row['key']} = {json.dumps(row['value'], ensure_ascii=False)}") for row in report["values"]]
    width = min(max(len(text) for _, text in lines), _WIDEST_COLUMN)
    for row, text in lines:
        show(f"{text.ljust(width)}  ({row['source']})")
    if waiting := listing(report["waiting"], 20):
        show(f"\nThis repo is not trusted, so under a user-wide or plugin install these wait: {waiting}.")
    for warning in report["warnings"]:
        show(warning, "warning")
