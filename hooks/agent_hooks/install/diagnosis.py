"""Proves that the hooks are live, and finds why they would not be."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..hosts.setup import SETUPS, Setup
from ..project.config import FILE_NAME
from ..project.layout import SCRIPTS, VERSION
from ..project.project import Project
from ..project.state.location import user_folder
from ..support.errors import HookError
from .copies import InstalledCopy
from .finding import ERROR, OK, WARNING, Diagnosis
from .installer import is_in_use
from .probes import HookProbe
from .project_diagnosis import diagnose_project
from .settings import Settings, setups_with_our_entries

_INIT = "Run `agent-hooks init` again, from a checkout or a pip install."


def diagnose(root: Path) -> dict[str, list[Diagnosis]]:
    """The findings under each subject."""
    project, installed = Project(root), setups_with_our_entries(root)
    sections = diagnose_project(project)
    folders: list[str] = []
    for setup in installed:
        try:
            settings = Settings.read(setup, root)
        except HookError as error:
            sections[setup.host.name] = [Diagnosis(ERROR, str(error), "Mend the file; the host loads no hook from it.")]
            continue
        folders += settings.folders()
        sections[setup.host.name] = [*_settings(settings), *_probes(settings), *_last_fired(setup, project)]
    for setup in SETUPS.values():
        for caution in setup.cautions(root.as_posix()) if setup in installed or is_in_use(setup, root) else ():
            sections.setdefault(setup.host.name, []).append(Diagnosis(WARNING, caution.message, caution.fix))
    for folder in dict.fromkeys(folders):
        sections[f"{folder}/"] = [_copy(root, folder)]
    if not installed:
        sections["hosts"] = [Diagnosis(ERROR, "no host's settings register the hooks", "Run `agent-hooks init`.")]
    return sections


def _settings(settings: Settings) -> Iterator[Diagnosis]:
    setup, mistakes = settings.setup, settings.mistakes()
    yield from (Diagnosis(ERROR, mistake, "Mend it; the host may drop every hook in the file.") for mistake in mistakes)
    if not mistakes:
        yield Diagnosis(OK, f"{settings.name} is valid")
        traps = setup.traps(settings.root.as_posix(), settings.values, list(settings.ours()))
        yield from (Diagnosis(ERROR, trap.message, trap.fix) for trap in traps)
    for event in sorted(settings.table.keys() - setup.host.known_events()):
        yield Diagnosis(WARNING, f"{event} is not a known event, so its hooks never fire", "Check its spelling.")
    yield from _registrations(settings)
    loaded = [found.ours() for found in (settings, *_also_loaded(settings))]
    counts = Counter((hook.event, command.script) for ours in loaded for hook, command in ours.items())
    if twice := sorted({script for (_, script), count in counts.items() if count > 1}):
        fix = f"Keep one entry each, in {settings.name}; look in {', '.join(setup.host.other_settings[:2])} too."
        yield Diagnosis(ERROR, f"registered twice, so events are acted on twice: {', '.join(twice)}", fix)


def _registrations(settings: Settings) -> Iterator[Diagnosis]:
    setup = settings.setup
    hooks = {(hook.event, command.script): hook for hook, command in settings.ours().items()}
    for wanted in setup.registrations:
        hook, script = hooks.get((wanted.event, wanted.script)), wanted.script
        if hook is None:
            yield Diagnosis(ERROR, f"{script} is not registered for {wanted.event}", _INIT)
        elif setup.missed_tools(hook, wanted.matcher):
            message = f"{script} has the matcher {hook.matcher!r}, which misses some of {wanted.matcher!r}"
            if script == "quality_gate":
                message += "; credentials in what those tools read stay unredacted until `init` adds them"
            yield Diagnosis(ERROR, message, _INIT)
        elif setup.timeout_key in hook.handler and not settings.has_time_for(hook, script):
            yield Diagnosis(
                ERROR, f"{script} has a timeout below its own deadline, so it can be cut off unnoticed", _INIT
            )


def _also_loaded(settings: Settings) -> Iterator[Settings]:
    host, root = settings.setup.host, settings.root
    for pattern in host.relocated(host.other_settings):
        path = root / Path(pattern).expanduser()
        for other in path.parent.glob(path.name):
            try:
                if other.suffix == ".json" and other != root / host.settings_file:
                    yield Settings.read(settings.setup, root, str(other))
            except (HookError, OSError):
                continue  # it registers nothing


def _probes(settings: Settings) -> Iterator[Diagnosis]:
    scripts = {hook.command: command.script for hook, command in settings.ours().items() if command.is_safe_to_run}
    if untried := sorted({command.script for command in settings.ours().values() if not command.is_safe_to_run}):
        yield Diagnosis(
            WARNING, f"not tried, since the command line does more than start it: {', '.join(untried)}", _INIT
        )
    probes = [HookProbe(settings.setup.host, settings.root, script, line) for line, script in scripts.items()]
    failing: dict[str, list[str]] = {}
    for probe in probes:
        if problem := probe.problem():
            failing.setdefault(problem, []).append(probe.script)
    for problem, names in failing.items():
        yield Diagnosis(ERROR, f"{', '.join(names)}: {problem}", _fix_for(problem.lower()))
    if failing or not probes:
        return
    yield Diagnosis(OK, f"{len(probes)} scripts answer; the guards pass a harmless sample and stop a forbidden one")
    for probe in probes:
        if probe.script == "command_policy" and (seconds := probe.seconds_if_slow()):
            fix = f"A pyenv-style shim is the usual cause: put the real interpreter's path in {user_folder()}/python."
            yield Diagnosis(WARNING, f"slow: every tool call waits {seconds * 1000:.0f} ms", fix)


def _fix_for(problem: str) -> str:
    fixes = {
        "incomplete or damaged": _INIT,
        "plugin": "Mend the plugin, or take it out of the config.",
        FILE_NAME: f"Mend {FILE_NAME}.",
        "python 3.9": f"Put Python 3.9 or newer on PATH and delete {user_folder()}/python, which caches its path.",
    }
    return next((fix for clue, fix in fixes.items() if clue in problem), _INIT)


def _last_fired(setup: Setup, project: Project) -> Iterator[Diagnosis]:
    moments = {script: project.state.fired_at(setup.host.name, script) for script in SCRIPTS}
    if fired := [f"{script} {_ago(moment)}" for script, moment in moments.items() if moment]:
        yield Diagnosis(OK, "last fired: " + ", ".join(fired))
    if never := [script for script, moment in moments.items() if not moment]:
        fix = " ".join([f"Run a session in `{setup.program}`.", *setup.next_steps])
        yield Diagnosis(WARNING, f"never fired yet: {', '.join(never) if fired else 'any hook'}", fix)


def _ago(moment: float) -> str:
    seconds = max(int(time.time() - moment), 0)
    for size, unit in ((86400, "d"), (3600, "h"), (60, "min")):
        if seconds >= size:
            return f"{seconds // size} {unit} ago"
    return f"{seconds} s ago"


def _copy(root: Path, folder: str) -> Diagnosis:
    try:
        copy = InstalledCopy(root, folder)
    except HookError as error:
        return Diagnosis(ERROR, str(error), _INIT)
    if missing := copy.missing_files():
        return Diagnosis(ERROR, f"{len(missing)} files are missing, such as {missing[0]}", _INIT)
    if copy.is_newer:
        return Diagnosis(
            WARNING, f"the copy is {copy.version}, newer than this command", f"Run python3 {folder}/agent-hooks."
        )
    if copy.is_stale:
        return Diagnosis(ERROR, f"stale copy: it is from an earlier release ({copy.version}) than this command", _INIT)
    if unmerged := copy.unmerged_files():
        fix = "Merge it into your edited file, then delete it."
        return Diagnosis(WARNING, f"stale: an upgrade left {unmerged[0]}", fix)
    if edited := copy.changed_files():
        fix = "From a checkout or package, init restores what was only reformatted, and init --force drops edits."
        return Diagnosis(WARNING, f"edited or stale: {', '.join(edited[:5])}", fix)
    return Diagnosis(OK, f"version {VERSION}, unedited")
