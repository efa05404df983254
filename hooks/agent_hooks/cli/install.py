"""`init` and `uninstall`."""

from __future__ import annotations

import json
import os
import shlex
import shutil
from pathlib import Path
from typing import Any

from ..checks.detect import detect
from ..config import DEFAULTS, FILE_NAME
from ..errors import HookError
from ..folders import STATE
from ..hosts import DEFAULT_HOST, HOSTS, Host
from ..layout import DEFAULT_FOLDER, MANIFEST
from ..store import Store
from .copies import Copy
from .launcher import script_of
from .plan import Plan
from .settings import Settings
from .terminal import show

Report = dict[str, Any]


def hosts_with_our_entries(root: Path) -> list[Host]:
    """By the file's text, so that one which no longer parses is found too."""
    paths = {host: root / host.settings_file for host in HOSTS.values()}
    return [host for host, path in paths.items() if path.is_file() and script_of(path.read_text("utf-8", "replace"))]


def _hosts_in_use(root: Path) -> list[Host]:
    def shows(host: Host) -> bool:
        places = (folder / sign for folder in (root, Path.home()) for sign in host.signs)
        return any(place.exists() for place in places) or bool(shutil.which(host.program))

    return list(filter(shows, HOSTS.values())) or [DEFAULT_HOST]


def _checked_folder(root: Path, folder: str) -> str:
    path = (root / folder).resolve()
    if root not in path.parents or path.relative_to(root).parts[0] in (".git", STATE):
        raise HookError(f"--dir must be a folder of its own inside the repo, not {folder}")
    return path.relative_to(root).as_posix()


def init(root: Path, host_names: list[str], folder: str | None, dry_run: bool) -> Report:
    if root == Path.home().resolve():
        raise HookError("that is your home folder; name a repo")
    installed = hosts_with_our_entries(root)
    hosts = list(dict.fromkeys([*installed, *(HOSTS[name] for name in host_names)])) or _hosts_in_use(root)
    all_settings = [Settings.read(host, root) for host in hosts]
    earlier = list(dict.fromkeys(found for settings in all_settings for found in settings.folders()))
    folder = _checked_folder(root, folder or [*earlier, DEFAULT_FOLDER][0])
    plan = Plan(root)
    Copy(root, folder).plan_install(plan)
    for settings in all_settings:
        if not settings.folders() and settings.content is not None:
            plan.backups[f"backups/{settings.host.name}"] = settings.content
        settings.add_ours(folder)
        plan.set(settings.name, settings.rendered())
        plan.notes += [f"Mend this, or the host may drop every hook: {mistake}." for mistake in settings.mistakes()]
    for old in (old for old in earlier if old != folder):
        Copy(root, _checked_folder(root, old)).plan_uninstall(plan)
    if plan.current(FILE_NAME) is None:
        plan.set(FILE_NAME, _starter_config(root, folder, plan))
    steps = [f"{host.name}: {step}" for host in hosts for step in host.next_steps]
    steps.append(f"Commit {folder}/, {FILE_NAME} and the settings, so that teammates and worktrees get them.")
    steps.append(f"See that the hooks are live: python3 {shlex.quote(f'{folder}/agent-hooks')} doctor")
    return {
        **_carry_out(plan, [folder, *earlier], dry_run),
        "hosts": [host.name for host in hosts],
        "next_steps": steps,
    }


def _starter_config(root: Path, folder: str, plan: Plan) -> bytes:
    config: dict[str, Any] = {
        "$schema": f"./{folder}/agent_hooks/config.schema.json",
        "paths": {"protected": DEFAULTS["paths.protected"], "secret": DEFAULTS["paths.secret"], "allow": []},
    }
    if checks := detect(root.as_posix()):
        config["checks"] = checks
    found = ", ".join(f"`{check['run']}`" for check in checks)
    plan.notes.append(f"Checks: {found}." if checks else f'No checks were found; add yours to "checks" in {FILE_NAME}.')
    return (_with_flat_lists(config) + "\n").encode()


def _with_flat_lists(value: object, indent: str = "") -> str:
    """Indented JSON, with each list of strings on one line."""
    inner = indent + "  "
    if isinstance(value, dict):
        rows = [f"{inner}{json.dumps(key)}: {_with_flat_lists(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + ",\n".join(inner + _with_flat_lists(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)


def uninstall(root: Path, dry_run: bool) -> Report:
    plan, store = Plan(root), Store(root.as_posix())
    folders = [DEFAULT_FOLDER] if (root / DEFAULT_FOLDER / MANIFEST).exists() else []
    for host in hosts_with_our_entries(root):
        settings = Settings.read(host, root)
        folders += settings.folders()
        settings.remove_ours()
        backup = store.read(f"backups/{host.name}")
        if backup is not None and Settings(host, backup).substance() == settings.substance():
            plan.set(settings.name, backup)  # down to the user's own spacing
        elif any(settings.substance()) or (root / settings.name).is_symlink():
            settings.values = {
                key: value for key, value in settings.values.items() if value or value is not settings.table
            }
            plan.set(settings.name, settings.rendered())
        else:
            plan.set(settings.name, None)
    for folder in dict.fromkeys(folders):
        Copy(root, _checked_folder(root, folder)).plan_uninstall(plan)
    plan.notes.append(f"Kept {FILE_NAME} and the logs." if folders else "agent-hooks is not installed here.")
    report = _carry_out(plan, folders, dry_run)
    for name in () if dry_run else store.names("backups"):
        store.remove(f"backups/{name}")
    return report


def _carry_out(plan: Plan, folders: list[str], dry_run: bool) -> Report:
    changes = plan.changes()
    for change in changes:
        change["folder"] = next((folder for folder in folders if change["path"].startswith(f"{folder}/")), "")
        if dry_run and not change["folder"]:
            change["diff"] = plan.diff(change["path"])
    if not dry_run:
        for name, content in plan.backups.items():
            Store(plan.root.as_posix()).write(name, content)
        plan.apply()
    return {"repo": os.fspath(plan.root), "dry_run": dry_run, "changes": changes, "notes": plan.notes}


def display(report: Report) -> None:
    changes = report["changes"]
    show(
        f"{'Would change' if report['dry_run'] else 'Changed'} in {report['repo']}:"
        if changes
        else "Nothing to change."
    )
    groups: dict[tuple[str, str], list[dict[str, str]]] = {}
    for change in changes:
        groups.setdefault((change["action"], change["folder"] or change["path"]), []).append(change)
    for (action, place), group in groups.items():
        show(f"{place}/ ({len(group)} files)" if len(group) > 1 else group[0]["path"], f"  {action}")
        if group[0].get("diff"):
            show(group[0]["diff"], " ", width=3)
    for note in report["notes"]:
        show(note)
    if report.get("next_steps") and not report["dry_run"]:
        show("\nLeft to do:")
        for step in report["next_steps"]:
            show(step, "-", width=1)
