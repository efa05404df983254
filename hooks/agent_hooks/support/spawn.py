"""Runs a program for its output.

Every gate, and many a guard, asks git. `import subprocess` would cost each of them over half a Python start-up;
the benchmark's `imports` section measures that.
"""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SIGKILL = 9


class Finished:
    def __init__(self, exit_code: int, stdout: bytes, stderr: bytes) -> None:
        self.exit_code = exit_code
        self.stdout = stdout
        self.stderr = stderr


def start(command: list[str], environment: dict[str, str]) -> Callable[[float], Finished]:
    """Returns what waits for it, for so many seconds. That raises TimeoutError when it is not done in time."""
    if not hasattr(os, "posix_spawnp"):  # Windows and PyPy
        return lambda seconds: _run_with_subprocess(command, environment, seconds)
    stdout, stdout_end = os.pipe()
    stderr, stderr_end = os.pipe()
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, stdout_end, 1),
        (os.POSIX_SPAWN_DUP2, stderr_end, 2),
    ]
    try:
        process = os.posix_spawnp(command[0], command, environment, file_actions=streams)
    except BaseException:
        os.close(stdout)
        os.close(stderr)
        raise
    finally:
        os.close(stdout_end)
        os.close(stderr_end)
    return lambda seconds: _wait_for(process, stdout, stderr, time.monotonic() + seconds)


def _wait_for(process: int, stdout: int, stderr: int, deadline: float) -> Finished:
    from select import select

    received = {stdout: bytearray(), stderr: bytearray()}
    still_open = [stdout, stderr]
    try:
        while stdout in still_open:  # a daemon that git starts may keep stderr open
            ready, _, _ = select(still_open, [], [], max(deadline - time.monotonic(), 0))
            if not ready:
                raise TimeoutError
            for pipe in ready:
                chunk = os.read(pipe, 65536)
                received[pipe] += chunk
                if not chunk:
                    still_open.remove(pipe)
    except BaseException:
        os.kill(process, _SIGKILL)
        raise
    finally:
        os.close(stdout)
        os.close(stderr)
        _, status = os.waitpid(process, 0)
    return Finished(os.waitstatus_to_exitcode(status), bytes(received[stdout]), bytes(received[stderr]))


def _run_with_subprocess(command: list[str], environment: dict[str, str], seconds: float) -> Finished:
    import subprocess

    try:
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    return Finished(done.returncode, done.stdout, done.stderr)
