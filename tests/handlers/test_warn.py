"""`warn`: the call passes, user and agent are told, and it is logged."""

import pytest

from harness import Agent, agent_hooks, configure, log_lines


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_a_warning_passes_tells_and_logs(repo, host):
    configure(repo, rules={"git.force-push": "warn"})
    reply = Agent(repo, host=host).before_shell("git push -f")
    assert reply.decision == "pass"
    assert reply.notice.startswith("[git.force-push] Warning about `git push -f`: it can overwrite")
    assert reply.context.startswith(reply.notice)
    assert [(line["event"], line["rule"]) for line in log_lines(repo)] == [("warn", "git.force-push")]


def test_it_softens_nothing_else_in_the_call(repo):
    configure(repo, rules={"git.force-push": "warn"})
    assert Agent(repo).before_shell("git push -f; npm publish").decision == "ask"
    denied = Agent(repo).before_shell("git push -f; cat .env")
    assert (denied.decision, "Warning" in denied.stdout) == ("deny", False)


def test_explain_shows_it_and_logs_nothing(repo):
    configure(repo, commands=[{"match": "make ship", "decision": "warn", "reason": "CI ships."}])
    shown = agent_hooks("explain", "make ship", cwd=repo).stdout
    assert "warn     [commands.match] Warning about `make ship`: CI ships." in shown
    assert log_lines(repo) == []
