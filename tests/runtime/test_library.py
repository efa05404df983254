"""The registry, plugins, and scripts built on common.py."""

import re
import subprocess
import sys

import pytest
from sample_repo import REPO, write

from agent_hooks import Event, Registry, Verdict, add_builtin_hooks, combine, dispatch
from harness import Agent, agent_hooks, configure, log_lines, run_process


def documented(name):
    return re.search(rf"```python\n(# {name}\n.*?)```", (REPO / "docs/library.md").read_text(), re.DOTALL)[1]


def failing(times):
    attempts = iter(range(times, -1, -1))
    return lambda *_: 1 / 0 if next(attempts) else "worked"


def test_handlers_run_in_order_also_after_a_deny():
    registry, deny = Registry(), Verdict.deny("No.")
    assert registry.trigger("PreToolUse", 1, 2) == []
    registry.register("PreToolUse", lambda a, b: deny)

    @registry.register("PreToolUse")
    def add(a, b):
        return a + b

    assert registry.trigger("PreToolUse", 1, 2) == [deny, 3] == [deny, add(1, 2)]
    assert Registry().trigger("PreToolUse", 1, 2) == []
    registry.reset()
    assert registry.trigger("PreToolUse", 1, 2) == []


def test_mistakes_are_refused_when_registering():
    with pytest.raises(ValueError, match="the events are SessionStart"):
        Registry().register("PreTool", print)
    with pytest.raises(ValueError, match="on_error"):
        Registry().register("Stop", print, on_error="ignore")

    async def never_awaited(event): ...

    with pytest.raises(TypeError, match="async"):
        Registry().register("Stop", never_awaited)


def test_combine():
    ask, note = Verdict.ask("Sure?"), Verdict(context="A note.")
    assert combine([None, "a logger's result", note]).decision == "pass"
    assert combine([note, ask]).decision == "ask"
    verdict = combine([ask, Verdict.deny("First."), Verdict.deny("Second."), note])
    assert (verdict.decision, verdict.reason, verdict.context) == ("deny", "First.", "A note.")


@pytest.mark.parametrize(
    ("event", "policy", "decision"),
    [
        ("PreToolUse", {}, "deny"),
        ("Stop", {}, "pass"),
        ("PreToolUse", {"on_error": "allow"}, "pass"),
        ("UserPromptSubmit", {"on_error": "deny"}, "deny"),
        ("PreToolUse", {"retries": 2}, "deny"),
    ],
)
def test_a_handler_that_raises_never_stops_the_others(event, policy, decision):
    registry, errors = Registry(), []
    registry.register(event, failing(3), **policy)
    registry.register(event, lambda: "next")
    registry.register("Error", lambda report: errors.append(report.error))
    first, second = registry.trigger(event)
    assert (first.decision, second) == (decision, "next")
    assert "ZeroDivisionError" in first.reason + first.notice
    assert errors == ["ZeroDivisionError: division by zero"]


@pytest.mark.parametrize("policy", [{"retries": 2}, {"on_error": "retry"}])
def test_retries(policy):
    registry = Registry()
    registry.register("PreToolUse", failing(2), **policy)
    assert registry.trigger("PreToolUse") == ["worked"]


def test_dispatch_judges_with_the_built_in_hooks_and_logs(repo):
    event = Event("PreToolUse", cwd=repo / "src", tool="Read", tool_input={"file_path": "../.env"})
    assert dispatch(add_builtin_hooks(Registry()), event).rule == "paths.secret"
    assert [line["rule"] for line in log_lines(repo)] == ["paths.secret"]


def test_an_effect_says_where_it_comes_from_and_how_much_is_known(repo):
    command = 'cd docs/api && rm ../a.md; [ -f x ] && rm "b $NAME"'
    event = Event("PreToolUse", cwd=repo, tool="Bash", tool_input={"command": command})
    sure, unsure = [effect for effect in event.effects if effect.kind == "delete"]
    assert (sure.target, sure.resolved, sure.certain) == (f"{repo}/docs/a.md", True, True)
    assert (unsure.resolved, unsure.certain, unsure.origin.source) == (False, False, 'rm "b $NAME"')


