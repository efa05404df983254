"""Runs an agent CLI against the scripted model, with a throwaway home and a scrubbed environment."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

from sample_repo import REPO, commit_all

from harness import log_lines, refuse_unexpected_faults
from scripted_model import ScriptedModel

INSTALLED = Path(__file__).resolve().parent / "node_modules" / ".bin"
PLUGIN_ID = "agent-hooks@agent-hooks"


def on_loopback(url):
    """The scripted model's server stands in as a proxy, and refuses all that is meant for another host."""
    proxies = {"https_proxy": url, "http_proxy": url, "no_proxy": "127.0.0.1"}
    return {**proxies, **{name.upper(): value for name, value in proxies.items()}}


def lay_out_checkout(folder):
    """What a clone of the working tree would hold, as far as an install needs it."""
    for name in (".claude-plugin", ".codex-plugin", "adapters", "bin", "hooks", "scripts"):
        shutil.copytree(REPO / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    commit_all(folder)
    return folder


class Run:
    """What came of one typed prompt, as one agent saw it."""

    def __init__(self, script, output, returncode, subagents=()):
        self._heard = script.heard
        self.told = "\n".join(script.heard)
        self.played = len(script.heard)
        self.subagents = [Run(subagent, output, returncode) for subagent in subagents]
        self.sent = ""  # all that reached the model's server, the host's own errands included
        self.output = output
        self.returncode = returncode

    def told_before(self, step):
        """The new text that the model was given just before it played this step."""
        if not -self.played <= step < self.played:
            raise AssertionError(f"Step {step} was never reached ({self.played} played). CLI output:\n{self.output}")
        return self._heard[step]


class Cli:
    """A host sets `name`, `program` and `api`, and implements `prepare` and `call`."""

    timeout = 120
    quiet = {}  # Environment that keeps it from calling home.
    plugin_verb = None  # Of its command that installs a plugin.

    def __init__(self, scratch, cache):
        self.home, tools, temp = scratch / "home", scratch / "bin", scratch / "tmp"
        self.tools, self.log, self.checkout = tools, scratch / "output.log", scratch / "checkout"
        for folder in (self.home, tools, temp):
            folder.mkdir()
        # Links, because the folders that hold these may also hold the developer's own agent CLIs.
        for name, target in {"node": shutil.which("node"), "git": shutil.which("git")}.items():
            (tools / name).symlink_to(target)
        (tools / "python3").symlink_to(os.path.realpath(sys.executable))
        self.env = {
            "PATH": f"{tools}:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(temp),
            "XDG_CACHE_HOME": str(cache),
            "LANG": "C.UTF-8",
            "NO_COLOR": "1",
            **self.quiet,
        }
        self.options = []  # More arguments for the CLI.
        self._cwd = None

    @classmethod
    def installed(cls):
        return (INSTALLED / cls.program).exists() and shutil.which("node") is not None

    def install(self, kind, source=None):
        """For every repo: `kind` is "user" or "plugin". `source` is a plugin's path or URL.

        The `bare_demo` fixture has no copy of its own, and `demo` has one.
        """
        if kind == "user":
            self.agent_hooks("init", "--user", "--host", self.name)
        else:
            self.command("plugin", "marketplace", "add", source or lay_out_checkout(self.checkout))
            self.command("plugin", self.plugin_verb, PLUGIN_ID)

    def agent_hooks(self, *arguments, cwd=None, check=True):
        """Runs our command as this CLI's user."""
        return self._as_its_user([sys.executable, REPO / "scripts/agent-hooks", *arguments], cwd, check, {})

    def command(self, *arguments):
        """Runs one of the CLI's own subcommands."""
        with self._model(None, []) as model:
            return self._as_its_user([INSTALLED / self.program, *arguments], None, True, on_loopback(model.url))

    def _as_its_user(self, command, cwd, check, env):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8", "timeout": self.timeout}
        done = subprocess.run(command, cwd=cwd or self.home, env={**env, **self.env}, **options)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def run(self, repo, prompt, steps, cwd=None):
        """Starts a session in `cwd` (absolute or relative to `repo`; by default `repo`)."""
        self._cwd = Path(repo, cwd or "")
        return self._drive(Path(repo), prompt, steps, resume=False)

    def resume(self, repo, prompt, steps):
        """Types another prompt into the session of the last `run`."""
        assert self._cwd, "resume() needs an earlier run()"
        return self._drive(Path(repo), prompt, steps, resume=True)

    def prepare(self, repo, url, prompt, resume):
        """Writes the host's user settings; returns its arguments and its extra environment."""
        raise NotImplementedError

    def call(self, step, repo, cwd):
        """The tool call that carries out a step."""
        raise NotImplementedError

    def wait(self, receipt):
        """The tool call that waits for a subagent, where the one that started it has not."""

    def write_setting(self, relative_path, text):
        path = self.home / relative_path
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def _model(self, repo, steps):
        return ScriptedModel(self.api, steps, lambda step: self.call(step, repo, self._cwd), self.wait)

    def ask_server(self, repo, arguments, messages):
        """Sends JSON-RPC lines to the CLI in a server mode, and returns the result of the last."""
        with self._model(repo, []) as model:
            _, env = self.prepare(repo, model.url, "", False)
            with subprocess.Popen(
                [INSTALLED / self.program, *arguments],
                cwd=repo,
                env={**env, **self.env},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                start_new_session=True,
            ) as process:
                watchdog = threading.Timer(self.timeout, os.killpg, (process.pid, signal.SIGKILL))
                watchdog.start()
                try:
                    print(*map(json.dumps, messages), sep="\n", file=process.stdin, flush=True)
                    replies = map(json.loads, process.stdout)
                    reply = next((reply for reply in replies if reply.get("id") == messages[-1]["id"]), {})
                finally:
                    process.communicate()  # It exits at the end of its input.
                    watchdog.cancel()
        assert "result" in reply, f"{self.name} gave no result: {reply}"
        return reply["result"]

    def _drive(self, repo, prompt, steps, resume):
        with self._model(repo, steps) as model:
            arguments, env = self.prepare(repo, model.url, prompt, resume)
            output, returncode = self._execute([INSTALLED / self.program, *arguments], {**env, **self.env})
        run = Run(model.main, output, returncode, model.subagents.values())
        run.sent = "\n".join(model.requests)
        self._refuse_faults(repo, run)
        return run

    def _refuse_faults(self, repo, run):
        """A hook that fails mostly lets the agent go on, which reads just like a pass."""
        texts = [run.output, run.told, *(subagent.told for subagent in run.subagents)]
        for log in {log for folder in (repo, self._cwd, self.home) for log in folder.rglob("hook-audit.log")}:
            faults = [line for line in log_lines(log.parent, folder="") if line["event"] == "fault"]
            texts += [f"[hook.fault] in the audit log: {fault}" for fault in faults]
        # Some hosts quote a hook's command line, and ours ends in a notice.
        refuse_unexpected_faults(re.sub(r"\|\| ?echo '[^']*'", "", "\n".join(texts)))

    def _execute(self, command, env):
        # A file, not a pipe: a child that outlives the CLI would keep a pipe open.
        self.log.unlink(missing_ok=True)
        with self.log.open("ab") as sink:
            process = subprocess.Popen(
                command,
                cwd=self._cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=sink,
                start_new_session=True,
            )
        try:
            process.wait(self.timeout)
        except subprocess.TimeoutExpired:
            pass
        finally:
            stuck = process.poll() is None
            if stuck:
                os.killpg(process.pid, signal.SIGKILL)  # The npm launchers start the real program as a child.
                process.wait()
        output = self.log.read_text(encoding="utf-8", errors="replace")
        assert not stuck, f"{self.name} still ran after {self.timeout} s. Its output:\n{output}"
        return output, process.returncode
