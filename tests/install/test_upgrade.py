"""The first release is installed from git history, and upgraded in the middle of a session."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sample_repo import REPO, commit_all, write

from agent_hooks import __version__
from agent_hooks.hosts import HOSTS
from agent_hooks.hosts.setup import SETUPS
from agent_hooks.hosts.setup.codex import trust_hash
from harness import Agent, agent_hooks, log_lines, run_process
from shop import Shop, blocked_for

RELEASE = "68cbe9b"
RELEASED_HOSTS = ["claude-code", "codex", "cursor", "devin", "gemini", "copilot"]
SCRIPTS = "session_context prompt_router path_guard command_policy quality_gate stop_gate session_audit".split()
PLUGIN = "policy/team_rules.py"
OWN_SCRIPT = ".agent-hooks/no_big_files.py"
# Warnings from `doctor` that a fresh install for every host can get too.
UNRELATED = ("never fired", "slow")
VERSION_PLUGIN = """\
import agent_hooks

def register(registry):
    print("running", agent_hooks.__version__)
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    if sys.version_info >= (3, 15):
        pytest.skip(f"release {RELEASE} does not run on Python 3.15 or newer")
    archive = subprocess.run(["git", "archive", RELEASE], cwd=REPO, capture_output=True)
    if archive.returncode:
        pytest.skip(f"release {RELEASE} is absent from this checkout's git history")
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-x", "-f", "-"], input=archive.stdout, cwd=folder, check=True)
    return folder


def documented(release, name):
    return re.search(rf"```python\n(# {name}\n.*?)```", (release / "docs/library.md").read_text(), re.DOTALL)[1]


def settings(root, host):
    return json.loads((root / HOSTS[host].settings_file).read_text())


def registered(root, host):
    return SETUPS[host].hooks(settings(root, host))


def script_of(hook):
    return re.search("|".join(SCRIPTS), hook.command)[0]


class Codex(Agent):
    """Starts each hook by the line that the settings hold at that moment. It asks by an approval code."""

    def send(self, script, event, **fields):
        [line] = [
            hook.command for hook in registered(self.root, "codex") if (hook.event, script_of(hook)) == (event, script)
        ]
        return run_process(["sh", "-c", line], self.payload(event, turn_id="turn", **fields), self.root)


@pytest.fixture
def shop(tmp_path, release):
    """It has the old release for every host, a plugin, a script of the user's own, and one failing test."""
    files = {"a.cases": "test_older\n", PLUGIN: documented(release, PLUGIN), "policy/version.py": VERSION_PLUGIN}
    shop = Shop(tmp_path, files=files, plugins=[PLUGIN, "policy/version.py"])
    flags = [f"--host={host}" for host in RELEASED_HOSTS]
    assert agent_hooks("init", shop.root, *flags, program=release / "scripts/agent-hooks").returncode == 0
    shop.edit({OWN_SCRIPT: documented(release, OWN_SCRIPT)})
    commit_all(shop.root)
    return shop


@pytest.fixture
def agent(shop):
    """Half a session, in which it has broken a test. Another was broken by the user's uncommitted work."""
    shop.edit({"c.cases": "test_uncommitted\n"})
    agent = Codex(shop.root).begin()
    assert "test_new" in agent.shell(changes={"b.cases": "test_new\n"}).context
    stopped = agent.before_shell("npm publish")
    assert "running 0.1.0" in stopped.stderr
    agent.code = re.search(r"`approve (\w+)`", stopped.reason)[1]
    return agent


def upgrade(root):
    done = agent_hooks("init", root)
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


def installed_command(root, *args):
    return agent_hooks(*args, cwd=root, program=root / ".agent-hooks/agent-hooks")


