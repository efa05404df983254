"""Watch mode: what the hooks would have done goes to the log, and the session goes on as if they were not there."""

from __future__ import annotations

from ..events import journal
from ..model.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event


def only_logged(event: Event, verdict: Verdict) -> Verdict:
    about = {"hook": event.name, "tool": event.tool.name if event.tool else ""}
    if verdict.is_fault:
        journal.log_if_possible(
            event, "fault", hook=event.name, decision="pass", message=verdict.message or verdict.notice
        )
    elif verdict.decision != "pass":
        journal.log_if_possible(
            event, f"would_{verdict.decision}", **about, rule=verdict.rule, message=verdict.headline
        )
    for warning in verdict.warnings:
        journal.log_if_possible(event, "would_warn", **about, rule=warning.rule, message=warning.why)
    if verdict.new_input is not None:
        journal.log_if_possible(event, "would_rewrite", **about, message="A plugin would have changed the input.")
    if event.name in ("SessionStart", "SubagentStart"):  # the project's notes, and the word that watch mode is on
        return Verdict(context=verdict.context, notice=verdict.notice)
    if event.name == "UserPromptSubmit" and not event.agent_id:  # it may have been turned on in mid-session
        from ..handlers.limited_modes import notices

        return Verdict(notice="\n".join(notices(event)))
    return Verdict()
