"""A streak is a stretch of a session in which a check failed. Its record shows which edits made the failure go away."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field

from ..project.config import Check
from ..support.records import Record, as_list, as_text, as_text_table, as_texts
from ..worktree.ledger import Ledger
from .result import FAILED, RAN_TO_THE_END, Result

_MOST_STREAKS = 12
_MOST_FAILURES = 300


@dataclass
class Streak:
    """Stored by its fields' names. Each `*_files` holds the content ids of the session's files at one moment."""

    family: str  # of the check
    failures: list[str] = field(default_factory=list)
    first_files: dict[str, str] = field(default_factory=dict)  # at the first failing run
    last_files: dict[str, str] = field(default_factory=dict)  # at the latest failing run
    mended_files: dict[str, str] | None = None  # at the run that ended the streak
    told_files: dict[str, str] | None = None  # at the stop that told the user of the failure
    tests_before: int | None = None  # how many ran without the session's changes
    tests_after: int | None = None  # how many ran when it ended

    @classmethod
    def from_record(cls, record: Record) -> Streak:
        return cls(
            family=as_text(record["family"]),
            failures=as_texts(record["failures"]),
            first_files=as_text_table(record["first_files"]),
            last_files=as_text_table(record["last_files"]),
            mended_files=None if record["mended_files"] is None else as_text_table(record["mended_files"]),
            told_files=None if record["told_files"] is None else as_text_table(record["told_files"]),
            tests_before=_count(record["tests_before"]),
            tests_after=_count(record["tests_after"]),
        )

    @property
    def ended_with_fewer_tests(self) -> bool:
        return self.tests_after is not None and self.tests_after < (self.tests_before or 0)

    def are_as_at_its_end(self, paths: set[str], present: dict[str, str]) -> bool:
        end = self.mended_files
        return end is None or all(present.get(path) == end.get(path) for path in paths)

    def changed_since(self, files: dict[str, str], present: dict[str, str]) -> set[str]:
        """Up to its end, or the present if it has none."""
        end = present if self.mended_files is None else self.mended_files
        return {path for path in {*files, *end} if files.get(path) != end.get(path)}


def streaks_of(ledger: Ledger) -> list[Streak]:
    slot = ledger.session.failing_streaks(ledger.checkout.key)
    return slot.load(lambda record: [Streak.from_record(saved) for saved in as_list(record["spells"])]) or []


def current_file_ids(ledger: Ledger) -> dict[str, str]:
    """The content id of each file that the session has changed. One that it has committed goes by the commit's id."""
    seen = ledger.entries.seen
    files, head = (seen.files, seen.head) if seen else ({}, "")
    return {path: files[path].present.id if path in files else head for path in ledger.entries.own}


def note_result(ledger: Ledger, check: Check, result: Result, tests_before: int | None = None) -> None:
    streaks = streaks_of(ledger)
    streak = _ongoing(streaks, check)
    if result.status not in RAN_TO_THE_END or not (streak or result.failures):
        return
    # Older failures may remain, so it is over once any of its tests no longer fails.
    if streak and (result.status != FAILED or (result.named and not set(streak.failures) <= set(result.failures))):
        streak.mended_files, streak.tests_after = current_file_ids(ledger), result.tests_run
        streak = None
    if result.status == FAILED:
        if streak is None:
            streak = Streak(check.family, first_files=current_file_ids(ledger))
            streaks.append(streak)
        streak.failures = list(dict.fromkeys([*result.failures, *streak.failures]))[:_MOST_FAILURES]
        streak.last_files, streak.tests_before = current_file_ids(ledger), tests_before
    _save(ledger, streaks)


def note_told(ledger: Ledger) -> None:
    """A stop has passed, and has told the user what still fails."""
    streaks = streaks_of(ledger)
    for streak in streaks:
        if streak.mended_files is None:
            streak.told_files = current_file_ids(ledger)
    _save(ledger, streaks)


def changed_since_told(ledger: Ledger, check: Check) -> set[str]:
    """Empty unless the check has been failing since a stop that said so."""
    streak = _ongoing(streaks_of(ledger), check)
    return streak.changed_since(streak.told_files, current_file_ids(ledger)) if streak and streak.told_files else set()


def _ongoing(streaks: list[Streak], check: Check) -> Streak | None:
    return next((streak for streak in streaks if streak.family == check.family and streak.mended_files is None), None)


def _save(ledger: Ledger, streaks: list[Streak]) -> None:
    records = [asdict(streak) for streak in streaks[-_MOST_STREAKS:]]
    ledger.session.failing_streaks(ledger.checkout.key).save({"spells": records})


def _count(value: object) -> int | None:
    return value if isinstance(value, int) else None
