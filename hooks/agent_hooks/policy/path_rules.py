"""The rules about where a call reads and writes."""

from __future__ import annotations

from ..model.effects import UNKNOWN, Chmod, Delete, Probe, Read, Restore, Write
from ..project.secrets import is_example
from ..support.paths import within
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Change, PathEffect
    from .facts import Facts

_SINKS = ("/dev/null", "/dev/zero", "/dev/std", "/dev/tty", "/dev/fd/", "/dev/pts/", "/proc/self/fd/", "/dev/tcp/")
_DISKS = tuple(f"/dev/{name}" for name in "sd hd vd xvd nvme mmcblk disk rdisk mapper/ md dm- loop".split())
_LITTER = ("/__pycache__", ".pyc", "/.DS_Store")
_PROTECTED = "is protected"


def judge_read(effect: Read, facts: Facts) -> Finding | None:
    forms = facts.forms(effect)
    reached = forms[-1]
    if facts.places.is_history(forms):
        return _finding(
            "paths.hooks", effect, reached, facts, "holds the history, which only `agent-hooks history` shows"
        )
    if not facts.places.is_secret(forms) or facts.places.is_allowed(forms):
        return None
    if _is_test_fixture(reached, facts) and facts.call_also(Write, reached):
        return None
    if (
        _is_copied_safely(effect, facts)
        or facts.files.is_test_data(forms)
        or facts.files.shows_no_value(effect, reached)
    ):
        return None
    return _finding("paths.secret", effect, reached, facts, "is secret, and this would show, copy or send it")


def judge_change(effect: Change, facts: Facts) -> Finding | None:
    if effect.target.startswith(_SINKS):
        return None
    forms = facts.forms(effect)
    reached = forms[-1]
    if isinstance(effect, Restore) and not facts.places.tree_of(reached):
        return _finding("paths.hooks", effect, reached, facts, "is in another project, where only the user runs undo")
    if isinstance(effect, Restore) and not facts.exists(reached):
        return None
    if isinstance(effect, Write) and reached.startswith(_DISKS):
        return Finding("delete.disk", effect, f"it overwrites the disk {reached}")
    parent = reached.rpartition("/")[0] or "/"
    whole = parent if effect.from_bare_star else reached
    if effect.recursive and facts.places.is_vital(whole) and not _takes_spare_worktrees(effect, whole, facts):
        rule = "delete.permissions" if isinstance(effect, Chmod) else "delete.catastrophic"
        return Finding(rule, effect, f"it reaches everything in {whole}")
    if isinstance(effect, Write) and _makes_env_from_example(reached, facts):
        return _outside(effect, forms, facts)
    return _guarded(effect, forms, facts) or _outside(effect, forms, facts) or _guarded_inside(effect, reached, facts)


def _takes_folder(effect: Change) -> bool:
    return effect.recursive and not isinstance(effect, Chmod)


def _removes(effect: Change) -> bool:
    from ..model.file_effects import Trash

    return isinstance(effect, (Delete, Trash))


def _takes_spare_worktrees(effect: Change, folder: str, facts: Facts) -> bool:
    """`wt/*` would leave a worktree behind with all its files gone."""
    worktrees = facts.spare_worktrees_in(folder) if _removes(effect) else []
    return bool(worktrees) and not (effect.from_bare_star and folder in worktrees)


def _guarded(effect: Change, forms: list[str], facts: Facts) -> Finding | None:
    places, reached = facts.places, forms[-1]
    if reached.endswith(_LITTER) and _removes(effect):
        return None
    holds_hook_files = _takes_folder(effect) and (places.is_settings_folder(forms) or places.is_above_history(reached))
    if (places.is_hook_file(forms) or holds_hook_files) and not _belongs_to_inner_project(effect, forms, facts):
        return _finding("paths.hooks", effect, reached, facts, "is part of the hooks, their settings or their records")
    why = _why_protected(effect, forms, facts)
    if not why or places.is_allowed(forms):
        return None
    finding = _finding("paths.protected", effect, reached, facts, why)
    if why != _PROTECTED:  # the rule's own advice is about generated files
        finding.advice = "Leave it as it is, or ask the user to do this."
    return finding


