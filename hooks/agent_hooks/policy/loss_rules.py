"""The rules about what a recursive delete, or git, would lose."""

from __future__ import annotations

from ..model.effects import UNKNOWN, Delete, Run, Write
from ..model.git_effects import Clean, DeleteBranches, DiscardChanges, DropStashes, RemoveWorktree, Save
from ..support.errors import FactError, describe
from ..support.globs import escape
from ..support.paths import is_under, join, relative_to, within
from ..support.shell_words import joined
from .path_rules import judge_change
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.effects import Effect
    from .facts import Facts

_MAKE_A_REPO = ("* init", "* clone", "git worktree add", "git submodule add")
_MOST_SPARED = 4  # paths that the advice on `git clean` names


def judge_loss(effect: Effect, facts: Facts) -> Finding | None:
    """Where it cannot be found out what would be lost, the rule that needed to know has its say."""
    try:
        if isinstance(effect, Delete):
            return judge_change(effect, facts) or _judge_delete(effect, facts)
        return _judge_discard(effect, facts)
    except (FactError, OSError) as error:
        why = f"it is not known what it would lose, because {describe(error)}"
        return Finding(_rule_for(effect), effect, why, advice="Tell the user why it was stopped, and let them decide.")


def _rule_for(effect: Effect) -> str:
    if isinstance(effect, Delete):
        return "delete.uncommitted" if effect.resolved else "delete.unresolved"
    return "git.drop-stash" if isinstance(effect, DropStashes) else "git.discard"


def _losing(effect: Effect, paths: list[str], facts: Facts) -> Finding | None:
    if not paths:
        return None
    from ..support.masking import listing

    why = f"it would lose uncommitted work in {listing([facts.display(path) for path in paths])}"
    finding = Finding(_rule_for(effect), effect, why)
    finding.at_stake = paths
    return finding


def _judge_delete(effect: Delete, facts: Facts) -> Finding | None:
    path = facts.forms(effect)[-1]
    if effect.resolved:
        return _losing(effect, _lost_by_deleting(path, effect.saves_before, facts), facts)
    if _is_harmless_whatever_it_is(path, effect.saves_before, facts):
        return None
    return Finding("delete.unresolved", effect, "what it deletes depends on a value that is not known beforehand")


def _lost_by_deleting(path: str, saves: Sequence[Save], facts: Facts) -> list[str]:
    worktrees = [worktree for worktree in facts.spare_worktrees_in(path) if facts.is_folder(worktree)]
    around = [] if path in worktrees else facts.repo.lost_by_deleting(path, saves)
    lost = [file for file in around if not any(within(file, worktree) for worktree in worktrees)]
    return lost + [file for worktree in worktrees for file in _work_in(worktree, saves, facts)]


def _work_in(worktree: str, saves: Sequence[Save], facts: Facts) -> list[str]:
    top = facts.repo.top_of(worktree) or worktree
    changes = facts.repo.unsaved(top, (), saves) + facts.repo.edited_unwatched(top)
    return [f"{top}/{change.path}" for change in changes]


def _is_harmless_whatever_it_is(path: str, saves: Sequence[Save], facts: Facts) -> bool:
    """`build/$X` is harmless if even all of `build` would be."""
    known_part, slash, _ = path.partition(UNKNOWN)[0].rpartition("/")
    if not slash:
        return False
    folder = known_part or "/"
    could_be_vital = path.endswith(f"/{UNKNOWN}") and facts.places.is_vital(folder)
    if facts.places.is_scratch(path) and not could_be_vital:
        return True
    return not judge_change(Delete(folder, recursive=True), facts) and not _lost_by_deleting(folder, saves, facts)


def _judge_discard(effect: Effect, facts: Facts) -> Finding | None:
    folder = facts.real(effect.target)
    if facts.places.is_scratch(folder):
        return None
    if not effect.resolved:
        return Finding("git.discard", effect, "it discards work in a repo that is not known")
    top = facts.repo.top_of(folder) if facts.is_folder(folder) or _is_new_plain_folder(effect, facts) else None
    if top is None:
        return None
    if isinstance(effect, DiscardChanges):
        return _losing(effect, _discarded_changes(effect, folder, top, facts), facts)
    if isinstance(effect, Clean):
        return _judge_clean(effect, folder, top, facts) if facts.is_folder(folder) else None
    if isinstance(effect, RemoveWorktree):
        return _judge_worktree(effect, top, facts)
    if isinstance(effect, DeleteBranches):
        return _judge_branches(effect, effect.names, top, facts)
    # Here a stash that may not run counts too.
    saves = [earlier for earlier in facts.effects_before(effect) if isinstance(earlier, Save)]
    return (
        Finding("git.drop-stash", effect, "it throws away stashed work") if facts.repo.has_stashes(top, saves) else None
    )


