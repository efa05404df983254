"""The verdict follows the state of the repo and of the disk."""

import shutil

import pytest
from sample_repo import commit_all, git, judge, make_repo, write

from guard_tables import outcome
from harness import Agent


def test_the_message_names_the_files_that_would_be_lost(dirty):
    assert "src/app.py" in judge(dirty, "git reset --hard").reason
    assert "notes/ideas.md" in judge(dirty, "git clean -fd").reason


def test_the_sessions_own_files_may_go_but_older_ones_may_not(repo):
    write(repo, {"old/a.txt": "x"})
    agent = Agent(repo).begin()
    write(repo, {"new/a.txt": "x", "old/b.txt": "x"})
    for command in ("rm -rf new", "git clean -fd new", "rm -rf old/b.txt"):
        assert agent.before_shell(command).silent
    for command in ("rm -rf old", "git clean -fd"):
        assert "old/a.txt" in agent.before_shell(command).reason
    assert Agent(repo, "with-no-recorded-start").before_shell("rm -rf new").decision == "ask"


def test_what_the_user_makes_between_turns_is_not_the_sessions(repo):
    agent = Agent(repo).begin()
    agent.shell(changes={"new/a.txt": "x"})
    write(repo, {"mine/a.txt": "x"})
    agent.prompt()
    assert "mine/a.txt" in agent.before_shell("rm -rf mine").reason
    assert agent.before_shell("rm -rf new").silent


def test_staged_work_survives_only_a_restore_from_the_index(repo):
    write(repo, {"src/app.py": "x = 2\n"})
    git(repo, "add", "-A")
    assert outcome(repo, "git checkout -- .") == "pass"
    assert outcome(repo, "git checkout HEAD -- .") == outcome(repo, "git reset --hard") == "git.discard"


def test_dropping_a_stash_that_the_same_line_makes_loses_it(repo):
    assert outcome(repo, "git stash && git stash drop") == "pass"
    write(repo, {"src/app.py": "x = 2\n"})
    assert outcome(repo, "git stash && git stash drop") == "git.drop-stash"


def test_bringing_a_deleted_file_back_loses_nothing(repo):
    (repo / "src/app.py").unlink()
    assert outcome(repo, "git checkout -- src") == outcome(repo, "git reset --hard") == "pass"


def test_a_branch_may_go_once_its_commits_are_elsewhere(repo):
    git(repo, "checkout", "-qb", "topic")
    commit_all(repo)
    git(repo, "checkout", "-q", "main")
    assert outcome(repo, "git branch -D topic") == outcome(repo, 'git branch -D "$B"') == "git.discard"
    git(repo, "merge", "-q", "topic")
    assert outcome(repo, "git branch -D topic") == outcome(repo, "git branch | xargs git branch -D") == "pass"


def test_clean_x_passes_when_no_secret_is_in_its_way(repo):
    assert outcome(repo, "git clean -fdx") == "paths.protected"
    assert outcome(repo, "git clean -fdx -e .env") == "pass"
    (repo / ".env").unlink()
    assert outcome(repo, "git clean -fdx") == "pass"


def test_clean_finds_a_secret_inside_a_folder_that_a_milder_rule_names_too(repo, tmp_path):
    write(tmp_path / "other", {".gitignore": ".env\n"})
    commit_all(tmp_path / "other")
    write(tmp_path / "other", {"cfg/.env": "A=1\n"})
    assert outcome(repo, "git -C ../other clean -fdX") == "paths.protected"


def test_a_missing_env_may_be_made_only_from_its_example(repo):
    (repo / ".env").unlink()
    assert outcome(repo, "cp .env.example .env") == outcome(repo, "cat .env.example > .env") == "pass"
    assert outcome(repo, "echo A=1 > .env") == "paths.protected"


def test_an_env_may_be_removed_while_it_is_the_same_as_its_example(repo):
    write(repo, {"web/.env.example": "KEY=\n", "web/.env": "KEY=\n"})
    assert outcome(repo, "rm web/.env") == "pass"
    write(repo, {"web/.env": "KEY=mine\n"})
    (repo / "web/.env.sample").symlink_to(".env")
    assert outcome(repo, "rm web/.env") == "paths.protected"


