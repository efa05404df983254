"""One exchange with a host: its flag and payload in, a reply that it obeys out."""

from __future__ import annotations

import os
import sys

from ..events.event import EVENTS, TOOL_EVENTS, Event
from ..hosts import DEFAULT_HOST, HOSTS, Host, identify
from ..hosts.host import ToolResult
from ..project.layout import LAUNCHER, OWN_COPY, SCRIPTS, SHARED_INSTALLS, USER_WIDE
from ..project.project import Project
from ..project.state import StateError
from ..project.state.location import FOLDER_VARIABLE, claims_folder
from ..support import jsonio
from ..support.errors import HookError, LimitError
from ..support.limits import PAYLOAD_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hosts.fields import Json
    from ..model.verdict import Verdict


class Exchange:
    """Until the input has been read, it assumes the script's usual event and the default host."""

    def __init__(self, script: str) -> None:
        self.script = script
        self.flagged: Host | None = None
        self.install = OWN_COPY
        self.host = DEFAULT_HOST
        self.payload: Json = {}
        self.event_name = SCRIPTS[script].usual_event
        self.has_answered = False
        self._its_event_name = ""

    def read(self, args: list[str]) -> None:
        self.flagged, self.install = _flags(args)
        self.host = self.flagged or DEFAULT_HOST
        self.payload = _read_payload()
        self.host = identify(self.payload, self.flagged)
        if its_name := self.host.its_event(self.payload):
            if its_name not in EVENTS and its_name not in self.host.known_events():
                raise HookError(f"the payload's event `{its_name}` is not one that {self.host.name} sends")
            self.event_name, self._its_event_name = self.host.our_event(self.payload), its_name

    def project(self) -> Project:
        roots, cwd = self.host.workspace_roots(self.payload), self.host.cwd(self.payload)
        return Project.among(roots, cwd, asks_for_trust=self.install in SHARED_INSTALLS)

    def event(self, project: Project) -> Event:
        host, payload, name = self.host, self.payload, self.event_name
        cwd = host.cwd(payload)
        is_about_a_tool = name in TOOL_EVENTS
        result = host.result(payload) if is_about_a_tool else ToolResult()
        return Event(
            "Error" if result.error and name == "PostToolUse" else name,
            project=project,
            host=host.name,
            cwd=cwd,
            session_id=self._session_id(project),
            agent_id=host.agent_id(payload),
            transcript_path=host.transcript_path(payload),
            source=host.start_source(payload),
            prompt=host.prompt(payload),
            is_unattended=lambda: host.is_unattended(payload),
            tool=host.reinterpreted(host.tool(payload), cwd) if is_about_a_tool else None,
            output=result.output,
            receipt=result.receipt,
            error=result.error,
            shown=host.shown(payload) if is_about_a_tool and name != "PreToolUse" else None,
            can_replace_output=host.replaces_output and name == "PostToolUse",
            has_succeeded=lambda: name == "PostToolUse" and not result.error and host.shows_success(payload),
            reply=host.last_message(payload),
            aborted=name == "Stop" and host.was_aborted(payload),
            waiting=host.is_waiting(payload),
            host_blocks=host.blocks_so_far(payload),
            reason=host.end_reason(payload),
        )

    def _session_id(self, project: Project) -> str:
        """A subagent's work is its session's, even where the host gives it an id of its own."""
        agent_id, parent_id = self.host.agent_id(self.payload), self.host.parent_id(self.payload)
        if not (agent_id and parent_id):
            return self.host.session_id(self.payload)
        try:
            return project.state.session_above(agent_id, parent_id)
        except StateError:
            return parent_id

    def is_duplicate(self, project: Project) -> bool:
        """Whether this came through another host's settings, while the real host's own start us for the same event."""
        if self.flagged in (None, self.host):
            return False
        in_the_repo = f"{project.root}/{self.host.settings_file}"
        settings = self.host.setting(in_the_repo if self.install == OWN_COPY else self.host.user_settings_path())
        table = settings.get("hooks", settings) if isinstance(settings, dict) else None
        for its_name, entries in table.items() if isinstance(table, dict) else ():
            text = jsonio.dumps(entries)
            if self.host.events.get(its_name) == self.event_name and LAUNCHER in text and self.script in text:
                return True
        return False

    def may_reach_another_install(self) -> bool:
        """Never for a trial by `doctor`, or by hand."""
        if not (self.flagged and self.host.session_id(self.payload)) or os.environ.get(FOLDER_VARIABLE):
            return False
        return self.install != OWN_COPY or os.path.isdir(claims_folder()) or self.user_has_a_shared_install()

    def user_has_a_shared_install(self) -> bool:
        return self.host.user_settings_mention(f"--install {USER_WIDE}", '"agent-hooks@')

    def reply(self, verdict: Verdict) -> str:
        """What goes to standard output."""
        its_name = self._its_event_name or self.host.usual_name(self.event_name)
        return "".join(f"{jsonio.dumps(line)}\n" for line in self.host.reply(self.event_name, its_name, verdict))

    def answer(self, verdict: Verdict) -> int:
        """Print the reply; returns the exit code."""
        self.has_answered = True
        if verdict.decision == "deny" and not self.flagged and self.host.blocks_on_exit_2:
            _write(2, f"{verdict.message}\n")
            return 2
        if verdict.notice and (not self.host.shows_notices or self.event_name == "SessionEnd"):
            _write(2, f"{verdict.notice}\n")
        if reply := self.reply(verdict):
            _write(1, reply)
        return 0


def _flags(args: list[str]) -> tuple[Host | None, str]:
    words = [word for arg in args for word in arg.split("=")]  # `--host=NAME` is as `--host NAME`
    given = dict(zip(words[::2], words[1::2]))
    known = {"--host": HOSTS, "--install": SHARED_INSTALLS}
    if len(words) != 2 * len(given) or any(value not in known.get(flag, ()) for flag, value in given.items()):
        usage = " and ".join(f"{flag} {'|'.join(values)}" for flag, values in known.items())
        raise HookError(f"unknown arguments `{' '.join(args)}`; there are only {usage}")
    return HOSTS.get(given.get("--host", "")), given.get("--install", OWN_COPY)


def _read_payload() -> Json:
    raw = sys.stdin.buffer.read(PAYLOAD_BYTES + 1)
    if len(raw) > PAYLOAD_BYTES:
        raise LimitError(f"the payload is past the limit of {PAYLOAD_BYTES:,} bytes")
    text = raw.decode("utf-8", "surrogateescape").removeprefix("\ufeff")  # a path need not be UTF-8
    if not text or text.isspace():
        raise HookError("the payload on standard input is empty")
    try:
        payload = jsonio.loads(text)
    except (ValueError, RecursionError) as error:
        raise HookError(f"the payload is not valid JSON: {error}") from None
    if not isinstance(payload, dict):
        raise HookError(f"the payload must be a JSON object, not {type(payload).__name__}")
    return payload


def _write(descriptor: int, text: str) -> None:
    with open(descriptor, "w", encoding="utf-8", errors="replace", closefd=False) as stream:
        stream.write(text)
