"""What every gate is given: the agent's attempt to stop, and how often it has been held."""

from __future__ import annotations

from ...hosts import HOSTS
from ...project.state import StateError
from ...support.records import as_number, as_texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...checks.faked_green import Findings
    from ...checks.review import Review
    from ...checks.session_diff import SessionDiff
    from ...events.event import Event
    from ...project.state import Slot
    from ...support.records import Record
    from ...worktree.ledger import Ledger

# Some hosts send all of a turn's replies as one text. This many characters at its end are taken for the last reply.
_LAST_REPLY_CHARACTERS = 1500


class Holds:
    """How often, and for what, the agent has been sent back in this turn. Stored by its attributes' names."""

    def __init__(self, record: Record) -> None:
        self.blocks = max(int(as_number(record.get("blocks", 0))), 0)
        self.blocked_at = as_texts(record.get("blocked_at", []))  # the fingerprints at the last block
        self.evidence_asked = bool(record.get("evidence_asked"))
        self.doubt_raised = bool(record.get("doubt_raised"))  # for a failure that may not be the agent's
        self.told = as_texts(record.get("told", []))  # a digest of each failure that a hold has given in full
        self.said = int(as_number(record.get("said", 0)))  # the length of the reply at the last hold
        self.released = bool(record.get("released"))  # a stop has passed since the last hold

    @classmethod
    def load(cls, slot: Slot) -> Holds:
        return slot.load(cls) or cls({})


class Work:
    """What the agent has done in one checkout."""

    def __init__(self, ledger: Ledger, reviews: list[Review]) -> None:
        self.ledger = ledger
        self.reviews = reviews  # of each check that its changes concern
        self._diff: SessionDiff | None = None
        self._findings: Findings | None = None

    @property
    def diff(self) -> SessionDiff:
        if self._diff is None:
            from ...checks.session_diff import SessionDiff

            self._diff = SessionDiff(self.ledger)
        return self._diff

    @property
    def findings(self) -> Findings:
        if self._findings is None:
            from ...checks.faked_green import findings_in

            self._findings = findings_in(self.ledger, self.diff, self.reviews)
        return self._findings


class Stop:
    def __init__(self, event: Event, ledgers: list[Ledger], works: list[Work], deadline: float) -> None:
        self.event = event
        self.ledgers = ledgers
        self.works = works
        self.reviews = [review for work in works for review in work.reviews]
        self.deadline = deadline
        self._slot = event.session.holds(event.agent_id)
        self.holds = Holds.load(self._slot)
        self.reply = event.reply  # empty where the host shows none
        if event.host in HOSTS and HOSTS[event.host].repeats_replies:
            since_last_hold = event.reply[self.holds.said :]
            self.reply = (since_last_hold or event.reply)[-_LAST_REPLY_CHARACTERS:]

    def save_hold(self) -> bool:
        """Whether it was saved. A gate must not block otherwise, since the count would never reach its limit."""
        try:
            self._slot.save({**vars(self.holds), "released": False, "said": len(self.event.reply)})
        except StateError:
            return False
        return True
