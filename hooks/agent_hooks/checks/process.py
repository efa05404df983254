"""Runs one check's command under a deadline, and classifies what came of it."""

from __future__ import annotations

import contextlib
import io
import os
import signal
import subprocess
import sys
import threading
import time

from ..project.config import Check
from ..support.masking import mask
from .capture import Capture
from .launch import Launch, main_checkout
from .output import Output, masked_lines, read_streams
from .result import COULD_NOT_RUN, FAILED, NO_TESTS, PASSED, TIMED_OUT, Result

_PYTEST_FOUND_NO_TESTS = 5
_SHELL_CANNOT_RUN = (126, 127)
# Standard input is a pipe from the hook. It closes even if the hook is killed outright, and the group then dies too.
_WITH_LIFELINE = 'exec 3<&0 </dev/null; ( (read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$0" 3<&-'


def run(check: Check, root: str, seconds: float, launch: Launch | None = None) -> Result:
    """Without a launch it runs in the project; or, for a worktree that must borrow its dependencies, in a copy."""
    if launch is None and main_checkout(root):
        from .baseline.in_copy import run_with_loan

        if borrowed := run_with_loan(check, root, seconds):
            return borrowed
    launch = launch or Launch.in_project(check, root)
    started, clock = time.time(), time.monotonic()
    try:
        process = _start(launch)
    except OSError as error:
        return Result(COULD_NOT_RUN, started=started, stderr_tail=mask(str(error)))
    captures = [Capture(), Capture()]
    exit_code = _wait(process, min(seconds, check.timeout), captures)
    duration = round(time.monotonic() - clock, 3)
    stdout, stderr = outputs = read_streams(captures, root, launch.tree)
    result = Result(_status(check, exit_code, outputs), exit_code, started, duration, stdout.tail, stderr.tail)
    result.cut_short = result.status == TIMED_OUT and seconds < check.timeout
    if result.status == COULD_NOT_RUN:
        result.cause = mask(stderr.cause or stdout.cause)
    if result.status != TIMED_OUT:
        result.tests_run = _tests_run(outputs)
    if result.status == FAILED:
        _add_failures(result, stdout, stderr)
    elif result.status == PASSED:
        result.failing_all_the_same = masked_lines([*stdout.names, *stderr.names])
    return result


def as_seen_by_agent(check: Check, root: str, text: str) -> Result:
    """The result of a run of the agent's own, which exited with 0 and printed this text."""
    capture = Capture()
    capture.consume(io.BufferedReader(io.BytesIO(text.encode(errors="replace"))))
    outputs = read_streams([capture], root, root)
    result = Result(_status(check, 0, outputs), 0, tests_run=_tests_run(outputs))
    result.failing_all_the_same = masked_lines(outputs[0].names)
    return result


def _start(launch: Launch) -> subprocess.Popen[bytes]:
    on_windows = sys.platform == "win32"
    return subprocess.Popen(
        launch.command if on_windows else ["/bin/sh", "-c", _WITH_LIFELINE, launch.command],
        shell=on_windows,
        cwd=launch.cwd,
        env=launch.environment,
        stdin=subprocess.DEVNULL if on_windows else subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )


def _wait(process: subprocess.Popen[bytes], seconds: float, captures: list[Capture]) -> int | None:
    """The exit code, or None if time ran out."""
    streams = zip(captures, (process.stdout, process.stderr))
    readers = [threading.Thread(target=capture.consume, args=[stream], daemon=True) for capture, stream in streams]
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


def _tests_run(outputs: list[Output]) -> int | None:
    counts = [output.count.total for output in outputs if output.count.total is not None]
    return sum(counts) if counts and not any(output.may_lack_summaries for output in outputs) else None


def _add_failures(result: Result, stdout: Output, stderr: Output) -> None:
    names = [*stdout.names, *stderr.names]
    lines = [*stdout.located_lines, *stderr.located_lines] or [*stdout.last_lines, *stderr.last_lines]
    result.failures = masked_lines(names or lines) or [f"exit code {result.exit_code}"]
    result.named = bool(names)
    result.notable_lines = masked_lines([*stdout.notable_lines, *stderr.notable_lines])
    result.lacks_module = stdout.lacks_module or stderr.lacks_module
    if any(output.may_lack_names if names else output.may_lack_lines for output in (stdout, stderr)):
        result.doubt = "the check prints more than can be compared"
    elif stdout.names_real_tree or stderr.names_real_tree:
        result.doubt = "the check reached the real project from the copy"


def _status(check: Check, exit_code: int | None, outputs: list[Output]) -> str:
    if exit_code is None:
        return TIMED_OUT
    if exit_code and any(output.names for output in outputs):
        return FAILED
    if exit_code == _PYTEST_FOUND_NO_TESTS and "pytest" in check.run:  # at its quietest it says nothing else
        return NO_TESTS
    points_at_a_line = any(output.located_lines for output in outputs)
    lacks_program = any(output.lacks_program for output in outputs) and not points_at_a_line
    if exit_code in _SHELL_CANNOT_RUN or (
        exit_code and (lacks_program or any(output.cannot_run for output in outputs))
    ):
        return COULD_NOT_RUN
    ran_none = any(output.ran_none for output in outputs) and not any(output.ran_some for output in outputs)
    # A compile error also runs no tests, but it points at a line.
    if ran_none and (exit_code in (0, _PYTEST_FOUND_NO_TESTS) or not points_at_a_line):
        return NO_TESTS
    return FAILED if exit_code else PASSED
