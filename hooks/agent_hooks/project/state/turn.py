"""What has happened since the user's last prompt."""

from __future__ import annotations

from ...support import jsonio
from .files import Slot, StateFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...support.records import Record

# Each fact is an empty file, so a call costs the same however many came before it.
FILE_CALL = "file-call"
OPEN_ENDED_CALL = "open-ended-call"  # a shell or MCP call, which may change files that it does not name
READ_FILE = "read-file"
READ_SOURCE = "read-source"
RAN_VERIFIER = "ran-verifier"
RAN_CHECK = "ran-check"
HISTORY_IS_BEHIND = "history-is-behind"  # some files wait to be kept
TOLD_NOT_CHECKED = "told-not-checked"

_RECENT_WRITES = 500
_WRITES_BYTES = 200_000


class Prompt:
    """What the gates need to know of a prompt. Its text is never stored."""

    def __init__(self, *, typed: bool, asks_to_verify: bool, names_a_topic: bool, disarms: bool) -> None:
        self.typed = typed
        self.asks_to_verify = asks_to_verify
        self.names_a_topic = names_a_topic
        self.disarms = disarms

    @classmethod
    def from_record(cls, record: Record) -> Prompt:
        return cls(
            typed=bool(record.get("typed")),
            asks_to_verify=bool(record.get("prompt_words")),
            names_a_topic=bool(record.get("topic_words")),
            disarms=bool(record.get("ignore_words")),
        )

    def record(self) -> Record:
        words = {"prompt_words": self.asks_to_verify, "topic_words": self.names_a_topic, "ignore_words": self.disarms}
        return {"typed": self.typed, **words}


NO_PROMPT = Prompt.from_record({})


class Turn:
    def __init__(self, files: StateFiles, session_folder: str) -> None:
        self._files = files
        self._folder = f"{session_folder}/turn"

    def start(self, prompt: Prompt) -> None:
        for name in self._files.names(self._folder):
            self._files.remove(f"{self._folder}/{name}")
        Slot(self._files, self._folder).save(prompt.record())
        self.mark("began")

    def prompt(self) -> Prompt:
        return Slot(self._files, self._folder).load(Prompt.from_record) or NO_PROMPT

    def began_at(self) -> float:
        return self.marked_at("began")

    def mark(self, fact: str) -> None:
        self._files.touch(f"{self._folder}/{fact}")

    def mark_if(self, is_so: bool, fact: str) -> None:
        if is_so:
            self.mark(fact)
        else:
            self._files.remove(f"{self._folder}/{fact}")

    def marked(self, fact: str) -> bool:
        return self._files.has(f"{self._folder}/{fact}")

    def marked_at(self, fact: str) -> float:
        """When it was last marked, or 0."""
        return self._files.modified_at(f"{self._folder}/{fact}")

    def note_dialog(self, call: str, rule: str) -> None:
        self._files.write(f"{self._folder}/dialog-{call}", rule.encode(errors="replace"))

    def take_dialog(self, call: str) -> str | None:
        """The rule for which the host was told to ask about this call, if it was."""
        name = f"{self._folder}/dialog-{call}"
        rule = self._files.read(name)
        return rule.decode(errors="replace") if rule is not None and self._files.remove(name) else None

    def note_change_in(self, checkout_key: str) -> None:
        self.mark(f"changed-{checkout_key}")

    def has_changed(self, checkout_key: str) -> bool:
        return self.marked(f"changed-{checkout_key}")

    def changed_at(self, checkout_key: str) -> float:
        return self.marked_at(f"changed-{checkout_key}")

    def note_writes(self, paths: list[str]) -> None:
        name = f"{self._folder}/writes"
        if self._files.append(name, "\n".join(map(jsonio.dumps, paths[-_RECENT_WRITES:]))) > _WRITES_BYTES:
            self._files.write(name, "\n".join(self._files.lines(name)[-_RECENT_WRITES:]).encode())

    def recent_writes(self) -> set[str]:
        return set(map(_path_on, self._files.lines(f"{self._folder}/writes")[-_RECENT_WRITES:]))


def _path_on(line: str) -> str:
    """A JSON string, which holds any file name. Release 0.1 wrote the bare path."""
    try:
        return str(jsonio.loads(line)) if line.startswith('"') else line
    except ValueError:
        return line
