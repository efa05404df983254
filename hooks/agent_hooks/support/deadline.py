"""A hook's own deadline. A host that times a hook out runs the tool anyway, so we answer first."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which is slow to load

from .errors import DeadlineError

_HAS_TIMER = hasattr(_signal, "setitimer")  # Windows has none


def set_deadline(seconds: float) -> None:
    """0 lifts it."""

    def expire(*_: object) -> None:
        raise DeadlineError(f"it reached its own deadline of {seconds} s")

    if _HAS_TIMER:
        _signal.signal(_signal.SIGALRM, expire)
        _signal.setitimer(_signal.ITIMER_REAL, seconds)


def extend_deadline(seconds: float) -> None:
    """Only in a hook process: a program that uses the library has no deadline, or its own."""
    if _HAS_TIMER and getattr(_signal.getsignal(_signal.SIGALRM), "__module__", "") == __name__:
        set_deadline(seconds)
