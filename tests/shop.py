"""A tiny project whose one check fails a test for each line in its `*.cases` files."""

import json
import shlex
import time

from sample_repo import commit_all, write

from harness import Agent, configure

CHECK = """\
echo "$PWD" >> {runs}
[ ! -f extra.sh ] || . ./extra.sh
! cat -- *.cases | grep . | sed 's/.*/FAILED test_cart.py::& - wrong total/' | grep .
"""


class Shop:
    def __init__(self, folder, name="shop", files=None, git=True, check=None, **config):
        self.root, self.scratch = folder.resolve() / name, folder
        self._runs = folder / "runs"
        script = CHECK.format(runs=shlex.quote(str(self._runs)))
        write(self.root, {"check.sh": script, "a.cases": "", "b.cases": "", ".gitignore": ".env\n", **(files or {})})
        configure(self.root, checks=[{"name": "tests", "run": "sh check.sh", "on": "edit", **(check or {})}], **config)
        if git:
            commit_all(self.root)

    def agent(self, session="one"):
        return Agent(self.root, session).begin()

    def edit(self, files):
        write(self.root, files)

    @property
    def runs(self):
        """The folders that the check has run in."""
        return self._runs.read_text(encoding="utf-8").splitlines() if self._runs.exists() else []

    @property
    def latest(self):
        return json.loads((self.root / ".hook-state/last_quality_gate.json").read_text())

    def state_files(self):
        return sorted(path for path in (self.root / ".hook-state").rglob("*") if path.is_file())


def after_shell(agent):
    """The quality gate alone, for changes that the test has made itself."""
    return agent.send("quality_gate", "PostToolUse", tool_name="Bash", tool_input={"command": "python3 tool.py"})


def blocked_for(reply):
    """The headline of a block."""
    assert reply.decision == "block", reply
    return reply.reason.splitlines()[0]


def wait_for(condition):
    give_up = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
