"""`secrets.output`: looks for credentials in what a tool shows the model. It follows every call, so it loads little."""

from __future__ import annotations

from ..hosts.fields import with_each_text
from ..model.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event

RULE = "secrets.output"
_SHORTEST_CREDENTIAL = 8  # a password


def handle(event: Event) -> Verdict:
    texts: list[str] = []
    with_each_text(event.shown, texts.append)
    texts = [text for text in texts if len(text) >= _SHORTEST_CREDENTIAL]
    if event.tool is None or not texts:
        return Verdict()
    project = event.project.with_usable_config()
    decision = project.config.rules.of(RULE, "deny")
    if decision == "pass":
        return Verdict()
    from ..support.credentials import find

    project.note_paths(event.working_paths)
    found = {text: in_text for text in dict.fromkeys(texts) if (in_text := find(text, project.secret_values()))}
    if not found:
        return Verdict()
    from .shown_credentials import verdict_on

    return verdict_on(found, event, project, decision)