def _belongs_to_inner_project(effect: Change, forms: list[str], facts: Facts) -> bool:
    """Another session may start in a package, and obey settings that were edited there. None starts in an example."""
    return all(facts.files.is_another_projects_hook_file(path, only_examples=not _removes(effect)) for path in forms)


def _why_protected(effect: Change, forms: list[str], facts: Facts) -> str:
    places, reached = facts.places, forms[-1]
    if places.is_git_data(forms):
        is_stale_lock = isinstance(effect, Delete) and reached.endswith(".lock")
        return "" if is_stale_lock else "is git's own data; use git commands"
    if places.is_secret(forms):
        if _is_test_fixture(reached, facts):
            return ""
        if not _loses_no_secret(effect, forms, facts):
            return "is secret, and cannot be got back if it is lost"
    return _PROTECTED if places.is_protected(forms) else ""


def _guarded_inside(effect: Change, folder: str, facts: Facts) -> Finding | None:
    if _takes_folder(effect) and facts.places.workspace_of(folder):
        worktrees = facts.spare_worktrees_in(folder)
        for path in facts.contents(folder):
            # A worktree's hook files and protected files go with it; only a secret of its own would be missed.
            is_in_worktree = any(within(path, worktree) for worktree in worktrees)
            if is_in_worktree and not _is_uncommitted_secret(path, facts):
                continue
            if finding := _guarded(effect, [path], facts):
                return finding
    return None


def _is_uncommitted_secret(path: str, facts: Facts) -> bool:
    return facts.places.is_secret([path]) and not facts.is_folder(path) and not facts.files.is_committed(path)


def _is_copied_safely(effect: Read, facts: Facts) -> bool:
    from ..model.file_effects import Copy

    if not isinstance(effect, Copy) or not effect.destination:
        return False
    return facts.files.stays_secret(facts.real(effect.target), facts.real(effect.destination))


def _loses_no_secret(effect: Change, forms: list[str], facts: Facts) -> bool:
    from ..model.file_effects import Duplicate, Restrict

    reached, files = forms[-1], facts.files
    if isinstance(effect, Restrict) or files.is_test_data(forms):
        return True
    if isinstance(effect, Write) and effect.resolved and not facts.exists(reached) and files.lies_in_test_data(forms):
        return True
    for other in facts.effects:
        if isinstance(other, Duplicate) and other.origin is effect.origin and other.destination == effect.target:
            source = facts.real(other.target)
            is_free = not facts.exists(reached) or files.are_alike(source, reached)
            return is_free and facts.places.is_secret(facts.forms(other)) and files.stays_secret(source, reached)
    return _removes(effect) and (files.is_copy_from_main_checkout(reached) or files.is_copy_of_example(reached))


def _outside(effect: Change, forms: list[str], facts: Facts) -> Finding | None:
    reached = forms[-1]
    # A write to a folder fills it, and /tmp may be filled though it may not be removed.
    fills = isinstance(effect, Write) and facts.is_folder(reached)
    if facts.places.is_outside(f"{reached}/{UNKNOWN}" if fills else reached) and not facts.places.is_allowed(forms):
        return _finding("paths.outside", effect, reached, facts, "is outside the project")
    return None


def _finding(rule: str, effect: PathEffect, path: str, facts: Facts, what: str) -> Finding:
    return Finding(rule, effect, f"{facts.display(path)} {what}", subject=path)


def _makes_env_from_example(path: str, facts: Facts) -> bool:
    """It must be missing; `[ -f .env ] || cp ...` counts as that."""
    if not path.rpartition("/")[2].startswith(".env"):
        return False
    read = [effect.target for effect in facts.effects if isinstance(effect, Read)]
    reads_example = any("env" in target and is_example(target) for target in read)
    return reads_example and (not facts.exists(path) or facts.call_also(Probe, path))


def _is_test_fixture(path: str, facts: Facts) -> bool:
    """A new file in a temp folder is no secret, whatever it is called."""
    return not facts.exists(path) and facts.places.is_scratch(path)
