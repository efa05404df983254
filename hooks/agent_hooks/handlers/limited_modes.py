"""Tells the user, once a session, that the hooks do less than usual: the repo is not trusted, or they only watch."""

from __future__ import annotations

from ..events.event import Event
from ..policy.rules import RULES
from ..project.config import Config
from ..project.invocation import invocation
from ..project.project import Project
from ..project.state import StateError
from ..support.globs import best_match
from ..support.masking import excerpt, listing, printable
from ..support.shell_words import joined


def notices(event: Event) -> list[str]:
    """A change to the config in mid-session is news again."""
    project = event.project
    version = "\n".join(layer.text for layer in project.config.layers if layer.is_the_repos)
    found = [(_watch_mode(project), ""), (_lack_of_trust(project), version)]
    return [text for text, about in found if text and _is_news(event, text + about)]


def waiting_for_trust(project: Project) -> list[str]:
    """The config's keys, its unread files, and the checks that would be detected."""
    config = project.config
    more = {"checks": _has_waiting_checks(project), "rules": _asks_in_place_of_a_deny(config)}
    return list(dict.fromkeys([*(key for key, waits in more.items() if waits), *config.waiting]))


def _has_waiting_checks(project: Project) -> bool:
    if project.config.may_run_the_repo:
        return False
    if stated := [layer.values["checks"] for layer in project.config.layers if "checks" in layer.values]:
        return bool(stated[-1])
    from ..checks.detect import detect  # slow to load

    return bool(detect(project.root))


def _asks_in_place_of_a_deny(config: Config) -> bool:
    asking = [rule for rule in RULES.values() if best_match(config.rules.floor, rule.id) == "ask"]
    return any(config.rules.of(rule.id, rule.default) == "deny" for rule in asking)


def why_untrusted(project: Project) -> str:
    changed = project.trust.first_unapproved(project.config.layers) if project.trust.was_given else None
    return f"{excerpt(changed.name)} has changed since you trusted this repo" if changed else "this repo is not trusted"


def trust_command(project: Project) -> str:
    return f"{invocation(project.root)} trust {joined(project.root)}"


def _lack_of_trust(project: Project) -> str:
    waiting = waiting_for_trust(project)
    if not waiting:
        return ""
    told = f"agent-hooks: {why_untrusted(project)}, so these wait: {listing(waiting, 8)}."
    return f"{told} To trust it, run this yourself: {printable(trust_command(project))}"


def _watch_mode(project: Project) -> str:
    if not project.config.is_watching:
        return ""
    command = f"{invocation(project.root)} log"
    return f"agent-hooks is only watching, and stops nothing. To see what it would have done, run: {command}"


def _is_news(event: Event, topic: str) -> bool:
    try:
        return event.session.first_time(topic)
    except StateError:
        return event.name == "SessionStart"
