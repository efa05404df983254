"""A project with work that git lacks, and an agent whose calls are played by Python functions."""

import json
import os
import re
import shlex
import shutil
import stat
import subprocess
from pathlib import Path

from sample_repo import commit_all, write

from harness import Agent, agent_hooks, configure


def prose(topic, lines=40):
    return "".join(f"{topic} {number}: {topic[::-1]} of the {topic}{number * 7}\n" for number in range(lines))


COMMITTED = {"src/app.py": prose("app"), "src/util.py": prose("util"), ".gitignore": ".env\ndata/\ndist/\n*.log\n"}
UNCOMMITTED = {
    "src/app.py": prose("app") + prose("feature", 20),
    "notes/ideas.md": prose("idea"),
    "data/rows.csv": prose("row"),
    ".env": "GREETING=made-up-for-the-tests\n",
}


class Studio:
    def __init__(self, folder, git=True, **config):
        self.root = folder.resolve() / "my café"
        write(self.root, COMMITTED)
        configure(self.root, **{"checks": [], **config})
        if git:
            commit_all(self.root)
        write(self.root, UNCOMMITTED)

    def agent(self, session="one", prompt="Tidy up", **fields):
        return Agent(self.root, session, **fields).begin(prompt)

    def edit(self, files):
        write(self.root, files)

    def text(self, name):
        return (self.root / name).read_text()

    def remove(self, *names):
        for name in names:
            path = self.root / name
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def command(self, *args, code=0):
        done = agent_hooks(*args, cwd=self.root)
        assert code in (done.returncode, None), done.stdout + done.stderr
        return done.stdout + done.stderr

    def undo(self, *args, code=0):
        return json.loads(self.command("undo", "--json", *args, code=code))

    def points(self, *args):
        return json.loads(self.command("history", "--json", *args))["points"]

    def run_offered(self, text):
        """The command that a message ends a line with, as a user would paste it."""
        line = re.search(r": (python3 .*)", text)[1]
        done = subprocess.run(shlex.split(line), cwd=self.root if self.root.exists() else "/", capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def files(self):
        return files_in(self.root)


def call(agent, action, command="make tidy"):
    """The command is not executed: `action` is what it is taken to do."""
    before = agent.before_shell(command)
    assert before.decision == "pass", before
    action()
    return agent.send("quality_gate", "PostToolUse", tool_name="Bash", tool_input={"command": command})


def files_in(root):
    """The mode and the content of each file and link."""
    found = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name not in (".git", ".hook-state")]
        for path in (Path(folder, name) for name in names + subfolders):
            if path.is_symlink():
                found[str(path.relative_to(root))] = "link", os.readlink(path)
            elif path.is_file():
                found[str(path.relative_to(root))] = oct(stat.S_IMODE(path.stat().st_mode)), path.read_bytes()
    return found


def store():
    (folder,) = Path.home().glob(".local/state/agent-hooks/history/*")
    return folder


def store_bytes():
    return sum(path.stat().st_size for path in store().rglob("*") if path.is_file())


def paths(rows):
    return sorted(row["path"] for row in rows)
