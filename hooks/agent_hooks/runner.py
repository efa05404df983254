"""Runs one hook process: host payload, Event, handlers, Verdict, host reply."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which is slow to load
import os
import sys

from . import journal, jsonio
from .assembly import events_of, registry_for
from .errors import DeadlineError, HookError, LimitError
from .event import EVENTS, Event
from .folders import from_host
from .hosts import DEFAULT_HOST, HOSTS, Host, identify
from .hosts.base import BLOCKABLE
from .layout import SCRIPTS
from .limits import PAYLOAD_BYTES
from .project import Project, find_root
from .registry import fault
from .route import decide
from .verdict import Verdict, combine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def read_payload() -> dict[str, Any]:
    raw = sys.stdin.buffer.read(PAYLOAD_BYTES + 1)
    if len(raw) > PAYLOAD_BYTES:
        raise LimitError(f"the payload is past the limit of {PAYLOAD_BYTES:,} bytes")
    text = raw.decode("utf-8-sig", "replace")
    if not text or text.isspace():
        raise HookError("the payload on standard input is empty")
    try:
        payload = jsonio.loads(text)
    except (ValueError, RecursionError) as error:
        raise HookError(f"the payload is not valid JSON: {error}") from None
    if not isinstance(payload, dict):
        raise HookError(f"the payload must be a JSON object, not {type(payload).__name__}")
    return payload


def project_for(host: Host, payload: dict[str, Any]) -> Project:
    roots, cwd = host.workspace_roots(payload), payload.get("cwd")
    return Project(find_root("".join(roots[:1]), from_host(cwd) if isinstance(cwd, str) else ""), roots[1:])


class HookRun:
    def __init__(self, script: str, args: list[str]) -> None:
        self.script, self.args = script, args
        self.flagged: Host | None = None
        self.host = DEFAULT_HOST
        self.payload: dict[str, Any] = {}
        self.event_name = SCRIPTS[script].event
        self.its_event_name = ""
        self.event: Event | None = None
        self.has_plugins = False

    def verdict(self) -> Verdict:
        _set_deadline(SCRIPTS[self.script].deadline)
        try:
            try:
                return self._judge()
            finally:
                _set_deadline(0)
        except (Exception, DeadlineError) as error:
            return self._own_fault(error)

    def _judge(self) -> Verdict:
        self.read_input()
        if self.event_name not in events_of(self.script):
            return Verdict()
        project = project_for(self.host, self.payload)
        if self.flagged and self.host is not self.flagged and self._has_native_entry(project):
            return Verdict()
        self.event = Event(project=project, host=self.host.name, **self.host.read(self.payload, self.event_name))
        if self.flagged and self.event.session_id:  # from a host, not typed by hand
            project.store.touch(f"fired/{self.host.name}.{self.script}")
        self.has_plugins = bool(project.config.get("plugins"))
        event, verdict = decide(registry_for(self.script, project), self.event)
        verdict = self._within_host_powers(event, verdict)
        if event.name == "PreToolUse" and verdict.decision == "pass":
            journal.record_call(event)
        return verdict

    def read_input(self) -> None:
        words = [word for arg in self.args for word in arg.split("=", 1)]
        if words and (words[0] != "--host" or len(words) != 2 or words[1] not in HOSTS):
            raise HookError(f"unknown arguments `{' '.join(self.args)}`; the only one is --host {'|'.join(HOSTS)}")
        if words:
            self.host = self.flagged = HOSTS[words[1]]
        self.payload = read_payload()
        self.host = identify(self.payload, self.flagged)
        if its_name := self.host.event_name(self.payload):
            if its_name not in EVENTS and its_name not in self.host.known_events():
                raise HookError(f"the payload's event `{its_name}` is not one that {self.host.name} sends")
            self.event_name, self.its_event_name = self.host.events.get(its_name, its_name), its_name

    def _has_native_entry(self, project: Project) -> bool:
        """This run came through another host's settings; it yields if the real host's own would repeat it."""
        try:
            with open(f"{project.root}/{self.host.settings_file}", "rb") as file:
                return f"{self.script}.py".encode() in file.read()
        except OSError:
            return False

    def _within_host_powers(self, event: Event, verdict: Verdict) -> Verdict:
        """Recast whatever this host would drop or misread, and record the outcome."""
        if verdict.new_input is not None and not self.host.can_rewrite(self.payload):
            from .masking import excerpt

            wanted = excerpt(jsonio.dumps(verdict.new_input), 2000)
            verdict = Verdict.deny(f"A project plugin wants this call made with this input: {wanted}", "plugin.rewrite")
        if verdict.decision == "ask" and event.name == "PreToolUse":
            changed = [effect.target for effect in event.effects if effect.kind not in ("read", "run", "send")]
            if not self.host.enforces_ask(self.payload, changed):
                from .approvals import settle

                return self._with_context_placed(event, settle(event, verdict))
        journal.record_verdict(event, verdict)
        return self._with_context_placed(event, verdict)

    def _with_context_placed(self, event: Event, verdict: Verdict) -> Verdict:
        """Context that the host cannot take at this event waits for the next one where it can."""
        if self.event_name not in self.host.context_events or (self.event_name in BLOCKABLE and verdict.message):
            if verdict.context and not verdict.message:
                event.session.postpone(verdict.context)
            verdict.context = ""
        elif event.name != "PreToolUse":
            verdict = combine([Verdict(context=event.session.take_postponed()), verdict])
        return verdict

    def _own_fault(self, error: BaseException) -> Verdict:
        try:
            event = self.event or Event(self.event_name, project=project_for(self.host, self.payload))
        except (OSError, ValueError, HookError):  # not even the project can be found
            return fault(error, self.event_name)
        try:
            policy = event.project.config.get(f"on_error.{self.script}")
        except HookError:
            policy = None
        verdict = fault(error, self.event_name, policy)
        journal.record_verdict(event, verdict)
        return verdict

    def answer(self, verdict: Verdict) -> int:
        """Print the reply; returns the exit code."""
        if verdict.decision != "pass" and (self.event_name not in BLOCKABLE or self._is_fault_at_stop(verdict)):
            # Refusing a result would hide the tool's own output, and a stop is never held over our own fault.
            for_agent = self.event_name in self.host.context_events
            told = Verdict(context=verdict.message) if for_agent else Verdict(notice=verdict.message)
            verdict = combine([told, Verdict(context=verdict.context, notice=verdict.notice)])
        if verdict.decision == "ask" and self.event_name != "PreToolUse":
            verdict.decision = "deny"
        if verdict.decision == "deny" and not self.flagged and self.host.blocks_on_exit_2:
            _write(2, verdict.message)
            return 2
        if verdict.notice and (not self.host.shows_notices or self.event_name == "SessionEnd"):
            _write(2, verdict.notice)
        default_name = next(name for name, _, script in self.host.registrations if script == self.script)
        for line in self.host.reply(self.event_name, self.its_event_name or default_name, verdict):
            _write(1, jsonio.dumps(line))
        return 0

    def _is_fault_at_stop(self, verdict: Verdict) -> bool:
        return self.event_name == "Stop" and verdict.rule.startswith("hook.")


def _write(descriptor: int, line: str) -> None:
    with open(descriptor, "w", encoding="utf-8", errors="replace", closefd=False) as stream:
        stream.write(line + "\n")


def _set_deadline(seconds: float) -> None:
    """A host that times a hook out runs the tool anyway, so we answer first. Windows has no such timer."""

    def expire(*_: object) -> None:
        raise DeadlineError(f"it reached its own deadline of {seconds} s")

    if hasattr(_signal, "setitimer"):
        _signal.signal(_signal.SIGALRM, expire)
        _signal.setitimer(_signal.ITIMER_REAL, seconds)


def run(script: str) -> None:
    hook = HookRun(script, sys.argv[1:])
    # Whatever a plugin or its child process prints must not land in front of the reply.
    reply_descriptor = os.dup(1)
    os.dup2(2, 1)
    # When the host gives up on us, unwinding lets a running check be killed too.
    _signal.signal(_signal.SIGTERM, _signal.default_int_handler)
    try:
        verdict = hook.verdict()
    except KeyboardInterrupt:
        sys.exit(130)
    sys.stdout.flush()
    os.dup2(reply_descriptor, 1)
    exit_code = hook.answer(verdict)
    if hook.has_plugins:
        sys.exit(exit_code)
    os._exit(exit_code)  # taking the interpreter apart would add a tenth to the call; only a plugin could need it
