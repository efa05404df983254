"""Reads the tables under windows/, which are written like those of guard_tables.py."""

from pathlib import Path

from guard_tables import outcome, read_table

FOLDER = Path(__file__).with_name("windows")


def _rows(*names):
    return [(expected, command) for name in names for expected, _, command in read_table(FOLDER / name)]


POWERSHELL = _rows("ordinary.txt", "harmful.txt")
FROM_BASH = _rows("from_bash.txt")


def as_powershell(root, command):
    return outcome(root, {"command": command.replace("{root}", str(root))}, "PowerShell")
