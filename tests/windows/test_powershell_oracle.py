"""Our parser beside PowerShell's own, which only parses the samples.

`POWERSHELL_SCRIPTS=FOLDER` adds every script under that folder to those that come with PowerShell.
"""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from agent_hooks.analysis.budget import Budget
from agent_hooks.analysis.scripts.reading import as_text
from agent_hooks.analysis.windows.powershell import syntax
from agent_hooks.analysis.windows.powershell.parser import Parser
from harness import find_pwsh
from windows_tables import POWERSHELL

WORDS = [
    *r"""a a.b .\a\b C:\a a=b a#b a>b *.py [a] --a=b -a -a:b -a:$b -1 1.5 7z 'a''b' "a""b" "a`"b" "a\"b `$a""".split(),
    *r"""a`n '' “a” $a $a.b $a\b $env:A a$b $a[0] $a.b() "$a" @a @(b) a,b 2>&1 2>$null""".split(),
    *("'a b'", '"a b"', "a'b c'd", 'a"b c"', "a` b", "${a b}", '"$(b c)"', '"$(b ")")"', "(b c)", "$(b; c)"),
    *("@{ a = b; c = 1 }", "{ b c }", "a , b", "> a", "*>> a", "<# b #>", "`\n", "@'\nb 'c'\n'@", '@"\n$(b) "c"\n"@'),
    *("| b", "|\n b", "; b", "&& b", "|| b", "\nb", "# b\nc"),
]
FRAMES = ["%s", "$x = %s", "if (%s\n) { b } else { c }", "foreach ($i in 1) { %s\n}", "function f($p) { %s\n}", "& %s"]
FRAMES += ["try { b } catch [A] { %s\n}", "switch (1) { 1 { %s\n} }", '"$(%s\n)"', "do { %s\n} until (b)"]
FRAMES += ["[A]::B((%s\n))"]


def generated(count):
    chance = random.Random(0)
    commands = (" ".join(["a", *chance.choices(WORDS, k=chance.randint(1, 5))]) for _ in range(count))
    return [chance.choice(FRAMES) % command for command in commands]


def scripts(pwsh):
    program = Path(pwsh).resolve()
    home = program.parent.with_name("powershell") if program.parent.name == "bin" else program.parent  # conda's layout
    folders = [home, *map(Path, filter(None, [os.environ.get("POWERSHELL_SCRIPTS")]))]
    files = [file for folder in folders for file in folder.rglob("*.ps*1") if file.is_file()]
    return [as_text(file.read_bytes()) for file in files]


def word(node):
    if isinstance(node, syntax.Flag):
        return f"-{node.name}"
    return node.text if isinstance(node, syntax.Text) else "?"


def ours(text):
    parser = Parser(text, Budget())
    nodes = syntax.descendants(parser.statements())
    commands = [[word(each) for each in node.words] for node in nodes if isinstance(node, syntax.Command)]
    return parser.faults, sorted(words for words in commands if words[:1] != ["using"])


@pytest.fixture(scope="module")
def valid(tmp_path_factory):
    """By kind, each sample that PowerShell accepts, with its commands."""
    pwsh, folder = find_pwsh(), tmp_path_factory.mktemp("pwsh")
    tables = [command.replace("{root}", "root") for _, command in POWERSHELL if "--%" not in command]
    samples = {"tables": tables, "generated": generated(3000), "scripts": scripts(pwsh)}
    (folder / "samples.json").write_text(json.dumps([text for texts in samples.values() for text in texts]))
    command = [pwsh, "-NoProfile", "-File", Path(__file__).with_name("parse.ps1"), folder / "samples.json"]
    env = {"HOME": str(folder), "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    done = subprocess.run(command, env={**os.environ, **env}, capture_output=True, text=True, check=True)
    results = iter(json.loads(done.stdout))
    parsed = {kind: list(zip(texts, results)) for kind, texts in samples.items()}
    return {kind: [(text, it["commands"]) for text, it in pairs if not it["errors"]] for kind, pairs in parsed.items()}


@pytest.mark.parametrize(("kind", "at_least"), [("tables", 300), ("generated", 2000), ("scripts", 5)])
def test_both_parsers_find_the_same_commands_and_literal_arguments(valid, kind, at_least):
    print(f"{kind}: {len(valid[kind])} valid samples, {sum(len(commands) for _, commands in valid[kind])} commands")
    assert len(valid[kind]) >= at_least
    differing = []
    for text, commands in valid[kind]:
        faults, found = ours(text)
        if faults or found != sorted(commands):
            only_ours, only_theirs = [c for c in found if c not in commands], [c for c in commands if c not in found]
            differing.append(f"{text[:150]!r}: {faults} faults, ours {only_ours[:3]}, theirs {only_theirs[:3]}")
    assert not differing, "\n".join([f"{len(differing)} differ", *differing[:25]])