def test_an_ignored_folder_that_holds_a_secret_is_kept(repo):
    write(repo, {"dist/.env": "A=1", "node_modules/pkg/test/server.key": "x"})
    assert outcome(repo, "rm -rf dist") == "paths.protected"
    assert outcome(repo, "rm -rf node_modules") == "pass"


def test_a_nested_repo_with_changes_is_kept(repo):
    make_repo(repo / "vendored", dirty=True)
    assert outcome(repo, "git -C vendored reset --hard") == "git.discard"
    assert outcome(repo, "git reset --hard") == "pass"


def test_every_worktree_is_inside_the_project(repo):
    other = repo.parent / "topic"
    git(repo, "worktree", "add", "-q", str(other))
    assert outcome(repo, f"touch {other}/src/new.py") == outcome(other, f"touch {repo}/src/new.py") == "pass"
    assert outcome(repo, f"touch {other}/generated/a.py") == "paths.protected"
    assert outcome(repo, f"rm {other}/agent-hooks.json") == "paths.hooks"
    assert outcome(repo, f"git worktree remove --force {other}") == "pass"
    write(other, {"src/app.py": "changed"})
    assert outcome(repo, "git reset --hard") == "pass"
    assert outcome(repo, "git reset --hard", cwd=other) == "git.discard"
    assert outcome(repo, "git worktree remove -f ../topic") == "git.discard"


def test_a_folder_without_git(repo):
    shutil.rmtree(repo / ".git")
    assert outcome(repo, "rm -rf src") == "delete.uncommitted"
    assert outcome(repo, "touch generated/a") == "paths.protected"
    assert outcome(repo, "rm -rf node_modules dist; git reset --hard") == "pass"


def test_a_repo_without_commits(tmp_path):
    write(tmp_path, {"src/a.py": "x"})
    git(tmp_path, "init", "-q")
    assert outcome(tmp_path, "rm -rf src") == "delete.uncommitted"
    assert outcome(tmp_path, "git clean -fd") == "git.discard"


@pytest.mark.parametrize(
    ("expected", "command"),
    [
        ("paths.secret", "cat settings"),
        ("paths.protected", "echo x > settings"),
        ("paths.outside", "echo x > system/hosts"),
        ("paths.outside", "echo x > system/../escaped"),
        ("paths.outside", "rm -rf system/"),
        ("paths.outside", "echo x > dangling"),
        ("pass", "rm -rf system settings dangling"),
        ("pass", "cat loop; echo x > loop"),
    ],
)
def test_symlinks(repo, expected, command):
    for name, target in {"settings": ".env", "system": "/etc", "dangling": "/opt/missing", "loop": "loop"}.items():
        (repo / name).symlink_to(target)
    commit_all(repo)
    assert outcome(repo, command) == expected


def test_only_the_temp_child_that_holds_the_project_is_not_scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    root = make_repo(tmp_path / "work/project")
    assert outcome(root, "rm -rf ../../other") == "pass"
    assert outcome(root, "touch ../sibling") == "paths.outside"
    assert outcome(root, "rm -rf $TMPDIR/work") == "delete.catastrophic"


def test_odd_characters_in_the_projects_path(tmp_path):
    root = make_repo(tmp_path / "my [prøject] *", dirty=True)
    assert outcome(root, "cat .en*") == "paths.secret"
    assert outcome(root, 'rm -rf "$PWD/notes"') == "delete.uncommitted"
    assert outcome(root, 'rm -rf "$(pwd)/dist"') == "pass"


def test_relative_paths_start_at_the_calls_own_folder(dirty):
    assert outcome(dirty, "touch a.py", cwd=dirty / "generated") == "paths.protected"
    assert outcome(dirty, {"command": "touch a.py", "workdir": "generated"}) == "paths.protected"
    assert outcome(dirty, "rm -rf *", cwd=dirty / "dist") == "pass"
