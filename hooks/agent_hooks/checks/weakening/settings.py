"""Settings of test runners, linters, type checkers and coverage that are relaxed."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .records import CONFIG, FileEdit, Weakening
from .relaxing import RULE_TABLES, relaxation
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
    wanted = _TOOL_TABLES if re.fullmatch(_SHARED_FILES, name) else "^collect-ignore" if name == "conftest.py" else ""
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
    left = {_short(setting) for _, before, after in files for setting in _only_in(before, after)}
    arrived = {_short(setting) for _, before, after in files for setting in _only_in(after, before)}
    new_folders = _new_names(edits)
    for edit, before, after in files:
        if edit.after is None or (edit.before is None and edit.path.rpartition("/")[0] in new_folders):
            continue
        new_tools = _newly_set_up(edit.path, before, after)
        adds_rules = _adds_rules(before, after)
        for key in {**before, **after}:
            is_lint_scope = re.search(r"(?:^|\.)(?:rules\.|exclude-rules|ignores$|lint\.)", key) and not (
                key in before and key in after
            )
            if _tool(edit.path, key) in new_tools or (adds_rules and is_lint_scope):
                continue
            old, new = before.get(key, []), after.get(key, [])
            gone = [setting for setting in _only_in({key: old}, after) if _short(setting) not in arrived]
            come = [setting for setting in _only_in({key: new}, before) if _short(setting) not in left]
            come = [setting for setting in come if setting.value.strip("*/.") not in new_folders]
            if (gone or come) and (found := relaxation(key, old, new, gone, come)):
                setting, how = found
                yield Weakening(CONFIG, edit.path, setting.line, f"`{setting.label}` {how}")


def _tool(path: str, key: str) -> str:
    table = re.search(_TOOL_TABLES, key) if re.fullmatch(_SHARED_FILES, path.rpartition("/")[2]) else None
    return table[0] if table else ""


def _newly_set_up(path: str, before: _Settings, after: _Settings) -> set[str]:
    """Tools that had no settings and now have several. A lone new setting is there to let something pass."""
    keys = Counter(_tool(path, key) for key in after)
    return {tool for tool, count in keys.items() if count > 2} - {_tool(path, key) for key in before}


def _new_names(edits: Sequence[FileEdit]) -> set[str]:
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


def _short(setting: Setting) -> tuple[str, str]:
    return setting.key.rpartition(".")[2], setting.value.lower()


def _adds_rules(before: _Settings, after: _Settings) -> bool:
    """New rules come with their own exceptions, and may replace old rules."""
    return any(
        setting.key.endswith(("select", "enable")) or (re.search(RULE_TABLES, setting.key) and setting.value == "error")
        for setting in _only_in(after, before)
    )
