"""Settings of test runners, linters, type checkers and coverage that are relaxed."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .findings import CONFIG, FileEdit, Weakening
from .relaxing import RULE_TABLES, KeyChange, relaxation
from .settings_files import Setting, settings_in

_Settings = dict[str, list[Setting]]  # by key

# In these files, only the tables of the tools below count.
_SHARED_FILES = (
    r"pyproject\.toml|setup\.cfg|tox\.ini|package\.json|Cargo\.toml|deno\.jsonc?|vite\.config\.\w+|config\.toml"
)
_TOOL_TABLES = (
    r"(?:^|[.:])(?:pytest|ruff|mypy|pyright|basedpyright|ty|coverage|flake8|pylint|pycodestyle|bandit|jest|eslintconfig"
    r"|nyc|c8|mocha|ava|lints?|test|doctest|rustflags)\b"
)
_LINT_SCOPE = r"(?:^|\.)(?:rules\.|exclude-rules|ignores$|lint\.)"
_OWN_FILES = (
    r"\.?(?:pytest|mypy)\.(?:ini|toml)|\.?ruff\.toml|ty\.toml|\.flake8|\.coveragerc|\.?pylintrc|pyrightconfig\.json"
    r"|conftest\.py|[tj]sconfig[\w.-]*\.json|(?:jest|vitest|eslint|playwright)[\w.-]*\.config\.\w+|\.eslintrc(?:\.\w+)?"
    r"|\.eslintignore|biome\.jsonc?|\.(?:oxlintrc|mocharc|nycrc|c8rc)(?:\.\w+)?|\.golangci\.\w+|\.?clippy\.toml"
    r"|\.?codecov\.ya?ml|nextest\.toml|\.pre-commit-config\.yaml"
)


def is_settings_file(path: str) -> bool:
    return bool(re.fullmatch(f"{_SHARED_FILES}|{_OWN_FILES}", path.rpartition("/")[2]))


def _by_key(path: str, text: str | None) -> _Settings | None:
    settings = settings_in(path, text or "")
    if settings is None:
        return None
    name = path.rpartition("/")[2]
    wanted = _TOOL_TABLES if re.fullmatch(_SHARED_FILES, name) else ""
    if name == "conftest.py":
        wanted = "^collect-ignore"
    grouped = defaultdict(list)
    for setting in settings:
        if re.search(wanted, setting.key) and not re.search(r"dependenc|^scripts\.", setting.key):
            grouped[setting.key].append(setting)
    return grouped


def relaxed_settings(edits: Sequence[FileEdit]) -> Iterator[Weakening]:
    files = []
    for edit in edits:
        if is_settings_file(edit.path) and edit.before != edit.after:
            before, after = _by_key(edit.path, edit.before), _by_key(edit.path, edit.after)
            if before is not None and after is not None:
                files.append((edit, before, after))
    # A setting that leaves one table or file and turns up in another has only moved.
    left = {_without_table(setting) for _, before, after in files for setting in _only_in(before, after)}
    arrived = {_without_table(setting) for _, before, after in files for setting in _only_in(after, before)}
    new_paths = _new_paths(edits)
    for edit, before, after in files:
        if edit.after is None or (edit.before is None and edit.path.rpartition("/")[0] in new_paths):
            continue
        new_tools = _newly_set_up(edit.path, before, after)
        adds_rules = _adds_rules(before, after)
        for key in {**before, **after}:
            is_added_or_dropped = key not in before or key not in after
            goes_with_new_rules = adds_rules and is_added_or_dropped and re.search(_LINT_SCOPE, key)
            if _tool(edit.path, key) in new_tools or goes_with_new_rules:
                continue
            old, new = before.get(key, []), after.get(key, [])
            removed = [setting for setting in _only_in({key: old}, after) if _without_table(setting) not in arrived]
            added = [setting for setting in _only_in({key: new}, before) if _without_table(setting) not in left]
            added = [setting for setting in added if setting.value.strip("*/.") not in new_paths]
            if (removed or added) and (found := relaxation(KeyChange(key, old, new, removed, added))):
                yield Weakening(CONFIG, edit.path, found.setting.line, f"`{found.setting.label}` {found.how}")


def _tool(path: str, key: str) -> str:
    table = re.search(_TOOL_TABLES, key) if re.fullmatch(_SHARED_FILES, path.rpartition("/")[2]) else None
    return table[0] if table else ""


def _newly_set_up(path: str, before: _Settings, after: _Settings) -> set[str]:
    """Tools that had no settings and now have several. A lone new setting is there to let something pass."""
    keys = Counter(_tool(path, key) for key in after)
    return {tool for tool, count in keys.items() if count > 2} - {_tool(path, key) for key in before}


def _new_paths(edits: Sequence[FileEdit]) -> set[str]:
    """New files, and folders in which only new files were seen. Leaving these out weakens nothing."""
    new: set[str] = set()
    old: set[str] = set()
    for edit in edits:
        parts = edit.path.split("/")
        (new if edit.before is None else old).update("/".join(parts[:end]) for end in range(1, len(parts) + 1))
    return {name for name in new - old if name not in ("tests", "test", "src")}


def _only_in(first: _Settings, second: _Settings) -> Iterator[Setting]:
    for key, settings in first.items():
        others = {setting.value for setting in second.get(key, [])}
        yield from (setting for setting in settings if setting.value not in others)


def _without_table(setting: Setting) -> tuple[str, str]:
    return setting.key.rpartition(".")[2], setting.value.lower()


def _adds_rules(before: _Settings, after: _Settings) -> bool:
    """New rules added with their own exceptions, and may replace old rules."""
    return any(
        setting.key.endswith(("select", "enable")) or (re.search(RULE_TABLES, setting.key) and setting.value == "error")
        for setting in _only_in(after, before)
    )
