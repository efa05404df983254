"""Runs one check's command under a deadline, and classifies what came of it."""

from __future__ import annotations

import contextlib
import os
import re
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
# Standard input is a pipe from the hook. It closes even if the hook is killed outright, and the group then dies too.
_WITH_LIFELINE = 'exec 3<&0 </dev/null; ( (read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$0" 3<&-'


def run(check: Check, root: str, seconds: float, copy: str = "", extra_env: dict[str, str] | None = None) -> Result:
    """Run it in `root`, or in a `copy` of that."""
    started, clock, place = time.time(), time.monotonic(), copy or root
    stdout, stderr = Output((place, root)), Output((place, root))
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("AGENT_HOOKS_")}
    command, folder = (
        re.sub(rf"{re.escape(root)}(?![\w.-])", lambda _: place, text) for text in (check.run, check.cwd)
    )
    on_windows = sys.platform == "win32"
    try:
        process = subprocess.Popen(
            command if on_windows else ["/bin/sh", "-c", _WITH_LIFELINE, command],
            shell=on_windows,
            cwd=os.path.join(place, folder),
            env={**inherited, **_ENVIRONMENT, **(extra_env or {})},
            stdin=subprocess.DEVNULL if on_windows else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        return Result(status=COULD_NOT_RUN, started=started, stderr_tail=mask(str(error)))
    exit_code = _wait(process, min(seconds, check.timeout), stdout, stderr)
    names = [*stdout.failing.names, *stderr.failing.names]
    lines = [*stdout.located_lines, *stderr.located_lines] or [*stdout.last_lines, *stderr.last_lines]
    status = _status(check, exit_code, [stdout, stderr])
    failed = status == FAILED
    return Result(
        status=status,
        exit_code=exit_code,
        started=started,
        duration_seconds=round(time.monotonic() - clock, 3),
        stdout_tail=stdout.tail,
        stderr_tail=stderr.tail,
        failures=(masked_lines(names or lines) or [f"exit code {exit_code}"]) if failed else [],
        named=bool(names),
        notable_lines=masked_lines([*stdout.notable_lines, *stderr.notable_lines]) if failed else [],
        cut_short=status == TIMED_OUT and seconds < check.timeout,
        lacks_module=failed and (stdout.lacks_module or stderr.lacks_module),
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
        if process.stdin:
            process.stdin.close()
        process.wait()
        give_up = time.monotonic() + 3  # a daemon that left the group can hold the pipes open
        for reader in readers:
            reader.join(max(give_up - time.monotonic(), 0))


def _status(check: Check, exit_code: int | None, outputs: list[Output]) -> str:
    if exit_code is None:
        return TIMED_OUT
    if exit_code and any(output.failing.names for output in outputs):
        return FAILED
    if exit_code == 5 and "pytest" in check.run:  # at its quietest it says nothing else
        return NO_TESTS
    if exit_code in (126, 127) or (exit_code and any(output.cannot_run for output in outputs)):
        return COULD_NOT_RUN
    ran_none = any(output.ran_none for output in outputs) and not any(output.ran_some for output in outputs)
    # A compile error also runs no tests, but it points at a line.
    if ran_none and (exit_code in (0, 5) or not any(output.located_lines for output in outputs)):
        return NO_TESTS
    return FAILED if exit_code else PASSED
