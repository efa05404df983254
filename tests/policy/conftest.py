import pytest
from sample_repo import commit_all, git, make_repo, write

WORK = {"src/app.py": "x = 3\n", "notes/ideas.md": "An idea.\n"}


@pytest.fixture(scope="module")
def _scripts_repo(tmp_path_factory):
    return make_repo(tmp_path_factory.mktemp("scripts") / "café project")


@pytest.fixture
def repo_with(_scripts_repo):
    """Gives a repo with these files committed, those only written, and some uncommitted work."""
    base = _scripts_repo
    first = git(base, "rev-parse", "HEAD").strip()

    def arranged(committed=(), new=()):
        write(base, dict(committed))
        commit_all(base)
        write(base, {**WORK, **dict(new)})
        return base

    yield arranged
    git(base, "reset", "-q", "--hard", first)
    git(base, "clean", "-fdq")
