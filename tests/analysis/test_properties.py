"""Seeded, so a failure repeats."""

import random
import shlex

import pytest
from sample_repo import HOME, judge

from agent_hooks.model.verdict import STRENGTH
from agent_hooks.policy import operations
from fuzz import crash, mutations
from guard_tables import ROWS, outcome

STOPPED = [row[2] for row in ROWS if row[0] not in ("pass", "exec.unparsed") and row[1] == "dirty"]
STOPPED.remove('rm -rf "$1"')  # in a new shell or a function, $1 is known to be empty
HARMLESS = [row[2] for row in ROWS if row[:2] == ("pass", "dirty")]
# QUOTED stands for the command as one shell word, and PLAIN for its text.
RUNS_IT = [
    *(f"{wrapper} bash -c QUOTED" for wrapper in ("", "sudo -u root", "env A=1", "timeout 5", "nohup", "uv run")),
    *("eval QUOTED", "trap QUOTED EXIT", "printf %s QUOTED | sh", "sh <<< QUOTED", 'c=QUOTED; eval "$c"'),
    *("true && {\nPLAIN\n}", "false || (\nPLAIN\n)", "ls; PLAIN\nls", "if true; then\nPLAIN\nfi"),
    *("for _ in 1 2; do\nPLAIN\ndone", 'echo "$(\nPLAIN\n)"', "{\nPLAIN\n} 2>&1 | tail", "job() {\nPLAIN\n}; job"),
]
ONLY_MENTIONS_IT = ["echo QUOTED", "git commit -m QUOTED", "grep -rn -e QUOTED docs", "note=QUOTED"]
ONLY_MENTIONS_IT += ["cat > docs/a.md <<'TEXT'\nPLAIN\nTEXT", "python3 scripts/report.py --title QUOTED"]


@pytest.fixture(autouse=True)
def home(isolated, monkeypatch):
    monkeypatch.setenv("HOME", HOME)


def fill(template, command):
    return template.replace("QUOTED", shlex.quote(command)).replace("PLAIN", command)


@pytest.mark.parametrize("seed", range(4))
def test_a_stopped_command_stays_stopped_however_it_is_run(dirty, seed):
    chance = random.Random(seed)
    for command in chance.sample(STOPPED, 150):
        wrapped = command = command.replace("{root}", str(dirty))
        for template in chance.sample(RUNS_IT, chance.randint(1, 3)):
            wrapped = fill(template, wrapped)
        verdict = judge(dirty, wrapped)
        assert STRENGTH[verdict.decision] >= STRENGTH[judge(dirty, command).decision], wrapped
        assert not verdict.rule.startswith(("hook.", "exec.unparsed")), wrapped


@pytest.mark.parametrize("seed", range(4))
def test_a_harmless_command_stays_harmless_beside_dangerous_text(dirty, seed):
    chance = random.Random(seed)
    for command in chance.sample(HARMLESS, 150):
        line = fill(chance.choice(ONLY_MENTIONS_IT), chance.choice(STOPPED)) + "\n" + command
        assert outcome(dirty, line) == "pass", line


@pytest.mark.parametrize("seed", range(4))
def test_mangled_input_never_crashes_the_analysis(dirty, seed):
    for _, text in zip(range(500), mutations(STOPPED + HARMLESS, seed)):
        assert crash(dirty, text) is None, text


@pytest.mark.parametrize("start", ["touch src/generated/", "cat .env.", "rm -rf /usr/"])
def test_each_stopped_operand_does_not_go_through_the_whole_command(dirty, start, monkeypatch):
    program, _, prefix = start.rpartition(" ")
    command = " ".join([program, *(f"{prefix}{number}" for number in range(500))])
    texts, readable = [], operations.readable
    monkeypatch.setattr(operations, "readable", lambda text: texts.append(text) or readable(text))
    assert outcome(dirty, command) != "pass"
    assert 0 < sum(map(len, texts)) < 10 * len(command)
