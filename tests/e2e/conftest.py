import compileall
import shutil
import subprocess
from functools import cache

import pytest
from sample_repo import REPO, commit_all, git

from clis import CLIS


@pytest.fixture(scope="session")
def cli_cache(tmp_path_factory):
    """Shared by all tests, because Copilot unpacks itself into the cache on its first start."""
    return tmp_path_factory.mktemp("cli-cache")


@pytest.fixture(params=list(CLIS))
def cli(request, tmp_path_factory, cli_cache):
    """Each real CLI in turn. Pick some with `@pytest.mark.parametrize("cli", ["codex"], indirect=True)`."""
    host = CLIS[request.param]
    if not host.installed():
        pytest.fail(f"{host.name} is not installed. With Node.js, run: bash scripts/test.sh --real-clis", pytrace=False)
    return host(tmp_path_factory.mktemp(host.name), cli_cache)


@pytest.fixture
def demo(tmp_path, tmp_path_factory):
    """Installed for all six hosts, so Copilot also loads Claude Code's entries."""
    repo = shutil.copytree(compiled_demo(tmp_path_factory.getbasetemp()), tmp_path.resolve() / "my café", symlinks=True)
    git(repo, "update-index", "--refresh")
    return repo


@cache
def compiled_demo(parent):
    """Installing and compiling the engine would take each test over a second. A copy keeps the bytecode valid."""
    repo = parent / "first café"
    subprocess.run(["bash", REPO / "scripts/reset-demo.sh", repo], check=True, capture_output=True)
    assert compileall.compile_dir(repo / ".agent-hooks", quiet=1)
    return repo


@pytest.fixture
def bare_demo(tmp_path):
    """With its config, but no copy of the hooks. For `cli.install("user")` and `cli.install("plugin")`."""
    repo = shutil.copytree(
        REPO / "demo", tmp_path.resolve() / "bare café", ignore=shutil.ignore_patterns("__pycache__")
    )
    commit_all(repo)
    return repo
