"""The rule about what history could not bring back, and the advice where it could."""

from __future__ import annotations

from ..model.effects import Delete, Overwrite
from ..model.git_effects import Clean
from ..support.errors import FactError, describe
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Effect
    from .facts import Facts


def judge_recovery(found: list[Finding], facts: Facts) -> Finding | None:
    """For the whole call at once, since one can reach thousands of files. `found` holds the other rules' findings."""
    destroyers = {path: finding.effect for finding in found for path in finding.at_stake}
    effect = None
    try:
        for effect in facts.effects:
            destroyers.update(dict.fromkeys(_destroyed_by(effect, facts), effect))
        left = [file for file in facts.keep(list(destroyers)) if file.is_older]
        for file in left:
            effect = destroyers[_nearest(file.path, destroyers)]
            if facts.repo.is_only_on_disk(file.path, effect.saves_before):
                return _unrecoverable(effect, file.path, file.why, len(left) - 1, facts)
    except (FactError, OSError) as error:
        if effect is not None:
            why = f"it is not known what it would lose, because {describe(error)}"
            return Finding("delete.unrecoverable", effect, why)
    return None


def _destroyed_by(effect: Effect, facts: Facts) -> list[str]:
    if isinstance(effect, (Delete, Overwrite)) and effect.resolved and facts.exists(effect.target):
        path = facts.forms(effect)[-1]
        is_left_standing = facts.is_folder(path) and not effect.recursive
        return [] if is_left_standing else [path]
    if isinstance(effect, Clean) and effect.resolved:
        folder = facts.real(effect.target)
        return facts.repo.cleaned(effect, folder) if facts.is_folder(folder) and facts.repo.top_of(folder) else []
    return []


def _nearest(path: str, places: dict[str, Effect]) -> str:
    while path not in places:
        path = path.rpartition("/")[0]
    return path


def _unrecoverable(effect: Effect, path: str, why: str, others: int, facts: Facts) -> Finding:
    more = f" (and up to {others:,} more)" if others else ""
    told = f"neither git nor undo could bring back {facts.display(path)}{more}, since {why}"
    return Finding("delete.unrecoverable", effect, told)


def advise_undo(finding: Finding, facts: Facts) -> None:
    """Where all that it would lose is kept, there is nothing to stash first."""
    if command := facts.undo_line(finding.at_stake):
        finding.advice = (
            f"These files are kept, and `{command}` would bring them back. Go on only if the user wants them gone."
        )
