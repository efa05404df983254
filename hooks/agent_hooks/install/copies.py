"""The copy of the hooks in a user's repo. Its manifest tells our files from the user's edits to them."""

from __future__ import annotations

import re
from pathlib import Path

from ..project.layout import DEFAULT_FOLDER, HOOKS_FOLDER, MANIFEST, SCRIPTS, VERSION
from ..project.manifest import FORMATTER_CONFIGS, SEARCH_LIST, fingerprint, read_manifest
from ..project.state.files import FORMAT
from ..support.errors import HookError
from ..support.masking import listing
from .keep_out import is_only_for_tools, without_header
from .plan import Plan
from .release import GIT_FILES, engine_files, fitted_release, release_files, source_files
from .shapes import shape, was_released

_MAY_BE_THE_USERS = {*GIT_FILES, SEARCH_LIST, *FORMATTER_CONFIGS}  # so --force leaves them alone
_WORK_WITH_ANY_RELEASE = {*(f"{script}.py" for script in SCRIPTS), *GIT_FILES}


class InstalledCopy:
    def __init__(self, root: Path, folder: str) -> None:
        self.root, self.folder, self.path = root, folder, root / folder
        self.version = ""
        self.installed: dict[str, str] = {}  # each file that `init` put there, with its fingerprint then
        try:
            self.version, self.installed = read_manifest(self.path)
        except FileNotFoundError:
            pass  # copied by hand
        except ValueError:
            raise HookError(f"{folder}/{MANIFEST} is damaged; restore it from git, or delete it") from None

    @property
    def is_running(self) -> bool:
        return self.path.resolve() == Path(HOOKS_FOLDER)

    @property
    def is_newer(self) -> bool:
        return _version_numbers(self.version) > _version_numbers(VERSION)

    def is_older_than(self, version: str) -> bool:
        return bool(self.version) and _version_numbers(self.version) < _version_numbers(version)

    @property
    def is_stale(self) -> bool:
        """Whether `init` made it from another release than the one that is running."""
        expected = {} if self.is_running else _unedited_fingerprints(release_files())
        return bool(self.installed) and not (self.version == VERSION and expected.items() <= self.installed.items())

    def missing_files(self) -> list[str]:
        names = self.installed or source_files()
        return [name for name in names if not ((self.path / name).is_file() or is_only_for_tools(name))]

    def unmerged_files(self) -> list[str]:
        return [f"{name}.new" for name in self.installed if self._fingerprint_on_disk(f"{name}.new")]

    def changed_files(self) -> list[str]:
        """Edited, reformatted, or from another release."""
        expected = self.installed or {name: fingerprint(content) for name, content in source_files().items()}
        return [name for name, value in expected.items() if self._fingerprint_on_disk(name) not in (None, value)]

    def _fingerprint_on_disk(self, name: str) -> str | None:
        content = self._content(name)
        return None if content is None else fingerprint(content)

    def _content(self, name: str) -> bytes | None:
        path = self.path / name
        return path.read_bytes() if path.is_file() else None

    def _names(self, release: dict[str, bytes]) -> list[str]:
        """The release's files, and those that the copy has from an earlier one."""
        return list(dict.fromkeys([*release, *(self.installed or engine_files(self.path / "agent_hooks"))]))

    def _is_edited(self, name: str, release: dict[str, bytes]) -> bool:
        """Whether it holds anything that no release had. A formatter's work is no edit."""
        content = self._content(name)
        if content is None or fingerprint(content) == self.installed.get(name):
            return False
        # Where the running command is this copy, `release` is the same files, edits and all.
        original = None if self.is_running else release.get(name)
        if original is not None and (content == original or shape(name, content) == shape(name, original)):
            return False
        return not was_released(name, content)

    def plan_install(self, plan: Plan) -> None:
        self._refuse_if_unsafe(plan)
        if self.is_running:
            return
        release, style = fitted_release(self.root, self.folder, self.installed)
        names = self._names(release)
        edited = self._edits_to_keep(plan, names, release)
        if not self.installed and (clashes := [name for name in edited if name not in _MAY_BE_THE_USERS]):
            raise HookError(
                f"{self.folder}/{clashes[0]} was not put there by init;"
                " move it away, choose another --dir, or replace it with --force"
            )
        for name in names:
            if name not in edited:
                self._plan_file(plan, name, release.get(name))
                self._plan_dropping_unmerged(plan, name)
        self._plan_for_edited(plan, edited, release)
        users_own = {name for name in edited if name not in self.installed and name == SEARCH_LIST}
        files = {name: value for name, value in _unedited_fingerprints(release).items() if name not in users_own}
        self._plan_file(plan, MANIFEST, style.document({"format": FORMAT, "version": VERSION, "files": files}))

    def _refuse_if_unsafe(self, plan: Plan) -> None:
        if self.is_newer:
            raise HookError(f"{self.folder}/ holds version {self.version}, which is newer than this one ({VERSION})")
        if self.is_running and (missing := self.missing_files()):
            raise HookError(f"this copy lacks {missing[0]}; restore it from git, or run init from a checkout")
        if self.is_running and plan.force and (changed := {*self.changed_files()} - _MAY_BE_THE_USERS):
            raise HookError(f"this copy cannot restore its own {min(changed)}; run init --force from a checkout")

    def _edits_to_keep(self, plan: Plan, names: list[str], release: dict[str, bytes]) -> list[str]:
        """Those that give way to --force are saved first."""
        edited = [name for name in names if self._is_edited(name, release)]
        forced = [name for name in edited if plan.force and name not in _MAY_BE_THE_USERS]
        if forced:
            saved_in = plan.save_first([f"{self.folder}/{name}" for name in forced]) / self.folder.lstrip("/")
            plan.notes.append(
                f"--force drops your edits to {self._listing(forced)}. It keeps your versions in {saved_in}/."
            )
        return [name for name in edited if name not in forced]

    def _listing(self, names: list[str]) -> str:
        return listing([f"{self.folder}/{name}" for name in names], most=20)

    def _plan_file(self, plan: Plan, name: str, content: bytes | None) -> None:
        present = self._content(name)
        if present is None or content is None or present.replace(b"\r", b"") != content.replace(b"\r", b""):
            plan.set(f"{self.folder}/{name}", content)

    def _plan_dropping_unmerged(self, plan: Plan, name: str) -> None:
        if name in self.installed and self._fingerprint_on_disk(f"{name}.new") == self.installed[name]:
            plan.set(f"{self.folder}/{name}.new", None)

    def _plan_for_edited(self, plan: Plan, edited: list[str], release: dict[str, bytes]) -> None:
        kept = []
        for name in edited:
            if name in (SEARCH_LIST, *FORMATTER_CONFIGS):
                continue  # the copy works without ours
            target, content = f"{self.folder}/{name}", release.get(name)
            if content is not None and self._fits_release(name, content):
                kept.append(name)
            elif content is not None and name in _WORK_WITH_ANY_RELEASE:
                plan.set(f"{target}.new", content)
                plan.notes.append(f"Kept your {target}, which this release changes too: merge {target}.new into it.")
            else:
                self._plan_setting_aside(plan, name, content)
        if kept:
            plan.notes.append(f"Kept your edits to {self._listing(kept)}.")
        if {*kept} - _MAY_BE_THE_USERS:
            plan.notes.append("`init --force` replaces edited files too.")

    def _fits_release(self, name: str, content: bytes) -> bool:
        """Whether the user's edits were made to the same code that this release has."""
        is_unchanged = self.installed.get(name) in (fingerprint(content), fingerprint(without_header(content)))
        # An unmerged .new file means that the edits are older than the manifest. Release 0.1 left those in the engine.
        is_unmerged = self._content(f"{name}.new") is not None
        return is_unchanged and (name in _WORK_WITH_ANY_RELEASE or not is_unmerged)

    def _plan_setting_aside(self, plan: Plan, name: str, replacement: bytes | None) -> None:
        """One file of another release among this one's would switch all the hooks off."""
        target = f"{self.folder}/{name}"
        aside = f"{target}.edited"
        while plan.current(aside) is not None:
            aside += "~"
        plan.set(aside, plan.current(target))
        plan.set(target, replacement)
        self._plan_dropping_unmerged(plan, name)
        plan.notes.append(
            f"Your edits to {target} no longer apply, since this release changes it. They are in {aside}."
        )

    def plan_uninstall(self, plan: Plan) -> None:
        if not (self.installed or plan.force):
            plan.notes.append(f"Left {self.folder}/, which `init` did not put there. --force removes the hooks in it.")
            return
        release = fitted_release(self.root, self.folder, self.installed).files
        names = list(self.installed) or self._names(release)
        kept = self._edits_to_keep(plan, names, release)
        for name in names:
            if name not in kept:
                plan.set(f"{self.folder}/{name}", None)
            self._plan_dropping_unmerged(plan, name)
        plan.set(f"{self.folder}/{MANIFEST}", None)
        if kept:
            plan.notes.append(f"Kept {self._listing(kept)}, which you have edited.")
        if {*kept} - _MAY_BE_THE_USERS and self.folder == DEFAULT_FOLDER:  # a later run could find no other folder
            plan.notes.append("`uninstall --force` removes edited files too.")


def _unedited_fingerprints(release: dict[str, bytes]) -> dict[str, str]:
    """A copy that installs another passes its edits on, and they must still show as edits."""
    source = InstalledCopy(Path(HOOKS_FOLDER).parent, Path(HOOKS_FOLDER).name)
    changed = {*source.changed_files()} - _MAY_BE_THE_USERS if source.installed else ()
    recorded = {name: source.installed[name] for name in changed}
    return {name: recorded.get(name) or fingerprint(content) for name, content in release.items()}


def _version_numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
