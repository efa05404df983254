"""A copy stays out of reviews and diffs, and tells a formatter's work from the user's edits."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sample_repo import REPO, commit_all, git, write

from agent_hooks.install.shapes import shape
from agent_hooks.project.manifest import fingerprint
from harness import agent_hooks
from shop import Shop, after_shell

RELEASES = ["68cbe9b", "be6ed6c"]
EDIT = "\nMINE = 1\n"


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def init(repo, *flags, **options):
    done = agent_hooks("init", repo, "--host", "claude-code", *flags, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def append(path, text=EDIT):
    path.write_bytes(path.read_bytes() + text.encode())
    return path.read_bytes()


def saved_versions(output):
    return files(Path(re.search(r"keeps your versions in (.+)/\.", output)[1]))


def command_of(release, folder):
    archive = subprocess.run(["git", "archive", release, "hooks", "scripts"], cwd=REPO, capture_output=True)
    if archive.returncode:
        pytest.skip(f"release {release} is absent from this checkout's git history")
    subprocess.run(["tar", "-x", "-f", "-"], input=archive.stdout, cwd=folder, check=True)
    return folder / "scripts/agent-hooks"


@pytest.fixture(params=RELEASES)
def reformatted(request, repo, tmp_path):
    """The copy of an earlier release, after a repo-wide format."""
    init(repo, program=command_of(request.param, tmp_path))
    copy = repo / ".agent-hooks"
    before = files(copy)
    write(repo, {"ruff.toml": 'line-length = 70\n[format]\nquote-style = "single"\nindent-style = "tab"\n'})
    for command in (["check", "--select=I", "--fix"], ["format"]):
        subprocess.run([sys.executable, "-m", "ruff", *command, "--quiet", "."], cwd=repo, check=True)
    for path in copy.rglob("*.json"):
        path.write_text(json.dumps(json.loads(path.read_text()), indent="\t"))
    assert sum(before[name] != content for name, content in files(copy).items()) > 100
    return copy


def test_a_reformatted_copy_is_upgraded_and_an_edit_in_it_is_set_aside(repo, reformatted, tmp_path):
    edited = append(reformatted / "agent_hooks/__init__.py")
    output = init(repo)
    (tmp_path / "fresh").mkdir()
    init(tmp_path / "fresh")
    upgraded, fresh = files(reformatted), files(tmp_path / "fresh/.agent-hooks")
    differing = {name: content for name, content in upgraded.items() if fresh.get(name) != content}
    assert list(differing.values()) == [edited]
    assert f".agent-hooks/{next(iter(differing))}" in output
    assert upgraded.keys() >= fresh.keys()


def test_a_reformatted_copy_is_removed_but_for_an_edit(repo, reformatted):
    edited = append(reformatted / "stop_gate.py", "# Ask Legal before changing this.\n")
    assert "Kept .agent-hooks/stop_gate.py, which you have edited" in agent_hooks("uninstall", repo).stdout
    assert files(reformatted) == {"stop_gate.py": edited}

    assert saved_versions(agent_hooks("uninstall", repo, "--force").stdout) == {"stop_gate.py": edited}
    assert not reformatted.exists()


SOURCE = '''\
"""Adds up."""
import sys
import os

def total(a, b=1):  # in cents
    return f"{a}" + "x" * b
'''


@pytest.mark.parametrize(
    ("old", "new", "is_edit"),
    [
        ('"x"', "'x'", False),
        ("    ", "\t", False),
        ("\n", "\r\n", False),
        ('"""Adds', '\ufeff"""Adds', False),
        ("(a, b=1)", "(\n    a,\n    b=1,\n)", False),
        ("import sys\nimport os", "import os\nimport sys", False),
        ("import os", "import os  # noqa: F401, E402", False),
        ("import os", "import os  # noqa: F401  our plugin needs it", True),
        ("import os\n", "", True),
        ('"x"', '"x "', True),
        ("b=1", "b=True", True),
        ("b=1", "b=1.0", True),
        ("b=1", "b=None", True),
        ("{a}", "{a!r}", True),
        ("in cents", "in euros", True),
        ("Adds up.", "Adds up, slowly.", True),
        ("    return", "return", True),
        ("def total", "<<<<<<< ours\ndef total", True),
    ],
)
def test_what_counts_as_an_edit(old, new, is_edit):
    assert old in SOURCE
    assert (shape("a.py", SOURCE.replace(old, new).encode()) != shape("a.py", SOURCE.encode())) == is_edit


def test_force_replaces_edits_names_them_and_saves_them(repo):
    init(repo, "--dir", "my tools/café")
    copy = repo / "my tools/café"
    write(copy, {"mine.py": "x = 1\n"})
    unedited = files(copy)
    edits = {name: append(copy / name) for name in ("launch.sh", "agent_hooks/__init__.py")}
    assert "Kept your edits to my tools/café/launch.sh" in init(repo)

    assert "drops your edits" in init(repo, "--force", "--dry-run")
    assert files(copy) == unedited | edits
    assert not list(Path.home().rglob("launch.sh"))

    output = init(repo, "--force")
    assert all(f"my tools/café/{name}" in output for name in edits)
    assert saved_versions(output) == edits
    assert files(copy) == unedited


def test_force_changes_nothing_if_the_edits_cannot_be_saved(repo, tmp_path):
    init(repo)
    append(repo / ".agent-hooks/common.py")
    before = files(repo / ".agent-hooks")
    write(tmp_path, {"a-file": ""})
    done = agent_hooks("uninstall", repo, "--force", env={"HOME": str(tmp_path / "a-file")})
    assert (done.returncode, "a-file" in done.stderr) == (1, True)
    assert files(repo / ".agent-hooks") == before


def test_a_copy_cannot_vouch_for_its_own_edits(repo):
    init(repo)
    program = repo / ".agent-hooks/agent-hooks"
    edited = append(repo / ".agent-hooks/common.py")
    assert "cannot restore its own common.py" in agent_hooks("init", repo, "--force", program=program).stderr
    agent_hooks("uninstall", repo, program=program)
    assert files(repo / ".agent-hooks") == {"common.py": edited}


def test_a_copy_holds_the_same_code_as_the_release(repo):
    init(repo)
    for source in (REPO / "hooks").rglob("*.py"):
        copied = repo / ".agent-hooks" / source.relative_to(REPO / "hooks")
        assert ast.dump(ast.parse(copied.read_bytes())) == ast.dump(ast.parse(source.read_bytes())), source


def test_a_copy_made_by_a_copy_is_the_same(repo, tmp_path):
    init(repo)
    (tmp_path / "second").mkdir()
    init(tmp_path / "second", program=repo / ".agent-hooks/agent-hooks")
    assert files(tmp_path / "second/.agent-hooks") == files(repo / ".agent-hooks")


def test_the_users_own_files_in_the_folder_stay_theirs(repo):
    theirs = {".ignore": "notes\n", ".prettierrc": "{}\n", ".gitattributes": "*.png binary\n", "build.js": "go();\n"}
    write(repo / "tools", theirs)
    before = files(repo / "tools")
    init(repo, "--dir", "tools", "--force")
    assert files(repo / "tools").items() >= before.items()
    assert not (repo / "tools/.biome.json").exists()  # it would set the style of build.js
    agent_hooks("uninstall", repo, "--force")
    assert files(repo / "tools") == before


@pytest.mark.parametrize("attribute", ["linguist-generated", "gitlab-generated"])
def test_forges_fold_the_copied_files_and_no_others(repo, attribute):
    init(repo, "--dir", "tools/hooks")
    write(repo / "tools/hooks", {"mine.py": "", "agent_hooks/api.py.edited": ""})
    git(repo, "add", "-A")
    added = git(repo, "diff", "--cached", "--name-only").splitlines()
    rows = git(repo, "check-attr", attribute, "--", *added).splitlines()
    shown = {row.partition(":")[0].removeprefix("tools/hooks/") for row in rows if not row.endswith(": set")}
    for_tools = {".gitattributes", ".gitignore", ".ignore", ".prettierrc", ".biome.json"}
    assert shown == {".claude/settings.json", "mine.py", "agent_hooks/api.py.edited", *for_tools}


def review(repo):
    return {finding["path"] for finding in json.loads(agent_hooks("review", repo, "--json").stdout)["findings"]}


@pytest.mark.parametrize("folder", [".agent-hooks", "tools/hooks"])
def test_review_passes_the_copy_but_not_an_edit_to_it(repo, folder, tmp_path):
    init(repo, "--dir", folder)
    assert review(repo) == set()
    agent_hooks("uninstall", repo)
    init(repo, "--dir", folder, program=command_of(RELEASES[-1], tmp_path))
    commit_all(repo)
    init(repo)  # the upgrade adds a header to files that had none
    assert review(repo) == set()
    commit_all(repo)
    append(repo / folder / "common.py", "# pyright: reportMissingImports=false\n# ruff: noqa\n")
    assert review(repo) == {f"{folder}/common.py"}
    agent_hooks("uninstall", repo, "--force")
    assert review(repo) == set()


def test_a_manifest_cannot_excuse_the_projects_files(repo):
    write(repo, {"tests/test_cart.py": "def test_total():\n    assert total() == 3\n"})
    commit_all(repo)
    skipped = "import pytest\n\n@pytest.mark.skip\ndef test_total():\n    assert total() == 3\n"
    listed = {"agent_hooks/__init__.py": fingerprint(b""), "test_cart.py": fingerprint(skipped.encode())}
    manifest = json.dumps({"version": "0.3.0", "files": listed})
    write(repo / "tests", {"test_cart.py": skipped, "agent_hooks/__init__.py": "", "install.json": manifest})
    assert review(repo) == {"tests/test_cart.py"}


@pytest.mark.parametrize("is_weakened", [False, True])
def test_the_stop_gate_passes_a_copy_that_the_session_upgraded(tmp_path, is_weakened):
    shop = Shop(tmp_path, files={"cart.py": "import os\n"})
    init(shop.root, "--dir", "tools/hooks", program=command_of(RELEASES[-1], tmp_path))
    commit_all(shop.root)
    agent = shop.agent()
    agent.before_shell("python3 tool.py")
    init(shop.root)
    if is_weakened:
        shop.edit({"cart.py": "# mypy: ignore-errors\nimport os\n"})
    after_shell(agent)
    reply = agent.stop()
    said = f"{reply.reason} {reply.notice}"
    assert ("cart.py" in said, "tools/hooks" in said) == (is_weakened, False)
