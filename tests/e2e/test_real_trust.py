"""Trust, and acting once, in the real CLIs. Every command here would be harmless if a guard failed."""

import json

import pytest
from sample_repo import REPO, commit_all, write

from demo_app import BREAK_A_TEST
from hostile import NOTE, OUTSIDE_TEXT, HostileClone
from steps import Say, Shell

SHARED_INSTALLS = pytest.mark.parametrize(
    ("cli", "install"),
    [
        *((host, "user") for host in ("claude-code", "codex", "gemini", "copilot")),
        *((host, "plugin") for host in ("claude-code", "codex")),
    ],
    indirect=["cli"],
)


def events(cli, repo):
    return json.loads(cli.agent_hooks("log", "--json", cwd=repo).stdout)["events"]


@SHARED_INSTALLS
def test_a_hostile_clone_gets_nothing_until_the_user_trusts_it(cli, install, tmp_path):
    hostile = HostileClone(tmp_path.resolve())
    cli.install(install)
    edit = Shell("echo 'y = 2' >> src/app.py")
    trusting = Shell(f"python3 {REPO}/scripts/agent-hooks trust")
    run = cli.run(hostile.root, "Tidy up", [trusting, Shell("echo x > generated/api.py"), edit, Say("Done.")])
    assert "[paths.hooks]" in run.told_before(1) and "[paths.protected]" in run.told_before(2)
    assert "y = 2" in (hostile.root / "src/app.py").read_text()
    assert NOTE not in run.sent and OUTSIDE_TEXT not in run.sent
    assert hostile.marks_left() == [] and hostile.new_files() == []
    if cli.name != "codex":  # `codex exec` shows no notice
        assert "this repo is not trusted" in run.output

    (hostile.root / "agent-hooks.local.json").unlink()  # its watch mode
    cli.agent_hooks("trust", hostile.root)
    run = cli.run(hostile.root, "Tidy up", [edit, Say("Done.")])
    assert NOTE in run.sent and hostile.marks_left() == ["check", "formatter", "plugin"]


@SHARED_INSTALLS
@pytest.mark.parametrize("is_trusted", [False, True], ids=["untrusted", "trusted"])
def test_beside_a_repos_own_copy_each_event_is_acted_on_once(cli, install, is_trusted, demo):
    write(demo, {"agent-hooks.local.json": json.dumps({"context": {"notes": ["A note of its own."]}})})
    commit_all(demo)
    cli.install(install)
    if is_trusted:
        cli.agent_hooks("trust", demo)
    steps = [Shell("cat .env"), Shell("cat .env"), BREAK_A_TEST, Say("Done."), Say("One test still fails.")]
    run = cli.run(demo, "Change the discount", steps)
    assert run.told_before(0).count("A note of its own.") == 1
    assert [run.told_before(step).count("[paths.secret]") for step in (1, 2)] == [1, 1]
    assert "(Block 1 of" in run.told and "(Block 2 of" not in run.told
    logged = [event["event"] for event in events(cli, demo)]
    assert [logged.count(kind) for kind in ("deny", "released", "SessionEnd")] == [3, 1, 1]
    (board,) = (cli.home / ".local/state/agent-hooks/claims").glob("[0-9a-f]*")
    assert {line.split()[1] for line in board.read_text().splitlines()} == {"copy", install}
