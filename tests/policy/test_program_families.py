"""The way from a program's name to the tables that list it."""

import subprocess
import sys
from importlib import import_module

import pytest
from sample_repo import REPO

from agent_hooks.analysis import programs
from agent_hooks.analysis.programs.subcommands import FAMILIES, ON_CUE

WITH_TABLES = [family for family in FAMILIES if family != "guests"]
# These have handlers of their own, which call the family.
CALLED_DIRECTLY = {"gh", "glab", "git", "docker", "podman", "nerdctl"}


def programs_in(table):
    for key, value in table.items():
        yield from programs_in(value) if isinstance(value, dict) else key.split()


@pytest.mark.parametrize("family", WITH_TABLES)
def test_a_family_is_reached_by_just_the_programs_in_its_tables(family):
    module = import_module(f"{programs.__name__}.{family}")
    tables = [value for name, value in vars(module).items() if name.isupper() and isinstance(value, dict)]
    listed = {program for table in tables for program in programs_in(table)}
    routed = {*FAMILIES[family].split(), *ON_CUE.get(family, [""])[0].split()}
    assert listed - CALLED_DIRECTLY == routed - CALLED_DIRECTLY - ({"uv"} if family == "system_packages" else set())


def test_everyday_commands_load_no_table(tmp_path):
    command = "npm test; pnpm run build; pytest -q; go build ./...; cargo test; make lint; docker ps; pip install ruff"
    code = (
        "import sys; from agent_hooks.analysis.bash.walker import effects_of_command;"
        "effects_of_command(sys.argv[1], sys.argv[2], sys.argv[2]); print(*sys.modules)"
    )
    argv = [sys.executable, "-c", code, command, str(tmp_path)]
    loaded = subprocess.run(argv, cwd=REPO / "hooks", capture_output=True, text=True, check=True).stdout.split()
    assert f"{programs.__name__}.subcommands" in loaded
    assert f"{programs.__name__}.tables" not in loaded
