"""Runs one hook process, which answers in time whatever goes wrong."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which is slow to load
import os
import sys
import time

from ..events import journal
from ..events.event import Event
from ..events.reading_calls import can_change_files, has_only_read
from ..model.verdict import Verdict, combine
from ..project.layout import SCRIPTS
from ..project.project import Project
from ..project.state import StateError, waits
from ..support.deadline import set_deadline
from ..support.errors import DeadlineError
from .builtin_hooks import registry_after_a_read, registry_for
from .delivery import Recipient
from .exchange import Exchange
from .registry import fault
from .route import conclude, dispatch

_LOOK_AT_THE_TREE = ("prompt_router", "quality_gate", "stop_gate")


class _Hook:
    def __init__(self, script: str) -> None:
        self.script = script
        self.exchange = Exchange(script)
        self.event: Event | None = None
        self.has_plugins = False

    def verdict(self) -> Verdict:
        try:
            return self._judge_in_time()
        except (Exception, DeadlineError) as error:
            try:
                return self._by_error_policy(error)
            except Exception:  # not even the project can be reached
                return fault(error, self.exchange.event_name)

    def _judge_in_time(self) -> Verdict:
        set_deadline(SCRIPTS[self.script].deadline)
        try:
            return self._judge()
        finally:
            set_deadline(0)

    def _judge(self) -> Verdict:
        exchange = self.exchange
        exchange.read(sys.argv[1:])
        project = exchange.project()
        if exchange.event_name not in SCRIPTS[self.script].events or exchange.is_duplicate(project):
            return Verdict()
        is_left_to_another = exchange.may_reach_another_install() and _is_left_to_another(exchange, project)
        if exchange.flagged and exchange.host.session_id(exchange.payload):  # from a host, not typed by hand
            try:
                project.state.note_fired(exchange.host.name, self.script)
            except StateError:
                pass  # only `doctor` reads it, and that names the failure
        if is_left_to_another:
            return Verdict()
        self.event = exchange.event(project)
        recipient = Recipient(exchange.host, exchange.payload)
        if self.script == "quality_gate" and _has_only_output(self.event):
            return dispatch(registry_after_a_read(), self.event, recipient)
        self.has_plugins = bool(project.config.plugins)
        if self.script in _LOOK_AT_THE_TREE and not self.has_plugins:  # loading a plugin may change a file
            from ..worktree.head_start import ask_early

            ask_early(project, self.event.cwd)
        return dispatch(registry_for(self.script, project), self.event, recipient)

    def _by_error_policy(self, error: BaseException) -> Verdict:
        exchange = self.exchange
        event = self.event or Event(exchange.event_name, project=exchange.project())
        event.project = event.project.with_usable_config()
        verdict = fault(error, event.name, event.project.config.on_error.get(self.script))
        if self.script == "quality_gate":  # our fault is no reason to show a credential
            verdict = combine([verdict, *registry_after_a_read().trigger(event.name, event)])
        elif self.script == "prompt_router":
            from ..handlers import prompt_secrets

            verdict = combine([verdict, prompt_secrets.judge(event)])
        return conclude(event, verdict, Recipient(exchange.host, exchange.payload))


def _has_only_output(event: Event) -> bool:
    """Then the quality gate need not even be loaded. A plugin gets every command."""
    return not can_change_files(event) or (has_only_read(event) and not event.project.config.plugins)


def _is_left_to_another(exchange: Exchange, project: Project) -> bool:
    from .acting_once import is_left_to_another

    return is_left_to_another(exchange, project)


def run(script: str) -> None:
    began = time.monotonic() - time.process_time()  # Python's start and our imports are waited for too
    hook = _Hook(script)
    # Whatever a plugin or its child process prints must not land in front of the reply.
    reply_descriptor, sys.stdout = os.dup(1), sys.stderr
    os.dup2(2, 1)
    # When the host gives up on us, unwinding lets a running check be killed too.
    _signal.signal(_signal.SIGTERM, _signal.default_int_handler)
    try:
        verdict = hook.verdict()
    except KeyboardInterrupt:
        sys.exit(130)
    os.dup2(reply_descriptor, 1)
    exit_code = hook.exchange.answer(verdict)
    if hook.event:
        journal.record_wait(hook.event, waits.HOOK, time.monotonic() - began)
    if hook.has_plugins:
        sys.exit(exit_code)
    os._exit(exit_code)  # taking the interpreter apart would add a tenth to the call; only a plugin could need it
