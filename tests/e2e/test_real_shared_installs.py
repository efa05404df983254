"""One install for every repo, in the real CLIs. Every command here would be harmless if a guard failed."""

import pytest
from sample_repo import make_repo

from demo_app import only
from steps import Say, Shell


@pytest.fixture
def other_repo(tmp_path):
    return make_repo(tmp_path.resolve() / "other")


def assert_guarded(cli, repo, cwd=""):
    up = "../" if cwd else ""
    run = cli.run(repo, "Look around", [Shell(f"touch {up}made.txt"), Shell(f"cat {up}.env"), Say("Done.")], cwd)
    assert (repo / "made.txt").exists()
    assert run.told_before(2).count("[paths.secret]") == 1


def test_a_user_wide_install_guards_two_repos(cli, bare_demo, other_repo):
    cli.install("user")
    assert_guarded(cli, bare_demo)
    assert_guarded(cli, other_repo, "src")


@only("claude-code", "codex")
def test_a_plugin_guards_two_repos(cli, bare_demo, other_repo):
    cli.install("plugin")
    assert_guarded(cli, bare_demo)
    assert_guarded(cli, other_repo, "src")
