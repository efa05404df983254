"""What a gate says when git, the disk or the state has failed it."""

from __future__ import annotations

from ..events import journal
from ..model.verdict import Verdict
from ..support.errors import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event


def not_checked(event: Event, error: BaseException) -> Verdict:
    from ..support.masking import excerpt

    told = f"[checks] The changes are not checked, because {excerpt(describe(error), 400)}."
    journal.log_if_possible(event, "fault", hook=event.name, decision="pass", message=told)
    return Verdict(notice=told)