def with_plugin(repo, event, body, host="claude-code", **config):
    source = f"from agent_hooks import Verdict\ndef register(r):\n    r.register({event!r}, lambda event: {body})\n"
    (repo / "plugin.py").write_bytes(("\ufeff" + source.replace("\n", "\r\n")).encode())
    configure(repo, plugins=["plugin.py"], **config)
    return Agent(repo, host=host)


def test_the_documented_plugin(repo):
    write(repo, {"policy/team_rules.py": documented("policy/team_rules.py")})
    configure(repo, plugins=["policy/team_rules.py"])
    agent = Agent(repo)
    assert agent.before_shell("git mv db/migrations/1.sql x").reason.startswith("[team.migrations]")
    assert agent.before_shell("rm -rf db/migrations").reason.startswith("[team.migrations]")
    move = "*** Begin Patch\n*** Update File: db/migrations/1.sql\n*** Move to: x.sql\n*** End Patch"
    patched = agent.send("path_guard", "PreToolUse", tool_name="apply_patch", tool_input={"command": move})
    assert patched.reason.startswith("[team.migrations]")
    assert agent.before_shell("touch db/migrations/2.sql").silent
    assert agent.before_shell("cd migrations && rm ../src/app.py").silent
    assert agent.before_shell("rm policy/team_rules.py").reason.startswith("[paths.hooks]")
    assert "team.migrations" in agent_hooks("explain", "rm db/migrations/1.sql", cwd=repo).stdout


def test_the_documented_script(repo):
    agent_hooks("init", repo, "--host", "codex")
    write(repo, {".agent-hooks/no_big_files.py": documented(".agent-hooks/no_big_files.py")})

    def run(*flags, **tool_input):
        return run_process([sys.executable, ".agent-hooks/no_big_files.py", *flags], {"tool_input": tool_input}, repo)

    assert run(file_path="a.txt", content="small").silent
    assert (run(file_path="../a.txt").code, run(file_path="../a.txt").stderr) == (2, f"[custom] Stay inside {repo}.\n")
    assert run("--host", "cursor", file_path="a.txt", content="x" * 100_001).json["permission"] == "deny"
    assert run("--host", "cursor", file_path="a.txt", content="small").json == {"permission": "allow"}


def test_the_documented_library_example(repo):
    code = f"import sys; sys.path.insert(0, {str(REPO / 'hooks')!r})\n{documented('example.py')}"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=repo) == b"saw Bash\ndeny paths.secret\n"


def test_rewritten_input_is_judged_again(repo):
    agent = with_plugin(repo, "PreToolUse", "Verdict(new_input={'command': event.tool.command + '-with-lease'})")
    specific = {"hookEventName": "PreToolUse", "updatedInput": {"command": "git push --force-with-lease"}}
    assert agent.before_shell("git push --force").json == {"hookSpecificOutput": specific}
    agent = with_plugin(repo, "PreToolUse", "Verdict(new_input={'command': 'cat .env'})")
    assert agent.before_shell("ls").reason.startswith("[paths.secret]")


def test_a_rewrite_is_merged_over_the_input_and_never_lifts_a_deny(repo):
    agent = with_plugin(repo, "PreToolUse", "Verdict(new_input={'command': 'touch x'})")
    assert agent.before_shell("cat .env").reason.startswith("[paths.secret]")
    call = {"tool_name": "Bash", "tool_input": {"command": "ls", "workdir": "generated"}}
    assert agent.send("command_policy", "PreToolUse", **call).reason.startswith("[paths.protected]")


