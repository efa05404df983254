"""Which findings count inside a script. A new or changed one is judged like typed text.

One that the project has committed is its own way of working, so there only certain harm counts.
"""

from __future__ import annotations

from ..model.effects import Delete, Risk
from ..model.git_effects import Clean
from ..model.scripts import DeleteIfUnset
from ..support.errors import FactError
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Origin
    from .facts import Facts

_ALWAYS = (
    *("delete.catastrophic", "delete.disk", "delete.permissions", "git.force-push", "commands.match"),
    *("outbound.publish", "infra.deploy", "remote.change"),
)
_WIPES = ("db.drop", "db.reset", "db.flush", "db.all-rows", "infra.destroy")
_TEST_WORDS = {"test", "tests", "testing", "e2e", "integration"}
_TEST_SETTINGS = ("_ENV=test", '_ENV="test', "_ENV='test", ".env.test")
_OUTPUT_NAMES = {"build", "dist", "out", "target", "vendor", "coverage"}
_OUTPUT_WORDS = {"dist", "generated", "gen"}  # these tell even as part of a name, unlike the "out" in `sign-out`


def _counts(finding: Finding, facts: Facts) -> bool:
    if isinstance(finding.effect, DeleteIfUnset):
        return finding.rule == "delete.catastrophic"
    return not _is_established(finding.effect.origin, facts) or _is_certain_harm(finding, facts)


def as_it_counts(finding: Finding, facts: Facts) -> Finding | None:
    """The finding, or another that stands for it in a script."""
    effect = finding.effect
    if not _counts(finding, facts):
        is_cut_short = finding.rule == "paths.protected" and isinstance(effect, Delete) and effect.recursive
        return _loss_beside_generated_files(finding, facts) if is_cut_short and effect.resolved else None
    if isinstance(effect, DeleteIfUnset):
        finding.why = f"nothing sets ${effect.variable}, so {finding.why}"
        finding.advice = f"Give {effect.variable} a value in the command."
    return finding


def _loss_beside_generated_files(finding: Finding, facts: Facts) -> Finding | None:
    """The rules end their search at the first protected file. A committed script may delete that, but not the rest."""
    from ..support.masking import listing
    from .path_rules import judge_change

    effect = finding.effect
    cleans = [other for other in facts.effects if isinstance(other, Clean) and other.origin is effect.origin]
    try:
        targets = facts.repo.cleaned(cleans[0], facts.real(cleans[0].target)) if cleans else [facts.real(effect.target)]
        targets = [target for target in targets if not _is_generated(target, facts)]
        for path in (path for target in targets for path in (target, *facts.contents(target))):
            removal = Delete(path)
            removal.origin = effect.origin
            if facts.places.is_secret([path]) and (secret := judge_change(removal, facts)):
                return secret
        saves = (cleans[0] if cleans else effect).saves_before
        lost = [path for target in targets for path in facts.repo.lost_by_deleting(target, saves)]
    except (FactError, OSError):
        return None  # the harm is not certain
    lost = [path for path in lost if not facts.places.is_made_by_scripts(path)]
    why = f"it would lose uncommitted work in {listing([facts.display(path) for path in lost])}"
    loss = Finding("git.discard" if cleans else "delete.uncommitted", effect, why)
    loss.at_stake = lost
    return loss if lost else None


def _is_established(origin: Origin, facts: Facts) -> bool:
    """A command that a script was handed, as in `./with-env.sh rm -rf data`, is its caller's."""
    while origin.place and origin.argv and _is_handed_on(origin.place.caller, origin):
        origin = origin.place.caller
    return origin.place is not None and facts.is_established(origin.place.script)


def _is_handed_on(caller: Origin, handed: Origin) -> bool:
    """Whether the caller's arguments end with that whole command."""
    return len(handed.argv) > 1 and list(caller.argv[1:][-len(handed.argv) :]) == list(handed.argv)


def _is_certain_harm(finding: Finding, facts: Facts) -> bool:
    effect, rule = finding.effect, finding.rule
    if rule in _WIPES:
        return not _is_for_tests(finding)
    if rule == "paths.hooks" and isinstance(effect, Risk):  # such as `agent-hooks trust`, in a repo that wants it
        return True
    if rule == "git.discard":
        return bool(finding.at_stake) and not all(_is_generated(path, facts) for path in finding.at_stake)
    if isinstance(effect, Delete) and rule not in _ALWAYS:
        return _is_a_loss(effect, finding, facts)
    return rule in _ALWAYS


def _is_a_loss(effect: Delete, finding: Finding, facts: Facts) -> bool:
    if not effect.resolved or not (effect.recursive or facts.exists(effect.target)) or effect.origin.runs("ln"):
        return False
    if "\n" in effect.target:  # it is put together from what several branches would print
        return False
    if finding.rule == "paths.protected":  # what is only protected, its generator may make again
        return facts.places.is_secret([finding.subject]) or facts.places.is_git_data([finding.subject])
    if finding.rule == "delete.uncommitted":
        return bool(finding.at_stake) and not _is_generated(effect.target, facts)
    return True


def _is_for_tests(finding: Finding) -> bool:
    """A test script may tear down its own containers, but only a database's name can show that it is a test's."""
    origin = finding.effect.origin
    # `NODE_ENV=test npm run db:reset` and an earlier `export RAILS_ENV=test` choose the database too.
    around = [caller.source for caller in origin.with_callers]
    around += [origin.place.script.text[: origin.place.offset]] if origin.place else []
    if any(sign in text for text in around for sign in _TEST_SETTINGS):
        return True
    script_name = origin.place.script.name if origin.place and finding.rule == "infra.destroy" else ""
    return not _TEST_WORDS.isdisjoint(_words(" ".join([origin.source, *origin.argv, script_name])))


def _is_generated(path: str, facts: Facts) -> bool:
    shown = facts.display(path)
    names = [name.strip("._") for name in shown.split("/")]
    is_output = not (_OUTPUT_NAMES.isdisjoint(names) and _OUTPUT_WORDS.isdisjoint(_words(shown)))
    return is_output or facts.places.is_made_by_scripts(path)


def _words(text: str) -> list[str]:
    return "".join(char if char.isalnum() else " " for char in text.lower()).split()
