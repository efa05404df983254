"""Proves that the hooks are live, and finds why they would not be."""

from __future__ import annotations

import shlex
import tempfile
from pathlib import Path

from ...hosts.setup import SETUPS, USER_SETUPS, Setup
from ...project.invocation import invocation
from ...project.layout import HOOKS_FOLDER, MANIFEST, OWN_COPY, PLUGIN, USER_WIDE, VERSION
from ...project.project import Project
from ...support.errors import HookError
from ..copies import InstalledCopy
from ..installer import is_in_use
from ..settings import Settings, setups_with_our_entries
from ..user_installer import user_setups_with_our_entries
from .diagnosis import ERROR, OK, WARNING, Diagnosis
from .host_settings import HookSource, diagnose_settings, last_fired, plugin_doubts
from .project import diagnose_project

Sections = dict[str, list[Diagnosis]]  # the findings under each subject

_FIRST_TO_TELL = "0.4"  # the release from which a copy tells other installs that it fires
_SUBJECTS = {OWN_COPY: "{}", USER_WIDE: "{}, user-wide", PLUGIN: "{}, plugin"}


def diagnose(root: Path) -> Sections:
    """Of every install that serves this repo."""
    repo = shlex.quote(root.as_posix())
    repair = _repair_by_init(repo)
    own = [HookSource(setup, setup.host.settings_file, OWN_COPY, repair) for setup in setups_with_our_entries(root)]
    shared = _shared_sources(root)
    sources = [*own, *shared]
    project = Project(root, asks_for_trust=bool(shared))
    project.own_copy_has_fired = any(_tells_that_it_fires(source, root) for source in own)
    sections = diagnose_project(project) | _diagnose_installs(root, sources, project)
    _add_cautions(sections, root, SETUPS, sources)
    if not sources:
        fix = f"Run `{invocation()} init {repo}`, or `init --user` for all of your repos."
        sections["hosts"] = [Diagnosis(ERROR, "no host's settings register the hooks", fix)]
    return sections


def diagnose_user() -> Sections:
    """Of the user-wide install and the plugins. They are tried in an empty folder, so that no repo has a say."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        sources = _shared_sources(root)
        sections = _diagnose_installs(root, sources, None)
        _add_cautions(sections, root, USER_SETUPS, sources)
    if not sources:
        fix = f"Run `{invocation()} init --user`."
        sections["hosts"] = [Diagnosis(ERROR, "no host's user settings or plugins register the hooks", fix)]
    return sections


def _repair_by_init(argument: str) -> str:
    repair = f"Run `{invocation()} init {argument}` again."
    if Path(HOOKS_FOLDER, MANIFEST).exists():
        repair += " A copy cannot restore its own files: for that, run init from a checkout or a pip install."
    return repair


def _tells_that_it_fires(source: HookSource, root: Path) -> bool:
    """A user-wide or plugin install runs an untrusted repo's checks only once the repo's copy has told it so."""
    try:
        folders = Settings.read(source.setup, root).folders()
        return not any(InstalledCopy(root, folder).is_older_than(_FIRST_TO_TELL) for folder in folders)
    except HookError:
        return False  # the section on that host, or on the copy, names what is broken


def _shared_sources(root: Path) -> list[HookSource]:
    sources = [
        HookSource(setup, setup.host.user_settings_path(), USER_WIDE, _repair_by_init("--user"))
        for setup in user_setups_with_our_entries()
    ]
    for setup in USER_SETUPS.values():
        for plugin in setup.plugins(root.as_posix()):
            repair = f"Install the plugin again, with `{setup.program} plugin`."
            sources.append(HookSource(setup, f"{plugin.folder}/{setup.plugin_hooks_file}", PLUGIN, repair, plugin))
    return sources


def _diagnose_installs(root: Path, sources: list[HookSource], project: Project | None) -> Sections:
    sections: Sections = {}
    repairs: dict[str, str] = {}  # by the folder of each copy
    for source in sources:
        findings = sections.setdefault(_SUBJECTS[source.install].format(source.setup.host.name), [])
        if problem := _plugin_problem(source, sources):
            findings.append(problem)
            continue
        try:
            settings = Settings.read(source.setup, root, source.name, source.install)
        except HookError as error:
            findings.append(Diagnosis(ERROR, str(error), "Mend the file; the host loads no hook from it."))
            continue
        findings += [*diagnose_settings(settings, source), *plugin_doubts(source, project)]
        if project:
            # In an untrusted repo, a shared install keeps its state outside, while the repo's copy keeps it inside.
            findings += last_fired(source.setup, Project(root) if source.install == OWN_COPY else project)
        if not source.plugin:
            repairs.update(dict.fromkeys(settings.folders(), source.repair))
    return sections | {f"{folder}/": [_diagnose_copy(root, folder, repair)] for folder, repair in repairs.items()}


def _plugin_problem(source: HookSource, sources: list[HookSource]) -> Diagnosis | None:
    if source.plugin and not source.plugin.is_enabled:
        is_served_anyway = any(other.setup.host is source.setup.host and not other.plugin for other in sources)
        level = WARNING if is_served_anyway else ERROR
        return Diagnosis(level, f"{source.plugin.id} is switched off", f"Switch it on in `{source.setup.program}`.")
    if source.plugin and not Path(source.name).is_file():
        return Diagnosis(ERROR, f"{source.name} is missing", source.repair)
    return None


def _add_cautions(sections: Sections, root: Path, setups: dict[str, Setup], sources: list[HookSource]) -> None:
    installed = [source.setup for source in sources]
    for name, setup in setups.items():
        if setup not in installed and not is_in_use(setup, root):
            continue
        for caution in setup.cautions(root.as_posix()):
            sections.setdefault(name, []).append(Diagnosis(WARNING, caution.message, caution.fix))


def _diagnose_copy(root: Path, folder: str, repair: str) -> Diagnosis:
    try:
        copy = InstalledCopy(root, folder)
    except HookError as error:
        return Diagnosis(ERROR, str(error), repair)
    if missing := copy.missing_files():
        return Diagnosis(ERROR, f"{len(missing)} files are missing, such as {missing[0]}", repair)
    if copy.is_newer:
        fix = f"Run {invocation(root.as_posix(), copy.path.as_posix())}."
        return Diagnosis(WARNING, f"the copy is {copy.version}, newer than this command", fix)
    if copy.is_stale:
        origin = f"another build of {VERSION}" if copy.version == VERSION else f"an earlier release ({copy.version})"
        return Diagnosis(ERROR, f"stale copy: it is from {origin} than this command", repair)
    if unmerged := copy.unmerged_files():
        fix = "Merge it into your edited file, then delete it."
        return Diagnosis(WARNING, f"stale: an upgrade left {unmerged[0]}", fix)
    if edited := copy.changed_files():
        fix = "From a checkout or package, init restores what was only reformatted, and init --force drops edits."
        return Diagnosis(WARNING, f"edited or stale: {', '.join(edited[:5])}", fix)
    return Diagnosis(OK, f"version {VERSION}, unedited")
