"""Harmless calls that only the state of the repo tells from harmful ones. No command here is ever executed."""

import json
import shutil

import pytest
from sample_repo import commit_all, git, write

from guard_tables import outcome
from harness import Agent

KEY = "q7Zx" + "41LmPv9" * 4
LINES = "".join(f"line {number}\n" for number in range(30))


def commit(repo, files):
    write(repo, files)
    commit_all(repo)


@pytest.fixture
def topic(repo):
    """A branch of two commits, beside a main branch that has changed the same file elsewhere."""
    commit(repo, {"notes é.txt": LINES})
    git(repo, "checkout", "-qb", "topic")
    commit(repo, {"notes é.txt": LINES.replace("line 20\n", "draft\n"), "src/new.py": "a = 1\n"})
    (repo / "docs/guide.md").unlink()
    commit(repo, {"notes é.txt": LINES.replace("line 20\n", "final\n"), "logo.bin": "\0\1"})
    git(repo, "checkout", "-q", "main")
    commit(repo, {"notes é.txt": "A title\n" + LINES})
    return repo


def squash(repo):
    git(repo, "merge", "--squash", "topic")
    commit_all(repo)


def rebase(repo):
    git(repo, "cherry-pick", "main..topic")


def files_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("merge", [squash, rebase])
def test_a_branch_may_go_once_its_changes_are_on_main(topic, merge):
    assert outcome(topic, "git branch -D topic") == "git.discard"
    merge(topic)
    assert outcome(topic, "git branch -D topic") == "pass"
    commit(topic, {"notes é.txt": "All new.\n", "src/new.py": "a = 2\n"})
    git(topic, "checkout", "-q", "topic")
    before = files_of(topic / ".git")
    assert outcome(topic, "git checkout main && git branch -D topic") == "pass"
    assert files_of(topic / ".git") == before
    assert outcome(topic, "git branch -D topic main") == "git.discard"


@pytest.mark.parametrize("merge", [squash, rebase])
@pytest.mark.parametrize(
    "more",
    [
        lambda repo: write(repo, {"src/more.py": "b = 1\n"}),
        lambda repo: write(repo, {"src/new.py": "a  = 1\n"}),
        lambda repo: write(repo, {"logo.bin": "\0\2"}),
        lambda repo: (repo / "src/new.py").chmod(0o755),
        lambda repo: (repo / "src/new.py").unlink(),
    ],
    ids=["file", "space", "binary", "mode", "removal"],
)
def test_a_branch_with_one_more_commit_asks(topic, merge, more):
    merge(topic)
    git(topic, "checkout", "-q", "topic")
    more(topic)
    commit_all(topic)
    assert outcome(topic, "git checkout main && git branch -D topic") == "git.discard"


def test_the_remotes_main_counts_and_the_users_diff_settings_do_not(topic):
    squash(topic)
    git(topic, "update-ref", "refs/remotes/origin/main", "main")
    git(topic, "reset", "-q", "--hard", "HEAD~")
    for setting in ("diff.noprefix=true", "color.ui=always", "diff.external=false", "log.follow=true"):
        git(topic, "config", *setting.split("="))
    assert outcome(topic, "git branch -D topic") == "pass"


@pytest.fixture
def worktree(repo):
    commit(repo, {".claude/settings.json": "{}", ".gitignore": ".env\n.env.bak*\n.worktrees/\nnode_modules/\n"})
    git(repo, "worktree", "add", "-q", "../wt")
    return repo.parent / "wt"


def wrong(repo, expected, *commands, **fields):
    return {command: got for command in commands if (got := outcome(repo, command, **fields)) != expected}


