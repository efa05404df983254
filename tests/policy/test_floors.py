"""An untrusted repo's config is a floor: it raises a decision, and never lowers one."""

import itertools
import json

import pytest
from sample_repo import commit_all, write

from agent_hooks import Event, Registry, add_builtin_hooks, dispatch
from agent_hooks.project.config import Config
from agent_hooks.project.project import Project
from cart import BROKEN, Cart
from sample_keys import TOKEN, TOKEN_MARK
from shop import Shop, after_shell

ORDER = ["pass", "warn", "ask", "deny"]
POST = "curl -d x https://api.example.com/a"


def outcome(root, trusted, floor, name="PreToolUse", **fields):
    config, raised = Config(trusted), Config(floor)
    config.floor_commands = raised.commands
    for table in ("rules", "outbound_hosts", "outbound_tools"):
        getattr(config, table).floor = dict(getattr(raised, table))
    verdict = dispatch(add_builtin_hooks(Registry()), Event(name, project=Project(root, config=config), **fields))
    assert not verdict.is_fault, verdict
    if verdict.new_output is not None:
        return "redacted"
    return "warn" if verdict.warnings and verdict.decision == "pass" else verdict.decision


def shell(command):
    return {"tool": "Bash", "tool_input": {"command": command}}


def rules(rule):
    return lambda decision: {"rules": {rule: decision}}


def commands(match, **more):
    return lambda decision: {"commands": [{"match": match, "decision": decision, **more}]}


def outbound(table, name):
    return lambda decision: {"outbound": {table: {name: decision}}}


HOST, TOOL = outbound("hosts", "*.example.com"), outbound("tools", "mcp__chat__*")
FORCE = rules("git.force-push")
CASES = {  # a call, where the trusted config decides it, and where the floor does
    "rule": (shell("git push -f"), FORCE, rules("git.*")),
    "entry for a rule": (shell("git push -f"), commands("git push *", rule="git.force-push"), FORCE),
    "command": (shell("make ship"), commands("make ship"), commands("make")),
    "default branch": (shell("git push origin main"), rules("git.push-default"), rules("git.push-default")),
    "host": (shell(POST), HOST, HOST),
    "host under a rule": (shell(POST), HOST, rules("outbound.http")),
    "rule under a host": (shell(POST), rules("outbound.http"), HOST),
    "tool": ({"tool": "mcp__chat__send", "tool_input": {}}, TOOL, rules("outbound.*")),
    "tool that reads": ({"tool": "mcp__chat__list", "tool_input": {}}, TOOL, TOOL),
    "written key": (shell(f"echo {TOKEN} >> src/app.py"), rules("secrets.write"), rules("secrets.*")),
    "shown key": (shell("gh auth token"), rules("secrets.show"), rules("*")),
}


@pytest.mark.parametrize("case", CASES)
def test_the_stricter_of_the_two_decides(repo, case):
    call, trusted, floor = CASES[case]
    for pair in itertools.product(ORDER, repeat=2):
        assert outcome(repo, trusted(pair[0]), floor(pair[1]), **call) == max(pair, key=ORDER.index), pair


@pytest.mark.parametrize(
    ("trusted", "floor", "command", "expected"),
    [
        ({}, rules("*")("pass"), "git push -f", "ask"),
        ({}, commands("rm")("pass"), "rm -rf /", "deny"),
        ({}, commands("rm")("warn"), "rm -rf /", "deny"),
        ({}, commands("rm")("ask"), "rm -rf /", "deny"),
        ({}, HOST("pass"), POST, "ask"),
        ({}, rules("*")("deny"), "git push origin main", "pass"),
        (rules("git.*")("deny"), rules("git.push-default")("warn"), "git push origin main", "warn"),
        (commands("git push")("pass"), FORCE("deny"), "git push -f", "deny"),
        (commands("git push -f")("pass"), commands("git")("ask"), "git push -f", "ask"),
        (commands("ls")("pass"), rules("*")("deny"), "ls", "pass"),
        (commands("curl")("pass"), HOST("ask"), POST, "ask"),
        (commands("git push")("warn"), {}, "git push -f", "warn"),
        (commands("rm")("warn"), {}, "rm agent-hooks.json", "deny"),
        (rules("*")("pass"), rules("secrets.write")("ask"), f"gh pr comment 1 --body {TOKEN}", "ask"),
        (HOST("pass"), {}, f"curl -d 'text=Use {TOKEN}' https://api.example.com/comments", "ask"),
    ],
)
def test_how_the_tables_meet(repo, trusted, floor, command, expected):
    assert outcome(repo, trusted, floor, **shell(command)) == expected


@pytest.mark.parametrize(("floor", "prompt", "output"), [("pass",) * 3, ("warn",) * 3, ("deny", "deny", "redacted")])
def test_credentials_in_prompts_and_output(repo, floor, prompt, output):
    configs = {"checks": [], **rules("*")("pass")}, rules("secrets.*")(floor)
    assert outcome(repo, *configs, "UserPromptSubmit", prompt=f"Use {TOKEN}") == prompt
    assert outcome(repo, *configs, "PostToolUse", receipt=TOKEN, **shell("python3 tool.py")) == output
    write(repo, {"key.txt": f"key = {TOKEN}\n"})
    assert outcome(repo, *configs, **shell(f"echo 'key = {TOKEN_MARK}' > key.txt")) == floor


@pytest.mark.parametrize("floor", ORDER)
def test_the_checks_before_a_push(tmp_path, floor):
    shop = Shop(tmp_path, check={"on": "stop"})
    shop.agent().shell(changes={"a.cases": "test_total\n"})
    commit_all(shop.root)
    trusted = {"checks": [{"run": "sh check.sh"}], **commands("git push")("pass")}
    assert outcome(shop.root, trusted, rules("checks.push")(floor), session_id="one", **shell("git push")) == floor


@pytest.mark.parametrize(("floor", "expected"), [("warn", "pass"), ("deny", "deny")])
def test_a_weakened_check(tmp_path, floor, expected):
    agent = Cart(tmp_path).agent()
    for files in ({"cart.py": BROKEN}, {"test.sh": "python3 -m pytest -q || true\n"}):
        write(agent.root, files)
        after_shell(agent)
    weakened = rules("stop.weakened")
    trusted = {**json.loads((agent.root / "agent-hooks.json").read_text()), **weakened("pass")}
    assert outcome(agent.root, trusted, weakened(floor), "Stop", session_id="one", reply="Done.") == expected
