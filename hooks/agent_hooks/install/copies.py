"""The copy of the hooks in a user's repo. Its manifest tells our files from the user's edits to them."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path

from ..project.layout import ENGINE, FILES_BESIDE_ENGINE, HOOKS_FOLDER, MANIFEST, SCRIPTS, VERSION
from ..project.state.files import FORMAT
from ..support.errors import HookError
from .plan import Plan

GIT_FILES = [".gitignore", ".gitattributes"]
_WORK_WITH_ANY_RELEASE = {*(f"{script}.py" for script in SCRIPTS), *GIT_FILES}


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:20]  # git may change line ends


def release_files() -> dict[str, bytes]:
    """What this release installs. A wheel keeps the scripts inside the package."""
    engine = Path(ENGINE)
    beside = engine / "_scripts" if (engine / "_scripts").is_dir() else Path(HOOKS_FOLDER)
    files = {name: beside / name for name in [*FILES_BESIDE_ENGINE, *GIT_FILES]}
    for path in sorted(engine.rglob("*")):
        inner = path.relative_to(engine)
        if path.suffix in (".py", ".json", ".typed") and inner.parts[0] != "_scripts":
            files[f"agent_hooks/{inner.as_posix()}"] = path
    return {name: path.read_bytes() for name, path in files.items() if path.exists()}


class InstalledCopy:
    def __init__(self, root: Path, folder: str) -> None:
        self.folder, self.path = folder, root / folder
        self.version = ""
        self.installed: dict[str, str] = {}  # each file that `init` put there, with its fingerprint then
        try:
            manifest = json.loads((self.path / MANIFEST).read_text("utf-8-sig"))
            self.version = str(manifest["version"])
            self.installed = {name: value for name, value in manifest["files"].items() if _stays_inside(name)}
        except FileNotFoundError:
            pass  # copied by hand
        except (ValueError, KeyError, TypeError, AttributeError):
            raise HookError(f"{folder}/{MANIFEST} is damaged; restore it from git, or delete it") from None

    @property
    def is_running(self) -> bool:
        return self.path.resolve() == Path(HOOKS_FOLDER)

    @property
    def is_newer(self) -> bool:
        return _numbers(self.version) > _numbers(VERSION)

    def on_disk(self, name: str) -> str | None:
        path = self.path / name
        return fingerprint(path.read_bytes()) if path.is_file() else None

    def plan_install(self, plan: Plan) -> None:
        release = release_files()
        self._refuse_if_unsafe(release)
        if self.is_running:
            return
        for name, content in release.items():
            target = f"{self.folder}/{name}"
            if self.on_disk(name) == fingerprint(content):
                continue
            if self.on_disk(name) in (None, self.installed.get(name)):
                plan.set(target, content)
            elif self.installed.get(name) == fingerprint(content):
                plan.notes.append(f"Kept your edits to {target}.")
            elif name in _WORK_WITH_ANY_RELEASE:
                plan.set(f"{target}.new", content)
                plan.notes.append(f"Kept your {target}, which this release changes too: merge {target}.new into it.")
            else:
                self._plan_setting_aside(plan, name, content)
        for name in sorted(self.installed.keys() - release.keys()):
            if self.on_disk(name) in (None, self.installed[name]):
                plan.set(f"{self.folder}/{name}", None)
            else:
                self._plan_setting_aside(plan, name, None)
        files = {name: fingerprint(content) for name, content in release.items()}
        if (self.version, self.installed) != (VERSION, files):
            manifest = json.dumps({"format": FORMAT, "version": VERSION, "files": files}, indent=1) + "\n"
            plan.set(f"{self.folder}/{MANIFEST}", manifest.encode())

    def _plan_setting_aside(self, plan: Plan, name: str, replacement: bytes | None) -> None:
        """One file of another release among this one's would switch all the hooks off."""
        target = f"{self.folder}/{name}"
        aside = f"{target}.edited"
        while plan.current(aside) is not None:
            aside += "~"
        plan.set(aside, plan.current(target))
        plan.set(target, replacement)
        plan.notes.append(
            f"Your edits to {target} no longer apply, since this release changes it. They are in {aside}."
        )

    def _refuse_if_unsafe(self, release: dict[str, bytes]) -> None:
        if self.is_newer:
            raise HookError(f"{self.folder}/ holds version {self.version}, which is newer than this one ({VERSION})")
        if self.is_running and (missing := [name for name in self.installed if not self.on_disk(name)]):
            raise HookError(f"this copy lacks {missing[0]}; restore it from git, or run init from a checkout")
        foreign = [name for name, new in release.items() if self.on_disk(name) not in (None, fingerprint(new))]
        if not self.installed and (clashes := [name for name in foreign if name not in GIT_FILES]):
            raise HookError(
                f"{self.folder}/{clashes[0]} was not put there by init; move it away, or choose another --dir"
            )

    def plan_uninstall(self, plan: Plan) -> None:
        if not self.installed:
            plan.notes.append(f"Left {self.folder}/, which `init` did not put there.")
            return
        unmerged = {f"{name}.new": value for name, value in self.installed.items()}
        for name, installed in {**self.installed, **unmerged}.items():
            if self.on_disk(name) == installed:
                plan.set(f"{self.folder}/{name}", None)
            elif self.on_disk(name):
                plan.notes.append(f"Kept {self.folder}/{name}, which you have edited.")
        plan.set(f"{self.folder}/{MANIFEST}", None)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _stays_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts
