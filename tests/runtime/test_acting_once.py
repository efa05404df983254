"""Several installs get the same event, as from a host, and one of them acts on it."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sample_repo import commit_all, write

from agent_hooks.project.state.claims import Board, Claim
from harness import Agent, agent_hooks, configure

FORCE_PUSH = "git push --force origin main"
A_COPYS_SETTINGS = {"hooks": {"SessionStart": [{"hooks": [{"command": "sh .agent-hooks/launch.sh session_context"}]}]}}


class Together:
    """Starts one hook of each install at once. A method gives the replies that say something."""

    def __init__(self, root, *installs):
        self.agents = [Agent(root, install=install) for install in installs]

    def __getattr__(self, name):
        def send(*args, **fields):
            with ThreadPoolExecutor() as pool:
                replies = pool.map(lambda agent: getattr(agent, name)(*args, **fields), self.agents)
            return [reply for reply in replies if not reply.silent]

        return send


@pytest.fixture
def both(repo, tmp_path):
    """A repo with its own copy, of a user who has a user-wide install."""
    write(Path.home(), {".claude/settings.json": '{"hooks": "sh launch.sh stop_gate claude-code --install user"}'})
    write(repo, {".claude/settings.json": json.dumps(A_COPYS_SETTINGS)})
    check = {"run": f"echo ran >> {tmp_path}/runs; exit 1", "on": "stop"}
    configure(repo, checks=[check], context={"notes": ["A note."]}, rules={"git.force-push": "pass"})
    commit_all(repo)
    return repo


def logged(root):
    return [event["event"] for event in json.loads(agent_hooks("log", "--all", "--json", cwd=root).stdout)["events"]]


@pytest.mark.parametrize("is_trusted", [False, True])
@pytest.mark.parametrize("installs", [(None, "user"), (None, "plugin", "user")])
def test_each_event_is_acted_on_once(both, installs, is_trusted):
    if is_trusted:
        agent_hooks("trust", both)
    hooks = Together(both, *installs)
    (start,) = hooks.start()
    assert "A note." in start.context
    assert hooks.prompt() == []
    for _ in range(4):  # the same payload again is a new event
        assert [reply.decision for reply in hooks.before_shell("cat .env")] == ["deny"]
    hooks.end()
    assert logged(both).count("deny") == 4 and logged(both).count("SessionEnd") == 1


def test_beside_an_untrusted_copy_its_checks_run_and_its_lifts_wait(both, tmp_path):
    hooks = Together(both, None, "user")
    (start,) = hooks.start()
    assert "these wait: rules." in start.notice
    assert [reply.decision for reply in hooks.before_shell(FORCE_PUSH)] == ["ask"]
    hooks.prompt()
    write(both, {"src/app.py": "x = 2\n"})
    hooks.send("quality_gate", "PostToolUse", tool_name="Write", tool_input={"file_path": str(both / "src/app.py")})
    hooks.stop()
    assert (tmp_path / "runs").exists()


@pytest.mark.parametrize("is_trusted", [False, True])
def test_a_copy_that_does_not_fire_is_never_waited_on_for_a_verdict(both, tmp_path, is_trusted):
    if is_trusted:
        agent_hooks("trust", both)
    agent = Agent(both, install="user")
    assert ("A note." in agent.start().context) == is_trusted
    assert agent.before_shell("cat .env").decision == "deny"


def test_a_copy_that_came_first_is_yielded_to_only_where_it_is_trusted(both):
    def decisions(session):
        return [Agent(both, session, install=install).before_shell("cat .env").decision for install in (None, "user")]

    assert decisions("one") == ["deny", "deny"]
    agent_hooks("trust", both)
    assert decisions("two") == ["deny", "pass"]


def test_a_copy_acts_when_the_other_install_stops_firing(both):
    Together(both, None, "user").start()
    assert Agent(both).before_shell("cat .env").decision == "deny"


def test_without_a_writable_board_both_act(both):
    write(Path.home(), {".local/state/agent-hooks/claims": "a file"})
    assert [reply.decision for reply in Together(both, None, "user").before_shell("cat .env")] == ["deny", "deny"]


def test_a_copy_alone_writes_no_board(repo):
    Agent(repo).begin().before_shell("cat .env")
    assert not (Path.home() / ".local/state/agent-hooks/claims").exists()


def test_the_board_gives_its_latest_whole_lines(repo):
    board = Board(str(repo), "one")
    for number in range(1, 500):
        board.post(Claim("e" * 16, "user", "codex", stands=True, pid=number))
    numbers = [claim.pid for claim in board.latest()]
    assert 50 < len(numbers) < 499 and numbers == list(range(numbers[0], 500))


def test_a_host_that_reads_anothers_user_settings_too_is_served_by_its_own(repo):
    payload = {"cursor_version": "1", "conversation_id": "c", "workspace_roots": [str(repo)]}
    call = {"tool_name": "Shell", "tool_input": {"command": "cat .env"}, **payload}
    entry = {"hooks": {"beforeShellExecution": [{"command": "sh launch.sh command_policy cursor"}]}}

    def is_denied():
        return "paths.secret" in Agent(repo, install="user").send("command_policy", "preToolUse", **call).stdout

    write(repo, {".cursor/hooks.json": json.dumps(entry)})
    assert is_denied()
    write(Path.home(), {".cursor/hooks.json": json.dumps(entry)})
    assert not is_denied()
