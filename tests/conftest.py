import os
import sys
import tempfile

import pytest
from sample_repo import make_repo

import harness
from agent_hooks.hosts import HOSTS
from studio import Studio

RELOCATIONS = [variable for host in HOSTS.values() for variable in host.relocations]


def pytest_addoption(parser):
    parser.addoption("--real-clis", action="store_true", help="also run the tests that need tests/e2e/node_modules")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--real-clis"):
        config.hook.pytest_deselected(items=[item for item in items if needs_npm_packages(item)])
        items[:] = [item for item in items if not needs_npm_packages(item)]


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("--real-clis"):
        terminalreporter.line("Not run: real agent CLIs and JavaScript linters. --real-clis adds them (1 GB from npm).")


def needs_npm_packages(item):
    return "cli" in item.fixturenames or item.get_closest_marker("npm_packages") is not None


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """Apart from pytest's own folders, because it lists all of those to number a new one."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def isolated(homes, monkeypatch):
    """No test sees the real home folder, or a host that happens to be running the tests."""
    for name in list(os.environ):
        if name.endswith("_PROJECT_DIR") or name.startswith(("AGENT_HOOKS_", "GIT_", "XDG_", *RELOCATIONS)):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", tempfile.mkdtemp(dir=homes))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # the sample projects' pytest has no use for ours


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
