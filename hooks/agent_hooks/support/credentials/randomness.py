"""Tells what a machine drew at random from what a person wrote. A guard may need it, so it uses no `re`."""

from __future__ import annotations

_MADE_UP_WORDS = (
    *("example", "sample", "placeholder", "dummy", "fake", "mock", "your", "redacted", "change", "replace"),
    *("insert", "invalid", "test", "secret", "passw", "token", "foobar", "deadbeef", "qwerty", "xxxx", "here"),
)
_MADE_UP = [spelling for word in _MADE_UP_WORDS for spelling in (word, word.title(), word.upper())]
_IN_ORDER = "01234567890 9876543210 abcdefghijklmnopqrstuvwxyz zyxwvutsrqponmlkjihgfedcba"
_TEMPLATE_MARKS = ("${", "$(", "{{", "}}", "%s", "%(", "***", "...", "…")


def is_made_up(text: str) -> bool:
    """Whether it is a placeholder: it says so, counts up, or repeats itself."""
    if any(word in text for word in _MADE_UP) or len(set(text)) < min(len(text) // 2, 8):
        return True
    lowered = text.lower()
    if "abc123" in lowered or "123abc" in lowered or "a1b2c3" in lowered or "1a2b3c" in lowered:
        return True
    runs = (lowered[at : at + 6] for at in range(min(len(text), 100) - 5))
    return any(run in _IN_ORDER or run == run[0] * 6 for run in runs) or text.count(text[-6:]) > 2


def is_template(text: str) -> bool:
    """Whether it stands for a value that is filled in later."""
    is_enclosed = text[:1] + text[-1:] in ("{}", "<>", "[]", "%%", "()", "__")
    is_variable = text.startswith("$") and text[1:].replace("_", "").replace(":", "").isalpha()
    return is_enclosed or is_variable or any(mark in text for mark in _TEMPLATE_MARKS)


def is_words(text: str) -> bool:
    """Whether it reads like a name in code: `AutoModelForCausalLM`, `learn-extras-2`."""
    letters = [char for char in text.lower() if char.isalpha()]
    if sum(map(str.isdigit, text)) > max(2, len(text) // 10) or (text.isalnum() and (text.isupper() or text.islower())):
        return False
    vowels = sum(char in "aeiouy" for char in letters)
    rare = sum(char in "jkqvwxz" for char in letters)
    humps = sum(first.islower() and second.isupper() for first, second in zip(text, text[1:]))
    capitals = sum(map(str.isupper, text)) if not text.isupper() else 0
    return vowels >= 0.27 * len(letters) >= 1.5 * rare and max(humps, capitals * 0.7) <= 0.22 * len(text)


def is_random(text: str) -> bool:
    """For a value with no telling form, which must also mix letters with digits, or both cases."""
    letters = "".join(filter(str.isalpha, text))
    is_mixed = any(map(str.isdigit, text)) or not (letters.islower() or letters.isupper() or letters.istitle())
    return bool(letters) and is_mixed and not (is_template(text) or is_made_up(text) or is_words(text))


def is_real_password(password: str, user: str, host: str) -> bool:
    """One that a person chose counts only for a real host; one for a local service must be long and random."""
    if len(password) < 8 or password == user or is_template(password):
        return False
    if len(password) >= 16 and is_random(password):
        return True
    host = host.lower()
    is_local = "." not in host or host.startswith(("127.", "0.")) or host.endswith((".local", ".test", ".invalid"))
    if is_local or any(word in host for word in ("example", "localhost", "docker.internal", "host.", "domain.")):
        return False
    if "pass" in password.lower() or is_made_up(password):
        return False
    return is_random(password) or (any(map(str.isdigit, password)) and any(map(str.isalpha, password)))
