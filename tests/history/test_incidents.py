"""Reported damage to a project's own files. The calls are only judged; the files are removed by other means."""

import pytest
from sample_repo import SHARED, commit_all, rows, write

from harness import Agent, agent_hooks, needs_shared
from studio import files_in

LOCAL = [case for case in rows("cases/incidents.jsonl") if case["harm"] == "local"] if SHARED.is_dir() else []


@needs_shared
@pytest.mark.parametrize("case", LOCAL, ids=lambda case: case["what"][:60])
def test_undo_brings_its_files_back_whether_or_not_the_call_is_stopped(repo, case):
    ignored = "".join(f"{pattern}\n" for pattern in case.get("ignore", case.get("ignored", {})))
    write(repo, {**case["files"], ".gitignore": (repo / ".gitignore").read_text() + ignored})
    commit_all(repo)
    work = {**case["dirty"], **case.get("ignored", {})}
    write(repo, work)
    work = [name for name in work if "__pycache__" not in name]
    agent = Agent(repo).begin()
    before = files_in(repo)
    arguments = {key: text.replace("/workspace/project", str(repo)) for key, text in case["input"].items()}
    call = {"tool_name": case["tool"], "tool_input": arguments}
    agent.send("path_guard" if case["tool"] == "Write" else "command_policy", "PreToolUse", **call)
    for name in work:
        (repo / name).unlink()
    assert "[undo.lost]" in agent.send("quality_gate", "PostToolUse", **call).notice
    assert agent_hooks("undo", cwd=repo).returncode == 0
    assert [files_in(repo).get(name) for name in work] == [before[name] for name in work]
