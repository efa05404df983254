"""Finds the credentials in a text, and knows which of them are no news: the committed ones, and those made up."""

from __future__ import annotations

import os
import time

from ..support import credentials, git_files, limits
from ..support.errors import FactError
from ..support.paths import real, relative_to
from ..support.text_files import decoded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from ..project.project import Project
    from ..support.credentials import Credential

_TEST_WORDS = {"test", "tests", "spec", "specs", "testing", "testdata", "fixture", "fixtures", "mocks", "conftest"}
_TEST_WORDS |= {"e2e", "cassettes", "snapshots"}
_SEARCH_SECONDS = 2
_CLUE_LENGTH = 10


class CredentialFacts:
    def __init__(self, event: Event, project: Project | None = None) -> None:
        """`project` stands in for the event's own, when that one's config is broken."""
        self._project = project = project or event.project
        self._found: dict[str, list[Credential]] = {}  # one text may go to many files
        self.include_paths(event.working_paths)
        self._root = project.checkout_of(real(event.cwd)) or project.root
        self._seconds_left: float = _SEARCH_SECONDS

    def include_paths(self, paths: list[str]) -> None:
        """A package may have secret files of its own."""
        self._project.note_paths(paths)
        self._found.clear()

    def find(self, text: str) -> list[Credential]:
        if text not in self._found:
            self._found[text] = credentials.find(text, self._project.secret_values())
        return self._found[text]

    def is_made_up(self, credential: Credential, path: str) -> bool:
        """A key in a test is taken to be, unless the project really has it."""
        root = self._project.checkout_of(path)
        is_real = any(value in credential.value for value in self._project.secret_values())
        return not is_real and is_a_test(relative_to(path, root) if root else os.path.basename(path))

    def committed(self, found: list[Credential], folder: str = "") -> set[str]:
        """The values that HEAD holds."""
        return set(self._search(found, git_files.top_level(folder or self._root), "HEAD"))

    def made_up_in_tests(self, found: list[Credential]) -> set[str]:
        """The values that only tests hold, among the files that git would track."""
        top = git_files.top_level(self._root)
        holders = self._search(found, top, "--untracked")
        return {
            each.value
            for each in found
            if each.value in holders and all(self.is_made_up(each, f"{top}/{path}") for path in holders[each.value])
        }

    def _search(self, found: list[Credential], top: str | None, where: str) -> dict[str, list[str]]:
        """The files that hold each value. Where git cannot say, no file does, and the credential counts."""
        if not (found and top and self._seconds_left > 0):
            return {}
        from ..support import git

        lines = {each.value: _distinctive_line(each.value) for each in found}
        # Anyone on the machine can read a command line, so git gets only a piece of each.
        clues = [arg for line in lines.values() for arg in ("-e", line[-min(_CLUE_LENGTH, len(line) // 2) :])]
        began = time.monotonic()
        try:
            options = ["-zFI", "--no-color", "--no-line-number", "--no-column", *clues, where, "--"]
            rows = git.ask(top, "grep", *options, seconds=self._seconds_left).split("\n")
        except git.GitError:  # also when nothing matches, and before the first commit
            rows = []
        self._seconds_left -= time.monotonic() - began
        holders = {value: [row.partition("\0")[0] for row in rows if line in row] for value, line in lines.items()}
        return {value: paths for value, paths in holders.items() if paths}


def text_of(path: str, most_bytes: int = limits.LARGE_FILE_BYTES) -> str:
    """Empty for what is missing, binary or too large to look through."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return as_text(file.read(most_bytes + 1), most_bytes)
    except OSError as error:
        raise FactError(f"{path} cannot be read ({error.strerror})") from None


def as_text(content: bytes, most_bytes: int = limits.LARGE_FILE_BYTES) -> str:
    text = decoded(content) if len(content) <= most_bytes else ""
    return "" if "\0" in text else text


def _distinctive_line(value: str) -> str:
    """Private keys of one type start alike, and a file may break their lines in its own way."""
    lines = value.replace("\\n", "\n").split()
    longest = max(map(len, lines))
    return [line for line in lines if len(line) >= min(longest, 60)][-1]


def is_a_test(relative: str) -> bool:
    words = "".join(char if char.isalnum() else " " for char in relative).split()
    return any(word.lower() in _TEST_WORDS or word.endswith(("Test", "Tests", "Spec")) for word in words)
