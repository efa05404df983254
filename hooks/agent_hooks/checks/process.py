"""Runs one check's command under a deadline, and classifies what came of it."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time

from ..masking import mask
from .check import COULD_NOT_RUN, FAILED, NO_TESTS, PASSED, TIMED_OUT, Check, Result
from .output import Output, masked_lines

# CI=1 keeps test runners out of watch mode. Cached bytecode can hide an edit made within the same second.
_ENVIRONMENT = {"CI": "1", "NO_COLOR": "1", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONIOENCODING": "utf-8"}


def run(check: Check, root: str, seconds: float, copy: str = "", extra_env: dict[str, str] | None = None) -> Result:
    """Run it in `root`, or in a `copy` of that."""
    started, clock, place = time.time(), time.monotonic(), copy or root
    stdout, stderr = Output((place, root)), Output((place, root))
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("AGENT_HOOKS_")}
    try:
        process = subprocess.Popen(
            check.run.replace(root, place),
            shell=True,
            cwd=os.path.join(place, check.cwd.replace(root, place)),
            env={**inherited, **_ENVIRONMENT, **(extra_env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        return Result(status=COULD_NOT_RUN, started=started, stderr_tail=mask(str(error)))
    exit_code = _wait(process, min(seconds, check.timeout), stdout, stderr)
    names = [*stdout.test_names, *stderr.test_names]
    lines = [*stdout.located_lines, *stderr.located_lines] or [*stdout.last_lines, *stderr.last_lines]
    status = _status(exit_code, bool(names), [stdout, stderr])
    return Result(
        status=status,
        exit_code=exit_code,
        started=started,
        duration_seconds=round(time.monotonic() - clock, 3),
        stdout_tail=stdout.tail,
        stderr_tail=stderr.tail,
        failures=masked_lines(names or lines) or [f"exit code {exit_code}"] if status == FAILED else [],
        named=bool(names),
        notable_lines=masked_lines([*stdout.notable_lines, *stderr.notable_lines]) if status == FAILED else [],
        cut_short=status == TIMED_OUT and seconds < check.timeout,
    )


def _wait(process: subprocess.Popen[bytes], seconds: float, stdout: Output, stderr: Output) -> int | None:
    streams = ((stdout, process.stdout), (stderr, process.stderr))
    readers = [threading.Thread(target=output.consume, args=[stream], daemon=True) for output, stream in streams]
    try:
        for reader in readers:
            reader.start()
        return process.wait(max(seconds, 0))
    except subprocess.TimeoutExpired:
        return None
    finally:
        with contextlib.suppress(OSError):  # the whole group, so that no test server outlives the check
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        for reader in readers:
            reader.join(1)


def _status(exit_code: int | None, has_failing_tests: bool, outputs: list[Output]) -> str:
    if exit_code is None:
        return TIMED_OUT
    if exit_code and has_failing_tests:
        return FAILED
    if exit_code in (126, 127) or (exit_code and any(output.cannot_run for output in outputs)):
        return COULD_NOT_RUN
    ran_none = any(output.ran_none for output in outputs) and not any(output.ran_some for output in outputs)
    # A compile error also runs no tests, but it points at a line.
    if ran_none and (exit_code in (0, 5) or not any(output.located_lines for output in outputs)):
        return NO_TESTS
    return FAILED if exit_code else PASSED
