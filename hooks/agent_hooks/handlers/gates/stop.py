"""What every gate is given: the agent's attempt to stop, and how often it has been held."""

from __future__ import annotations

from ...project.state import StateError
from ...support.records import as_number, as_texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...checks.review import Review
    from ...events.event import Event
    from ...project.state import Slot
    from ...support.records import Record
    from ...worktree.ledger import Ledger


class Holds:
    """How often, and for what, the agent has been sent back in this turn."""

    def __init__(self, record: Record) -> None:
        self.blocks = max(int(as_number(record.get("blocks", 0))), 0)
        self.blocked_at = as_texts(record.get("blocked_at", []))  # the fingerprints at the last block
        self.evidence_asked = bool(record.get("evidence_asked"))
        self.doubt_raised = bool(record.get("doubt_raised"))  # for a failure that may not be the agent's
        self.released = bool(record.get("released"))

    @classmethod
    def load(cls, slot: Slot) -> Holds:
        return slot.load(cls) or cls({})


class Stop:
    def __init__(self, event: Event, ledgers: list[Ledger], reviews: list[Review]) -> None:
        self.event = event
        self.ledgers = ledgers
        self.reviews = reviews  # of each check that the agent's changes concern
        self._slot = event.session.holds(event.agent_id)
        self.holds = Holds.load(self._slot)

    def save_hold(self) -> bool:
        """No block without this: a count that cannot be saved could never reach its limit."""
        try:
            self._slot.save({**vars(self.holds), "released": False})
        except StateError:
            return False
        return True
