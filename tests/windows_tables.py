"""Reads the tables under windows/, which are written like those of guard_tables.py."""

import os
import shutil
from pathlib import Path

import pytest

from guard_tables import outcome, read_table

FOLDER = Path(__file__).with_name("windows")
PWSH_IS_REQUIRED = os.environ.get("AGENT_HOOKS_REQUIRE_PWSH") == "1"  # read now: inside a test it is unset


def _rows(*names):
    return [(expected, command) for name in names for expected, _, command in read_table(FOLDER / name)]


POWERSHELL = _rows("ordinary.txt", "harmful.txt")
FROM_BASH = _rows("from_bash.txt")


def find_pwsh():
    if not (pwsh := shutil.which("pwsh")):
        reason = "PowerShell is not on PATH; conda-forge has it as `powershell`."
        if PWSH_IS_REQUIRED:
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)
    return pwsh


def as_powershell(root, command):
    return outcome(root, {"command": command.replace("{root}", str(root))}, "PowerShell")
