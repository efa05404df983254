"""Checks each sighting against its form, and leaves out placeholders."""

from __future__ import annotations

import binascii
import re
from functools import cache

from . import Credential
from .forms import JWT
from .randomness import is_made_up, is_real_password, is_words
from .sightings import CONNECTION_PASSWORD, PRIVATE_KEY, URL_PASSWORD, Form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .sightings import Sighting

_BASE64 = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
_SERVER = r"(?i)(?:\b(?:server|data source|host|address)=(?:tcp:)?|jdbc:\w{1,20}://)([\w.-]{1,200})"


def confirmed(text: str, seen: Iterable[Sighting]) -> Iterator[Credential]:
    for start, prefix, form in seen:
        if form is PRIVATE_KEY:
            from .private_keys import key_at

            if key := key_at(text, start):
                yield key
        elif (match := _compiled(form.pattern).match(text, start + len(prefix))) and _is_real(match, prefix, form):
            if "secret" in match.re.groupindex:
                yield Credential(match.start("secret"), match["secret"], form.label)
            else:
                yield Credential(start, prefix + match[0], form.label, prefix=prefix)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    spelled_out = pattern.replace("@", "[A-Za-z0-9]").replace("#", "[0-9a-f]")
    return re.compile(f"(?:{spelled_out})(?![A-Za-z0-9])", re.ASCII)


def _is_real(match: re.Match[str], prefix: str, form: Form) -> bool:
    if form is URL_PASSWORD:
        return is_real_password(match["secret"], match["user"], match["host"])
    if form is CONNECTION_PASSWORD:
        nearby = match.string[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
        server = re.search(_SERVER, nearby)
        return server is not None and is_real_password(match["secret"], "", server[1])
    if form is JWT and not _is_service_role(match["claims"]):
        return False
    if prefix.isalnum() and _is_inside_base64(match.string, match.start() - len(prefix), match.end()):
        return False
    parts = [match[group] for group in ("noise", "secret") if group in match.re.groupindex] or [match[0]]
    return not any(is_made_up(part) or is_words(part) for part in parts)


def _is_inside_base64(text: str, start: int, end: int) -> bool:
    """A blob's `+` and `/` cut it into words, and among millions of those some start like a key."""
    before, after = text[max(start - 24, 0) : start], text[end : end + 24]
    return any(len(side) == 24 and _BASE64.issuperset(side) for side in (before, after))


def _is_service_role(claims: str) -> bool:
    """Other JWTs are public, or are the short-lived sessions that an agent needs to try an API."""
    whole = claims[: len(claims) // 4 * 4].replace("-", "+").replace("_", "/")
    decoded = binascii.a2b_base64(whole)
    return b'"service_role' in decoded and b"supabase-demo" not in decoded
