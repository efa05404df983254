"""A check, and the result of running one."""

from __future__ import annotations

from ..globs import Patterns
from ..limits import CHECK_SECONDS
from ..store import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..project import Project

PASSED, FAILED, TIMED_OUT, COULD_NOT_RUN, NO_TESTS = "passed", "failed", "timed_out", "could_not_run", "no_tests"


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
        patterns = Patterns(self.files or ["*" if folder in (".", "") else f"/{folder}"])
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

    def __init__(self, **saved: Any) -> None:
        self.status: str = saved["status"]
        self.exit_code: int | None = saved.get("exit_code")
        self.started: float = saved.get("started", 0)
        self.duration_seconds: float = saved.get("duration_seconds", 0)
        self.stdout_tail: str = saved.get("stdout_tail", "")
        self.stderr_tail: str = saved.get("stderr_tail", "")
        self.failures: list[str] = saved.get("failures", [])  # test names if `named`, else lines of output
        self.named: bool = saved.get("named", False)
        self.notable_lines: list[str] = saved.get("notable_lines", [])
        self.snapshot_id: str = saved.get("snapshot_id", "")
        self.cut_short: bool = saved.get("cut_short", False)  # by the hook's time, before the check's own time-out
