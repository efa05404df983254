"""Tells what a machine drew at random from what a person wrote. A guard may need it, so it uses no `re`."""

from __future__ import annotations

_MADE_UP_WORDS = (
    *("example", "sample", "placeholder", "dummy", "fake", "mock", "your", "redacted", "change", "replace"),
    *("insert", "invalid", "test", "secret", "passw", "token", "foobar", "deadbeef", "qwerty", "xxxx"),
)
_MADE_UP = [spelling for word in _MADE_UP_WORDS for spelling in (word, word.title(), word.upper())]
_NO_REAL_HOST = {"localhost", "local", "test", "invalid", "docker", "host", "hostname", "myhost", "domain", "foo"}
_IN_ORDER = "01234567890 9876543210 abcdefghijklmnopqrstuvwxyz zyxwvutsrqponmlkjihgfedcba"
_TEMPLATE_MARKS = ("${", "#{", "{{", "***", "...", "…")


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
    is_enclosed = text.removeprefix("$")[:1] + text[-1:] in ("{}", "<>", "[]", "%%", "()", "__")
    name = text[1:].removeprefix("env:").replace("_", "")
    is_variable = text.startswith("$") and name.isalnum() and (name.isupper() or is_words(name))
    is_format = text.startswith("%(") and text.endswith(")s")
    return is_enclosed or is_variable or is_format or any(mark in text for mark in _TEMPLATE_MARKS)


def is_words(text: str) -> bool:
    """Whether it reads like a name in code: `AutoModelForCausalLM`, `learn-extras-2`, `Summer2024`."""
    numbers = "".join(char if char.isdigit() else " " for char in text).split()
    is_one_case = text.isupper() or text.islower()
    # With neither capitals nor joints to go by, less tells words from noise.
    is_unbroken = is_one_case and text.isalnum()
    if len(numbers) > (1 if is_unbroken else max(2, len(text) // 12)) or len("".join(numbers)) > 4 + len(text) // 20:
        return False
    letters = [char for char in text.lower() if char.isalpha()]
    vowels = sum(char in "aeiouy" for char in letters) / max(len(letters), 1)
    rare = sum(char in "jkqvwxz" for char in letters) / max(len(letters), 1)
    if is_unbroken:
        return vowels >= 0.33 and rare <= 0.1
    capitals = 0 if is_one_case else sum(map(str.isupper, text))
    return vowels >= 0.25 and rare <= 0.18 and capitals <= 0.3 * len(text)


def is_random(text: str) -> bool:
    """For a value with no telling form, which must also mix letters with digits, or both cases."""
    letters = "".join(filter(str.isalpha, text))
    is_mixed = any(map(str.isdigit, text)) or not (letters.islower() or letters.isupper() or letters.istitle())
    return bool(letters) and is_mixed and not (is_template(text) or is_made_up(text) or is_words(text))


def is_real_password(password: str, user: str, host: str) -> bool:
    """One that a person chose counts only for a real host; one for a local service must be long and random."""
    is_a_port = "," in password and password.partition(",")[0].isdigit()  # as in `a:123,me:pw@b`, a list of hosts
    has_a_slot = "}" in password.partition("{")[2]  # as in an f-string
    if is_a_port or has_a_slot or password == user or is_template(password):
        return False
    first, *escaped = password.split("%")
    password = first + "".join(f"%{part[2:]}" for part in escaped)  # an escape's digits are no sign of chance
    if len(password) < 8:
        return False
    if len(password) >= 16 and is_random(password):
        return True
    labels = host.lower().strip(".").split(".")
    if len(labels) == 1 or labels[0] in ("127", "0") or not _NO_REAL_HOST.isdisjoint(labels) or "example" in host:
        return False
    if is_made_up(password) or any(part in password.lower() for part in ("pass", "ssw0rd", "1234", "7890")):
        return False
    return is_random(password) or (any(map(str.isdigit, password)) and any(map(str.isalpha, password)))
