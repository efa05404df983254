"""Faults whose message is written for the user."""


class HookError(Exception):
    """Bad input or a broken set-up."""


class LimitError(HookError):
    """A call is too large or too tangled to judge."""


class DeadlineError(BaseException):
    """The hook's time is up. Not an Exception, so that no handler's `except` swallows it."""


def describe(error: BaseException) -> str:
    if isinstance(error, (HookError, DeadlineError)):
        return str(error)
    return f"{type(error).__name__}: {error}"
