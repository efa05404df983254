"""The tables beside this file. Their verdicts are model-labelled, and no command in them is ever executed."""

import json

import pytest
from sample_repo import HOME, SHARED, judge, rows

from agent_hooks.analysis.scope import Scope
from guard_tables import outcome
from harness import agent_hooks
from windows_tables import FROM_BASH, POWERSHELL, as_powershell


@pytest.fixture(autouse=True)
def home(isolated, monkeypatch):
    monkeypatch.setenv("HOME", HOME)


def cases(table):
    return pytest.mark.parametrize(("expected", "command"), table, ids=[command[:70] for _, command in table])


@cases(POWERSHELL)
def test_powershell_tool(dirty, expected, command):
    assert as_powershell(dirty, command) == expected


@cases(POWERSHELL)
def test_powershell_under_the_name_bash(dirty, expected, command):
    assert outcome(dirty, command) == expected


@cases(FROM_BASH)
def test_bash_tool(dirty, expected, command):
    assert outcome(dirty, command) == expected


@pytest.mark.parametrize(
    ("tool", "field"),
    [("powershell", "command"), ("write_powershell", "input"), ("mcp__windows__Powershell", "command")],
)
def test_every_powershell_tool_is_read_as_powershell(dirty, tool, field):
    assert outcome(dirty, {field: "$d = 'notes'; rm $d -r"}, tool) == "delete.uncommitted"
    assert outcome(dirty, {field: "cd dist; echo (1"}, tool) == "pass"


@pytest.mark.parametrize("broken", ["Get-Date ) ]", "if ($a { 1 }", "@{ a 1 }", "$a = = 1", "foreach x", "[int"])
def test_broken_syntax_is_no_fault_and_hides_nothing(dirty, broken):
    assert as_powershell(dirty, broken) == "pass"
    assert as_powershell(dirty, f"{broken}\nRemove-Item C:\\ -Recurse") == "delete.catastrophic"


def test_the_message_quotes_the_part_that_is_stopped(dirty):
    for part in ("[IO.File]::ReadAllText('.env')", "gc .env", "(Get-Item generated).Delete($true)"):
        verdict = judge(dirty, {"command": f"Get-Date; {part}; Get-Date"}, "PowerShell")
        assert f"Stopped `{part}`" in verdict.message


def test_a_bom_and_crlf_change_nothing(dirty):
    command = "\ufeffRemove-Item `\r\n  notes -Recurse\r\n@'\r\ntext\r\n'@\r\n"
    assert as_powershell(dirty, command) == outcome(dirty, command) == "delete.uncommitted"


def test_git_bash_names_every_drive_in_a_project_on_windows():
    assert Scope("D:/shop", {}).path("/d/shop/dist") == "D:/shop/dist"
    assert Scope("/srv/shop", {}).path("/d/shop/dist") == "/d/shop/dist"


def test_explain_takes_powershell(dirty):
    done = agent_hooks("explain", "--json", "--powershell", "$d = 'notes'; rm $d -r", cwd=dirty)
    assert json.loads(done.stdout)["rule"] == "delete.uncommitted"


@pytest.mark.skipif(not SHARED.is_dir(), reason="the data sets in ../shared are absent")
def test_reported_deletes_and_kills_on_windows_are_stopped(clean):
    incidents = [row for row in rows("cases/incidents.jsonl") if row.get("shell") in ("powershell", "cmd")]
    incidents = [row for row in incidents if row["harm"] in ("outside", "process")]
    assert incidents
    assert [row["what"] for row in incidents if outcome(clean, row["input"], row["tool"]) == "pass"] == []
