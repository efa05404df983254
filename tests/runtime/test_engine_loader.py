"""The scripts read the engine's cached bytecode themselves."""

import os
import shutil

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
