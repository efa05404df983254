"""A lock between hook processes. The system frees it if its holder dies."""

from __future__ import annotations

import os
import sys
import time

from .files import NO_LINK, StateError, StateFiles


class Lock:
    """`held` is false after waiting in vain. Every write is atomic, so going on then risks a lost update at worst."""

    def __init__(self, files: StateFiles, name: str, wait_seconds: float) -> None:
        self._files = files
        self._name = f"{name}.lock"
        self._wait_seconds = wait_seconds
        self._descriptor: int | None = None
        self.held = True

    def __enter__(self) -> Lock:
        try:
            self._descriptor = os.open(self._files.prepare(self._name), os.O_RDWR | os.O_CREAT | NO_LINK, 0o600)
        except (OSError, StateError):
            return self  # the write that it protects will fail too, and name the cause
        give_up = time.monotonic() + self._wait_seconds
        while not try_lock(self._descriptor):
            if time.monotonic() > give_up:
                self.held = False
                break
            time.sleep(0.01)
        return self

    def __exit__(self, *_: object) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)


def try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # this file system has no locks, and waiting would not bring any
    return True