def test_a_rewrite_in_place_keeps_its_context(repo):
    body = (
        "'x' in event.tool_input or event.tool_input.update(x=1) or Verdict(new_input=event.tool_input, context='Hi')"
    )
    reply = with_plugin(repo, "PreToolUse", body).before_shell("ls")
    assert (reply.json["hookSpecificOutput"]["updatedInput"], reply.context) == ({"command": "ls", "x": 1}, "Hi")


def test_a_plugins_text_is_masked(repo):
    agent = with_plugin(repo, "PreToolUse", "Verdict.deny(event.tool.command)")
    assert agent.before_shell("TOKEN=fake123 ls").reason == "[custom] TOKEN=*** ls"


def test_a_plugin_cannot_hold_a_stop_that_the_user_aborted(repo):
    agent = with_plugin(repo, "Stop", "Verdict.deny('Go on.')", "cursor")
    assert agent.send("stop_gate", "stop", status="completed").json == {"followup_message": "[custom] Go on."}
    assert agent.send("stop_gate", "stop", status="aborted").json == {}


def test_a_host_that_cannot_rewrite_is_told_the_new_input(repo):
    agent = with_plugin(repo, "PreToolUse", "Verdict(new_input={'command': 'ls -a'})", "codex")
    reply = agent.before_shell("ls")
    assert (reply.decision, "ls -a" in reply.reason, "allow" in reply.stdout) == ("deny", True, False)
    assert agent.before_shell("ls -a").silent


def test_what_a_plugin_prints_does_not_spoil_the_reply(repo):
    reply = with_plugin(repo, "PreToolUse", "print('chatter')").before_shell("cat .env")
    assert (reply.decision, reply.stderr) == ("deny", "chatter\n")


def test_a_plugins_deny_after_a_tool_becomes_context(repo):
    reply = with_plugin(repo, "PostToolUse", "Verdict.deny(event.receipt)").send(
        "quality_gate", "PostToolUse", tool_name="Bash", tool_input={"command": "ls"}, tool_response={"stdout": "Hi"}
    )
    assert (reply.decision, reply.context) == ("pass", "[custom] Hi")


def test_a_failed_tool_is_an_error_event(repo):
    agent = with_plugin(repo, "Error", "Verdict(context=event.error)")
    call = {"tool_name": "Bash", "tool_input": {"command": "false"}, "error": "Exit code 1"}
    specific = {"hookEventName": "PostToolUseFailure", "additionalContext": "Exit code 1"}
    assert agent.send("quality_gate", "PostToolUseFailure", **call).json == {"hookSpecificOutput": specific}


@pytest.mark.parametrize(
    "body", ["1 / 0", "exit(", "__import__('sys').exit(0)", "Verdict(context=['a'])", "{'decision': 'deny'}"]
)
@pytest.mark.faults("ZeroDivisionError", "did not load", "SystemExit", "must be strings", "returned a dict")
def test_a_faulty_plugin_follows_on_error_and_leaves_the_guard_working(repo, body):
    assert with_plugin(repo, "PreToolUse", body).before_shell("ls").reason.startswith("[hook.fault]")
    agent = with_plugin(repo, "PreToolUse", body, on_error={"command_policy": "allow"})
    assert agent.before_shell("ls").decision == "pass"
    assert agent.before_shell("cat .env").reason.startswith("[paths.secret]")


@pytest.mark.parametrize(
    ("script", "last_line"), [("scripts/demo.py", "All nine steps"), ("demo/agent_loop.py", "score: 50%")]
)
def test_the_demos(script, last_line):
    output = subprocess.check_output([sys.executable, REPO / script], text=True)
    assert "[stop.checks]" in output
    assert output.splitlines()[-1].startswith(last_line)


def test_resetting_the_demo_never_deletes_another_folder(tmp_path):
    reset = ["bash", REPO / "scripts/reset-demo.sh"]
    for _ in range(2):
        subprocess.run([*reset, tmp_path / "demo"], check=True, capture_output=True)
    assert subprocess.run([*reset, tmp_path], capture_output=True).returncode == 1
    assert (tmp_path / "demo/.agent-hooks").is_dir()