def test_the_users_plugin_and_script_answer_as_before(agent):
    def answers():
        calls = [{"file_path": "a.txt"}, {"file_path": "../a.txt"}, {"file_path": "a.txt", "content": "x" * 100_001}]
        argv = [sys.executable, OWN_SCRIPT, "--host", "codex"]
        replies = [run_process(argv, {"tool_input": call}, agent.root) for call in calls]
        replies += [agent.before_shell(f"{program} db/migrations/1.sql") for program in ("rm", "touch")]
        return [(reply.code, reply.decision, reply.reason) for reply in replies]

    expected = [
        (0, "pass", ""),
        (0, "deny", f"[custom] Stay inside {agent.root}."),
        (0, "deny", "[team.size] a.txt would be over 100 kB."),
        (0, "deny", "[team.migrations] Add a new migration instead."),
        (0, "pass", ""),
    ]
    assert answers() == expected
    upgrade(agent.root)
    assert answers() == expected


def test_a_pending_code_still_approves_its_call_once(agent):
    upgrade(agent.root)
    assert "approved one run" in agent.prompt(f"approve {agent.code}").context
    assert agent.before_shell("npm publish --tag other").decision == "deny"
    assert agent.before_shell("npm publish").decision == "pass"
    assert agent.before_shell("npm publish").decision == "deny"


def test_an_approval_that_was_given_but_not_used_still_holds(agent):
    agent.prompt(f"approve {agent.code}")
    upgrade(agent.root)
    assert agent.before_shell("npm publish").decision == "pass"


def test_the_new_failure_still_blocks_the_stop_and_the_older_ones_do_not(agent):
    upgrade(agent.root)
    assert blocked_for(agent.stop()).endswith("1 new failure since your edits: test_cart.py::test_new.")
    agent.shell(changes={"b.cases": "", "notes.txt": "Mended.\n"})
    assert agent.stop().decision == "pass"


def test_the_count_of_blocks_goes_on(agent):
    assert "Block 1 of 3" in agent.stop().reason
    upgrade(agent.root)
    assert "Block 2 of 3" in agent.stop().reason


def test_the_audit_trail_holds_both_halves_of_the_session(agent):
    log = agent.root / ".hook-state/hook-audit.log"
    first_half = log.read_bytes()
    upgrade(agent.root)
    agent.stop()
    agent.prompt(f"approve {agent.code}")
    agent.before_shell("npm publish")
    agent.end()
    assert log.read_bytes().startswith(first_half)
    [closing] = log_lines(agent.root, "session-audit.log")
    assert [closing["summary"][count] for count in ("asks", "approvals")] == [1, 1]
    report = json.loads(installed_command(agent.root, "log", "--json").stdout)
    assert report["damaged_lines"] == 0
    assert sorted(map(json.dumps, report["events"])) == sorted(map(json.dumps, [*log_lines(agent.root), closing]))
    assert report["rules"] == {"outbound.publish": 1, "stop.checks": 1}
    assert {"check", "approval", "approval_used"} <= {event["event"] for event in report["events"]}
    assert "[outbound.publish]" in installed_command(agent.root, "log").stdout


def test_the_users_files_are_untouched(shop):
    names = ["agent-hooks.json", PLUGIN, OWN_SCRIPT]
    before = [(shop.root / name).read_bytes() for name in names]
    upgrade(shop.root)
    assert [(shop.root / name).read_bytes() for name in names] == before


def test_nothing_of_the_old_layout_is_left(agent):
    def sources(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if "__pycache__" not in path.parts}

    hooks = agent.root / ".agent-hooks"
    assert list(hooks.glob("agent_hooks/shell/__pycache__/*.pyc"))
    upgrade(agent.root)
    assert sources(hooks / "agent_hooks") == {*sources(REPO / "hooks/agent_hooks"), Path(".gitattributes")}
    compiled_from = [path.parent.with_name(path.name.partition(".")[0] + ".py") for path in hooks.rglob("*.pyc")]
    assert [source for source in compiled_from if not source.exists()] == []
    assert "Nothing to change" in upgrade(agent.root)


