"""Makes text safe to show or store: no secrets and no terminal escapes."""

from __future__ import annotations

import os
import re

from . import known_secrets
from .credentials import find, forms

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
_NAME_CLUES = "key|pass|pw|token|secret|credential|auth"
# Each pattern's first group is what stays. Compiling is slow, so it is tried only on text that holds one of its clues.
_BY_CONTEXT = [
    ("private key", r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:[^-]|-(?!----))*"),
    (
        "authorization|cookie",
        r"""(?i)((?:authorization|cookie)\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?(?:(?:bearer|basic|token) )?)[^"'\n]+""",
    ),
    ("bearer ", r"(?i)(\bbearer )[\w.~+/=-]{6,}"),
    (_NAME_CLUES, rf"(?i)({_SECRET_NAME}(?:_\w{{1,20}})?{_ASSIGNS}){_VALUE}"),
    ("--", rf"(?i)(--[\w-]{{0,30}}{_SECRET_NAME} )(?!-){_VALUE}"),
    ("://", r"(://[^/\s:]{0,100}:)[^/\s]{1,200}(?=@)"),
    ("://", r"(https?://)[\w-]{16,200}(?=@)"),
    ("sig", r"(?i)([?&](?:sig|signature|x-amz-signature)=)[^&\s\"']+"),
    ("set ", rf"(?i)(\bset \S{{0,40}}{_SECRET_NAME} ){_VALUE}"),
    ("-u|-a", r"""((?:\s-u ?|--user[ =]|--auth[ =]|\s-a )["']?[^\s:]{0,100}:)(?![/~]|\d+(?:\s|$))[^\s"']+"""),
    (
        " -p| -a ",
        rf"(\b(?:mysql\w{{0,6}}|mariadb)\b[^\n]{{0,200}}? -p|\bsshpass -p ?|\bredis-cli\b[^\n]{{0,200}}? -a ){_VALUE}",
    ),
    (" -p", rf"(\b(?:login|mongo\w{{0,7}}|twine|(?:poetry|uv|flit|pdm) publish)\b[^\n]{{0,200}}? -p ?){_VALUE}"),
    (" -p", rf"(\b(?:sqlcmd|bcp|zip|unzip|pdm publish)\b[^\n]{{0,200}}? -P ?){_VALUE}"),
    ("secret set", rf"(\bsecret set\b[^\n]{{0,200}}? (?:-b|--body)[ =]){_VALUE}"),
    ("telegram", r"(api\.telegram\.org/bot)[\w/:-]+"),
    *((marker, rf"(?i)({re.escape(marker)})[\w/:-]+") for _, marker, _ in forms.AFTER_A_MARKER),
    ("eyj", r"(?<![\w.-])(eyJ)[\w-]{8,}\.[\w.-]{8,}"),
]
# These say "token" even before a value of the wrong shape, since no ordinary word starts with them.
_TELLING_PREFIXES = [
    prefix
    for group in forms.BY_PREFIX.values()
    for prefix, _ in group
    if prefix in ("AKIA", "ASIA", "AIza") or (prefix[-1] in "_-" and prefix not in ("re_", "key-", "secret_", "napi_"))
]
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|\r(?=\n)")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROLS.sub("?", _ESCAPES.sub("", text))


def mask(text: str) -> str:
    text = printable(text)
    for value in known_secrets.values():
        text = text.replace(value, MASK)
    for name, value in os.environ.items():
        if len(value) >= 8 and value in text and re.search(rf"(?i){_SECRET_NAME}=$", f"{name}="):
            text = text.replace(value, MASK)
    lowered = text.lower()
    for clues, pattern in _BY_CONTEXT:
        if any(clue in lowered for clue in clues.split("|")):
            text = re.sub(pattern, rf"\1{MASK}", text)
    return _without_known_forms(text)


def _without_known_forms(text: str) -> str:
    pieces, end = [], 0
    for credential in find(text):
        pieces += [text[end : credential.start], credential.prefix, MASK]
        end = credential.end
    text = "".join(pieces) + text[end:]
    # Masking too much costs little here, so a token that is cut short or looks made up goes as well.
    if prefixes := "|".join(re.escape(prefix) for prefix in _TELLING_PREFIXES if prefix in text):
        text = re.sub(rf"\b({prefixes})(?=[\w-]{{0,40}}[A-Z0-9])(?!(?<=ASIA)[_-])[\w-]{{12,}}", rf"\1{MASK}", text)
    return text


def excerpt(text: str, length: int = 160) -> str:
    """A masked, one-line start of `text`. Masking comes before the cut, which could hide what marks a secret."""
    line = " ".join(mask(text[: length + 2000]).split())
    return line if len(line) <= length else line[: length - 1] + "…"


def listing(names: list[str], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(excerpt(name) for name in names[:most]) + more
