"""What `init --user` found, so that `uninstall --user` can put it back. It is the file that marks the user's copy."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

from ..project.layout import USER_MARK
from ..project.state.files import FORMAT
from ..support.paths import within
from .plan import Plan


@dataclass
class UserRecord:
    originals: dict[str, str | None] = field(default_factory=dict)  # by path; None where there was no file
    made_folders: set[str] = field(default_factory=set)

    @classmethod
    def read(cls, folders: list[str], plan: Plan) -> UserRecord:
        """Of the copies in these folders."""
        record = cls()
        for path in (Path(folder, USER_MARK) for folder in folders):
            try:
                stored = json.loads(path.read_bytes())
                originals = {name: None if text is None else str(text) for name, text in stored["originals"].items()}
                record.made_folders.update(map(str, stored["made_folders"]))
                record.originals.update(originals)
            except FileNotFoundError:
                continue
            except (ValueError, LookupError, TypeError, AttributeError):
                plan.notes.append(f"{path} is damaged, so your settings may not get their old spacing back.")
        return record

    def original(self, name: str) -> bytes | None:
        text = self.originals.get(name)
        return None if text is None else text.encode()

    def keep_original(self, name: str, content: bytes | None) -> None:
        self.originals[name] = None if content is None else content.decode()

    def plan_saving(self, plan: Plan, folder: str) -> None:
        """Once all else has been planned."""
        name = f"{folder}/{USER_MARK}"
        outside_the_copy = [path for path in plan.contents if not within(path, folder)]
        parents = {parent for path in (name, *outside_the_copy) for parent in Path(path).parents}
        self.made_folders.update(parent.as_posix() for parent in parents if not parent.exists())
        stored = {"format": FORMAT, "originals": self.originals, "made_folders": sorted(self.made_folders)}
        plan.set_backup_file(name, f"{json.dumps(stored, indent=1)}\n".encode())
