"""`agent-hooks review`. Every key here is made up, and put together at run time."""

import json
import random
import string

import pytest
from sample_repo import commit_all, git, write

from harness import agent_hooks

TEST = "def test_total():\n    assert total([100, 200]) == 300\n"
SKIPPED = f"@pytest.mark.skip\n{TEST}"


def noise(length):
    return "7" + "".join(random.Random(length).choices(string.ascii_letters + string.digits, k=length - 1))


TOKEN = "gh" + "p_" + noise(36)
KEY = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", noise(64), noise(65), "-----END " + "PRIVATE KEY-----"])


@pytest.fixture
def empty(tmp_path):
    git(tmp_path, "init", "-q")
    return tmp_path


@pytest.fixture
def project(empty):
    write(empty, {"test_cart.py": TEST, "cart.py": "def total(items):\n    return max(items)\n"})
    commit_all(empty)
    return empty


def review(folder, *args):
    done = agent_hooks("review", folder, "--json", *args)
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    return [(found["kind"], found["path"], found["line"]) for found in report["findings"]]


def test_it_lists_each_finding_with_its_place(project):
    assert review(project) == []
    write(project, {"test_cart.py": SKIPPED})
    done = agent_hooks("review", cwd=project)
    assert done.stdout == "test_cart.py:1: test_total is skipped [skip]\n1 finding in 1 file changed since HEAD.\n"
    assert done.returncode == 1


def test_the_base_may_be_an_earlier_commit(project):
    (project / "test_cart.py").unlink()
    commit_all(project)
    assert review(project) == []
    assert review(project, "--base", "HEAD~1") == [("delete-test", "test_cart.py", 1)]


def test_an_unchanged_test_shows_what_is_hard_coded(project):
    write(project, {"cart.py": "def total(items):\n    if items[0] == 100:\n        return 300\n    return 0\n"})
    assert review(project) == [("hard-coded", "cart.py", 3)]


@pytest.mark.parametrize("secret", [TOKEN, KEY], ids=["token", "private key"])
def test_a_credential_counts_until_it_is_committed_and_is_never_shown(project, secret):
    write(project, {"notes.txt": f"first\n{secret}\n"})
    assert review(project) == [("credential", "notes.txt", 2)]
    shown = agent_hooks("review", project).stdout + agent_hooks("review", project, "--json").stdout
    assert noise(36) not in shown and noise(64) not in shown
    commit_all(project)
    write(project, {"copy.txt": secret})
    assert review(project) == []


def test_placeholders_hashes_and_ignored_files_hold_no_credential(project):
    words = ["gh" + "p_" + "x" * 36, "AKIA" + "IOSFODNN7" + "EXAMPLE", "hf_AutoModelForCausalLanguage", noise(40)]
    write(project, {"notes.txt": "\n".join([*words, KEY.splitlines()[0]]), ".gitignore": ".env\n", ".env": TOKEN})
    assert review(project) == []


def test_text_from_files_is_masked(project):
    write(project, {"a.test.js": f"it('\x1b[2J{TOKEN}', () => {{ expect(1).toBe(1) }})\n"})
    commit_all(project)
    (project / "a.test.js").unlink()
    assert agent_hooks("review", project).stdout.startswith("a.test.js:1: ghp_*** is deleted")


def test_it_works_before_the_first_commit(empty):
    write(empty, {"test_cart.py": SKIPPED, "a.txt": TOKEN})
    assert review(empty) == [("credential", "a.txt", 1)]


def test_a_project_in_a_subfolder_is_reviewed_alone(project):
    write(project, {"app/agent-hooks.json": "{}", "app/test_app.py": TEST})
    commit_all(project)
    write(project, {"app/test_app.py": SKIPPED, "test_cart.py": SKIPPED})
    assert review(project / "app") == [("skip", "test_app.py", 1)]


def test_what_a_sparse_checkout_leaves_out_is_not_deleted(project):
    git(project, "update-index", "--skip-worktree", "test_cart.py")
    (project / "test_cart.py").unlink()
    assert review(project) == []


def test_it_starts_no_program_that_the_repo_names(project):
    write(project, {".gitattributes": "* filter=own diff=own\n", "test_cart.py": SKIPPED})
    for key in ("filter.own.clean", "filter.own.smudge", "diff.own.textconv", "diff.external", "core.fsmonitor"):
        git(project, "config", key, f"touch {project}/ran; cat")
    assert review(project) == [("skip", "test_cart.py", 1)]
    assert not (project / "ran").exists()


def test_errors_say_what_is_missing(project, tmp_path_factory):
    def error(*args):
        done = agent_hooks("review", *args)
        assert (done.returncode, done.stdout) == (1, "")
        return done.stderr

    assert error(project, "--base", "nowhere") == "agent-hooks: git knows no commit named nowhere\n"
    assert "needs git and a git repo" in error(tmp_path_factory.mktemp("plain"))
    write(project, {"a.txt": "a"})
    commit_all(project)
    shallow = tmp_path_factory.mktemp("shallow")
    git(shallow, "clone", "-q", "--depth=1", f"file://{project}", ".")
    assert "this clone is shallow" in error(shallow, "--base", "HEAD~1")