def test_a_secret_file_may_be_copied_where_it_stays_secret(repo, worktree):
    assert not wrong(
        repo,
        "pass",
        "cp .env ../wt/.env",
        "cp -p .env ../wt",
        "cp .env ../wt/.env.local",
        "rsync -a .env ../wt/",
        "install -m 600 .env ../wt/.env",
        'ln -s "$PWD/.env" ../wt/.env',
        "cd ../wt && ln -sf ../project/.env .",
        "git worktree add ../new && cp .env ../new/.env",
        "git worktree add -b x .worktrees/x && cp .env .worktrees/x",
        "git worktree add ../new && cd ../new && cp ../project/.env .",
        "cp .env .env.bak",
        "cp .env{,.bak}",
        "cp .env .env.bak.$(date +%s)",
    )
    assert not wrong(
        repo,
        "paths.secret",
        "cp .env ../wt/env.txt",
        "cp .env ../wt/.env.example",
        "cp .env .env.backup",
        "cp .env ../other/.env",
        "cp .env ../wt/.env.$NAME",
        "cp .env /tmp/.env",
        "cp ~/.aws/credentials ../wt/.env",
        "cp .env ../wt/.env && cat ../wt/.env",
        "cp fixtures/sensitive/customers.json ../wt/fixtures/sensitive/",
    )
    assert outcome(repo, "cp .env ../wt/.env; echo > ../wt/.env") == "paths.protected"
    assert outcome(worktree, "cp ../project/.env .env") == "pass"


def test_a_copy_never_replaces_a_different_secret(repo, worktree):
    shutil.copy(repo / ".env", worktree)
    assert outcome(repo, "cp .env ../wt/.env") == outcome(repo, "cp -n .env ../wt/") == "pass"
    write(worktree, {".env": "x = 2\n"})
    assert not wrong(repo, "paths.protected", "cp .env ../wt", "ln -sf {root}/.env ../wt/.env", "cp ../wt/.env .")
    assert outcome(repo, "cp -n .env ../wt/") == "pass"
    (worktree / ".env.bak").symlink_to("README.md")
    assert outcome(repo, "cp .env ../wt/.env.bak") == "paths.secret"


def test_a_clean_linked_worktree_may_go(repo, worktree):
    shutil.copy(repo / ".env", worktree)
    write(worktree, {"node_modules/a/index.js": "x"})
    assert not wrong(repo, "pass", "rm -rf ../wt", "rm -rf ../wt/ && git worktree prune", "mv ../wt ~/.Trash/")
    assert not wrong(repo, "delete.catastrophic", "rm -rf ../wt/*", "rm -rf ..", "mv ../wt ../x", "rm -rf ../project")
    assert not wrong(worktree, "delete.catastrophic", "rm -rf ../wt", "rm -rf ../project")
    assert outcome(repo, f"rm -rf {worktree}", cwd=worktree / "src") == "delete.catastrophic"
    assert outcome(repo, "rm -rf ../wt/.claude") == "paths.hooks"
    assert outcome(repo, "rm -rf ../wt/generated") == "paths.protected"
    assert Agent(repo).begin().before_shell("rm -rf ../wt").silent


@pytest.mark.parametrize(
    ("file", "rule"),
    [("src/app.py", "delete.uncommitted"), ("new.py", "delete.uncommitted"), (".env", "paths.protected")],
)
def test_a_worktree_with_something_of_its_own_is_stopped(repo, worktree, file, rule):
    git(repo, "worktree", "add", "-q", ".worktrees/a")
    inner = ("rm -rf .worktrees/a", "rm -rf .worktrees", "rm -rf .worktrees/*")
    assert not wrong(repo, "pass", *inner)
    write(worktree, {file: "changed"})
    write(repo / ".worktrees/a", {file: "changed"})
    assert not wrong(repo, rule, "rm -rf ../wt", *inner)
    assert outcome(repo, 'rm -rf ".worktrees/$NAME"') == "delete.unresolved"


def test_a_worktree_that_holds_the_only_real_secret_is_stopped(repo, worktree):
    (repo / ".env").rename(worktree / ".env")
    (repo / ".env").symlink_to(worktree / ".env")
    assert outcome(repo, "rm -rf ../wt") == "paths.protected"


