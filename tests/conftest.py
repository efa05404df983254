import os
import sys

import pytest
from sample_repo import make_repo

import harness
from agent_hooks.hosts import HOSTS
from studio import Studio

RELOCATIONS = [variable for host in HOSTS.values() for variable in host.relocations]


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the real home folder, or a host that happens to be running the tests."""
    for name in list(os.environ):
        if name.endswith("_PROJECT_DIR") or name.startswith(("AGENT_HOOKS_", "GIT_", "XDG_", *RELOCATIONS)):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])


@pytest.fixture(autouse=True)
def only_expected_faults(request, monkeypatch):
    causes = [cause for marker in request.node.iter_markers("faults") for cause in marker.args]
    monkeypatch.setattr(harness, "expected_faults", causes)


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "project")


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """Shared between tests, so only for judging."""
    return make_repo(tmp_path_factory.mktemp("clean") / "project")


@pytest.fixture(scope="session")
def dirty(tmp_path_factory):
    """Shared between tests, so only for judging."""
    return make_repo(tmp_path_factory.mktemp("dirty") / "project", dirty=True)


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)
