"""The commands that are read out of Makefiles and justfiles."""

import os
import random
import shutil
import subprocess

import pytest

from agent_hooks.analysis.programs import script_runner
from agent_hooks.checks.folder import Folder
from agent_hooks.model.effects import readable
from agent_hooks.support.errors import LimitError

MAKEFILE = r"""
include parts/*.mk
-include missing.mk
OUT ?= build  # a comment
SOURCES := a.c src/b.c
SOURCES += c.c
OBJECTS = $(addprefix $(strip $(OUT))/,$(notdir $(SOURCES:.c=.o)))
ifeq ($(MODE),fast)
FLAGS = -O0
else ifdef SMALL
FLAGS = -Os
else
FLAGS = -O2
endif
define greet
echo hello $(1)
@echo "bye $$USER"
endef
.DEFAULT_GOAL := all
first: ; echo first
all: tools | first
	@echo $@ $< ${FLAGS} \
		more

	-$(QUIET)echo $(OBJECTS)
ifneq (,$(findstring s,$(FLAGS)))
	echo small
endif
tidy:: FLAGS += -x
tidy:: first
	$(RM) $(foreach name,a b,$(name).log) $(if $(SMALL),small,large)
	echo $(FLAGS) $(patsubst %.c,%.d,$(filter src/%,$(SOURCES)))
	$(call greet,$(lastword $(SOURCES)))
show-%: first
	echo $* $(subst .c,,$(SOURCES)) $(wildcard parts/*)
"""
JUSTFILE = r"""
set shell := ["bash", "-c"]
import 'more.just'
mod docs
out := "build" / "web"   # a comment
mode := env("NO_SUCH_MODE", "slow")
flags := if mode == "fast" { "-O0" } else if mode == "slow" { "-O2" } else { "" }
alias b := build

first:
    echo first

# Builds.
[group('main')]
@build target='all' *rest: first (greet "a" (out + "!")) && last
    -echo {{target}} {{ rest }} {{flags}} \
      '{{{{x}}'

    @echo {{ join(out, "x") }}
greet a b:
    echo {{a}} {{b}}
[windows]
first:
    del x
python:
    #!/usr/bin/env python3
    print(1)
whole:
    #!/usr/bin/env bash
    cd {{out}}
      ls
"""


def commands(folder, call):
    program, *args = call.split()
    steps = script_runner(program, args)(Folder(str(folder)).request(program, args))
    return [readable(step.script.text) for step in steps if step.script.text.strip()]


def words(texts):
    return " ".join(texts).replace("\\\n", " ").split()


@pytest.fixture
def folder(tmp_path):
    files = {"Makefile": MAKEFILE, "parts/tools.mk": "tools:\n\techo tools\n", "justfile": JUSTFILE}
    for name, text in {**files, "more.just": "last:\n  echo last", "docs/mod.just": "html:\n  echo html\n"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
@pytest.mark.parametrize("args", ["", "first tools", "MODE=fast OUT=x", "SMALL=1 all", "tidy", "show-me", "-j 2 tools"])
def test_make_itself_would_run_the_same_commands(folder, args):
    shown = subprocess.run(["make", "-n", *args.split()], cwd=folder, capture_output=True, text=True, check=True)
    assert words(commands(folder, f"make {args}")) == words([shown.stdout])


def test_what_only_a_command_could_tell_is_unknown(tmp_path):
    text = "ifeq ($(shell uname),Darwin)\nA = x\nelse\nA = y\nendif\nall:\n\trm $(A) $(shell ls) $(word 1,a)\n"
    (tmp_path / "Makefile").write_text(text)
    assert commands(tmp_path, "make") == ["rm … … …"]
    assert commands(tmp_path, "make -n") == []


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ("", "echo first"),
        ("b", "echo first echo a build/web! echo all -O2 '{{x}}' echo build/web/x echo last"),
        ("--set out o mode=fast build x y z", "echo first echo a o! echo x y z -O0 '{{x}}' echo o/x echo last"),
        ("greet 1 2 first", "echo 1 2 echo first"),
        ("docs html", "echo html"),
        ("docs::html", "echo html"),
        ("whole", "#!/usr/bin/env bash cd build/web ls"),
        ("python", ""),
        ("--list", ""),
    ],
)
def test_just_recipes(folder, args, expected):
    assert words(commands(folder, f"just {args}")) == expected.split()


@pytest.mark.parametrize("line", [":", ": a: b", "@: a"])
def test_a_justfile_line_without_a_name_is_no_recipe(tmp_path, line):
    (tmp_path / "justfile").write_text(f"{line}\nfirst:\n  echo first\n")
    assert commands(tmp_path, "just") == ["echo first"]


def mutated(text, rng):
    pieces = [*"$(){}:=#\\\n\t %,'\"`[]@*+?;", "{{", "}}", ":=", "if ", "else", "endif", "define ", "$(call ", "$(A)"]
    for _ in range(rng.randint(1, 12)):
        at, other = rng.randrange(len(text)), rng.randrange(len(text))
        text = (
            text[:at] + rng.choice([rng.choice(pieces), "", text[other : other + 30]]) + text[at + rng.randint(0, 6) :]
        )
    return text


@pytest.mark.parametrize("seed", range(int(os.environ.get("RECIPE_SEEDS", "6"))))
def test_a_damaged_file_gives_commands_on_real_lines_or_names_a_bound(folder, seed):
    rng, seen = random.Random(seed), 0
    for name, text, call in [("Makefile", MAKEFILE, "make all tidy show-x"), ("justfile", JUSTFILE, "just b")] * 50:
        (folder / name).write_text(mutated(text, rng))
        program, *args = call.split()
        try:
            steps = list(script_runner(program, args)(Folder(str(folder)).request(program, args)))
        except LimitError as error:
            assert "limit" in str(error)
            continue
        for script in (step.script for step in steps):
            assert 1 <= script.first_line <= script.definition[0].file.text.count("\n") + 2
            assert all(part.text in f"\n{part.file.text}\n" for part in script.definition)
        seen += len(steps)
    assert seen
