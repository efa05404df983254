"""A check's result as it bears on one session: which failures are new, and how to say so."""

from __future__ import annotations

from collections import Counter

from .. import journal
from ..masking import excerpt, listing
from . import results
from .check import COULD_NOT_RUN, FAILED, NO_TESTS, PASSED, Check, Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event
    from .ledger import Ledger

_LINES_SHOWN = 12


def note_status(ledger: Ledger, check: Check, status: str) -> None:
    """For the session's closing line."""
    ledger.session.save(f"check-{ledger.tree.key}-{check.key}", {"name": excerpt(check.name), "status": status})


class Review:
    def __init__(
        self, event: Event, ledger: Ledger, check: Check, run_deadline: float, deadline: float, edited_file: str
    ) -> None:
        self.check, self.session, self.root = check, event.session, ledger.tree.root
        self.name = excerpt(check.name)
        self.result = results.current(event, ledger.tree, check, run_deadline, edited_file)
        self.new: list[str] = []
        self.older: list[str] = []
        if self.result.status == FAILED:
            from .baseline import baseline

            self._split(baseline(ledger, check, deadline))
        if self.result.status in (PASSED, FAILED):
            self.session.mark(journal.RAN_CHECK)
        note_status(ledger, check, self.result.status)

    def _split(self, before: Result | None) -> None:
        from .output import comparable, comparable_name

        key = comparable_name if self.result.named else comparable
        earlier = Counter(map(key, before.failures if before else ()))
        for failure in self.result.failures:
            (self.older if earlier[key(failure)] > 0 else self.new).append(failure)
            earlier[key(failure)] -= 1

    def _counted(self, failures: list[str], age: str) -> str:
        count = len(failures) if self.result.named else 1
        return f"1 {age} failure" if count == 1 else f"{count} {age} failures"

    def failure_report(self) -> str:
        if not self.new:
            return ""
        names = f": {listing(list(dict.fromkeys(self.new)), 8)}" if self.result.named else ""
        older = f" Not counted: {self._counted(self.older, 'older')}." if self.older and self.result.named else ""
        relative = [line.replace(f"{self.root}/", "") for line in self._lines_that_matter()]
        lines = "".join(f"\n  {line[:200]}" for line in relative)
        headline = f"{self.name}: {self._counted(self.new, 'new')} since your edits{names}."
        return f"{headline}{lines}\nReproduce with `{excerpt(self.check.command, 400)}`.{older}"

    def _lines_that_matter(self) -> list[str]:
        result = self.result
        if not result.named:
            errors = [line for line in result.notable_lines if line not in self.older and line not in self.new]
            return (errors[:3] + self.new[-_LINES_SHOWN:])[: _LINES_SHOWN + 3]
        from .names import details

        # A compiler's errors come before any name.
        unheaded = [] if self.older else [line for line in result.notable_lines if line not in self.new]
        return (details(result.notable_lines, self.new, self.older) or unheaded)[:_LINES_SHOWN]

    def older_report(self) -> str:
        """Said once in a session."""
        part_of_new_failure = self.new and not self.result.named
        if not self.older or part_of_new_failure or not self.session.first_time(f"old {self.check.key}"):
            return ""
        names = f" ({listing(list(dict.fromkeys(self.older)))})" if self.result.named else ""
        return f"{self.name}: {self._counted(self.older, 'older')}{names}, not from this session and not blocking."

    def unchecked_report(self) -> str:
        result = self.result
        if result.status in (PASSED, FAILED):
            return ""
        if result.status == COULD_NOT_RUN:
            lines = (result.stderr_tail or result.stdout_tail).splitlines() or [f"exit code {result.exit_code}"]
            why = f"it could not run ({excerpt(lines[0])})"
        elif result.status == NO_TESTS:
            why = "it found no tests"
        elif result.started:
            why = f"it timed out after {result.duration_seconds:.0f} s"
        else:
            why = "an earlier run of it has not finished"
        return f"{self.name}: not checked, because {why}."
