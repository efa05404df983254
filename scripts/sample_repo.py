"""The small repo in which commands are judged, for the tests and the figures. No command is ever executed."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

REPO = Path(__file__).resolve().parent.parent
SHARED = REPO.parent / "shared"
HOME = "/home/dev"
sys.path.insert(0, str(REPO / "hooks"))

from agent_hooks import Event, Registry, Verdict, add_builtin_hooks, combine
from agent_hooks.project.project import Project

CONFIG = {
    "paths": {"protected": ["generated/"], "secret": ["fixtures/sensitive/"]},
    "commands": [{"match": "deploy.py production", "decision": "deny", "reason": "CI deploys."}],
}
_COMMITTED = "README.md src/app.py src/util.py tests/test_app.py docs/guide.md scripts/deploy.py"
_COMMITTED += " generated/api_client.py fixtures/sensitive/customers.json"
_IGNORED = ".env node_modules/pkg/index.js dist/app.js build/app.o .venv/pyvenv.cfg src/__pycache__/app.pyc"


def git(root: Path, *args: str) -> str:
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    no_upkeep = ["-c", "gc.auto=0"]  # it would go on in the background
    return subprocess.run(
        ["git", *identity, *no_upkeep, *args], cwd=root, check=True, capture_output=True, text=True
    ).stdout


def write(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def commit_all(root: Path) -> None:
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", "Save")


def make_repo(root: Path, dirty: bool = False) -> Path:
    """`dirty` adds a modified file, an untracked one and a stash."""
    write(root, dict.fromkeys(f"{_COMMITTED} {_IGNORED}".split(), "x = 1\n"))
    ignored = ".env\nnode_modules/\ndist/\nbuild/\n.venv/\n__pycache__/\n"
    write(root, {".env.example": "x =\n", ".gitignore": ignored, "agent-hooks.json": json.dumps(CONFIG)})
    (root / "client").symlink_to("generated")
    commit_all(root)
    if dirty:
        write(root, {"src/util.py": "x = 2\n"})
        git(root, "stash", "-q")
        write(root, {"src/app.py": "x = 3\n", "notes/ideas.md": "An idea.\n"})
    return root.resolve()


def judge(root: Path, tool_input: object, tool: str = "Bash", **fields: Any) -> Verdict:
    """The guards' verdict. A string is a shell command."""
    arguments = {"command": tool_input} if isinstance(tool_input, str) and tool == "Bash" else tool_input
    event = Event("PreToolUse", project=Project(root), tool=tool, tool_input=arguments, **fields)
    verdict = combine(add_builtin_hooks(Registry(), "command_policy").trigger("PreToolUse", event))
    if verdict.rule == "hook.fault":  # it is a deny too, and must not be counted as a right one
        raise RuntimeError(f"{verdict.reason} It was given {tool_input!r:.300}")
    return verdict


def rows(name: str) -> list[dict[str, Any]]:
    with open(SHARED / name, encoding="utf-8") as file:
        return [json.loads(line) for line in file]
