"""`doctor` reads Codex's record of trusted hooks as the real CLI does."""

import json
import shutil

import pytest
from sample_repo import REPO, commit_all, write

from agent_hooks.hosts.setup.codex import CodexSetup, trust_hash
from demo_app import only
from harness import agent_hooks

pytestmark = only("codex")
SETTINGS = ".codex/hooks.json"


@pytest.fixture
def installed(tmp_path):
    """For Codex alone, so that `doctor` judges no other host."""
    repo = shutil.copytree(REPO / "demo", tmp_path.resolve() / "my café")
    commit_all(repo)
    agent_hooks("init", repo, "--host", "codex")
    return repo


def doctor(cli, repo):
    return agent_hooks("doctor", repo, env={"HOME": str(cli.home)})


def test_our_hash_of_each_entry_is_codexs_own(cli, installed):
    ours = CodexSetup().hooks(json.loads((installed / SETTINGS).read_text()))
    assert len(ours) == len(CodexSetup.registrations)
    assert sorted(map(trust_hash, ours)) == sorted(hook["currentHash"] for hook in cli.list_hooks(installed))


def test_doctor_is_content_once_codex_trusts_every_hook(cli, installed):
    assert {hook["trustStatus"] for hook in cli.list_hooks(installed)} == {"untrusted"}
    assert "some hooks are untrusted" in doctor(cli, installed).stdout

    cli.trust_every_hook(installed)
    assert {hook["trustStatus"] for hook in cli.list_hooks(installed)} == {"trusted"}
    done = doctor(cli, installed)
    assert done.returncode == 0, done.stdout


def test_doctor_fails_on_a_hook_that_changed_after_it_was_trusted(cli, installed):
    cli.trust_every_hook(installed)
    settings = json.loads((installed / SETTINGS).read_text())
    settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] += 1
    write(installed, {SETTINGS: json.dumps(settings)})

    skipped = [hook for hook in cli.list_hooks(installed) if hook["trustStatus"] != "trusted"]
    assert [(hook["eventName"], hook["trustStatus"]) for hook in skipped] == [("stop", "modified")]
    done = doctor(cli, installed)
    assert done.returncode == 1
    assert "is stale" in done.stdout
    assert "It concerns Stop." in done.stdout
