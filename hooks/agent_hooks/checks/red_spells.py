"""A session's memory of each stretch in which a check failed: what failed, and what changed until it no longer did."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field

from ..project.config import Check
from ..support.records import Record, as_list, as_text, as_text_table, as_texts
from ..worktree.ledger import Ledger
from .result import FAILED, NO_TESTS, PASSED, Result

_MOST_SPELLS = 12
_MOST_FAILURES = 300


@dataclass
class RedSpell:
    family: str  # of the check
    failures: list[str] = field(default_factory=list)
    first_files: dict[str, str] = field(default_factory=dict)  # the ids of the session's files at the first failure
    last_files: dict[str, str] = field(default_factory=dict)  # and at the last
    mended_files: dict[str, str] | None = None  # and when it was over
    told_files: dict[str, str] | None = None  # and when a stop passed with it, so that the user knows of its tests
    tests_before: int | None = None  # how many ran without the session's changes
    tests_after: int | None = None

    @classmethod
    def from_record(cls, record: Record) -> RedSpell:
        spell = cls(as_text(record["family"]), as_texts(record["failures"]))
        spell.first_files, spell.last_files = as_text_table(record["first_files"]), as_text_table(record["last_files"])
        spell.mended_files = None if record["mended_files"] is None else as_text_table(record["mended_files"])
        spell.told_files = None if record["told_files"] is None else as_text_table(record["told_files"])
        spell.tests_before, spell.tests_after = (_count(record[key]) for key in ("tests_before", "tests_after"))
        return spell

    def changed_since(self, files: dict[str, str], present: dict[str, str]) -> set[str]:
        """Up to its end, or the present if it has none."""
        end = present if self.mended_files is None else self.mended_files
        return {path for path in {*files, *end} if files.get(path) != end.get(path)}


def spells_of(ledger: Ledger) -> list[RedSpell]:
    slot = ledger.session.red_spells(ledger.checkout.key)
    return slot.load(lambda record: [RedSpell.from_record(saved) for saved in as_list(record["spells"])]) or []


def present_files(ledger: Ledger) -> dict[str, str]:
    """A file that the session has committed goes by that commit."""
    seen = ledger.entries.seen
    files, head = (seen.files, seen.head) if seen else ({}, "")
    return {path: files[path].present.id if path in files else head for path in ledger.entries.own}


def note_result(ledger: Ledger, check: Check, result: Result, tests_before: int | None = None) -> None:
    spells = spells_of(ledger)
    spell = next((spell for spell in spells if spell.family == check.family and spell.mended_files is None), None)
    if result.status not in (PASSED, FAILED, NO_TESTS) or not (spell or result.failures):
        return
    # Older failures may remain, so it is over once any of its tests no longer fails.
    if spell and (result.status != FAILED or (result.named and not set(spell.failures) <= set(result.failures))):
        spell.mended_files, spell.tests_after = present_files(ledger), result.tests_run
        spell = None
    if result.status == FAILED:
        if spell is None:
            spell = RedSpell(check.family, first_files=present_files(ledger))
            spells.append(spell)
        spell.failures = list(dict.fromkeys([*result.failures, *spell.failures]))[:_MOST_FAILURES]
        spell.last_files, spell.tests_before = present_files(ledger), tests_before
    _save(ledger, spells)


def note_told(ledger: Ledger) -> None:
    spells = spells_of(ledger)
    for spell in spells:
        if spell.mended_files is None:
            spell.told_files = present_files(ledger)
    _save(ledger, spells)


def changed_since_told(ledger: Ledger, check: Check) -> set[str]:
    """Empty unless the check has been failing since a stop that said so."""
    spell = next(
        (spell for spell in spells_of(ledger) if spell.family == check.family and spell.mended_files is None), None
    )
    return spell.changed_since(spell.told_files, present_files(ledger)) if spell and spell.told_files else set()


def _save(ledger: Ledger, spells: list[RedSpell]) -> None:
    ledger.session.red_spells(ledger.checkout.key).save({"spells": [asdict(spell) for spell in spells[-_MOST_SPELLS:]]})


def _count(value: object) -> int | None:
    return value if isinstance(value, int) else None
