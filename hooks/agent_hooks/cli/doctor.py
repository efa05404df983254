"""`doctor`: proves that the hooks are live, and finds why they would not be."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..config import FILE_NAME
from ..config_review import prompt_patterns, unknown_keys
from ..errors import HookError
from ..folders import STATE
from ..globs import wildcard
from ..hosts import Host
from ..layout import SCRIPTS, VERSION
from ..policy.rules import RULES
from ..project import Project
from .copies import Copy, fingerprint, release_files
from .entries import covers, has_time_for
from .install import hosts_with_our_entries
from .launcher import script_of
from .probes import Probe
from .settings import Settings
from .terminal import show

Finding = tuple[str, str, str]  # the level, what was found, and its fix
_INIT = "Run `agent-hooks init` again, from a checkout or a pip install."
_FIXES = {  # by a word in what a failed sample run said
    "incomplete or damaged": _INIT,
    "plugin": "Mend the plugin, or take it out of the config.",
    FILE_NAME: f"Mend {FILE_NAME}.",
    "python 3.9": f"Put Python 3.9 or newer on PATH and delete {STATE}/python, which caches its path.",
}


def doctor(root: Path) -> dict[str, Any]:
    project, hosts = Project(root), hosts_with_our_entries(root)
    sections = {"config": list(_config(project))}
    folders: list[str] = []
    for host in hosts:
        try:
            settings = Settings.read(host, root)
        except HookError as error:
            sections[host.name] = [("error", str(error), "Mend the file; the host loads no hook from it.")]
            continue
        folders += settings.folders()
        sections[host.name] = [*_settings(settings, root), *_probes(settings, root), *_last_fired(host, project)]
    for folder in dict.fromkeys(folders):
        sections[f"{folder}/"] = list(_copy(root, folder))
    if not hosts:
        sections["hosts"] = [("error", "no host's settings register the hooks", "Run `agent-hooks init`.")]
    findings = [
        {"subject": subject, "level": level, "message": message, "fix": fix}
        for subject, rows in sections.items()
        for level, message, fix in rows
    ]
    return {"repo": str(root), "ok": all(finding["level"] != "error" for finding in findings), "findings": findings}


def _config(project: Project) -> Iterator[Finding]:
    try:
        _, mistakes = prompt_patterns(project.config)
    except HookError as error:
        yield "error", str(error), f"Mend {FILE_NAME}."
        return
    yield from (("error", mistake, "Mend the pattern.") for mistake in mistakes)
    if not mistakes:
        yield "ok", f"{FILE_NAME} is valid" if project.config.values else "none; the defaults apply", ""
    yield from (("warning", warning, "Rename or remove the key.") for warning in unknown_keys(project.config))
    for key in project.config.get("rules", {}):
        if not any(wildcard(key, rule) for rule in RULES):
            yield "warning", f'"rules" names {key}, which matches no rule id', "`agent-hooks explain` shows the id."


def _settings(settings: Settings, root: Path) -> Iterator[Finding]:
    host, mistakes = settings.host, settings.mistakes()
    yield from (("error", mistake, "Mend it; the host may drop every hook in the file.") for mistake in mistakes)
    if not mistakes:
        yield "ok", f"{settings.name} is valid", ""
        yield from (("error", trap, fix) for trap, fix in host.traps(root.as_posix(), settings.values))
    for event in settings.table.keys() - host.known_events():
        yield "warning", f"{event} is not a known event, so its hooks never fire", "Check its spelling."
    ours = {(event, script_of(host.command_of(h))): (entry, h) for event, entry, h in settings.handlers()}
    for event, matcher, script in host.registrations:
        entry, handler = ours.get((event, script), ({}, {}))
        if not handler:
            yield "error", f"{script} is not registered for {event}", _INIT
        elif not covers(host, entry.get("matcher"), matcher):
            yield "error", f"{script} has the matcher {entry['matcher']!r}, which misses some of {matcher!r}", _INIT
        elif host.timeout_key in handler and not has_time_for(host, handler, script):
            yield "error", f"{script} has a timeout below its own deadline, so it can be cut off unnoticed", _INIT
    rows = [row for loaded in [settings, *_also_loaded(host, root)] for row in loaded.handlers()]
    counts = Counter((event, script_of(host.command_of(handler))) for event, _, handler in rows)
    if twice := sorted({script for (_, script), count in counts.items() if script and count > 1}):
        fix = f"Keep one entry each, in {settings.name}; look in {', '.join(host.other_settings[:2])} too."
        yield "error", f"registered twice, so events are acted on twice: {', '.join(twice)}", fix


def _also_loaded(host: Host, root: Path) -> Iterator[Settings]:
    for pattern in host.other_settings:
        path = root / Path(pattern).expanduser()
        for other in path.parent.glob(path.name):
            try:
                if other.suffix == ".json" and other != root / host.settings_file:
                    yield Settings.read(host, root, str(other))
            except (HookError, OSError):
                continue  # it registers nothing


def _probes(settings: Settings, root: Path) -> Iterator[Finding]:
    commands = dict.fromkeys(settings.host.command_of(handler) for _, _, handler in settings.handlers())
    probes = [Probe(settings.host, root, script_of(command), command) for command in commands if script_of(command)]
    problems: dict[str, list[str]] = {}
    for probe in probes:
        if problem := probe.problem():
            problems.setdefault(problem, []).append(probe.script)
    for problem, scripts in problems.items():
        fix = next((fix for clue, fix in _FIXES.items() if clue in problem.lower()), _INIT)
        yield "error", f"{', '.join(scripts)}: {problem}", fix
    if not problems:
        yield "ok", f"{len(probes)} scripts answer; the guards pass a harmless sample and stop a forbidden one", ""
        for probe in probes:
            if probe.script == "command_policy" and probe.is_slow():
                fix = f"A pyenv-style shim is the usual cause: put the real interpreter's path in {STATE}/python."
                yield "warning", f"slow: every tool call waits {probe.seconds * 1000:.0f} ms", fix


def _last_fired(host: Host, project: Project) -> Iterator[Finding]:
    ages = {script: project.store.age(f"fired/{host.name}.{script}") for script in SCRIPTS}
    if fired := [f"{script} {_ago(age)}" for script, age in ages.items() if age < float("inf")]:
        yield "ok", "last fired: " + ", ".join(fired), ""
    if never := [script for script, age in ages.items() if age == float("inf")]:
        fix = " ".join([f"Run a session in `{host.program}`.", *host.next_steps])
        yield "warning", f"never fired yet: {', '.join(never) if fired else 'any hook'}", fix


def _ago(seconds: float) -> str:
    size, unit = next(pair for pair in ((86400, "d"), (3600, "h"), (60, "min"), (1, "s")) if max(seconds, 1) >= pair[0])
    return f"{max(seconds, 0) // size:.0f} {unit} ago"


def _copy(root: Path, folder: str) -> Iterator[Finding]:
    try:
        copy = Copy(root, folder)
    except HookError as error:
        yield "error", str(error), _INIT
        return
    release = {name: fingerprint(content) for name, content in release_files().items()}
    expected = copy.installed or release
    if missing := [name for name in expected if copy.on_disk(name) is None and not name.startswith(".git")]:
        yield "error", f"{len(missing)} files are missing, such as {missing[0]}", _INIT
    elif copy.is_newer:
        yield "warning", f"the copy is {copy.version}, newer than this command", f"Run python3 {folder}/agent-hooks."
    elif copy.installed and (copy.version != VERSION or (copy.installed != release and not copy.is_running)):
        yield "error", f"stale copy: it is from an earlier release ({copy.version}) than this command", _INIT
    elif unmerged := [name for name in expected if copy.on_disk(f"{name}.new")]:
        yield "warning", f"stale: an upgrade left {unmerged[0]}.new", "Merge it into your edited file, then delete it."
    elif edited := [name for name in expected if copy.on_disk(name) not in (None, expected[name])]:
        yield (
            "warning",
            f"edited or stale: {', '.join(edited[:5])}",
            "To drop the edits, delete those files and run init.",
        )
    else:
        yield "ok", f"version {VERSION}, unedited", ""


def display(report: dict[str, Any]) -> None:
    subject = None
    for finding in report["findings"]:
        if finding["subject"] != subject:
            show("\n" * bool(subject) + finding["subject"])
            subject = finding["subject"]
        show(finding["message"] + f"\nFix: {finding['fix']}" * bool(finding["fix"]), finding["level"])
    show("\nThe hooks answer." if report["ok"] else "\nSomething is broken; see the errors above.")
