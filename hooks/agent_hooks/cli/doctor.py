"""`doctor`: shows whether the hooks are live."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from ..install.doctor.diagnosis import ERROR
from ..install.doctor.installs import diagnose, diagnose_user
from .terminal import Report, show


def report(root: Path, args: Namespace) -> Report:
    sections, repo = (diagnose_user(), None) if args.user else (diagnose(root), str(root))
    findings = [{"subject": subject, **asdict(found)} for subject, rows in sections.items() for found in rows]
    return {"repo": repo, "ok": all(finding["level"] != ERROR for finding in findings), "findings": findings}


def display(report: Report) -> None:
    for subject, findings in groupby(report["findings"], key=lambda finding: finding["subject"]):
        show(subject)
        for finding in findings:
            fix = f"\nFix: {finding['fix']}" if finding["fix"] else ""
            show(finding["message"] + fix, finding["level"])
        show()
    show("The hooks answer." if report["ok"] else "Something is broken; see the errors above.")
