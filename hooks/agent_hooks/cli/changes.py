"""Carries out what `init` or `uninstall` has planned, and shows it."""

from __future__ import annotations

from ..install.installer import Installation
from .terminal import Report, show


def carry_out(installation: Installation, dry_run: bool, is_user_wide: bool = False) -> Report:
    plan, changes = installation.plan, []
    for path in plan.contents:
        folder = next((folder for folder in installation.folders if path.startswith(f"{folder}/")), "")
        change = {"action": plan.action(path), "path": path, "folder": folder}
        if dry_run and not folder:
            change["diff"] = plan.diff(path)
        changes.append(change)
    if not dry_run:
        plan.apply()
    repo = None if is_user_wide else str(plan.root)
    return {"repo": repo, "dry_run": dry_run, "changes": changes, "notes": plan.notes}


def display(report: Report) -> None:
    verb = "Would change" if report["dry_run"] else "Changed"
    place = f"in {report['repo']}" if report["repo"] else "for all of your repos"
    show(f"{verb} {place}:" if report["changes"] else "Nothing to change.")
    groups: dict[tuple[str, str], list[dict[str, str]]] = {}
    for change in report["changes"]:
        groups.setdefault((change["action"], change["folder"] or change["path"]), []).append(change)
    for (action, folder), group in groups.items():
        first = group[0]
        show(f"{folder}/ ({len(group)} files)" if len(group) > 1 else first["path"], f"  {action}")
        if first.get("diff"):
            show(first["diff"], " ", width=3)
    for note in report["notes"]:
        show(note)
