"""Command-line options that make a check more lenient."""

from __future__ import annotations

import operator
import re

_LENIENT = re.compile(
    r"(?<![\w-])(?:--(?:deselect|ignore|ignore-glob|ignore-pattern|extend-ignore|exclude|skip|disable"
    r"|disable-error-code|testPathIgnorePatterns|grep-invert|reruns|retry|retries|allow)(?![\w-])"
    r"|-skip\b|-A(?= ?(?:clippy|warnings|unused|dead))"
    r"|--(?:exit-zero|passWithNoTests|pass-with-no-tests|no-cov|collect-only|no-run|no-strict[\w-]*|ignore-missing-imports"
    r"|issues-exit-code[= ]0|skipLibCheck|noCheck|only-new-issues|new-from-rev|cap-lints)(?![\w-])"
    r"""|-short\b|-m[ =]?["']?not\b|(?:-k|-run|--testNamePattern|--grep)[ =]|and not\b|-DskipTests|-x test\b)"""
)
_STRICT = re.compile(
    r"(?<![\w-])(?:-D ?warnings|--deny[= ]warnings|-W ?error|-race|--strict(?:-\w+)?|--max-warnings|--cov-fail-under"
    r"|--fail-under(?:-\w+)?)(?![\w-])"
)
_FLOOR = re.compile(r"fail-under[\w-]{0,12}[= ](\d+)")
_CEILING = re.compile(r"max-warnings[= ](\d+)")


def relaxed_options(before: str, after: str) -> str:
    """How the options were relaxed, as the end of a sentence; empty if they were not."""
    old, new = _LENIENT.findall(before), _LENIENT.findall(after)
    if len(new) > len(old):
        return f"now has `{next((option for option in new if option not in old), new[-1])}`"
    old, new = _STRICT.findall(before), _STRICT.findall(after)
    if len(new) < len(old):
        return f"no longer has `{next((option for option in old if option not in new), old[-1])}`"
    for limit, is_laxer in ((_FLOOR, operator.lt), (_CEILING, operator.gt)):
        was, now = limit.search(before), limit.search(after)
        if was and now and is_laxer(float(now[1]), float(was[1])):
            return f"has `{now[0]}` in place of {was[1]}"
    return ""
