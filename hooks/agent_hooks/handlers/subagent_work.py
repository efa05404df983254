"""What one subagent has changed, so that it is not held for its parent's failures."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace

from ..checks.chosen import checks_of
from ..checks.result_cache import history
from ..checks.review import Review
from ..events.event import Event
from ..support.records import Record, as_record, as_texts
from ..worktree.checkout import Checkout

_MOST_PATHS = 5000


@dataclass
class SubagentWork:
    paths: list[str] = field(default_factory=list)
    inherited: dict[str, list[str]] = field(default_factory=dict)  # by check: what failed before its first change

    @classmethod
    def from_record(cls, record: Record) -> SubagentWork:
        inherited = {key: as_texts(failures) for key, failures in as_record(record["inherited"]).items()}
        return cls(as_texts(record["paths"]), inherited)

    def own_part(self, review: Review) -> Review:
        inherited = set(self.inherited.get(review.check.family, ()))
        new = [failure for failure in review.new if failure not in inherited]
        unattributed = [failure for failure in review.unattributed if failure not in inherited]
        return replace(review, new=new, unattributed=unattributed)


def work_of(event: Event) -> SubagentWork | None:
    return event.session.subagent_work(event.agent_id).load(SubagentWork.from_record)


def note_changes(event: Event, checkout: Checkout, changed: list[str]) -> None:
    work = work_of(event) or SubagentWork()
    if not work.paths:
        for check in checks_of(event.project.config, checkout.root):
            results = history(checkout, check)
            work.inherited[check.family] = results[0].failures if results else []
    work.paths = list(dict.fromkeys([*work.paths, *changed]))[:_MOST_PATHS]
    event.session.subagent_work(event.agent_id).save(asdict(work))
