"""One-time approvals, for hosts that do not enforce an ask."""

from __future__ import annotations

import os

from . import journal, jsonio
from .limits import APPROVAL_SECONDS
from .store import digest
from .verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Event

_CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # none that look alike
_CODE_LENGTH = 6


def _identity(event: Event) -> str:
    """The exact call. A shell call's description and time-out may change when the agent tries again."""
    assert event.tool
    tool = event.tool
    arguments = sorted(tool.input.items()) if isinstance(tool.input, dict) else tool.input
    return digest(jsonio.dumps([event.cwd, tool.name, [tool.folder, tool.command] if tool.command else arguments]))


def use(event: Event, ask: Verdict) -> Verdict | None:
    """A pass, if the user has approved this call. That uses the approval up."""
    store, granted = event.project.store, f"{event.session.folder}/approved-{_identity(event)}"
    if store.age(granted) >= APPROVAL_SECONDS or not store.remove(granted):
        return None
    journal.log(event, "approval_used", rule=ask.rule)
    return Verdict(context=ask.context, notice=ask.notice, new_input=ask.new_input)


def request(event: Event, ask: Verdict) -> Verdict:
    """A deny, with the code by which the user can approve the call."""
    code = "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in os.urandom(_CODE_LENGTH))
    if event.session.save(f"code-{code}", {"call": _identity(event), "rule": ask.rule}):
        how = (
            f"This needs the user's approval. Show them this message and stop. If they send `approve {code}` "
            "as their whole message, make exactly the same call again."
        )
    else:
        how = "This needs the user's approval, which cannot be recorded here. Ask them to do it themselves."
    return Verdict("deny", f"{ask.reason}\n{how}", rule=ask.rule, notice=ask.notice)


def redeem(event: Event) -> Verdict | None:
    """The answer to a prompt that is `approve CODE` and nothing else."""
    words = event.prompt.strip().strip("`").upper().split()
    if len(words) != 2 or words[0] != "APPROVE" or len(words[1]) != _CODE_LENGTH or words[1].strip(_CODE_LETTERS):
        return None
    store, folder, code = event.project.store, event.session.folder, words[1]
    request, saved_as = event.session.load(f"code-{code}"), f"{folder}/code-{code}.json"
    if request and store.age(saved_as) < APPROVAL_SECONDS and store.remove(saved_as):
        store.write(f"{folder}/approved-{request['call']}", b"")
        event.session.count("approval")
        journal.log(event, "approval", rule=request["rule"])
        # No instruction: on some hosts this arrives only after the call has run.
        return Verdict(context="The user approved one run of the stopped call, exactly as it was.")
    if code not in event.prompt and code.isalpha():
        return None  # "approve change" is English
    told = f"The code {code} is unknown, used or expired, so nothing was approved. The same call gives a new code."
    return Verdict(context=told, notice=told)
