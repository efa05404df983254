"""The mark that stands for a credential in what the agent is shown."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..support.credentials import Credential

# A mark is recognised without its brackets, which a script may have escaped.
MARK_WORDS = "redacted by agent-hooks"


def words_for(credential: Credential) -> str:
    return f"{MARK_WORDS}: {credential.label}"


def redacted(text: str, credentials: list[Credential]) -> str:
    """Every line keeps its number, also after a key of many lines."""
    pieces, position = [], 0
    for credential in credentials:
        line_ends = ("\r\n" if "\r\n" in credential.value else "\n") * credential.value.count("\n")
        pieces += [text[position : credential.start], f"[{words_for(credential)}]", line_ends]
        position = credential.end
    return "".join([*pieces, text[position:]])
