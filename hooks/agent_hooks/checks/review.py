"""A check's result as it bears on one session: which of its failures the session caused.

Failures are compared with the baseline's by test name. Where there are no names, lines of output are compared, without
their numbers.
"""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, field

from ..events import journal
from ..events.event import STOP_EVENTS, Event
from ..project.config import Check
from ..project.state import Slot, waits
from ..project.state.turn import RAN_CHECK
from ..support.errors import FactError, describe
from ..support.masking import excerpt
from ..support.records import as_texts, digest
from ..worktree.ledger import Ledger
from ..worktree.snapshot import ABSENT
from . import failing_streaks, running
from .file_lists import with_files
from .result import COULD_NOT_RUN, FAILED, PASSED, TIMED_OUT, Result


@dataclass
class Review:
    check: Check
    root: str
    result: Result
    new: list[str] = field(default_factory=list)
    older: list[str] = field(default_factory=list)
    unattributed: list[str] = field(default_factory=list)  # it is not known whose these are
    doubt: str = ""  # why not
    presumed_older: list[str] = field(default_factory=list)  # in doubt now, but found to be older earlier
    is_given_up: bool = False  # it outlasts its time-out, so the session runs it no more
    already_told: list[str] = field(default_factory=list)  # left out of a report, as the agent has had them


def note_status(ledger: Ledger, check: Check, status: str) -> None:
    """For the session's closing line."""
    ledger.session.note_check(ledger.checkout.key, check.family, excerpt(check.name), status)


def review(
    event: Event, ledger: Ledger, check: Check, edited_file: str, *, run_deadline: float, deadline: float
) -> Review:
    """Runs the check unless its result is known, and after a failure its baseline too."""
    began = time.monotonic()
    result = running.current_result(event, ledger, check, run_deadline, edited_file)
    note_status(ledger, check, result.status)
    if result.status in (PASSED, FAILED):
        ledger.session.turn.mark(RAN_CHECK)
    reviewed = Review(check, ledger.checkout.root, result)
    reviewed.is_given_up = result.status == TIMED_OUT and running.time_out_that_stands(ledger, check) is not None
    tests_before = None
    if result.status == FAILED:
        try:
            before = _without_session(event, ledger, reviewed, deadline)
            _attribute(reviewed, before, ledger)
            tests_before = before.tests_run
        except (FactError, OSError) as error:
            reviewed.unattributed, reviewed.doubt = result.failures, describe(error)
    if result.status in (PASSED, FAILED):
        _carry_over_older(reviewed, ledger.session.older_failures(ledger.checkout.key, check.family))
    failing_streaks.note_result(ledger, check, result, tests_before)
    journal.record_wait(event, waits.CHECK, time.monotonic() - began)
    return reviewed


def _carry_over_older(reviewed: Review, slot: Slot) -> None:
    """A failure that was found to be older holds nobody until it is mended, even once no baseline can show that."""
    earlier = slot.load(lambda record: as_texts(record["failures"])) or []
    reviewed.presumed_older, reviewed.unattributed = _split(reviewed.unattributed, earlier, reviewed.result)
    older = [_identity(failure, reviewed.result) for failure in reviewed.older + reviewed.presumed_older]
    if older != earlier:
        slot.save({"failures": older})


def _split(failures: list[str], identities: list[str], result: Result) -> tuple[list[str], list[str]]:
    """Those that match one of the identities, each of which serves once, and the rest."""
    unmatched, matched, rest = Counter(identities), [], []
    for failure in failures:
        identity = _identity(failure, result)
        if unmatched[identity]:
            unmatched[identity] -= 1
            matched.append(failure)
        else:
            rest.append(failure)
    return matched, rest


def _identity(failure: str, result: Result) -> str:
    from .output import comparable, comparable_name

    return digest(comparable_name(failure) if result.named else comparable(failure))


def _without_session(event: Event, ledger: Ledger, reviewed: Review, deadline: float) -> Result:
    from .baseline import baseline

    check: Check | None = reviewed.check
    if given := reviewed.check.given_files:
        check = with_files(reviewed.check, [path for path in given if ledger.entries.own.get(path, ABSENT).id])
    if check is None:  # it was given only files that the session has added
        return Result(PASSED)
    is_last_chance = event.name in (*STOP_EVENTS, "PreToolUse")
    return baseline(ledger, check, reviewed.result.started, deadline, is_last_chance)


def _attribute(reviewed: Review, before: Result, ledger: Ledger) -> None:
    now = reviewed.result
    # A check that needs a file which the session added could not run before it.
    has_added_files = any(not version.id for version in ledger.entries.own.values())
    is_explained = has_added_files and not before.doubt
    if before.status == TIMED_OUT or (before.status == COULD_NOT_RUN and not is_explained):
        raise FactError(f"without the session's changes, {before.why_not_checked()}")
    reviewed.older, reviewed.new = _split(now.failures, [_identity(failure, now) for failure in before.failures], now)
    if before.status == FAILED and (before.doubt or now.doubt):
        had_other_failures = len(before.failures) > len(reviewed.older)
        _apply_doubt(reviewed, before.doubt or now.doubt, had_other_failures)


def _apply_doubt(reviewed: Review, doubt: str, had_other_failures: bool) -> None:
    """A baseline in doubt may fail for reasons of its own. It can show that a failure is new, never that it is old."""
    if had_other_failures:  # it may have broken down before it reached the tests that look new
        reviewed.new, reviewed.unattributed = [], reviewed.result.failures
    else:
        reviewed.unattributed = reviewed.older
    reviewed.older, reviewed.doubt = [], doubt
