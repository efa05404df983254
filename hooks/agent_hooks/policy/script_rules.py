"""Which findings count inside a script. A new or changed one is judged like typed text.

One that the project has committed is its own way of working, so there only certain harm counts.
"""

from __future__ import annotations

from ..model.effects import Delete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Origin
    from .facts import Facts
    from .rules import Finding

_ALWAYS = (
    *("delete.catastrophic", "delete.disk", "delete.permissions", "git.force-push", "commands.match"),
    *("outbound.publish", "infra.deploy", "remote.change"),
)
_WIPES = ("db.drop", "db.reset", "db.flush", "db.all-rows", "infra.destroy")
_TEST_WORDS = {"test", "tests", "testing", "e2e", "integration"}
_OUTPUT_WORDS = {"build", "dist", "out", "target", "vendor", "coverage", "generated", "gen"}


def counts(finding: Finding, facts: Facts) -> bool:
    return not _is_established(finding.effect.origin, facts) or _is_certain_harm(finding, facts)


def _is_established(origin: Origin, facts: Facts) -> bool:
    """A command that a script was handed, as in `./with-env.sh rm -rf data`, is its caller's."""
    while origin.place and origin.argv and _ends_with(origin.place.caller, origin):
        origin = origin.place.caller
    return origin.place is not None and facts.is_established(origin.place.script)


def _ends_with(caller: Origin, handed: Origin) -> bool:
    return len(handed.argv) > 1 and list(caller.argv[1:][-len(handed.argv) :]) == list(handed.argv)


def _is_certain_harm(finding: Finding, facts: Facts) -> bool:
    effect, rule = finding.effect, finding.rule
    if rule in _WIPES:
        return not _is_for_tests(finding)
    if rule == "git.discard":
        return bool(finding.at_stake) and not all(_is_generated(path, facts) for path in finding.at_stake)
    if isinstance(effect, Delete) and rule not in _ALWAYS:
        return _is_a_loss(effect, finding, facts)
    return rule in _ALWAYS


def _is_a_loss(effect: Delete, finding: Finding, facts: Facts) -> bool:
    if not effect.resolved or not (effect.recursive or facts.exists(effect.target)) or effect.origin.runs("ln"):
        return False
    if finding.rule == "paths.protected":  # what is only protected, its generator may make again
        return facts.places.is_secret([finding.subject]) or facts.places.is_git_data([finding.subject])
    if finding.rule == "delete.uncommitted":
        return bool(finding.at_stake) and not _is_generated(effect.target, facts)
    return True


def _is_for_tests(finding: Finding) -> bool:
    """A test script may tear down its own containers, but only a database's name can show that it is a test's."""
    origin = finding.effect.origin
    script_name = origin.place.script.name if origin.place and finding.rule == "infra.destroy" else ""
    return not _TEST_WORDS.isdisjoint(_words(" ".join([origin.source, *origin.argv, script_name])))


def _is_generated(path: str, facts: Facts) -> bool:
    return facts.places.is_protected([path]) or not _OUTPUT_WORDS.isdisjoint(_words(facts.display(path)))


def _words(text: str) -> list[str]:
    return "".join(char if char.isalnum() else " " for char in text.lower()).split()
