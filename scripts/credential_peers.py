"""Runs detect-secrets and secretlint on a folder, with their default rules and no check over the network."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

Line = tuple[str, int]  # a file's path in the folder, and a line's number

DETECT_SECRETS = "detect-secrets==1.5.0"
SECRETLINT = "13.1.0"  # needs Node 22
_PRESET = "@secretlint/secretlint-rule-preset-recommend"


def detect_secrets(folder: Path, cache: Path) -> dict[Line, str]:
    tools = cache / "detect-secrets"
    if not (tools / "bin/detect-secrets").exists():
        subprocess.run([sys.executable, "-m", "venv", tools], check=True)
        subprocess.run([tools / "bin/pip", "install", "-q", DETECT_SECRETS], check=True)
    command = [str(tools / "bin/detect-secrets"), "--cores", "1", "scan", "--all-files", "--no-verify"]
    report = json.loads(_output(command, folder, cache / "results" / f"{folder.name}.detect-secrets.json"))
    found = sorted(
        (hit for hits in report["results"].values() for hit in hits), key=lambda hit: _is_a_guess(hit["type"])
    )
    return {(hit["filename"], hit["line_number"]): hit["type"] for hit in reversed(found)}


def detect_secrets_by_format(folder: Path, cache: Path) -> dict[Line, str]:
    """Without what it reports for a string's entropy or a variable's name, where most of its false alarms are."""
    return {line: kind for line, kind in detect_secrets(folder, cache).items() if not _is_a_guess(kind)}


def _is_a_guess(kind: str) -> bool:
    return "Entropy" in kind or "Keyword" in kind


def secretlint(folder: Path, cache: Path) -> dict[Line, str]:
    tools = cache / "secretlint"
    if not (tools / "rules.json").exists():
        packages = [f"secretlint@{SECRETLINT}", f"{_PRESET}@{SECRETLINT}"]
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", tools, *packages], check=True)
        (tools / "rules.json").write_text(json.dumps({"rules": [{"id": _PRESET}]}))
    command = [f"{tools}/node_modules/.bin/secretlint", f"--secretlintrc={tools}/rules.json", "--format=json", "**/*"]
    report = json.loads(_output(command, folder, cache / "results" / f"{folder.name}.secretlint.json"))
    return {
        (str(Path(file["filePath"]).relative_to(folder)), hit["loc"]["start"]["line"]): hit["messageId"]
        for file in report
        for hit in file["messages"]
    }


def _output(command: list[str], folder: Path, saved: Path) -> str:
    """They take minutes, so each report is kept."""
    if not saved.exists():
        saved.parent.mkdir(exist_ok=True)
        partial = saved.with_suffix(".partial")
        with partial.open("w") as file:
            subprocess.run(command, cwd=folder, stdout=file)  # secretlint's exit code is 1 when it finds something
        json.loads(partial.read_text())
        partial.rename(saved)
    return saved.read_text()
