"""The rules about where a call reads and writes."""

from __future__ import annotations

import os

from ..effects import UNKNOWN
from ..folders import BUILD_OUTPUT, REGENERABLE, slashed
from .places import Places, forms_of, is_disk, is_sink
from .rules import Finding
from .secrets import is_example

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..effects import Effect

_FILES_LOOKED_AT = 20_000


class SameCall:
    """What else the call does."""

    def __init__(self, effects: list[Effect]) -> None:
        self._effects = effects
        self._paths: dict[str, set[str]] = {}
        self.reads_env_example = any(e.kind == "read" and "env" in e.target and is_example(e.target) for e in effects)

    def does(self, kind: str, path: str) -> bool:
        if kind not in self._paths:
            self._paths[kind] = {forms_of(effect.target)[-1] for effect in self._effects if effect.kind == kind}
        return path in self._paths[kind]


def judge_read(effect: Effect, places: Places, same_call: SameCall) -> Finding | None:
    forms = forms_of(effect.target)
    if not places.is_secret(forms) or places.listed("allow", forms):
        return None
    if _is_test_fixture(forms, places) and same_call.does("write", forms[-1]):
        return None
    return _finding("paths.secret", effect, forms, places, "is secret, and this would show, copy or send it")


def judge_change(effect: Effect, places: Places, same_call: SameCall) -> Finding | None:
    """A write, a delete, a move or a change of mode."""
    if is_sink(effect.target):
        return None
    forms = forms_of(effect.target, follow=effect.kind in ("write", "chmod"))
    path = forms[-1]
    if is_disk(path) and effect.kind == "write":
        return Finding("delete.disk", effect, f"it overwrites the disk {path}")
    whole = os.path.dirname(path) if effect.sweeping else path
    if effect.recursive and places.is_vital(whole):
        rule = "delete.permissions" if effect.kind == "chmod" else "delete.catastrophic"
        return Finding(rule, effect, f"it reaches everything in {whole}")
    if effect.kind == "write" and _copies_example(forms[-1], same_call):
        return _outside(effect, forms, places)
    if finding := _guarded(effect, forms, places) or _outside(effect, forms, places):
        return finding
    if effect.recursive and effect.kind != "chmod" and places.tree_of(path) and not os.path.islink(path):
        return next(filter(None, (_guarded(effect, [inner], places) for inner in _contents(path, places))), None)
    return None


def _guarded(effect: Effect, forms: list[str], places: Places) -> Finding | None:
    removes = effect.kind == "delete"
    if removes and forms[-1].endswith(("/__pycache__", ".pyc", "/.DS_Store")):
        return None
    takes_folder = effect.recursive and effect.kind != "chmod"
    if places.listed("hooks", forms) or (takes_folder and places.is_settings_folder(forms)):
        return _finding("paths.hooks", effect, forms, places, "is part of the hooks, their settings or their records")
    if places.is_git_data(forms):
        what = "" if removes and forms[-1].endswith(".lock") else "is git's own data; use git commands"
    elif places.is_secret(forms):
        what = "" if _is_test_fixture(forms, places) else "is secret, and cannot be got back if it is lost"
    else:
        what = "is protected" if places.listed("protected", forms) else ""
    lifted = not what or places.listed("allow", forms)
    return None if lifted else _finding("paths.protected", effect, forms, places, what)


def _outside(effect: Effect, forms: list[str], places: Places) -> Finding | None:
    # A write to a folder fills it, and /tmp may be filled though it may not be removed.
    fills = effect.kind == "write" and os.path.isdir(forms[-1])
    if places.is_outside(f"{forms[-1]}/{UNKNOWN}" if fills else forms[-1]) and not places.listed("allow", forms):
        return _finding("paths.outside", effect, forms, places, "is outside the project")
    return None


def _finding(rule: str, effect: Effect, forms: list[str], places: Places, what: str) -> Finding:
    return Finding(rule, effect, f"{places.project.display(forms[-1])} {what}", forms[-1])


def _copies_example(path: str, same_call: SameCall) -> bool:
    """Making a missing .env from its example; `[ -f .env ] || cp ...` counts as missing."""
    from_example = same_call.reads_env_example and os.path.basename(path).startswith(".env")
    return from_example and (not os.path.lexists(path) or same_call.does("probe", path))


def _is_test_fixture(forms: list[str], places: Places) -> bool:
    """A new file in a temp folder is no secret, whatever it is called."""
    return not os.path.lexists(forms[-1]) and places.is_scratch(forms[-1])


def _contents(top: str, places: Places) -> Iterator[str]:
    """What a folder holds. In dependencies and build output, a `generated/` or a test key is not the project's."""
    config = places.project.config
    named = "/".join(config.get("paths.protected") + config.get("paths.secret")).split("/")
    skipped = (REGENERABLE | BUILD_OUTPUT | {".git"}).difference(named)
    inside_skipped = not skipped.isdisjoint(top[len(places.tree_of(top) or "") :].split("/")[:-1])
    seen = 0
    for folder, subfolders, files in os.walk(top) if UNKNOWN not in top and not inside_skipped else ():
        name = os.path.basename(folder)
        if name in skipped:
            subfolders.clear()
            files = [file for file in files if file.startswith(".env")]
        entries = [entry for entry in subfolders + files if entry != ".git"]
        yield from (f"{slashed(folder)}/{entry}" for entry in entries)
        if (seen := seen + len(entries)) > _FILES_LOOKED_AT:
            return
