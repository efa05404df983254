"""Seeded nestings of zsh's own syntax. No command here is ever executed."""

import contextlib
import random

import pytest

from agent_hooks.analysis.bash.walker import effects_of_command
from agent_hooks.model.effects import Delete, Risk
from agent_hooks.support.errors import LimitError

AROUND = [
    "for x (a b) { BODY }",
    "for x in a; do BODY; done",
    "for k v (a b) { BODY; }",
    "foreach x (a)\nBODY\nend",
    "repeat 2 { BODY }",
    "repeat 2; do BODY; done",
    "() { BODY } a",
    "function { BODY }",
    "{ BODY } always { true }",
    "{ true } always { BODY }",
    "{ true } always { BODY; }",
    "if [[ -d a ]] { BODY } else { true }",
    "if true; then BODY; fi",
    "while (( n-- )) { BODY }",
    "cat =(BODY)",
    'echo ${(f)"$(BODY)"}',
    "{ BODY } &|\ntrue",
    "{ BODY } >! /dev/null",
    "ls *(N.om[1]) <1-9> && { BODY }",
]
DELETES = ["rm src/*.py(N)", "rm src/**/*.py(.)", "rm src/v<1-9>.py", "rm src/*.(py|js)", "f=src/v1.py/x; rm ${f:h}"]


def nested(chance):
    command = chance.choice(DELETES)
    for _ in range(chance.randint(1, 4)):
        command = chance.choice(AROUND).replace("BODY", command)
    return command


@pytest.fixture
def effects(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/v1.py").touch()
    return lambda command: effects_of_command(command, str(tmp_path), str(tmp_path))


@pytest.mark.parametrize("seed", range(5))
def test_a_delete_is_seen_however_it_is_nested(effects, tmp_path, seed):
    chance = random.Random(seed)
    for command in (nested(chance) for _ in range(100)):
        found = effects(command)
        assert not [effect for effect in found if isinstance(effect, Risk)], command
        assert f"{tmp_path}/src/v1.py" in [effect.target for effect in found if isinstance(effect, Delete)], command


@pytest.mark.parametrize("seed", range(5))
def test_damaged_text_never_crashes_the_analysis(effects, seed):
    chance, refused = random.Random(seed), 0
    for command in (nested(chance) for _ in range(300)):
        at = chance.randrange(len(command))
        damaged = command[:at] + chance.choice(["", *"(){}<>|&;:$\"'\n"]) + command[at + chance.randint(0, 3) :]
        with contextlib.suppress(LimitError):
            refused += any(isinstance(effect, Risk) for effect in effects(damaged))
    assert 0 < refused < 300
