"""After a command that can change nothing, the gate neither asks git nor reads the command again."""

import pytest
from sample_repo import write

from agent_hooks import Event
from agent_hooks.analysis.only_reading import only_reads
from agent_hooks.project.project import Project
from agent_hooks.project.state.turn import HISTORY_IS_BEHIND
from harness import Agent, configure, modules_loaded
from sample_keys import TOKEN

READS = """
ls -la && cat README.md | head -5
cd src; grep -rn TODO . 2>/dev/null | sort | uniq -c
git --no-pager -C src log --oneline -5 && git diff HEAD~1 -- "$(pwd)"
sed -n 10,20p a.py; nl -ba a.py | sed -n '/def a/,/def b/p'
find . -name '*.py' | xargs wc -l
gh pr view 7 --json body | jq .body
for f in a b; do echo "$f"; done
"""
MAY_CHANGE = """
cat a > b
echo x | tee a
sort -o a a
uniq a b
sed -i s/a/b/ a
sed -n 'w out' a
sed -n 1p -i a
find . -name nothing-here -delete
find . -exec ./fix {} +
ls | xargs ./fix
rg --pre ./decode x
git checkout main
git diff --output=a.patch
git -c core.pager=./fix log
git $ACTION
gh pr checkout 7
gofmt -w .
./ls
echo "$(make)"
cat <(./build)
cat script | sh
python3 -c 'print(1)'
ls; (
"""


@pytest.mark.parametrize("command", [*READS.strip().splitlines(), *MAY_CHANGE.strip().splitlines()])
def test_which_commands_only_read(clean, command):
    effects = Event("PreToolUse", project=Project(clean), tool="Bash", tool_input={"command": command}).effects
    assert only_reads(effects) == (command in READS.splitlines())


@pytest.fixture
def agent(repo):
    configure(repo, checks=[{"run": "! grep broken src/app.py", "on": "edit"}])
    return Agent(repo).begin()


def test_the_gate_after_it_loads_no_git_and_no_parser_and_still_redacts(agent):
    agent.before_shell("ls")
    call = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
    payload = agent.payload("PostToolUse", **call, tool_response={"stdout": "a.py"})
    loaded = modules_loaded(agent.root, "quality_gate", payload)
    assert "agent_hooks.handlers.redaction" in loaded
    assert not loaded & {"agent_hooks.support.git", "agent_hooks.analysis.bash", "agent_hooks.history"}
    shown = agent.send("quality_gate", "PostToolUse", **call, tool_response={"stdout": TOKEN, "stderr": ""})
    assert "updatedToolOutput" in shown.stdout and TOKEN not in shown.stdout


def test_what_changes_during_it_is_still_checked_at_the_stop(agent):
    assert agent.shell("ls", changes={"src/app.py": "broken\n"}).silent
    assert agent.stop().decision == "block"


def test_it_looks_all_the_same_while_another_command_runs_on(agent):
    background = {"tool_name": "Bash", "tool_input": {"command": "./watch", "run_in_background": True}}
    agent.send("command_policy", "PreToolUse", **background)
    assert "[checks]" in agent.shell("ls", changes={"src/app.py": "broken\n"}).context


def test_it_looks_all_the_same_while_history_is_behind_and_then_no_more(agent, repo):
    agent.shell("ls")
    Project(repo).state.session("one").turn.mark(HISTORY_IS_BEHIND)
    assert "[checks]" in agent.shell("ls", changes={"src/app.py": "broken\n"}).context
    assert agent.shell("ls", changes={"src/app.py": "mended\n"}).silent


def test_a_plugin_still_hears_of_it(repo):
    handler = "lambda event: Verdict(context='Heard.')"
    plugin = f"from agent_hooks import Verdict\ndef register(hooks): hooks.register('PostToolUse', {handler})\n"
    write(repo, {"plugin.py": plugin})
    configure(repo, plugins=["plugin.py"])
    assert Agent(repo).begin().shell("ls").context == "Heard."
