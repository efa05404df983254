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


def judge_read(effect: Effect, places: Places, all_effects: list[Effect]) -> Finding | None:
    forms = forms_of(effect.target)
    if not places.is_secret(forms) or places.listed("allow", forms):
        return None
    if _is_test_fixture(forms, places) and _also("write", forms, all_effects):
        return None
    return _finding("paths.secret", effect, forms, places, "is secret, and this would show, copy or send it")


def judge_change(effect: Effect, places: Places, all_effects: list[Effect]) -> Finding | None:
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
    if effect.kind == "write" and _copies_example(forms, all_effects):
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
    if places.listed("hooks", forms):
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
    if places.is_outside(forms[-1]) and not places.listed("allow", forms):
        return _finding("paths.outside", effect, forms, places, "is outside the project")
    return None


def _finding(rule: str, effect: Effect, forms: list[str], places: Places, what: str) -> Finding:
    return Finding(rule, effect, f"{places.project.display(forms[-1])} {what}", forms[-1])


def _copies_example(forms: list[str], effects: list[Effect]) -> bool:
    """Making a missing .env from its example; `[ -f .env ] || cp ...` counts as missing."""
    if not os.path.basename(forms[-1]).startswith(".env"):
        return False
    reads_example = any(e.kind == "read" and is_example(e.target) and "env" in e.target for e in effects)
    return reads_example and (not os.path.lexists(forms[-1]) or _also("probe", forms, effects))


def _is_test_fixture(forms: list[str], places: Places) -> bool:
    """A new file in a temp folder is no secret, whatever it is called."""
    return not os.path.lexists(forms[-1]) and places.is_scratch(forms[-1])


def _also(kind: str, forms: list[str], effects: list[Effect]) -> bool:
    return any(effect.kind == kind and forms_of(effect.target) == forms for effect in effects)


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
