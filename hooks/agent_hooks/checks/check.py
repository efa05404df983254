"""A check, and the result of running one."""

from __future__ import annotations

from ..globs import Patterns, escape
from ..limits import CHECK_SECONDS
from ..store import digest
from .shapes import NUMBER, field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..project import Project

PASSED, FAILED, TIMED_OUT, COULD_NOT_RUN, NO_TESTS = "passed", "failed", "timed_out", "could_not_run", "no_tests"
_STATUSES = (PASSED, FAILED, TIMED_OUT, COULD_NOT_RUN, NO_TESTS)


class Check:
    def __init__(self, entry: dict[str, Any]) -> None:
        self.run: str = entry["run"]
        self.name: str = entry.get("name") or self.run.split()[0]
        self.cwd: str = entry.get("cwd", ".")
        self.on: str = entry.get("on", "auto")
        self.timeout: float = entry.get("timeout", CHECK_SECONDS)
        self.files: list[str] = entry.get("files", [])
        self.key = digest(f"{self.cwd}\n{self.run}\n{self.timeout}")

    def concerns(self, paths: Iterable[str]) -> list[str]:
        """With no `files`, everything under its `cwd` concerns it."""
        folder = self.cwd.removeprefix("./").strip("/")
        patterns = Patterns(self.files or ["*" if folder in (".", "") else f"/{escape(folder)}"])
        return [path for path in paths if patterns.match(path)]

    @property
    def command(self) -> str:
        """As one would type it at the project's root."""
        from shlex import quote

        return self.run if self.cwd == "." else f"cd {quote(self.cwd)} && {self.run}"


def checks_of(project: Project, root: str) -> list[Check]:
    entries = project.config.get("checks")
    if entries is None:
        from .detect import detect

        entries = detect(root)
    return [Check(entry) for entry in entries]


class Result:
    """All its text is masked already."""

    def __init__(self, /, **saved: Any) -> None:
        self.status: str = saved["status"] if saved.get("status") in _STATUSES else COULD_NOT_RUN
        self.exit_code: int | None = field(saved, "exit_code", int, None)
        self.started: float = field(saved, "started", NUMBER, 0)
        self.duration_seconds: float = field(saved, "duration_seconds", NUMBER, 0)
        self.stdout_tail: str = field(saved, "stdout_tail", str, "")
        self.stderr_tail: str = field(saved, "stderr_tail", str, "")
        self.failures: list[str] = field(saved, "failures", [str], [])  # test names if `named`, else lines of output
        self.named: bool = field(saved, "named", bool, False)
        self.notable_lines: list[str] = field(saved, "notable_lines", [str], [])
        self.snapshot_id: str = field(saved, "snapshot_id", str, "")
        self.cut_short: bool = field(saved, "cut_short", bool, False)  # by the hook's time, not its own time-out
        self.lacks_module: bool = field(saved, "lacks_module", bool, False)

    @classmethod
    def restore(cls, saved: object) -> Result | None:
        """None for a damaged record."""
        if not isinstance(saved, dict):
            return None
        result = cls(**saved)
        return result if vars(result).items() <= saved.items() else None
