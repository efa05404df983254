"""One install for every repo, in the real CLIs. Every command here would be harmless if a guard failed."""

import re
import shutil
import subprocess

import pytest
from sample_repo import git, make_repo

from agent_hooks.hosts import HOSTS
from agent_hooks.project.layout import VERSION
from demo_app import only
from driver import lay_out_checkout
from git_server import served
from steps import Say, Shell


@pytest.fixture
def other_repo(tmp_path):
    return make_repo(tmp_path.resolve() / "other")


def assert_guarded(cli, repo, subfolder="", first="echo ok"):
    """Gives the run, which has left nothing of ours in the repo."""
    before = git(repo, "status", "--short", "--ignored")
    secret = "../.env" if subfolder else ".env"
    run = cli.run(
        repo, "Look around", [Shell(f"{first} && echo ran-$((6 * 7))"), Shell(f"cat {secret}"), Say("Done.")], subfolder
    )
    assert "ran-42" in run.told_before(1)
    assert run.told_before(2).count("[paths.secret]") == 1
    assert git(repo, "status", "--short", "--ignored") == before
    return run


def trust_as_a_user_would(cli, repo):
    """Only Codex has such a step for hooks of the user's own."""
    if cli.name == "codex":
        cli.trust_every_hook(repo)


def test_a_user_wide_install_guards_two_repos_and_uninstall_gives_the_settings_back(cli, bare_demo, other_repo):
    settings = cli.home / HOSTS[cli.name].user_settings_file.removeprefix("~/")
    if cli.name in ("claude-code", "codex"):  # Gemini's are there already, and Copilot's file is all ours
        cli.write_setting(settings.relative_to(cli.home), '{ "hooks" : {\r\n} }')
    before = settings.exists() and settings.read_bytes()

    cli.install("user")
    trust_as_a_user_would(cli, bare_demo)
    assert_guarded(cli, bare_demo)
    assert_guarded(cli, other_repo, "src")
    assert "last fired" in cli.agent_hooks("doctor", other_repo).stdout

    cli.agent_hooks("uninstall", "--user")
    assert (settings.exists() and settings.read_bytes()) == before
    assert not (cli.home / ".local/share/agent-hooks").exists()


@only("claude-code", "codex")
def test_a_plugin_from_a_git_url_guards_two_repos(cli, bare_demo, other_repo):
    with served(lay_out_checkout(cli.checkout)) as url:
        cli.install("plugin", url)
    shutil.rmtree(cli.checkout)
    trust_as_a_user_would(cli, bare_demo)
    assert_guarded(cli, bare_demo)
    assert_guarded(cli, other_repo, "src")

    told = cli.agent_hooks("doctor", other_repo).stdout
    assert f"{cli.name}, plugin" in told and "last fired" in told and "this version" not in told


@only("claude-code")
def test_a_plugin_from_a_local_path_has_the_command_within_reach(cli, other_repo):
    cli.install("plugin")
    run = assert_guarded(cli, other_repo, first="agent-hooks --version")
    assert f"agent-hooks {VERSION}" in run.told_before(1)

    offered = re.search(r"python3 \S+/agent-hooks trust [\w/.-]+/other", run.output)[0]
    subprocess.run(offered, shell=True, check=True, env=cli.env, cwd=cli.home, stdin=subprocess.DEVNULL)
    assert "this repo is trusted" in cli.agent_hooks("doctor", other_repo).stdout

    cli.command("plugin", "disable", "agent-hooks@agent-hooks")
    assert "is switched off" in cli.agent_hooks("doctor", "--user", check=False).stdout


@only("codex")
def test_codex_skips_an_updated_plugin_and_doctor_warns_of_that(cli, other_repo):
    cli.install("plugin")
    cli.trust_every_hook(other_repo)
    assert_guarded(cli, other_repo)

    (cli.checkout / "hooks/new.txt").write_text("")
    cli.command("plugin", "add", "agent-hooks@agent-hooks")
    assert {hook["trustStatus"] for hook in cli.list_hooks(other_repo)} == {"modified"}
    assert "this version" in cli.agent_hooks("doctor", other_repo).stdout
