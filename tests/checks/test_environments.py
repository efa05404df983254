"""A check finds the project's own environment. A worktree without one borrows, and is checked against its own code."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from sample_repo import commit_all, git, write

from agent_hooks.checks import process
from agent_hooks.checks.baseline.borrowing import loan_for
from agent_hooks.checks.detect import detect
from agent_hooks.checks.launch import Launch, command_to_type
from agent_hooks.project.config import Check
from agent_hooks.support.errors import FactError
from harness import Agent, configure
from shop import blocked_for

TEST = """\
import unittest, cart, only_in_the_environment
class T(unittest.TestCase):
    def test_total(self): self.assertEqual(cart.TOTAL, 1)
    def test_old(self): self.assertEqual(cart.OLD, 1)
"""
UNITTEST = "-m unittest discover -s tests"
BROKEN = {"src/cart/__init__.py": "TOTAL = 2\nOLD = 1\n"}
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")


def python_project(root, old=1):
    files = {"src/cart/__init__.py": f"TOTAL = 1\nOLD = {old}\n", "tests/test_cart.py": TEST}
    write(root, {**files, ".gitignore": ".venv\ntrees\n"})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root / ".venv"], check=True)
    site = next(root.glob(".venv/lib/*/site-packages"))
    write(site, {"cart.pth": f"{root}/src\n", "only_in_the_environment/__init__.py": ""})
    return site


def add_worktree(main, place):
    commit_all(main)
    git(main, "worktree", "add", "-q", "-b", "topic", str(place))
    return place


def run(command, root):
    return process.run(Check({"run": command}), str(root), 60)


def everything_in(*folders):
    paths = [path for folder in folders for path in folder.rglob("*") if ".git" not in path.parts]
    return {path: path.lstat().st_mtime_ns for path in paths}


def test_a_portable_command_uses_the_projects_environment(tmp_path):
    python_project(tmp_path)
    (entry,) = detect(str(tmp_path))
    assert entry["run"] == f"python3 {UNITTEST}" and run(entry["run"], tmp_path).status == "passed"
    assert command_to_type(Check(entry), str(tmp_path)) == f".venv/bin/python3 {UNITTEST}"


@pytest.mark.parametrize("place", ["other tree", "main/trees/topic"])
@pytest.mark.parametrize("python", ["python3", ".venv/bin/python", "PYTHONPATH=tests python3"])
def test_a_worktree_is_checked_against_its_own_code_and_nothing_is_written(tmp_path, place, python):
    python_project(tmp_path / "main")
    tree = add_worktree(tmp_path / "main", tmp_path / place)
    assert run(f"{python} {UNITTEST}", tree).status == "passed"
    write(tree, BROKEN)
    before = everything_in(tmp_path / "main", tree)
    result = run(f"{python} {UNITTEST}", tree)
    assert ([name.split()[0] for name in result.failures], result.doubt) == (["test_total"], "")
    assert everything_in(tmp_path / "main", tree) == before


def test_a_link_to_the_main_checkouts_environment_is_not_the_worktrees_own(tmp_path):
    python_project(tmp_path / "main")
    tree = add_worktree(tmp_path / "main", tmp_path / "tree")
    (tree / ".venv").symlink_to(tmp_path / "main/.venv")
    write(tree, BROKEN)
    assert run(f"python3 {UNITTEST}", tree).named


def test_in_a_worktree_the_stop_is_held_for_the_new_failure_only(tmp_path):
    python_project(tmp_path / "main", old=0)
    configure(tmp_path / "main", checks=[{"run": f".venv/bin/python {UNITTEST}", "on": "stop"}])
    agent = Agent(add_worktree(tmp_path / "main", tmp_path / "tree")).begin()
    agent.shell(changes={"src/cart/__init__.py": "TOTAL = 2\nOLD = 0\n"})
    assert "1 new failure since your edits: test_total" in blocked_for(agent.stop())


@pytest.mark.parametrize("trouble", ["unknown finder", "fixed install", "write", "installer"])
def test_what_cannot_be_borrowed_safely_could_not_run(tmp_path, trouble):
    main, command = tmp_path / "main", f"python3 {UNITTEST}"
    site = python_project(main)
    if trouble == "unknown finder":
        write(site, {"cart.pth": "import finder\n", "finder.py": f"import sys; sys.path.append('{main}/src')"})
    elif trouble == "fixed install":
        write(site, {"cart-1.dist-info/direct_url.json": json.dumps({"url": main.as_uri(), "dir_info": {}})})
    elif trouble == "write":
        command = "python3 -c \"import only_in_the_environment as e; open(e.__file__, 'w').write('x')\""
    else:
        command = f"echo pip install . && {command}"
    result = run(command, add_worktree(main, tmp_path / "tree"))
    assert result.status == "could_not_run" and "cannot borrow the main checkout's: " in result.why_not_checked()
    assert (site / "only_in_the_environment/__init__.py").read_text() == ""


@pytest.mark.parametrize(
    ("python", "site"), [("bin/python", "lib/python3.12/site-packages"), ("Scripts/python.exe", "Lib/site-packages")]
)
@pytest.mark.parametrize("dir_info", [{}, {"editable": False}, {"editable": True}])
def test_only_an_editable_install_of_the_main_checkout_can_be_borrowed(tmp_path, python, site, dir_info):
    main = tmp_path / "main"
    origin = json.dumps({"url": main.as_uri(), "dir_info": dir_info})
    write(
        main, {".gitignore": ".venv\n", f".venv/{python}": "", f".venv/{site}/cart-1.dist-info/direct_url.json": origin}
    )
    tree, check = add_worktree(main, tmp_path / "tree"), Check({"run": f"python3 {UNITTEST}"})
    if dir_info.get("editable"):
        assert loan_for(check, str(tree)).folders == [".venv"]
    else:
        with pytest.raises(FactError, match="`cart` is installed .* and is not editable"):
            loan_for(check, str(tree))


@needs_node
@pytest.mark.parametrize("place", ["tree", "main/trees/topic"])
@pytest.mark.parametrize("link", ["../packages/cart", "{main}/packages/cart"])
def test_a_workspace_link_leads_to_the_worktrees_package(tmp_path, place, link):
    main = tmp_path / "main"
    test = "import 'dep'; import cart from 'cart'; import fs from 'fs'\n"
    test += "fs.writeFileSync('node_modules/dep/index.js', ''); process.exit(cart)"
    files = {"t.mjs": test, "packages/cart/index.js": "module.exports = 0", "node_modules/dep/index.js": "// dep"}
    write(main, {**files, ".gitignore": "node_modules\ntrees\n"})
    (main / "node_modules/cart").symlink_to(link.format(main=main))
    tree = add_worktree(main, tmp_path / place)
    write(tree, {"packages/cart/index.js": "module.exports = 7"})
    assert run("node t.mjs", tree).exit_code == 7
    assert (main / "node_modules/dep/index.js").read_text() == "// dep" and not (tree / "node_modules").exists()


def test_a_check_that_needs_no_environment_and_a_formatter_run_in_the_worktree_itself(tmp_path):
    python_project(tmp_path / "main")
    tree = add_worktree(tmp_path / "main", tmp_path / "tree")
    run("touch plain", tree)
    formatter = Check({"run": "python3 -c \"import only_in_the_environment; open('formatted', 'w')\""})
    process.run(formatter, str(tree), 60, Launch.for_formatter(formatter, str(tree)))
    assert {"plain", "formatted"} <= set(os.listdir(tree))
