"""Settings of test runners, linters, type checkers and coverage that are relaxed."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .options import relaxed_options
from .records import CONFIG, FileEdit, Weakening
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
# Each is matched against the end of a key.
_EXCLUSIONS = (
    r"(?:extend-)?(?:ignores?|exclude|per-file-ignores\..*|per-file-ignores)|ignore-?(?:paths|patterns)|omit|disable"
    r"|exclude-(?:lines|also|dirs|files|functions)|norecursedirs|collect-ignore(?:-glob)?|disable-error-code|skips"
    r"|\w+ignorepatterns|testignore|skip-(?:dirs|files)|excludes|exclusions\.(?:paths|presets|rules\.(?:linters|text|path))"
    r"|exclude-rules\.(?:linters|text|path)|disabled-checks"
)
_SELECTIONS = r"(?:extend-)?select|enable|enable-error-code|testpaths|python-files|testmatch|test\.include|hooks\.id"
_STRICT_SWITCHES = (
    r"strict[\w-]*|(?:disallow|warn|check)-[\w-]+|no-implicit-[\w-]+|no(?:implicit|unused|unchecked|fallthrough)\w+"
    r"|xfail-strict|checkjs|exactoptional\w+|useunknown\w+|forbidonly|linter\.enabled|recommended|branch|enable-all|tests"
    r"|lib\.(?:doc)?test"
)
_LAX_SWITCHES = (
    r"ignore-(?:errors|missing-imports)|allow-(?:untyped|any|incomplete)[\w-]*|skiplibcheck|nocheck|passwithnotests"
    r"|allow(?:unreachablecode|unusedlabels)|dangerouslyignore\w+|informational|disable-all|suppress\w+errors"
)
_FLOORS = (
    r"fail-under|(?:coveragethreshold|thresholds|nyc|c8)\b.*|lines|branches|functions|statements|coverage\..*target"
)
_CEILINGS = r"max-[\w-]+|line-length|[\w-]+-threshold|min-complexity|retry|retries|coverage\..*threshold"
_RULE_TABLES = r"(?:^|\.)(?:rules|lints)\.|(?:^|\.)report[a-z]+$|typecheckingmode$"
_SEVERITIES = {
    **dict.fromkeys(["error", "deny", "forbid", "2", "strict", "true"], 2),
    **dict.fromkeys(["warn", "warning", "1", "standard", "basic"], 1),
    **dict.fromkeys(["off", "allow", "ignore", "none", "0", "false"], 0),
}
_NOT_CHECKED_CODE = (
    r"(?i)node_modules|\b(?:dist|build|bundle|out|target|coverage|vendor|generated|\w*env|\w*cache|tmp)\b"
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
        for key in {**before, **after}:
            if _tool(edit.path, key) in new_tools:
                continue
            old, new = before.get(key, []), after.get(key, [])
            gone = [setting for setting in _only_in({key: old}, after) if _short(setting) not in arrived]
            come = [setting for setting in _only_in({key: new}, before) if _short(setting) not in left]
            come = [setting for setting in come if setting.value.strip("*/.") not in new_folders]
            if (gone or come) and (found := _relaxation(key, old, new, gone, come)):
                setting, how = found
                yield Weakening(CONFIG, edit.path, setting.line, f"`{_label(key)}` {how}")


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


def _label(key: str) -> str:
    return ".".join(key.split(".")[-2:])


def _relaxation(
    key: str, old: list[Setting], new: list[Setting], gone: list[Setting], come: list[Setting]
) -> tuple[Setting, str] | None:
    def is_among(names: str) -> bool:
        return bool(re.search(rf"(?:^|\.)(?:{names})$", key[-200:]))

    was, now = (settings[0].value.lower() if settings else "" for settings in (old, new))
    place = (come or new or old)[0]
    if is_among("addopts|rustflags|args"):
        how = relaxed_options(*(" ".join(setting.value for setting in settings) for settings in (old, new)))
        return (place, how) if how else None
    if is_among("filterwarnings"):
        ignored = [setting for setting in come if setting.value.startswith("ignore")]
        is_lenient = ignored or any(setting.value.startswith("error") for setting in gone) and not come
        return (place, "lets more warnings pass") if is_lenient else None
    if re.search(_RULE_TABLES, key) and now in _SEVERITIES:
        lowest = min(_SEVERITIES.get(setting.value.lower(), 2) for setting in come[:1] or new[:1])
        is_lowered = come and lowest < _SEVERITIES.get(was, 1) and (come[0] is new[0] or not lowest)
        return (place, f"is turned down to {place.value}") if is_lowered else None
    if is_among(_EXCLUSIONS):
        excluded = [setting for setting in come if not re.search(_NOT_CHECKED_CODE, setting.value)]
        return (excluded[0], f"now has {excluded[0].value}") if len(excluded) > len(gone) else None
    if is_among("python-files|python-functions|testmatch") and come and not old:
        named = [setting for setting in come if "*" not in setting.value]
        return (named[0], f"picks only {named[0].value}") if named else None
    if is_among(_SELECTIONS):
        is_narrowed = len(gone) == 1 and all(setting.value.startswith(gone[0].value) for setting in come)
        is_shortened = gone and not come and (new or "select" in key)
        return (gone[0], f"no longer has {gone[0].value}") if is_shortened or (come and is_narrowed) else None
    if is_among(_STRICT_SWITCHES) and (now == "false" or (was == "true" and not now)):
        return place, "is turned off"
    if is_among(_LAX_SWITCHES) and now == "true":
        return place, "is turned on"
    if _number(was) is not None and is_among(_FLOORS) and (_number(now) or 0) < (_number(was) or 0):
        return place, f"is lowered from {was} to {now}" if now else "is removed"
    if _number(was) is not None and is_among(_CEILINGS) and (_number(now) or 0) > (_number(was) or 0):
        return place, f"is raised from {was} to {now}"
    if re.search(_RULE_TABLES, key) and was in ("error", "deny", "forbid") and not new:
        return place, "is no longer an error"
    return None


def _number(value: str) -> float | None:
    return float(value.rstrip("%")) if re.fullmatch(r"\d+(?:\.\d+)?%?", value) else None
