"""Carries out a plan. It keeps what it will replace, notes its intent, and replaces each file in one step."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..support.errors import FactError, describe
from ..worktree.snapshot import SYMLINK, Version, is_object_id, object_id
from . import bounds
from .committed import committed_content
from .history import History
from .in_use import is_open_database
from .latest import Entry
from .undo_plan import Step
from .worth import SQLITE_HEADER, UNDO_DRAFT, remove_sidecars

_DISK_IS_FULL = (errno.ENOSPC, errno.EDQUOT)


class _Refusal(Exception):
    """Why one file stays as it is."""


@dataclass
class Outcome:
    done: list[Step] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # and why
    point_before: int = 0  # going back to it reverses the undo


def dry_run(history: History, steps: list[Step]) -> Outcome:
    """What can be told without keeping or writing anything."""
    outcome, undo = Outcome(), _Undo(history, steps)
    for step in steps:
        try:
            undo.require_replaceable(step, history.latest.entries.get(step.path), may_wait=True)
            undo.source_of(step)
            outcome.done.append(step)
        except (_Refusal, FactError, OSError) as error:
            outcome.failed[step.path] = _in_words(error)
    return outcome


def carry_out(history: History, steps: list[Step], label: str) -> Outcome:
    latest, undo = history.latest, _Undo(history, steps)
    undo.remove_drafts()
    undo.keep_present()
    is_resumed = latest.undone_from and latest.undoing_label == label
    outcome = Outcome(point_before=latest.undone_from if is_resumed else latest.last_point)
    ready = undo.prepare(outcome.failed)
    if ready:
        latest.undoing = {step.path: undo.expected_ids[step.path] for step in ready}
        latest.undoing_label, latest.undone_from = label, outcome.point_before
        history.save()
    if history.failure:  # the present files are not on record, so only missing ones may be written
        latest.undoing = {}
        unrecorded = [step for step in ready if os.path.lexists(undo.full(step.path))]
        why = f"what it holds now cannot be kept: {describe(history.failure)}"
        outcome.failed.update(dict.fromkeys((step.path for step in unrecorded), why))
        ready, outcome.point_before = [step for step in ready if step not in unrecorded], 0
    undo.apply(ready, outcome)
    history.settle_undo()
    if not outcome.failed:
        latest.undone_from = 0
    history.save()
    return outcome


class _Undo:
    def __init__(self, history: History, steps: list[Step]) -> None:
        self._history = history
        self._root = history.checkout.root
        self._contents = history.store.contents
        self._steps = steps
        self._removed = {step.path for step in steps if not step.wanted.id}
        self._from_git: dict[str, bytes] = {}
        self.expected_ids: dict[str, str] = {}

    def full(self, path: str) -> str:
        return f"{self._root}/{path}"

    def remove_drafts(self) -> None:
        """Those of an undo that was killed."""
        keeper = self._history.keeper()
        for draft in {os.path.join(os.path.dirname(step.path), UNDO_DRAFT) for step in self._steps}:
            if keeper.info(draft):
                os.unlink(self.full(draft))

    def keep_present(self) -> None:
        """Reading each again also mends a damaged copy of it."""
        self._history.keep_now([step.path for step in self._steps], thoroughly=True)
        for step in self._steps:
            # A missing file gets an empty entry, so that its coming back is seen as a change.
            entry = self._history.latest.entries.get(step.path) or Entry()
            entry.is_ignored = step.is_ignored
            self._history.latest.entries.put(step.path, entry)
        self._history.save()

    def prepare(self, failed: dict[str, str]) -> list[Step]:
        """The steps that are needed and can be taken."""
        ready = []
        for step in self._steps:
            present = self._history.latest.entries.get(step.path) or Entry()
            try:
                if present.version.same_as(step.wanted):
                    continue
                self.require_replaceable(step, present)
                expected = self.source_of(step)
                if not present.version.same_as(Version(expected, step.wanted.mode)):
                    self.expected_ids[step.path] = expected
                    ready.append(step)
            except (_Refusal, FactError, OSError) as error:
                failed[step.path] = _in_words(error)
        return ready

    def require_replaceable(self, step: Step, present: Entry | None, may_wait: bool = False) -> None:
        names = step.path.split("/")
        if not {"", ".", "..", ".git"}.isdisjoint(name.lower() for name in names):
            raise _Refusal("it is no file of the project")
        why = present.why_not_kept if present else ""
        if why and not (may_wait and why in (bounds.WAITING, bounds.ONCE_A_TURN, bounds.NO_ROOM)):
            raise _Refusal(f"what it holds now would be lost, since {bounds.IN_WORDS[why]}")
        if (obstacle := self._obstacle(step.path)) and obstacle not in self._removed and step.wanted.id:
            raise _Refusal(f"{obstacle} is a link or a file, and undo writes through neither")
        if not obstacle and is_open_database(self.full(step.path)):
            raise _Refusal("the database is in use; stop what has it open, and run this again")

    def _obstacle(self, path: str) -> str:
        """The first name on the way to it that is there, and is no real folder."""
        for way in reversed(_folders_above(path)):
            full = self.full(way)
            if os.path.islink(full) or (os.path.lexists(full) and not os.path.isdir(full)):
                return way
        return ""

    def source_of(self, step: Step) -> str:
        """Makes sure of the wanted content, and returns its id as it will stand on disk."""
        wanted = step.wanted
        if not wanted.id or self._contents.is_sound(wanted.id):
            return wanted.id
        if not is_object_id(wanted.id):
            raise _Refusal("what it held was not kept, being past the bounds of history")
        content = committed_content(self._history.checkout, step.path, wanted)
        if content is None and self._contents.has(wanted.id):
            raise _Refusal("its kept copy is damaged")
        if content is None:
            raise _Refusal("what it held is in neither history nor git; if it was committed, fetch or clone that first")
        self._from_git[step.path] = content
        return object_id(content, self._history.latest.algorithm)

    def apply(self, steps: list[Step], outcome: Outcome) -> None:
        """Removals come last, unless they are in the way, so that a moved file is never in neither place."""
        writes = [step for step in steps if step.wanted.id]
        written = {step.path for step in writes}
        folders = {folder for path in written for folder in _folders_above(path)}
        removals = [step for step in steps if not step.wanted.id]
        in_the_way = {
            step for step in removals if step.path in folders or written.intersection(_folders_above(step.path))
        }
        ordered = [*in_the_way, *writes, *(step for step in removals if step not in in_the_way)]
        not_restored = {step.wanted.id for step in self._steps if step.path in outcome.failed}
        for at, step in enumerate(ordered):
            try:
                self._apply_step(step, not_restored)
                outcome.done.append(step)
            except (_Refusal, FactError, OSError) as error:
                outcome.failed[step.path] = _in_words(error)
                not_restored.add(step.wanted.id)
                if isinstance(error, OSError) and error.errno in _DISK_IS_FULL:
                    why = "the disk is full; make room, and run this again"
                    outcome.failed.update(dict.fromkeys((step.path for step in ordered[at:]), why))
                    return

    def _apply_step(self, step: Step, not_restored: set[str]) -> None:
        full, present = self.full(step.path), self._history.latest.entries.get(step.path) or Entry()
        if obstacle := self._obstacle(step.path):
            raise _Refusal(f"{obstacle} is a link or a file, and undo writes through neither")
        if step.wanted.id:
            self._write(step, present)
            return
        if present.version.id in not_restored:
            raise _Refusal("it was moved here, and could not be put back in its place")
        self._require_unchanged(full, present)
        os.unlink(full)
        if present.is_database:
            remove_sidecars(full)
        if step.is_ignored:
            return  # its folder stays, since a program may expect its data folder
        for folder in _folders_above(step.path):
            with contextlib.suppress(OSError):
                os.rmdir(self.full(folder))

    def _write(self, step: Step, present: Entry) -> None:
        full = self.full(step.path)
        draft = os.path.join(os.path.dirname(full), UNDO_DRAFT)
        os.makedirs(os.path.dirname(full), exist_ok=True)
        chunks = [self._from_git[step.path]] if step.path in self._from_git else self._contents.chunks(step.wanted.id)
        try:
            is_database = _write_draft(draft, chunks, step.wanted.mode)
            if os.path.isdir(full) and not os.path.islink(full):
                _remove_empty_folder(full)
            self._require_unchanged(full, present)
            if is_database or present.is_database:  # a log of other content would corrupt it
                remove_sidecars(full)
            os.replace(draft, full)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(draft)

    def _require_unchanged(self, full: str, present: Entry) -> None:
        if os.path.lexists(full) and not present.is_as_seen(full, os.lstat(full)):
            raise _Refusal("something else is there now, which has not been kept")


def _write_draft(draft: str, chunks: Iterable[bytes], mode: str) -> bool:
    """Returns whether it is a database."""
    if mode == SYMLINK:
        os.symlink(b"".join(chunks), draft)
        return False
    with open(os.open(draft, os.O_RDWR | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600), "rb+") as file:
        file.writelines(chunks)
        file.seek(0)
        is_database = file.read(len(SQLITE_HEADER)) == SQLITE_HEADER
    os.chmod(draft, stat.S_IMODE(int(mode, 8)))
    return is_database


def _remove_empty_folder(folder: str) -> None:
    inner = list(os.walk(folder, topdown=False))
    if any(files or any(os.path.islink(f"{parent}/{name}") for name in folders) for parent, folders, files in inner):
        raise _Refusal("a folder with other files is in its place")
    for parent, _, _ in inner:
        os.rmdir(parent)


def _folders_above(path: str) -> list[str]:
    """The nearest first."""
    names = path.split("/")
    return ["/".join(names[:count]) for count in range(len(names) - 1, 0, -1)]


def _in_words(error: Exception) -> str:
    return str(error) if isinstance(error, _Refusal) else describe(error)
