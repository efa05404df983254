"""What `doctor` says about one file that registers the hooks with a host."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...hosts.setup import Plugin, Setup
from ...project.config import FILE_NAME
from ...project.layers import user_config_path
from ...project.layout import SCRIPTS
from ...project.project import Project
from ...project.state.location import user_folder
from ...support.errors import HookError
from ..settings import Settings
from .diagnosis import ERROR, OK, WARNING, Diagnosis
from .probes import HookProbe


@dataclass(frozen=True)
class HookSource:
    setup: Setup
    name: str  # of the file
    install: str
    repair: str  # what to do when it is incomplete
    plugin: Plugin | None = None


def diagnose_settings(settings: Settings, source: HookSource) -> list[Diagnosis]:
    return [*_settings(settings, source), *_probes(settings, source)]


def _settings(settings: Settings, source: HookSource) -> Iterator[Diagnosis]:
    setup, mistakes = settings.setup, settings.mistakes()
    yield from (Diagnosis(ERROR, mistake, "Mend it; the host may drop every hook in the file.") for mistake in mistakes)
    if not mistakes:
        yield Diagnosis(OK, f"{settings.name} is valid")
        root, hooks = settings.root.as_posix(), list(settings.ours())
        traps = [*setup.traps(root, settings.values, hooks), *setup.trust_traps(root, hooks, source.plugin)]
        yield from (Diagnosis(ERROR, trap.message, trap.fix) for trap in traps)
    for event in sorted(settings.table.keys() - setup.host.known_events()):
        yield Diagnosis(WARNING, f"{event} is not a known event, so its hooks never fire", "Check its spelling.")
    yield from _registrations(settings, source.repair)
    loaded = [found.ours() for found in (settings, *_also_loaded(settings))]
    counts = Counter((hook.event, command.script) for ours in loaded for hook, command in ours.items())
    if twice := sorted({script for (_, script), count in counts.items() if count > 1}):
        fix = f"Keep one entry each, in {settings.name}; look in {', '.join(setup.host.other_settings[:2])} too."
        yield Diagnosis(ERROR, f"registered twice, so events are acted on twice: {', '.join(twice)}", fix)


def _registrations(settings: Settings, repair: str) -> Iterator[Diagnosis]:
    setup = settings.setup
    hooks = {(hook.event, command.script): hook for hook, command in settings.ours().items()}
    for wanted in setup.registrations:
        hook, script = hooks.get((wanted.event, wanted.script)), wanted.script
        if hook is None:
            yield Diagnosis(ERROR, f"{script} is not registered for {wanted.event}", repair)
        elif setup.missed_tools(hook, wanted.matcher):
            message = f"{script} has the matcher {hook.matcher!r}, which misses some of {wanted.matcher!r}"
            if script == "quality_gate":
                message += "; credentials in what those tools read stay unredacted until `init` adds them"
            yield Diagnosis(ERROR, message, repair)
        elif setup.timeout_key in hook.handler and not settings.has_time_for(hook, script):
            yield Diagnosis(
                ERROR, f"{script} has a timeout below its own deadline, so it can be cut off unnoticed", repair
            )


def _also_loaded(settings: Settings) -> Iterator[Settings]:
    """The other files from which the same host loads hooks."""
    host, root = settings.setup.host, settings.root
    for pattern in host.relocated(host.other_settings):
        path = root / Path(pattern).expanduser()
        for other in path.parent.glob(path.name):
            try:
                if other.suffix == ".json" and other != root / settings.name:
                    yield Settings.read(settings.setup, root, str(other), settings.install)
            except (HookError, OSError):
                continue  # it registers nothing


def _probes(settings: Settings, source: HookSource) -> Iterator[Diagnosis]:
    setup, repair = settings.setup, source.repair
    variables = {setup.plugin_variable: source.plugin.folder} if source.plugin else {}
    scripts = {hook.command: command.script for hook, command in settings.ours().items() if command.is_safe_to_run}
    if untried := sorted({command.script for command in settings.ours().values() if not command.is_safe_to_run}):
        yield Diagnosis(
            WARNING, f"not tried, since the command line does more than start it: {', '.join(untried)}", repair
        )
    probes = [HookProbe(setup.host, settings.root, script, line, variables) for line, script in scripts.items()]
    failing: dict[str, list[str]] = {}
    for probe in probes:
        if problem := probe.problem():
            failing.setdefault(problem, []).append(probe.script)
    for problem, names in failing.items():
        yield Diagnosis(ERROR, f"{', '.join(names)}: {problem}", _fix_for(problem.lower(), repair))
    if failing or not probes:
        return
    yield Diagnosis(OK, f"{len(probes)} scripts answer; the guards pass a harmless sample and stop a forbidden one")
    for probe in probes:
        if probe.script == "command_policy" and (seconds := probe.seconds_if_slow()):
            fix = f"A pyenv-style shim is the usual cause: put the real interpreter's path in {user_folder()}/python."
            yield Diagnosis(WARNING, f"slow: every tool call waits {seconds * 1000:.0f} ms", fix)


def _fix_for(problem: str, repair: str) -> str:
    """The first clue that the problem's text holds decides."""
    fixes = {
        "incomplete or damaged": repair,
        "launch.sh": repair,
        "is missing": repair,
        "plugin": "Mend the plugin, or take it out of the config.",
        "agent-hooks/config.json": f"Mend {user_config_path()}.",
        FILE_NAME: f"Mend {FILE_NAME}.",
        "python 3.9": f"Put Python 3.9 or newer on PATH and delete {user_folder()}/python, which caches its path.",
    }
    return next((fix for clue, fix in fixes.items() if clue in problem), repair)


def plugin_doubts(source: HookSource, project: Project | None) -> list[Diagnosis]:
    """A warning that the host may be skipping the plugin, until one of its hooks has fired since it was installed."""
    doubt = source.setup.plugin_doubt
    if not (source.plugin and doubt):
        return []
    installed_at = Path(source.name).stat().st_ctime  # not mtime, which copying may carry over
    if project and any(project.state.fired_at(source.setup.host.name, script) > installed_at for script in SCRIPTS):
        return []
    return [Diagnosis(WARNING, doubt.message, doubt.fix)]


def last_fired(setup: Setup, project: Project) -> Iterator[Diagnosis]:
    moments = {script: project.state.fired_at(setup.host.name, script) for script in SCRIPTS}
    if fired := [f"{script} {_ago(moment)}" for script, moment in moments.items() if moment]:
        yield Diagnosis(OK, "last fired: " + ", ".join(fired))
    if never := [script for script, moment in moments.items() if not moment]:
        steps = setup.user_next_steps if setup.is_user_wide else setup.next_steps
        fix = " ".join([f"Run a session in `{setup.program}`.", *steps])
        yield Diagnosis(WARNING, f"never fired yet: {', '.join(never) if fired else 'any hook'}", fix)


def _ago(moment: float) -> str:
    seconds = max(int(time.time() - moment), 0)
    for size, unit in ((86400, "d"), (3600, "h"), (60, "min")):
        if seconds >= size:
            return f"{seconds // size} {unit} ago"
    return f"{seconds} s ago"