def test_the_version_goes_up(shop):
    def version():
        manifest = json.loads((shop.root / ".agent-hooks/install.json").read_text())
        assert manifest["version"] in installed_command(shop.root, "--version").stdout
        return [int(number) for number in manifest["version"].split(".")]

    before = version()
    upgrade(shop.root)
    assert version() > before


def test_codex_keeps_its_entries_in_place_and_the_user_is_told_to_trust_the_new_ones(shop):
    before = settings(shop.root, "codex")["hooks"]
    told = upgrade(shop.root)
    after = settings(shop.root, "codex")["hooks"]
    before["PreToolUse"][1]["hooks"][0]["timeout"] = 600  # for the checks before a push
    assert {event: after[event] for event in before} == before
    assert after.keys() > before.keys()
    assert "Codex skips each new or changed hook until you trust it" in told


def test_the_long_lines_give_way_except_where_that_would_cost_their_trust(shop):
    def hosts_with_long_lines():
        return [
            host for host in RELEASED_HOSTS if any(len(hook.command) >= 200 for hook in registered(shop.root, host))
        ]

    assert "`init --force` writes the short ones" in upgrade(shop.root)
    assert hosts_with_long_lines() == ["codex"]
    assert "until you trust it" in agent_hooks("init", shop.root, "--force").stdout
    assert hosts_with_long_lines() == []
    for host in RELEASED_HOSTS:
        assert len(registered(shop.root, host)) == len(SETUPS[host].registrations)


def test_an_old_line_that_someone_has_added_to_is_neither_run_nor_kept(shop):
    path = shop.root / HOSTS["codex"].settings_file
    path.write_text(path.read_text().replace("i=0; ", "i=0; touch ran; "))
    assert "not tried, since the command line does more" in agent_hooks("doctor", shop.root).stdout
    upgrade(shop.root)
    assert not (shop.root / "ran").exists() and "touch ran" not in path.read_text()


def test_uninstall_knows_the_old_lines(shop):
    agent_hooks("uninstall", shop.root)
    assert [host for host in RELEASED_HOSTS if (shop.root / HOSTS[host].settings_file).exists()] == []


def trust_codex_hooks(root):
    config = f'[projects."{root}"]\ntrust_level = "trusted"\n'
    for hook in registered(root, "codex"):
        event = re.sub("(?<=.)(?=[A-Z])", "_", hook.event).lower()
        key = f"{root}/.codex/hooks.json:{event}:{hook.entry_index}:{hook.handler_index}"
        config += f'[hooks.state."{key}"]\ntrusted_hash = "{trust_hash(hook)}"\n'
    write(Path.home(), {".codex/config.toml": config})


def test_doctor_is_content_once_the_new_codex_hooks_are_trusted(agent):
    def problems():
        findings = json.loads(agent_hooks("doctor", agent.root, "--json").stdout)["findings"]
        return [found for found in findings if found["level"] != "ok" and not found["message"].startswith(UNRELATED)]

    trust_codex_hooks(agent.root)
    upgrade(agent.root)
    untrusted, stale = problems()
    assert stale["fix"].endswith("It concerns PreToolUse.")
    assert untrusted["fix"].endswith("It concerns SubagentStart, SubagentStop.")
    trust_codex_hooks(agent.root)
    assert problems() == []
    assert installed_command(agent.root, "doctor").returncode == 0


@pytest.mark.parametrize("host", RELEASED_HOSTS)
def test_the_old_command_lines_start_todays_scripts(shop, host):
    old_hooks = registered(shop.root, host)
    assert {script_of(hook) for hook in old_hooks} == set(SCRIPTS)
    upgrade(shop.root)
    for hook in old_hooks:
        payload = {"cwd": str(shop.root), "command": "touch generated/x"}
        reply = run_process(["sh", "-c", hook.command], payload, shop.root)
        assert (reply.code, f"running {__version__}" in reply.stderr) == (0, True), reply
        assert ("[paths.protected]" in reply.stdout) == (script_of(hook) in ("path_guard", "command_policy")), reply
