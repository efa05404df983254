"""A hook process imports the engine in its own way, which must give what Python's would."""

import os
import shutil
import subprocess
import sys

import pytest
from sample_repo import REPO

from harness import Agent


@pytest.fixture
def hooks(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    return shutil.copytree(REPO / "hooks", tmp_path / "hooks", ignore=shutil.ignore_patterns("__pycache__"))


def reason(repo, hooks):
    return Agent(repo, hooks=hooks).before_shell("npx prisma migrate reset").reason


@pytest.mark.parametrize(("new", "seconds_later"), [("resets a DATABASE", 2), ("resets it all", 0)])
def test_a_changed_module_outranks_its_cache(repo, hooks, new, seconds_later):
    module = hooks / "agent_hooks/analysis/programs/migrations.py"
    assert "resets a database" in reason(repo, hooks)
    assert list(module.parent.glob("__pycache__/migrations.*.pyc"))
    changed_at = module.stat().st_mtime + seconds_later
    module.write_text(module.read_text().replace("resets a database", new))
    os.utime(module, (changed_at, changed_at))
    assert new in reason(repo, hooks)


def test_an_emptied_cache_is_made_again(repo, hooks):
    before = reason(repo, hooks)
    caches = list(hooks.rglob("*.pyc"))
    for cache in caches:
        cache.write_bytes(b"")
    assert reason(repo, hooks).splitlines()[0] == before.splitlines()[0]
    assert caches[-1].stat().st_size


def run_beside_common(hooks, program):
    done = subprocess.run([sys.executable, "-c", program], cwd=hooks, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout


_DESCRIBE_EVERY_MODULE = """
import pathlib, sys
for path in sorted(pathlib.Path("agent_hooks").rglob("*.py")):
    name = ".".join(path.with_suffix("").parts[1:]).removesuffix(".__init__")
    if name not in ("__init__", "__main__", "checks.baseline.sitecustomize_source"):
        exec(f"from .{name} import __name__ as _", vars(sys.modules["agent_hooks"]))
for name, module in sorted(sys.modules.items()):
    if name.startswith("agent_hooks"):
        names = sorted((key, type(value).__name__) for key, value in vars(module).items() if key[:2] != "__")
        print(name, module.__package__, pathlib.Path(module.__file__).resolve(), names)
"""


def test_every_module_comes_out_as_with_pythons_own_import(hooks):
    pythons = run_beside_common(hooks, "import agent_hooks" + _DESCRIBE_EVERY_MODULE)
    assert "agent_hooks.analysis.windows.powershell.parser" in pythons
    assert run_beside_common(hooks, "import common" + _DESCRIBE_EVERY_MODULE) == pythons


def test_a_plugins_ordinary_imports_share_the_engines_modules(hooks):
    program = """
import builtins
pythons_own = builtins.__import__
import common
from agent_hooks import Verdict
from agent_hooks.policy import messages
print(Verdict is common.Verdict, messages.__name__, builtins.__import__ is pythons_own)
"""
    assert run_beside_common(hooks, program).split() == ["True", "agent_hooks.policy.messages", "True"]


def test_a_module_that_failed_to_load_is_not_left_half_made(hooks):
    (hooks / "agent_hooks/broken.py").write_text("half = 1\nraise KeyboardInterrupt\n")
    program = """
import common, agent_hooks
for statement in 2 * ["from .broken import half"] + ["from .absent import name"]:
    try:
        exec(statement, vars(agent_hooks))
    except BaseException as error:
        print(type(error).__name__, *error.args)
"""
    missing = "ModuleNotFoundError No module named 'agent_hooks.absent'"
    assert run_beside_common(hooks, program).splitlines() == ["KeyboardInterrupt", "KeyboardInterrupt", missing]


def test_common_finds_an_engine_that_is_not_beside_it(hooks, tmp_path):
    (tmp_path / "mine").mkdir()
    shutil.copy(hooks / "common.py", tmp_path / "mine")
    program = f"import sys; sys.path.append({str(hooks)!r}); import common; print(common.Verdict.__module__)"
    assert run_beside_common(tmp_path / "mine", program).strip() == "agent_hooks.model.verdict"


def test_a_python_without_one_of_the_loaders_private_names_imports_in_its_own_way(repo, hooks):
    loader = hooks / "agent_hooks/support/fast_import.py"
    loader.write_text("from _frozen_importlib import a_name_that_has_gone\n" + loader.read_text())
    assert "resets a database" in reason(repo, hooks)
