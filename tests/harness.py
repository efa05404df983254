"""Runs the real scripts and the real command as separate processes, in temporary repos."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from sample_repo import REPO, SHARED, write

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the data sets in ../shared are absent")
PWSH_IS_REQUIRED = os.environ.get("AGENT_HOOKS_REQUIRE_PWSH") == "1"  # read now: inside a test it is unset

# A hook that fails mostly lets the agent go on, which reads just like a pass.
NOT_STARTED = r"agent-hooks (?:is off|is missing|could not start).*|(?:no|cannot run) \.agent-hooks.*"
FAULT = re.compile(rf"\[hook\.fault\].*|{NOT_STARTED}|[Cc]hanges are not (?:checked|kept).*")
expected_faults = []  # conftest.py fills it from the test's `faults` marker


def find_pwsh():
    if not (pwsh := shutil.which("pwsh")):
        reason = "PowerShell is not on PATH; conda-forge has it as `powershell`."
        if PWSH_IS_REQUIRED:
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)
    return pwsh


def refuse_unexpected_faults(text):
    for fault in FAULT.findall(text):
        assert any(cause in fault for cause in expected_faults), f"the hook failed: {fault}"


class Reply:
    """What a hook process answered, read as Claude Code's dialect."""

    def __init__(self, done):
        self.code = done.returncode
        self.stdout, self.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in self.stderr, self.stderr
        refuse_unexpected_faults(f"{self.stdout}\n{self.stderr}")
        self.lines = [json.loads(line) for line in self.stdout.splitlines()]
        self.json = self.lines[-1] if self.lines else {}
        specific = self.json.get("hookSpecificOutput", {})
        self.decision = specific.get("permissionDecision") or self.json.get("decision") or "pass"
        self.reason = specific.get("permissionDecisionReason") or self.json.get("reason", "")
        self.context = specific.get("additionalContext", "")
        self.notice = self.json.get("systemMessage", "")

    @property
    def silent(self):
        return (self.code, self.stdout, self.stderr) == (0, "", "")

    def __repr__(self):
        return f"Reply({self.code}, {self.stdout!r}, {self.stderr!r})"


def run_process(argv, payload, cwd, env=None):
    stdin = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    done = subprocess.run(
        argv, input=stdin, capture_output=True, cwd=cwd, env={**os.environ, **(env or {})}, timeout=90
    )
    return Reply(done)


def script_argv(script, host=None, folder=REPO / "hooks", install=None):
    flags = [*(["--host", host] if host else []), *(["--install", install] if install else [])]
    return [sys.executable, "-SE", str(folder / f"{script}.py"), *flags]


def hook(root, script, payload, host=None, env=None):
    return run_process(script_argv(script, host), payload, root, env)


def modules_loaded(root, script, payload, host="claude-code"):
    """By the time that the hook has answered."""
    program = f"""
import os, sys
sys.path.insert(0, {str(REPO / "hooks")!r})
leave = os._exit
os._exit = lambda code: (os.write(2, " ".join(["", *sys.modules]).encode()), leave(code))
import common
common.run({script!r})
"""
    return set(run_process([sys.executable, "-SE", "-c", program, "--host", host], payload, root).stderr.split())


def agent_hooks(*args, cwd=None, env=None, program=REPO / "scripts/agent-hooks"):
    argv = [sys.executable, str(program), *map(str, args)]
    done = subprocess.run(argv, capture_output=True, encoding="utf-8", cwd=cwd, env={**os.environ, **(env or {})})
    assert "Traceback" not in done.stderr, done.stderr
    return done


def configure(root, **config):
    write(root, {"agent-hooks.json": json.dumps(config)})


def log_lines(root, name="hook-audit.log", folder=".hook-state"):
    path = root / folder / name
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


class Agent:
    """Sends one session's events in the order that a host does."""

    def __init__(self, root, session="one", host="claude-code", hooks=REPO / "hooks", install=None, **fields):
        """`fields` go into every payload."""
        self.root, self.cwd, self.session, self.host = root, root, session, host
        self.hooks, self.install, self.fields = hooks, install, fields

    def payload(self, event, **fields):
        return {"session_id": self.session, "cwd": str(self.cwd), "hook_event_name": event, **self.fields, **fields}

    def send(self, script, event, **fields):
        env = {"CLAUDE_PROJECT_DIR": str(self.root)}
        argv = script_argv(script, self.host, self.hooks, self.install)
        return run_process(argv, self.payload(event, **fields), self.root, env)

    def start(self, source="startup"):
        return self.send("session_context", "SessionStart", source=source)

    def prompt(self, text="Make the change"):
        return self.send("prompt_router", "UserPromptSubmit", prompt=text)

    def begin(self, text="Make the change"):
        self.start()
        self.prompt(text)
        return self

    def before_shell(self, command):
        """Only judges the command."""
        return self.send("command_policy", "PreToolUse", tool_name="Bash", tool_input={"command": command})

    def shell(self, command="python3 tool.py", changes=None):
        """The command is not executed: `changes` are the files that it is taken to write."""
        assert self.before_shell(command).decision == "pass"
        write(self.cwd, changes or {})
        return self.send("quality_gate", "PostToolUse", tool_name="Bash", tool_input={"command": command})

    def write(self, name, text):
        call = {"tool_name": "Write", "tool_input": {"file_path": str(self.cwd / name), "content": text}}
        assert self.send("path_guard", "PreToolUse", **call).decision == "pass"
        write(self.cwd, {name: text})
        return self.send("quality_gate", "PostToolUse", **call)

    def read(self, name):
        return self.send("path_guard", "PreToolUse", tool_name="Read", tool_input={"file_path": str(self.cwd / name)})

    def stop(self, reply="Done.", **fields):
        return self.send("stop_gate", "Stop", last_assistant_message=reply, **fields)

    def end(self):
        return self.send("session_audit", "SessionEnd", reason="other")