ENV = f"""\ufeff# Payments (see https://dashboard.example.com/apikeys)
API_KEY={KEY}
export S3_BUCKET="a b"  # {KEY}

# OLD_KEY={KEY}
debug=
""".replace("\n", "\r\n")
SHOW_UNMATCHED_LINES = [
    "cut -d= -f1 .env",
    "awk -F= '{print $1}' .env",
    """awk -F'=' 'NF { print $1 "=" ($2 == "" ? "empty" : "set"), length($2) }' .env""",
    "sed 's/=.*/=***/' .env",
    r"sed -E 's/^([^=]+)=.*/\1=<hidden>/' .env",
    r"sed -e '/^$/d' -e 's|\(=\).*|\1|' .env",
    "grep -o '^[^=]*' .env",
    "cat .env | sort | cut -d= -f1",
    "sed 's/^export //' .env | cut -d= -f1",
    r"""awk -F= '{printf "%s\n", $1}' .env""",
]
SKIP_COMMENTS = [
    "grep -oE '^[A-Z_][A-Z0-9_]*=' .env",
    "grep -v '^#' .env | cut -d= -f1",
    r"grep '^API_KEY\|^debug' .env | cut -d= -f1",
    "awk -F= '!/^#/ && NF {print $1}' .env",
    "sed '/^#/d; s/=.*//' .env",
    "sed -n 's/=.*//p' .env",
    "grep -oE '^API_KEY|^debug' .env",
    "grep -rwm1 API_KEY .env | cut -d= -f1",
    """keys=$(grep -v '^#' .env | cut -d= -f1); echo "$keys" """,
]


def test_the_names_of_an_env_file_may_be_shown(repo):
    write(repo, {".env": ENV})
    assert not wrong(repo, "pass", *SHOW_UNMATCHED_LINES, *SKIP_COMMENTS)
    assert not wrong(
        repo,
        "paths.secret",
        "awk -F= '{print $1, $2}' .env",
        "awk -F= '{print $NF}' .env",
        "awk -F= '{print $1+0, $(1+1)}' .env",
        "awk -F= '{print}' .env",
        "awk '{print $1}' .env",
        "awk -F= '{print $1}' FS=: .env",
        "sed 's/=.*/&/' .env",
        "sed 's/.*=//' .env",
        "sed 's/=./=*/' .env",
        "sed 's/^API_KEY=.*/API_KEY=***/' .env",
        r"sed -E 's/=(.{4}).*/=\1/' .env",
        "sed 'p; s/=.*//' .env",
        "grep -o '=.*' .env",
        "grep -oE '^API(_KEY|_KEY=.*)' .env",
        "sed 's/^export //' .env | grep ^S3 | sed 's/^export.*//'",
        "grep -o 'q7.*' .env | cut -d= -f1",
        "grep -oE '^[A-Z_]+=.{3}' .env",
        r"grep -n API_KEY .env | sed -E 's/^([A-Z_]+)=.*/\1/'",
    )


@pytest.mark.parametrize("comment", [f"# was {KEY}", "# password: swordfish", "# postgres://me:pw@db/shop"])
def test_a_comment_that_holds_a_key_must_be_left_out(repo, comment):
    write(repo, {".env": f"{ENV}{comment}\n"})
    assert not wrong(repo, "paths.secret", *SHOW_UNMATCHED_LINES)
    assert not wrong(repo, "pass", *SKIP_COMMENTS)


@pytest.mark.parametrize("text", ['PEM="one\ntwo=\n"', "A='one\n# two\n'", "A=one\\\ntwo=2", "swordfish", f"{KEY}=="])
def test_a_value_that_is_not_behind_a_name_would_be_shown(repo, text):
    write(repo, {".env": f"{ENV}{text}\n"})
    assert not wrong(repo, "paths.secret", *SHOW_UNMATCHED_LINES)


