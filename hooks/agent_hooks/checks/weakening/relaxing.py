"""Knows, for each setting of a checking tool, which way is the lenient one."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .options import relaxed_options
from .settings_files import Setting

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
RULE_TABLES = r"(?:^|\.)(?:rules|lints)\.|(?:^|\.)report[a-z]+$|typecheckingmode$"
_OFF, _WARNING, _ERROR = range(3)
_SEVERITIES = {
    **dict.fromkeys(["error", "deny", "forbid", "2", "strict", "true"], _ERROR),
    **dict.fromkeys(["warn", "warning", "1", "standard", "basic"], _WARNING),
    **dict.fromkeys(["off", "allow", "ignore", "none", "0", "false"], _OFF),
}
_NOT_CHECKED_CODE = (
    r"(?i)node_modules|\b(?:dist|build|bundle|out|target|coverage|vendor|generated|\w*env|\w*cache|tmp)\b"
)


@dataclass(frozen=True)
class KeyChange:
    """What an edit did to one key's values. One that only moved to another table is neither removed nor added."""

    key: str
    old: list[Setting]
    new: list[Setting]
    removed: list[Setting]
    added: list[Setting]

    def is_among(self, names: str) -> bool:
        return bool(re.search(rf"(?:^|\.)(?:{names})$", self.key[-200:]))

    @property
    def was(self) -> str:
        return self.old[0].value.lower() if self.old else ""

    @property
    def now(self) -> str:
        return self.new[0].value.lower() if self.new else ""

    @property
    def place(self) -> Setting:
        """The one whose line a finding gives, unless a single item of a list is at fault."""
        return (self.added or self.new or self.old)[0]


@dataclass(frozen=True)
class Relaxation:
    setting: Setting
    how: str  # the end of a sentence that starts with the setting's name


def relaxation(change: KeyChange) -> Relaxation | None:
    if change.is_among("addopts|rustflags|args"):
        return _in_options(change)
    if change.is_among("filterwarnings"):
        return _in_warning_filters(change)
    is_rule_option = change.now in ("true", "false") and "rules." in change.key
    if re.search(RULE_TABLES, change.key) and change.now in _SEVERITIES and not is_rule_option:
        return _in_severity(change)
    if change.is_among(_EXCLUSIONS):
        excluded = [setting for setting in change.added if not re.search(_NOT_CHECKED_CODE, setting.value)]
        return Relaxation(excluded[0], f"now has {excluded[0].value}") if len(excluded) > len(change.removed) else None
    if change.is_among("python-files|python-functions|testmatch") and change.added and not change.old:
        named = [setting for setting in change.added if "*" not in setting.value]
        return Relaxation(named[0], f"picks only {named[0].value}") if named else None
    if change.is_among(_SELECTIONS):
        return _in_selection(change)
    how = _in_single_value(change)
    return Relaxation(change.place, how) if how else None


def _in_options(change: KeyChange) -> Relaxation | None:
    before = " ".join(setting.value for setting in change.old)
    after = " ".join(setting.value for setting in change.new)
    how = relaxed_options(before, after)
    return Relaxation(change.place, how) if how else None


def _in_warning_filters(change: KeyChange) -> Relaxation | None:
    ignores_more = any(setting.value.startswith("ignore") for setting in change.added)
    drops_error = not change.added and any(setting.value.startswith("error") for setting in change.removed)
    return Relaxation(change.place, "lets more warnings pass") if ignores_more or drops_error else None


def _in_severity(change: KeyChange) -> Relaxation | None:
    if not change.added:
        return None
    setting = change.added[0]
    severity = _SEVERITIES.get(setting.value.lower(), _ERROR)
    # In `["error", 1]` only the first value is a severity. A later one counts if it turns the rule off.
    is_severity = setting is change.new[0] or severity == _OFF
    if is_severity and severity < _SEVERITIES.get(change.was, _WARNING):
        return Relaxation(setting, f"is turned down to {setting.value}")
    return None


def _in_selection(change: KeyChange) -> Relaxation | None:
    removed, added = change.removed, change.added
    if added:  # as from `E` to `E1`, or from `tests` to `tests/unit`
        selects_less = len(removed) == 1 and all(setting.value.startswith(removed[0].value) for setting in added)
    else:
        selects_less = bool(change.new) or "select" in change.key
    return Relaxation(removed[0], f"no longer has {removed[0].value}") if removed and selects_less else None


def _in_single_value(change: KeyChange) -> str:
    was, now = change.was, change.now
    if change.is_among(_STRICT_SWITCHES) and (now == "false" or (was == "true" and not now)):
        return "is turned off"
    if change.is_among(_LAX_SWITCHES) and now == "true":
        return "is turned on"
    old_number, new_number = _number(was), _number(now) or 0
    if old_number is not None and change.is_among(_FLOORS) and new_number < old_number:
        return f"is lowered from {was} to {now}" if now else "is removed"
    if old_number is not None and change.is_among(_CEILINGS) and new_number > old_number:
        return f"is raised from {was} to {now}"
    if re.search(RULE_TABLES, change.key) and was in ("error", "deny", "forbid") and not change.new:
        return "is no longer an error"
    return ""


def _number(value: str) -> float | None:
    return float(value.rstrip("%")) if re.fullmatch(r"\d+(?:\.\d+)?%?", value) else None
