"""Whether what a filter shows of a secret file is only names, and comments that hold no key."""

from __future__ import annotations

import json
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_ENTRY = re.compile(r"\s*(?:export\s+)?(?P<name>[A-Za-z_][\w.-]*)\s*=\s*")
_WORD = re.compile(r"\w{1,4}|(?:[A-Z]{0,4}[a-z]{2,15}){1,3}\d?|[A-Z]{1,16}\d?")
_TELLS_A_SECRET = re.compile(
    r"(?:pass\w*|pwd?|secret|token|key|pin)(?:\s*[:=]|\s+is|\s+was)\s*(?!https?://)\S+\s*$|://\S*@|\w{4}(?:-\w{4}){3}",
    re.IGNORECASE,
)


def shows_only_names(text: str, shown: Callable[[str], str]) -> bool:
    """`shown` gives the start of a line that gets through."""
    open_quote, is_continued = "", False
    for line in text.split("\n"):
        part = shown(line).rstrip()
        entry = _ENTRY.match(line)
        if open_quote or is_continued:
            is_harmless = not part
            open_quote = "" if _closes(line, open_quote) else open_quote
        elif line.lstrip().startswith("#"):
            if not _is_prose(part):
                return False
            continue
        elif entry:
            is_harmless = not part or (len(part) <= entry.end() and _is_name(entry["name"]))
            value = line[entry.end() :]
            open_quote = value[0] if value.startswith(("'", '"', "`")) and not _closes(value[1:], value[0]) else ""
        else:
            is_harmless = not part
        if not is_harmless:
            return False
        is_continued = line.rstrip("\r").endswith("\\")
    return True


def has_only_names_as_keys(text: str) -> bool:
    """jq's complaint about anything but an object would quote it."""
    try:
        document = json.loads(text)
    except ValueError:
        return False
    return isinstance(document, dict) and all("@" not in key and _is_name(key) for key in document)


def _closes(text: str, quote: str) -> bool:
    return quote in re.sub(r"\\.", "", text)


def _is_name(text: str) -> bool:
    """The last line of a key in base64 looks like an entry too."""
    return (text.isupper() and ("_" in text or len(text) <= 16)) or _is_prose(text)


def _is_prose(text: str) -> bool:
    is_entry_with_value = re.match(r"[#\s]*(?:export\s+)?[\w.-]+\s*=\s*[^\s=]", text)
    words = re.findall(r"[A-Za-z0-9]+", text)
    return not is_entry_with_value and not _TELLS_A_SECRET.search(text) and all(map(_WORD.fullmatch, words))