def _is_new_plain_folder(effect: Effect, facts: Facts) -> bool:
    """Whether git runs in a folder that `mkdir` has made by then, and that has not become a repo of its own."""
    before = facts.effects_before(effect)
    made = [other.target for other in before if isinstance(other, Write) and other.origin.runs("mkdir")]
    makes_repo = any(other.origin.runs(phrase) for other in before if isinstance(other, Run) for phrase in _MAKE_A_REPO)
    is_made = any(within(folder, effect.target) for folder in made)
    return is_made and not makes_repo and not isinstance(effect, RemoveWorktree)


def _discarded_changes(effect: DiscardChanges, folder: str, top: str, facts: Facts) -> list[str]:
    pathspecs = () if any(UNKNOWN in pathspec for pathspec in effect.pathspecs) else effect.pathspecs
    if not facts.is_folder(folder):  # git cannot be asked there yet
        pathspecs = [pathspec if pathspec.startswith(":") else join(folder, pathspec) for pathspec in pathspecs]
        folder = top
    lost = [
        f"{top}/{change.path}"
        for change in facts.repo.unsaved(folder, pathspecs, effect.saves_before)
        if change.has_unstaged_edits or (effect.includes_staged and not change.is_untracked)
    ]
    reached = [facts.real(join(folder, pathspec)) for pathspec in pathspecs] or [top]
    overlooked = [f"{top}/{change.path}" for change in facts.repo.edited_unwatched(top) if change.is_assumed_unchanged]
    return lost + [path for path in overlooked if any(within(path, place) for place in reached)]


def _judge_worktree(effect: RemoveWorktree, top: str, facts: Facts) -> Finding | None:
    if work := _work_in(top, effect.saves_before, facts):
        return _losing(effect, work, facts)
    branch = facts.repo.own_branch(top) if effect.with_branch else ""
    return _judge_branches(effect, [branch], top, facts) if branch else None


def _judge_branches(effect: Effect, names: Sequence[str], top: str, facts: Facts) -> Finding | None:
    for name in names:
        if UNKNOWN in name and facts.repo.has_branches_to_lose(top):
            return Finding("git.discard", effect, "it is not known which branch it deletes, and some are not merged")
        has_own_commits = facts.repo.has_commits_of_its_own(top, name, also_deleted=names)
        if has_own_commits and not facts.repo.is_merged(top, name, also_deleted=names):
            return Finding("git.discard", effect, f"{name} has commits that are on no other branch")
    return None


def _judge_clean(effect: Clean, folder: str, top: str, facts: Facts) -> Finding | None:
    lost: list[str] = []
    guarded: dict[str, Finding] = {}
    for path in facts.repo.cleaned(effect, folder):
        removal = Delete(path, recursive=True)
        removal.origin = effect.origin
        if finding := judge_change(removal, facts):
            guarded[path] = finding
        elif not guarded:
            lost += facts.repo.lost_by_deleting(path, effect.saves_before)
    if not guarded:
        return _losing(effect, lost, facts)
    # A secret is the loss that the user most needs to hear of.
    finding = max(guarded.values(), key=lambda found: found.rule == "paths.protected")
    finding.advice = _way_to_spare(set(guarded), effect, top, facts)
    return finding


def _way_to_spare(paths: set[str], effect: Clean, top: str, facts: Facts) -> str:
    """`-e` adds to the ignore rules. So under `-X`, which removes what they match, it takes a `!` to spare."""
    outermost = sorted(path for path in paths if not is_under(path.rpartition("/")[0], paths))
    if len(outermost) > _MOST_SPARED:
        return "Name what to remove."
    options = []
    for path in outermost:
        pattern = f"/{escape(relative_to(path, top))}"
        options += ["-e", f"!{pattern}" if effect.only_ignored else pattern]
        if effect.only_ignored and facts.is_folder(path):
            options += ["-e", f"!{pattern}/**"]
    return f"Spare it with `git clean {joined(*options)}`, or name what to remove."