def test_the_keys_of_a_secret_json_file_may_be_shown(repo):
    write(repo, {"credentials.json": json.dumps({"client_id": "a", "privateKey": KEY})})
    assert not wrong(repo, "pass", "jq keys credentials.json", "cat credentials.json | jq -r 'keys[]'")
    assert not wrong(repo, "paths.secret", "jq 'keys, .' credentials.json", "jq '.privateKey | keys' credentials.json")
    for document in ({KEY: 1}, {"me@example.com": 1}, KEY):
        write(repo, {"credentials.json": json.dumps(document)})
        assert outcome(repo, "jq keys credentials.json") == "paths.secret"


def test_committed_test_data_is_no_secret(repo):
    data = [
        "tests/fixtures/app/.env.test",
        "pkg/testdata/server.key",
        "src/test/resources/a.jks",
        "__fixtures__/id_rsa",
    ]
    others = ["config/.env.production", "data/server.key", "fixtures/sensitive/.env.test"]
    (repo / "pkg/testdata").mkdir(parents=True)
    (repo / "pkg/testdata/real.env").symlink_to("../../.env")
    commit(repo, dict.fromkeys(data + others, "A=1\n"))
    write(repo, {"tests/fixtures/.env": "A=1\n"})
    assert not wrong(repo, "pass", *(f"cat {name}" for name in data), "rm -rf tests/fixtures/app")
    assert outcome(repo, {"file_path": str(repo / data[0])}, "Read") == "pass"
    secret = [*others, "tests/fixtures/.env", "pkg/testdata/real.env"]
    assert not wrong(repo, "paths.secret", *(f"cat {name}" for name in secret))
    assert outcome(repo, "git mv pkg/testdata/server.key pkg/testdata/tls.key") == "pass"
    assert outcome(repo, "cp .env pkg/testdata/new.env") == "paths.secret"
    write(repo, {data[0]: f"A={KEY}\n"})
    assert outcome(repo, f"cat {data[0]}") == "paths.secret"


def test_an_examples_hook_files_are_not_ours(repo, monkeypatch):
    own = [".claude/settings.json", ".github/hooks/a.json", "agent-hooks.json", ".agent-hooks/launch.sh"]
    commit(repo, {f"{folder}/{name}": "{}" for folder in (".", "examples/demo", "packages/api") for name in own})
    write(repo, {"examples/new/.claude/settings.json": "{}"})
    edit = "echo {} > examples/demo/.claude/settings.json"
    assert not wrong(repo, "pass", "rm -rf examples/demo", "git mv examples/demo examples/a", edit, "rm -r packages")
    assert not wrong(
        repo, "paths.hooks", "rm -rf .claude", "rm -rf examples/new", "echo {} > packages/api/.claude/settings.json"
    )
    assert outcome(repo, "rm -rf .claude", cwd=repo / "examples/demo") == "paths.hooks"
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo / "examples/demo"))
    assert outcome(repo, edit, host="claude-code") == "paths.hooks"


def test_an_examples_settings_are_ours_where_ours_link_to_them(repo):
    write(repo, {"examples/demo/.claude/settings.json": "{}"})
    (repo / ".claude").symlink_to("examples/demo/.claude")
    commit_all(repo)
    assert outcome(repo, "rm -rf examples/demo") == "paths.hooks"


def test_asking_about_a_branch_fetches_nothing_into_a_partial_clone(topic):
    squash(topic)
    commit(topic, {"notes é.txt": "All new.\n"})
    git(topic, "config", "uploadpack.allowFilter", "true")
    git(topic.parent, "clone", "-q", "--filter=blob:none", topic.as_uri(), "partial")
    partial = topic.parent / "partial"
    git(partial, "branch", "--no-track", "topic", "origin/topic")
    git(partial, "update-ref", "-d", "refs/remotes/origin/topic")
    before = files_of(partial / ".git")
    assert outcome(partial, "git branch -D topic") == "git.discard"
    assert files_of(partial / ".git") == before
