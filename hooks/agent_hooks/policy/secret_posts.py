"""`secrets.write` for what is sent: a credential as content, which is not the same as signing in with it."""

from __future__ import annotations

from ..model.effects import HttpRequest, McpCall, Read
from ..support.errors import FactError
from .credential_facts import text_of
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Send
    from ..support.credentials import Credential
    from .credential_facts import CredentialFacts
    from .facts import Facts

_ADVICE = "Leave the credential out, or put a placeholder in its place."
_STORES_SECRETS = ("secret", "envvar", "env_var", "environment_var", "credential")
_SIGN_IN_ENDINGS = ("key", "token", "secret", "password", "authorization", "auth", "cookie", "assertion")
_SIGNS_IN = rf"[\w-]*(?:{'|'.join(_SIGN_IN_ENDINGS)})"
# The name of a form's or a JSON object's own field, as against a name inside the text of one.
_FIELD_BEFORE = rf"""(?i)(?:^|&|[{{,]\s*["'])({_SIGNS_IN})(?:["']\s*:\s*["']|="?)(?:bearer |token )?$"""
_OAUTH_FIELDS = ("client_secret", "refresh_token", "password", "assertion")
_WORDS_THAT_NAME_NO_VENDOR = {"api", "key", "token", "secret", "access", "auth", "app", "com", "url"}


def judge_post(send: Send, tool_input: object, secrets: CredentialFacts, facts: Facts) -> list[Finding]:
    if send.kind != "send" or send.rule == "outbound.publish":  # a publisher's arguments go to its own registry
        return []
    try:
        texts = [*_texts(send, tool_input), *_attached(send, facts)]
    except FactError as error:
        return [Finding("secrets.write", send, f"it cannot be told whether this posts a credential, because {error}")]
    found = [each for text in texts for each in secrets.find(text) if not _is_for_its_service(each, text, send)]
    known = secrets.committed(found) | secrets.made_up_in_tests(found)
    labels = [each.label for each in found if each.value not in known]
    why = f"it posts a credential ({labels[0]}) as content" if labels else ""
    return [Finding("secrets.write", send, why, advice=_ADVICE)] if why else []


def _texts(send: Send, tool_input: object) -> list[str]:
    if send.origin.source:
        return list(send.payload)
    if isinstance(send, McpCall) and any(word in send.action.lower() for word in _STORES_SECRETS):
        return []  # it puts the credential where it belongs
    from ..hosts.edits import named_texts

    # The effect has only the start of each argument.
    return [text for name, text in named_texts(tool_input) if name != "url" and not _signs_in(name)]


def _signs_in(field: str) -> bool:
    return field.endswith(_SIGN_IN_ENDINGS) and field.replace("-", "").replace("_", "").isalnum()


def _attached(send: Send, facts: Facts) -> list[str]:
    reads = [effect for effect in facts.effects if isinstance(effect, Read)]
    return [text_of(read.target) for read in reads if read.origin.source in send.origin.source]


def _is_for_its_service(credential: Credential, text: str, send: Send) -> bool:
    if not isinstance(send, HttpRequest):
        return False
    import re

    field = re.search(_FIELD_BEFORE, text[max(credential.start - 200, 0) : credential.start])
    vendors = set(re.findall(r"[a-z]{3,}", credential.label.lower())) - _WORDS_THAT_NAME_NO_VENDOR
    return field is not None and (field[1].lower() in _OAUTH_FIELDS or any(name in send.host for name in vendors))
