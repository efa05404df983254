"""Knows, for each setting of a checking tool, which way is the lenient one."""

from __future__ import annotations

import re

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
_SEVERITIES = {
    **dict.fromkeys(["error", "deny", "forbid", "2", "strict", "true"], 2),
    **dict.fromkeys(["warn", "warning", "1", "standard", "basic"], 1),
    **dict.fromkeys(["off", "allow", "ignore", "none", "0", "false"], 0),
}
_NOT_CHECKED_CODE = (
    r"(?i)node_modules|\b(?:dist|build|bundle|out|target|coverage|vendor|generated|\w*env|\w*cache|tmp)\b"
)


def relaxation(
    key: str, old: list[Setting], new: list[Setting], gone: list[Setting], come: list[Setting]
) -> tuple[Setting, str] | None:
    """The setting that is relaxed and how, given a key's values before and after, and those that left and came."""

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
    is_rule_option = now in ("true", "false") and "rules." in key
    if re.search(RULE_TABLES, key) and now in _SEVERITIES and not is_rule_option:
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
    if re.search(RULE_TABLES, key) and was in ("error", "deny", "forbid") and not new:
        return place, "is no longer an error"
    return None


def _number(value: str) -> float | None:
    return float(value.rstrip("%")) if re.fullmatch(r"\d+(?:\.\d+)?%?", value) else None
