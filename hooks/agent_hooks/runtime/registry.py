"""Where handlers subscribe to events. There is no global one: whoever assembles a loop makes it."""

from __future__ import annotations

from ..events.event import EVENTS, Event
from ..model.verdict import Verdict
from ..support.errors import DeadlineError, LimitError, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Handler = Callable[..., Any]

DEFAULT_RETRIES = 2
_COROUTINE_FLAG = 0x80  # inspect.CO_COROUTINE, without the import


def fault(error: BaseException, event: str, policy: str | None = None) -> Verdict:
    """The answer to our own failure: unless a policy says otherwise, guards deny and other hooks go on."""
    from ..project.invocation import invocation
    from ..support.masking import excerpt

    rule = "hook.limit" if isinstance(error, LimitError) else "hook.fault"
    cause = excerpt(describe(error), 400)
    if policy == "deny" or (policy != "allow" and event == "PreToolUse"):
        is_too_large = rule == "hook.limit"
        advice = "Split it into smaller steps." if is_too_large else f"Tell the user; `{invocation()} doctor` helps."
        return Verdict.deny(f"Stopped, because agent-hooks could not judge this: {cause}. {advice}", rule)
    return Verdict(rule=rule, notice=f"[{rule}] agent-hooks skipped its {event} work: {cause}.")


class _Subscription:
    def __init__(self, handler: Handler, on_error: str | None, retries: int) -> None:
        self.handler = handler
        self.on_error = on_error
        self.retries = retries


class Registry:
    def __init__(self, on_error: str | None = None) -> None:
        """`on_error` is the policy of handlers that are registered without one."""
        self.on_error = on_error
        self.checks_pushes = False  # once every handler has let a call pass
        self._handlers: dict[str, list[_Subscription]] = {}

    def register(
        self, event: str, handler: Handler | None = None, *, on_error: str | None = None, retries: int | None = None
    ) -> Any:
        """Subscribe `handler`; without one, act as a decorator.

        A handler that raises is called again `retries` times; then `on_error`, "deny" or "allow", gives its result.
        "retry" is two retries and then the default: deny on PreToolUse, allow elsewhere.
        """
        policy = on_error or self.on_error
        _require_known(event)
        if policy not in (None, "deny", "allow", "retry"):
            raise ValueError(f"on_error is deny, allow or retry, not {policy!r}")
        if handler is None:
            return lambda function: self.register(event, function, on_error=on_error, retries=retries)
        require_handler(handler)
        if retries is None:
            retries = DEFAULT_RETRIES if policy == "retry" else 0
        self._handlers.setdefault(event, []).append(_Subscription(handler, policy, max(retries, 0)))
        return handler

    def trigger(self, event: str, *args: object) -> list[Any]:
        """Run every handler, in the order registered, whatever the earlier ones answered or raised."""
        _require_known(event)
        results = []
        for subscription in list(self._handlers.get(event, ())):
            try:
                results.append(self._call(event, subscription, args))
            except DeadlineError as error:  # a hook process is out of time; what was answered so far stands
                return [*results, fault(error, event, subscription.on_error)]
        return results

    def reset(self) -> None:
        self._handlers.clear()
        self.checks_pushes = False

    def _call(self, event: str, subscription: _Subscription, args: tuple[object, ...]) -> Any:
        for _ in range(subscription.retries + 1):
            try:
                return subscription.handler(*args)
            except (Exception, SystemExit) as error:
                failure = error
        if event != "Error" and "Error" in self._handlers:
            cause = args[0] if args and isinstance(args[0], Event) else Event("Error")
            report = Event("Error", project=cause.project, session_id=cause.session_id, error=describe(failure))
            self.trigger("Error", report)
        return fault(failure, event, subscription.on_error)


def require_handler(handler: object) -> None:
    if not callable(handler):
        raise TypeError(f"a handler must be callable, not {type(handler).__name__}")
    if hasattr(handler, "__code__") and handler.__code__.co_flags & _COROUTINE_FLAG:
        raise TypeError("a handler cannot be `async`: nothing would await it")


def _require_known(event: str) -> None:
    if event not in EVENTS:
        raise ValueError(f"unknown event {event!r}; the events are {', '.join(EVENTS)}")
