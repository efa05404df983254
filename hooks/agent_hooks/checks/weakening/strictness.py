"""Tells whether one assertion lets more pass than another."""

from __future__ import annotations

import re

from .assertions import AT_LEAST, AT_MOST, CLOSE, CONTAINS, DIFFERS, EQUAL, OTHER, RAISES, TRUTHY, Assertion, is_literal
from .source import words_in

NUMBER = r"(?<![\w.])\d[\d_]*(?:\.\d+)?(?:e-?\d+)?"
_STRENGTH = {EQUAL: 3, CLOSE: 2, CONTAINS: 2, AT_MOST: 2, AT_LEAST: 2, DIFFERS: 1, TRUTHY: 1}


def is_looser(old: Assertion, new: Assertion) -> bool:
    if is_always_true(new):
        return not is_always_true(old)
    if old.relation != new.relation:
        if old.relation == EQUAL and old.expected.lower() in ("true", "false", "none", "null", "nil"):
            # `assert x is True` and `assert x` say much the same.
            return new.relation == DIFFERS or "tobedefined" in new.text
        if (new.relation == DIFFERS and old.relation == CONTAINS) or (old.relation == EQUAL and not old.expected):
            return False  # the opposite, and as strict
        are_ranked = old.relation in _STRENGTH and new.relation in _STRENGTH
        return are_ranked and _STRENGTH[new.relation] < _STRENGTH[old.relation]
    if old.relation == RAISES:
        return _error_detail(new) < _error_detail(old)
    if old.relation == CLOSE:
        return _tolerance(new) > _tolerance(old)
    if old.relation in (AT_MOST, AT_LEAST) and re.sub(NUMBER, "", old.expected) == re.sub(NUMBER, "", new.expected):
        was, now = _numbers(old.expected), _numbers(new.expected)
        if old.expected.startswith("-"):  # the numbers are read without their sign
            was, now = now, was
        return now > was if old.relation == AT_MOST else now < was
    return new.wildcards > old.wildcards and len(words_in(new.expected) - words_in(old.expected)) <= 3


def _numbers(code: str) -> list[float]:
    return [float(number.replace("_", "")) for number in re.findall(NUMBER, code)]


def _tolerance(assertion: Assertion) -> float:
    given = _numbers(assertion.expected.partition(",")[2])
    if "closeto" in assertion.text and ".to." not in assertion.text:
        return 10 ** -min(given[0] if given else 2, 99)  # a number of digits
    if "almost" in assertion.text and "delta" not in assertion.text:
        return 10 ** -min(given[0] if given else 7, 99)
    return max(given, default=1e-6)


def _error_detail(assertion: Assertion) -> int:
    names_a_type = not re.match(r"(?:Base)?Exception\b|Error$|$", assertion.expected)
    names_a_message = '"' in assertion.expected
    return sum([names_a_type, names_a_message])


def is_always_true(assertion: Assertion) -> bool:
    if assertion.relation == EQUAL:
        return assertion.subject == assertion.expected
    return is_literal(assertion.subject) and assertion.relation == TRUTHY


def matches_more_text(old: Assertion, new: Assertion) -> bool:
    """Is a text that was looked for cut short, or turned into a pattern?"""
    if not (old.relation == new.relation and old.relation in (CONTAINS, RAISES) and old.expected.endswith('"')):
        return False
    was, now = (assertion.expected.partition('"')[2].rstrip('"') for assertion in (old, new))
    is_pattern = new.expected.startswith("/") and re.search(r"[*|]", new.expected)
    return bool(is_pattern or (now and now != was and now in was))


def is_weak_substitute(old: Assertion, new: Assertion) -> bool:
    """Is `new` a weak form of `old`, though its subject is another?"""
    if is_always_true(new) or (new.relation == OTHER and _adds_alternative(new.text, old.text)):
        return True
    only_exists = new.relation == TRUTHY or (new.relation == DIFFERS and new.expected in ("None", "null", "nil"))
    if old.relation == EQUAL and only_exists and old.subject.startswith((f"{new.subject}.", f"{new.subject}[")):
        return True
    if old.relation != EQUAL or old.subject not in new.text or not words_in(old.subject) <= words_in(new.text):
        return False
    is_rough = re.search(r"(?i)almost|approx|close|abs\(", new.text.replace(old.subject, ""))
    return bool(is_rough) or (new.relation in (AT_LEAST, AT_MOST) and new.subject.startswith(("len(", old.subject)))


def _adds_alternative(new: str, old: str) -> bool:
    """Whether `new` is `old` with one more way to pass."""
    if old.endswith("{"):  # Go's condition for failing
        return new.startswith(f"{old[:-1]}&&")
    return new.startswith((f"{old}or", f"{old}||")) or new.endswith((f"or{old}", f"||{old}"))
