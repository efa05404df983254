"""What came of running a check."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field

from ..support.records import Record, as_number, as_record, as_text, as_texts

PASSED, FAILED, TIMED_OUT, COULD_NOT_RUN, NO_TESTS = "passed", "failed", "timed_out", "could_not_run", "no_tests"
RAN_TO_THE_END = (PASSED, FAILED, NO_TESTS)


@dataclass
class Result:
    """Stored by its fields' names. All its text is masked already."""

    status: str
    exit_code: int | None = None
    started: float = 0
    duration_seconds: float = 0
    stdout_tail: str = ""
    stderr_tail: str = ""
    failures: list[str] = field(default_factory=list)  # test names if `named`, else lines of output
    named: bool = False
    notable_lines: list[str] = field(default_factory=list)
    snapshot_id: str = ""
    cut_short: bool = False  # the hook ran out of time before the check's own time-out
    lacks_module: bool = False
    doubt: str = ""  # why `failures` may be incomplete, or be caused by the way it was run
    tests_run: int | None = None  # those that passed or failed; None where the output does not say
    failing_all_the_same: list[str] = field(default_factory=list)  # printed as failed, though the exit code was 0
    cause: str = ""  # why it could not run, where that is known

    @classmethod
    def from_record(cls, saved: object) -> Result:
        record = as_record(saved)
        snapshot_id = as_text(record["snapshot_id"])
        if record["status"] not in (PASSED, FAILED, TIMED_OUT, COULD_NOT_RUN, NO_TESTS):
            raise ValueError("not a status")
        if snapshot_id and not snapshot_id.isalnum():  # it becomes part of a file's name
            raise ValueError("not a snapshot's id")
        return cls(
            status=record["status"],
            exit_code=None if record["exit_code"] is None else int(record["exit_code"]),
            started=as_number(record["started"]),
            duration_seconds=as_number(record["duration_seconds"]),
            stdout_tail=as_text(record["stdout_tail"]),
            stderr_tail=as_text(record["stderr_tail"]),
            failures=as_texts(record["failures"]),
            named=bool(record["named"]),
            notable_lines=as_texts(record["notable_lines"]),
            snapshot_id=snapshot_id,
            cut_short=bool(record["cut_short"]),
            lacks_module=bool(record["lacks_module"]),
            doubt=as_text(record.get("doubt", "")),
            tests_run=None if record.get("tests_run") is None else int(record["tests_run"]),
            failing_all_the_same=as_texts(record.get("failing_all_the_same", [])),
            cause=as_text(record.get("cause", "")),
        )

    def record(self) -> Record:
        return asdict(self)

    def why_not_checked(self) -> str:
        """Empty for a pass or a failure."""
        if self.status == COULD_NOT_RUN:
            lines = (self.stderr_tail or self.stdout_tail).splitlines() or [f"exit code {self.exit_code}"]
            return f"it could not run ({self.cause[:240] or lines[0][:160]})"
        if self.status == NO_TESTS:
            return "it found no tests"
        if self.status == TIMED_OUT and not self.started:
            return "an earlier run of it has not finished"
        return f"it timed out after {self.duration_seconds:.0f} s" if self.status == TIMED_OUT else ""
