import os
import shutil
import subprocess

import pytest
from sample_repo import REPO, commit_all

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
        reason = f"{host.name} is not installed. With Node.js, run: npm install --no-package-lock --prefix tests/e2e"
        if os.environ.get("AGENT_HOOKS_REQUIRE_CLIS") == "1":
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)
    return host(tmp_path_factory.mktemp(host.name), cli_cache)


@pytest.fixture
def demo(tmp_path):
    """Installed for all six hosts, so Copilot also loads Claude Code's entries."""
    repo = tmp_path.resolve() / "my café"
    subprocess.run(["bash", REPO / "scripts/reset-demo.sh", repo], check=True, capture_output=True)
    return repo


@pytest.fixture
def bare_demo(tmp_path):
    """With its config, but no copy of the hooks. For `cli.install("user")` and `cli.install("plugin")`."""
    repo = shutil.copytree(
        REPO / "demo", tmp_path.resolve() / "bare café", ignore=shutil.ignore_patterns("__pycache__")
    )
    commit_all(repo)
    return repo
