"""Runs a program for its output. Importing `subprocess` would add half a Python start-up to each gate."""

from __future__ import annotations

import os
import sys
import time

if sys.platform == "win32":

    def output_of(command: list[str], seconds: float) -> bytes | None:
        import subprocess

        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            raise TimeoutError from None
        return done.stdout if done.returncode == 0 else None

else:
    from select import select

    _SIGKILL = 9

    def output_of(command: list[str], seconds: float) -> bytes | None:
        """None when it fails; raises TimeoutError when it is not done in time."""
        reading, writing = os.pipe()
        streams = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_RDWR, 0) for descriptor in (0, 2)]
        with open(reading, "rb", buffering=0) as pipe:
            try:
                actions = [*streams, (os.POSIX_SPAWN_DUP2, writing, 1)]
                process = os.posix_spawnp(command[0], command, os.environ, file_actions=actions)
            finally:
                os.close(writing)
            chunks: list[bytes] = []
            give_up = time.monotonic() + seconds
            try:
                while chunks[-1:] != [b""]:
                    if not select([pipe], [], [], max(give_up - time.monotonic(), 0))[0]:
                        raise TimeoutError
                    chunks.append(pipe.read(65536))
            except BaseException:
                os.kill(process, _SIGKILL)
                raise
            finally:
                _, status = os.waitpid(process, 0)
        return b"".join(chunks) if status == 0 else None
