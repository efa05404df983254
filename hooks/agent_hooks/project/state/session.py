"""What the hooks remember about one agent session."""

from __future__ import annotations

import time

from ...support.limits import APPROVAL_SECONDS
from ...support.records import Record, as_number, as_text, as_texts, digest, quick_digest
from .files import Slot, StateFiles
from .turn import Turn
from .waits import Waits

_POSTPONED_CHARACTERS = 8000


class Request:
    """What a code stands for."""

    def __init__(self, call: str, rule: str, kinds: list[str], in_words: str) -> None:
        self.call = call
        self.rule = rule
        self.kinds = kinds  # none in a request from before there were approvals for a session
        self.in_words = in_words

    @classmethod
    def from_record(cls, record: Record) -> Request:
        kinds, in_words = as_texts(record.get("kinds", [])), as_text(record.get("in_words", ""))
        return cls(as_text(record["call"]), as_text(record["rule"]), kinds, in_words)


class Session:
    def __init__(self, files: StateFiles, session_id: str) -> None:
        self._files = files
        self.id = session_id
        self.folder = f"sessions/{_folder_name(session_id)}"
        self.turn = Turn(files, self.folder)
        self.waits = Waits(files, self.folder)

    def _slot(self, name: str) -> Slot:
        return Slot(self._files, f"{self.folder}/{name}")

    def _slots(self, prefix: str) -> list[Slot]:
        names = [name for name in self._files.names(self.folder) if name.startswith(prefix) and name.endswith(".json")]
        return [self._slot(name.removesuffix(".json")) for name in names]

    @property
    def is_known(self) -> bool:
        return self._files.has(self.folder)

    @property
    def parent(self) -> Slot:
        return self._slot("parent")

    def note_opened(self) -> None:
        self._files.touch(f"{self.folder}/opened")

    @property
    def was_opened(self) -> bool:
        """Whether it had a start or a prompt. A subagent that comes under an id of its own has neither."""
        return self._files.has(f"{self.folder}/opened") or bool(self._slot("turn").saved_at())

    def first_seen_at(self) -> float:
        """When it first looked at a checkout, or 0."""
        slots = self._slots("start-")
        return min(
            (slot.load(lambda record: as_number(record["began"])) or slot.saved_at() for slot in slots), default=0
        )

    def first_time(self, topic: str) -> bool:
        """For what is said or done only once in a session."""
        told = self.was_told(topic)
        self._files.touch(f"{self.folder}/told/{digest(topic)}")
        return not told

    def was_told(self, topic: str) -> bool:
        return self._files.has(f"{self.folder}/told/{digest(topic)}")

    def count(self, what: str) -> None:
        self._files.append(f"{self.folder}/tally", what)

    def counted(self) -> list[str]:
        return self._files.lines(f"{self.folder}/tally")

    # Its work in each checkout.

    def ledger(self, checkout_key: str) -> Slot:
        return self._slot(f"ledger-{checkout_key}")

    def ledgers(self) -> list[Slot]:
        return self._slots("ledger-")

    def origin(self, checkout_key: str) -> Slot:
        return self._slot(f"origin-{checkout_key}")

    def baseline(self, checkout_key: str, check_key: str) -> Slot:
        return self._slot(f"baseline-{checkout_key}-{check_key}")

    def older_failures(self, checkout_key: str, check_family: str) -> Slot:
        return self._slot(f"older-{checkout_key}-{check_family}")

    def failing_streaks(self, checkout_key: str) -> Slot:
        return self._slot(f"spells-{checkout_key}")

    def weakenings(self, checkout_key: str) -> Slot:
        return self._slot(f"weakenings-{checkout_key}")

    def reported(self, checkout_key: str, check_family: str, agent_id: str) -> Slot:
        """The failures that an agent has been told of."""
        return self._slot(f"reported-{checkout_key}-{check_family}-{digest(agent_id)}")

    @property
    def rest(self) -> Slot:
        """The time in which slow checks are put off, since the session has waited enough for them."""
        return self._slot("rest")

    def record_untracked(self, checkout: str, paths: list[str]) -> None:
        self._slot(f"start-{digest(checkout)}").save({"untracked": paths})

    def add_untracked(self, checkout: str, paths: set[str]) -> None:
        """What the user makes between turns counts as older than the session."""
        earlier = self.untracked_at_start(checkout) if paths else None
        if earlier is not None:
            began = self.first_seen_at()
            self._slot(f"start-{digest(checkout)}").save({"untracked": sorted(earlier | paths), "began": began})

    def has_start_of(self, checkout: str) -> bool:
        return bool(self._slot(f"start-{digest(checkout)}").saved_at())

    def untracked_at_start(self, checkout: str) -> set[str] | None:
        return self._slot(f"start-{digest(checkout)}").load(lambda record: set(as_texts(record["untracked"])))

    def note_check(self, checkout_key: str, check_key: str, name: str, status: str) -> None:
        self._slot(f"check-{checkout_key}-{check_key}").save({"name": name, "status": status})

    def check_statuses(self) -> dict[str, str]:
        statuses: dict[str, str] = {}
        for slot in sorted(self._slots("check-"), key=lambda slot: slot.saved_at()):  # of two worktrees, the latest
            statuses.update(slot.load(lambda record: {as_text(record["name"]): as_text(record["status"])}) or {})
        return statuses

    # Calls that have begun, and not ended as far as we know.

    def running_call(self, call: str) -> Slot:
        """Two calls may share a slot, which bounds their number where no hook reports their end."""
        return self._slot(f"running-{quick_digest(call)[-3:]}")

    def running_calls(self) -> list[Slot]:
        return self._slots("running-")

    # The stop gate. A subagent has a count of its own.

    def holds(self, agent_id: str = "") -> Slot:
        """How often, and why, the stop gate has held the agent in this turn."""
        return self._slot(f"holds-{digest(agent_id)}" if agent_id else "holds")

    def subagent_work(self, agent_id: str) -> Slot:
        return self._slot(f"work-{digest(agent_id)}")

    def forget_subagent(self, agent_id: str) -> None:
        self.subagent_work(agent_id).remove()
        self.holds(agent_id).remove()

    # Approvals. `call` is a digest of the exact call, and `kind` one of a kind of call.

    def request_approval(self, code: str, request: Request) -> None:
        for slot in self._slots("code-"):
            if _has_lapsed(slot.saved_at()):
                slot.remove()
        self._slot(f"code-{code}").save(vars(request))

    def take_request(self, code: str) -> Request | None:
        """A code works once."""
        slot = self._slot(f"code-{code}")
        request = slot.load(Request.from_record)
        return request if request and not _has_lapsed(slot.saved_at()) and slot.remove() else None

    def approve_once(self, call: str) -> None:
        self._files.write(f"{self.folder}/approved-{call}", b"")

    def approve_kind(self, kind: str) -> None:
        self._files.write(f"{self.folder}/allowed-{kind}", b"")

    def approved_kinds(self) -> set[str]:
        return {name.removeprefix("allowed-") for name in self._files.names(self.folder) if name.startswith("allowed-")}

    def use_approval(self, call: str) -> bool:
        name = f"{self.folder}/approved-{call}"
        return not _has_lapsed(self._files.modified_at(name)) and self._files.remove(name)

    # Context that the host could not take when it was made.

    def postpone(self, context: str) -> None:
        waiting = f"{self.take_postponed()}\n\n{context}".strip()
        self._slot("postponed").save({"context": waiting[-_POSTPONED_CHARACTERS:]})

    def take_postponed(self) -> str:
        slot = self._slot("postponed")
        context = slot.load(lambda record: as_text(record["context"]))
        return context if context and slot.remove() else ""


def _folder_name(session_id: str) -> str:
    if not session_id:
        return "_by-hand"
    is_plain = session_id.replace("-", "").isalnum() and session_id.isascii() and len(session_id) <= 80
    return session_id if is_plain else digest(session_id)


def _has_lapsed(moment: float) -> bool:
    return time.time() - moment >= APPROVAL_SECONDS
