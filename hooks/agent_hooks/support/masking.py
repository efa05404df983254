"""Makes text safe to show or store: no secrets and no terminal escapes.

Every stopped call waits for this, and `re` is slow to load and to compile. So a plain test comes before each pattern.
"""

from __future__ import annotations

import os

from . import known_secrets
from .credentials import find, forms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MASK = "***"
# "key" and "pass" also end ordinary words, so they count only on their own, after a joint, or after a telling word.
_KEY = r"(?:(?<![a-z])|(?<=api)|(?<=app)|(?<=ssh)|(?<=gpg)|private|secret|access|auth|master|licen[cs]e|signing)key"
_PASS = r"(?:[_-]|db|sql|pg|redis|smtp|mail|ftp|ssh|admin|root|user|store|key)(?:pass|pwd|pw)"
_SHOUTED = r"(?-i:(?<=[A-Z]{2})(?<!MON|TUR|DON|HOT)KEY|(?<=[A-Z]{2})(?<!BY)(?<!COM|SUR)PASS(?==))"
_SECRET_NAME = (
    rf"(?:{_KEY}|(?-i:Key)|{_PASS}|{_SHOUTED}|token|secret|passw(?:or)?d|passphrase|credentials?|[_-]auth)\d{{0,4}}"
)
_VALUE = r"""(?:\\?"[^"\n]*"?|'[^'\n]*'?|[^\s"'&,;`]+)"""
_ASSIGNS = r"""(?:\\?["'] {0,20}:|\\?["']?(?: {0,20}=>| {0,20}=(?!=)|:(?!:))) {0,20}"""
_NAME_CLUES = "key|pass|pw|token|secret|credential|auth"  # every secret's name holds one
_ESCAPES = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|\r(?=\n)"
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def _holds(*clues: str) -> Callable[[str], bool]:
    """A test for text that holds every clue. `a|b` is either."""
    choices = [clue.split("|") for clue in clues]

    def test(text: str) -> bool:  # plain loops, which take a fifth of the time of `all` and `any`
        for choice in choices:
            for clue in choice:
                if clue in text:
                    break
            else:
                return False
        return True

    return test


_may_name_a_secret = _holds(_NAME_CLUES)


def _may_assign_a_secret(text: str) -> bool:
    before_signs = text.replace("=", ":").split(":")[:-1]
    return _may_name_a_secret(" ".join(part.rstrip(" \"'\\").rpartition(" ")[2] for part in before_signs))


def _may_have_a_secret_option(text: str) -> bool:
    return _may_name_a_secret(" ".join(part.partition(" ")[0] for part in text.split("--")[1:]))


