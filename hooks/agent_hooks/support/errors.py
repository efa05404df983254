"""Faults whose message is written for the user."""


class HookError(Exception):
    """Bad input or a broken set-up."""


class LimitError(HookError):
    """A call is too large or too tangled to judge."""


class FactError(HookError):
    """Git, the disk or the state failed. A guard that needed the fact asks, and a gate says "not checked"."""


class DeadlineError(BaseException):
    """The hook's time is up. Not an Exception, so that no handler's `except` swallows it."""


def describe(error: BaseException) -> str:
    if isinstance(error, (HookError, DeadlineError)):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"{type(error).__name__}: {error}"
