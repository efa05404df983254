"""Seeded, so a failure repeats."""

import base64
import random
import shlex
import sys

import pytest
from sample_repo import HOME, REPO

from agent_hooks.analysis.budget import Budget
from agent_hooks.analysis.windows import cmd_parser
from agent_hooks.analysis.windows.powershell.parser import Parser
from agent_hooks.policy.rules import RULES
from agent_hooks.support.errors import LimitError
from fuzz import crash, mutations, seed_commands
from guard_tables import ROWS, outcome, read_table
from windows_tables import POWERSHELL, as_powershell

# QUOTED stands for the command as one PowerShell string, and PLAIN for its text.
RUNS_IT = ["iex QUOTED", "QUOTED | Invoke-Expression", "& {\nPLAIN\n}", "if ($ok) {\nPLAIN\n}", "pwsh -c QUOTED"]
RUNS_IT += ["try {\nPLAIN\n} finally {}", "function Job {\nPLAIN\n}; job", "$result = $(\nPLAIN\n)", "ls; PLAIN\nls"]
RUNS_IT += ["& ([scriptblock]::Create(QUOTED))", "foreach ($round in 1, 2) {\nPLAIN\n}", "pwsh {\nPLAIN\n}"]
ONLY_MENTIONS_IT = ["Write-Host QUOTED", "git commit -m QUOTED", "$note = QUOTED", "function Unused {\nPLAIN\n}"]
ONLY_MENTIONS_IT += ["$later = {\nPLAIN\n}", "Set-Content docs\\a.md QUOTED"]
TARGETS = {"dist": "pass", "notes": "delete.uncommitted", "generated": "paths.protected", "..": "delete.catastrophic"}


@pytest.fixture(autouse=True)
def home(isolated, monkeypatch):
    monkeypatch.setenv("HOME", HOME)


def fill(template, command):
    quoted = "'" + command.replace("'", "''") + "'"
    return template.replace("QUOTED", quoted).replace("PLAIN", command)


@pytest.mark.parametrize("seed", range(2))
def test_a_verdict_is_the_same_however_the_command_is_run(dirty, seed):
    chance = random.Random(seed)
    for expected, command in chance.sample(POWERSHELL, 120):
        command = command.replace("{root}", str(dirty))
        encoded = base64.b64encode(command.encode("utf-16-le")).decode()
        in_bash = chance.choice([f"pwsh -NoProfile -c {shlex.quote(command)}", f"powershell.exe -enc {encoded}"])
        assert outcome(dirty, in_bash) == expected, in_bash
        wrapped = fill(chance.choice(RUNS_IT), command)
        assert (as_powershell(dirty, wrapped) == "pass") == (expected == "pass"), wrapped


def test_a_command_that_is_only_mentioned_passes(dirty):
    chance = random.Random(0)
    for command in (command for expected, command in POWERSHELL if expected != "pass"):
        mention = fill(chance.choice(ONLY_MENTIONS_IT), command)
        assert as_powershell(dirty, mention) == "pass", mention


def test_every_spelling_of_a_delete_gets_one_verdict(dirty):
    chance = random.Random(0)
    for _ in range(150):
        folder, expected = chance.choice(list(TARGETS.items()))
        path = chance.choice(["%s", ".\\%s", "'./%s'", '"$PWD\\%s\\"', "docs\\..\\%s", "(Join-Path . %s)"]) % folder
        words = [chance.choice(["", "-Path ", "-LiteralPath ", "-pat:", "-lp "]) + path]
        words += [
            "-Recurse"[: chance.randint(2, 8)] + chance.choice(["", ":$true"]),
            chance.choice(["", "-fo", "-ea 0"]),
        ]
        chance.shuffle(words)
        name = chance.choice(["Remove-Item", "ri", "rm", "del", "erase", "rd", "rmdir", "& 'Remove-Item'"])
        command = chance.choice([" ", "\t", " `\n ", " <# why #> "]).join([chance.choice([name, name.upper()]), *words])
        assert as_powershell(dirty, command) == expected, command


def test_a_sign_of_powershell_lets_no_stopped_bash_pass(dirty):
    chance = random.Random(0)
    stopped = [(rule, command) for rule, tree, command in ROWS if rule in RULES and tree == "dirty"]
    only_in_zsh = {command for _, _, command in read_table(REPO / "tests/policy/commands/zsh.txt")}
    for command in [command for rule, command in stopped if rule != "exec.unparsed" and command not in only_in_zsh]:
        line = chance.choice(["Get-Date\n%s", "%s\nGet-Date", "%s\nWrite-Host (1)", "%s\ndir /b .\\docs"]) % command
        assert outcome(dirty, line) != "pass", line


@pytest.mark.parametrize("language", ["powershell", "cmd", "disguised"])
def test_mangled_input_never_crashes_the_analysis(dirty, language):
    for _, text in zip(range(400), mutations(seed_commands(language), 0, language)):
        assert crash(dirty, text, language) is None, text


@pytest.mark.parametrize(
    "command",
    [
        "(" * 5000,
        "$a = 'x'\n" + "$a = $a + $a\n" * 60,
        "$a = 1, 2\n" + "$a += $a\n" * 60,
        "$a = 'iex $a'; iex $a",
        "function f0 {}\n" + "".join(f"function f{n + 1} {{ f{n}; f{n} }}\n" for n in range(25)) + "f25",
        "cmd /c '" + "(" * 5000 + "'",
    ],
    ids=["nesting", "text", "array", "iex", "functions", "cmd"],
)
def test_the_budget_ends_what_would_not_end(dirty, command):
    assert as_powershell(dirty, command) == "hook.limit"


def steps(parse, text):
    """How many functions the parser calls."""
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        parse(text)
    except LimitError:
        pass
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.parametrize(
    "piece", ["a ", "[", "}-a[", "[a]", "'", '"$a', "$a.b", "1+", "@{a=", "\n", "#\n", "a|", "`", "^", "%a", ")"]
)
def test_parsing_takes_steps_in_proportion_to_the_length(piece):
    for parse in (
        lambda text: Parser(text, Budget()).statements(),
        lambda text: cmd_parser.Parser(text, Budget()).commands(),
    ):
        assert steps(parse, piece * 400) <= 5 * steps(parse, piece * 100)