# A test that the folded text passes wherever the pattern would match, and the pattern. Its first group is what stays.
_BY_CONTEXT = [
    (_holds("private key"), r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:[^-]|-(?!----))*"),
    (
        _holds("authorization|cookie"),
        r"""(?i)((?:authorization|cookie)\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?(?:(?:bearer|basic|token) )?)[^"'\n]+""",
    ),
    (_holds("bearer "), r"(?i)(\bbearer )[\w.~+/=-]{6,}"),
    (_may_assign_a_secret, rf"(?i)({_SECRET_NAME}(?:_\w{{1,20}})?{_ASSIGNS}){_VALUE}"),
    (_may_have_a_secret_option, rf"(?i)(--[\w-]{{0,30}}{_SECRET_NAME} )(?!-){_VALUE}"),
    (_holds("://", "@"), r"(://[^/\s:]{0,100}:)[^/\s]{1,200}(?=@)"),
    (_holds("://", "@"), r"(https?://)[\w-]{16,200}(?=@)"),
    (_holds("sig=|signature="), r"(?i)([?&](?:sig|signature|x-amz-signature)=)[^&\s\"']+"),
    (_holds("set ", _NAME_CLUES), rf"(?i)(\bset \S{{0,40}}{_SECRET_NAME} ){_VALUE}"),
    (
        _holds("-u|--auth|-a ", ":"),
        r"""((?:\s-u ?|--user[ =]|--auth[ =]|\s-a )["']?[^\s:]{0,100}:)(?![/~]|\d+(?:\s|$))[^\s"']+""",
    ),
    (
        _holds(" -p| -a ", "mysql|mariadb|sshpass|redis-cli"),
        rf"(\b(?:mysql\w{{0,6}}|mariadb)\b[^\n]{{0,200}}? -p|\bsshpass -p ?|\bredis-cli\b[^\n]{{0,200}}? -a ){_VALUE}",
    ),
    (
        _holds(" -p", "login|mongo|twine|publish"),
        rf"(\b(?:login|mongo\w{{0,7}}|twine|(?:poetry|uv|flit|pdm) publish)\b[^\n]{{0,200}}? -p ?){_VALUE}",
    ),
    (
        _holds(" -p", "sqlcmd|bcp|zip|publish"),
        rf"(\b(?:sqlcmd|bcp|zip|unzip|pdm publish)\b[^\n]{{0,200}}? -P ?){_VALUE}",
    ),
    (_holds("secret set"), rf"(\bsecret set\b[^\n]{{0,200}}? (?:-b|--body)[ =]){_VALUE}"),
    (_holds("telegram"), r"(api\.telegram\.org/bot)[\w/:-]+"),
    *((_holds(marker), rf"(?i)({marker.replace('.', '[.]')})[\w/:-]+") for _, marker, _ in forms.AFTER_A_MARKER),
    (_holds("eyj"), r"(?<![\w.-])(eyJ)[\w-]{8,}\.[\w.-]{8,}"),
]
# These say "token" even before a value of the wrong shape, since no ordinary word starts with them.
_TELLING_PREFIXES = [
    prefix
    for group in forms.BY_PREFIX.values()
    for prefix, _ in group
    if prefix in ("AKIA", "ASIA", "AIza") or (prefix[-1] in "_-" and prefix not in ("re_", "key-", "secret_", "napi_"))
]


def printable(text: str) -> str:
    if text.replace("\n", " ").replace("\t", " ").isprintable():
        return text
    return _replaced(_CONTROLS, "?", _replaced(_ESCAPES, "", text))


def mask(text: str) -> str:
    text = printable(text)
    for value in known_secrets.values():
        text = text.replace(value, MASK)
    for name, value in os.environ.items():
        if len(value) >= 8 and value in text and _is_a_secrets_name(name):
            text = text.replace(value, MASK)
    folded = _folded(text)
    for may_match, pattern in _BY_CONTEXT:
        if may_match(folded):
            text = _replaced(pattern, rf"\1{MASK}", text)
    return _without_known_forms(text)


def _folded(text: str) -> str:
    """In lower case, as `(?i)` reads it."""
    return text.replace("\u0130", "i").replace("\u0131", "i").replace("\u017f", "s").lower()


def _is_a_secrets_name(variable: str) -> bool:
    if variable in ("PWD", "OLDPWD") or not _may_name_a_secret(_folded(variable)):
        return False
    import re

    return bool(re.search(rf"(?i){_SECRET_NAME}=$", f"{variable}="))


def _replaced(pattern: str, replacement: str, text: str) -> str:
    import re

    return re.sub(pattern, replacement, text)


def _without_known_forms(text: str) -> str:
    pieces, end = [], 0
    for credential in find(text):
        pieces += [text[end : credential.start], credential.prefix, MASK]
        end = credential.end
    text = "".join(pieces) + text[end:]
    # Masking too much costs little here, so a token that is cut short or looks made up goes as well.
    if prefixes := "|".join(prefix for prefix in _TELLING_PREFIXES if prefix in text):
        text = _replaced(rf"\b({prefixes})(?=[\w-]{{0,40}}[A-Z0-9])(?!(?<=ASIA)[_-])[\w-]{{12,}}", rf"\1{MASK}", text)
    return text


def excerpt(text: str, length: int = 160) -> str:
    """A masked, one-line start of `text`. Masking comes before the cut, which could hide what marks a secret."""
    line = " ".join(mask(text[: length + 2000]).split())
    return line if len(line) <= length else line[: length - 1] + "…"


def listing(names: list[str], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(excerpt(name) for name in names[:most]) + more
