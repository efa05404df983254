"""The rules that look up where something goes: a schema push's database, and a push's branch."""

import pytest
from sample_repo import git, judge, write

from agent_hooks.model.database_effects import ADDRESS_VARIABLES
from guard_tables import outcome
from harness import configure

PUSH = "npx prisma db push"
HOSTED = "DATABASE_URL=postgres://app@db.example.com/shop\n"
LOCAL = "DATABASE_URL=postgres://app@localhost/shop\n"


@pytest.fixture(autouse=True)
def no_database_of_the_test_run(monkeypatch):
    for name in ADDRESS_VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({".env": LOCAL}, PUSH),
        ({".env": 'DATABASE_URL="postgres://app:a.b@postgres:5432/shop"'}, PUSH),
        ({".env": "DATABASE_URL=file:./dev.db"}, PUSH),
        ({".env": "DATABASE_URL=local.db"}, "npx drizzle-kit push"),
        ({".env": "DATABASE_URL=postgres://app@[::1]:5432/shop"}, PUSH),
        ({".env": "DATABASE_URL=postgresql:///shop?host=/var/run/postgresql"}, PUSH),
        ({".env": "DATABASE_URL=sqlserver://localhost:1433;password=a@b.c"}, PUSH),
        ({".env": "HOST=127.0.0.1\nDATABASE_URL=postgres://app@${HOST}/shop"}, PUSH),
        ({".env": f"# {HOSTED}PROD_{HOSTED}{LOCAL}", ".env.production": HOSTED, ".env.example": HOSTED}, PUSH),
        ({".env": LOCAL, ".env.local": HOSTED}, PUSH),
        ({".env": HOSTED, ".env.local": LOCAL}, "npx drizzle-kit push"),
        ({".env": HOSTED, "api/.env": LOCAL}, f"cd api && {PUSH}"),
        ({".env": HOSTED}, f"{LOCAL.strip()} {PUSH}"),
        ({".env": HOSTED, ".env.mine": LOCAL}, f"dotenv -e .env.mine -- {PUSH}"),
        ({".env": HOSTED}, "npx prisma generate && npx prisma migrate deploy"),
    ],
)
def test_a_local_database_may_be_reshaped(repo, files, command):
    write(repo, files)
    assert outcome(repo, command) == "pass"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({".env": HOSTED}, PUSH),
        ({".env": "\ufeffexport DATABASE_URL='postgres://app@db.example.com/shop' # hosted\r\nA=1\r\n"}, PUSH),
        ({".env": "HOST=db.example.com\nDATABASE_URL=postgres://app@${HOST}/shop"}, PUSH),
        ({"prisma/.env": HOSTED}, PUSH),
        ({".env": HOSTED, ".env.local": LOCAL}, PUSH),
        ({".env": LOCAL, ".env.local": HOSTED}, "pnpm drizzle-kit push"),
        ({".env": HOSTED}, f"cd src && {PUSH}"),
        ({".env": HOSTED}, f"docker compose exec app {PUSH}"),
        ({".env": LOCAL, ".env.staging": HOSTED}, f"npx dotenv-cli -e .env.staging -- {PUSH}"),
        ({".env": "DB_HOST=db.example.com\n"}, "php artisan migrate:rollback"),
    ],
)
def test_any_other_database_asks_and_is_named(repo, files, command):
    write(repo, files)
    verdict = judge(repo, command)
    assert (verdict.rule, verdict.decision) == ("db.reset", "ask")
    assert "db.example.com is not local" in verdict.message


def test_the_environment_outranks_the_files(repo, monkeypatch):
    write(repo, {".env": LOCAL})
    monkeypatch.setenv(*HOSTED.strip().split("="))
    assert outcome(repo, PUSH) == "db.reset"


@pytest.mark.parametrize("password", ["madeup", "made.up/x", "x@made.up?y", "made.up#x"])
def test_the_password_is_never_shown(repo, password):
    write(repo, {".env": HOSTED.replace("app@", f"app:{password}@")})
    message = judge(repo, PUSH).message
    assert "db.example.com" in message
    assert "made" not in message


@pytest.mark.parametrize("rules", [{}, {"git.*": "ask"}, {"*": "deny"}, {"git.push-default": "pass", "*": "ask"}])
def test_no_wildcard_turns_on_the_rule_for_the_default_branch(repo, rules, monkeypatch):
    configure(repo, rules=rules)
    monkeypatch.setenv("PATH", "")  # so a look-up would fail, and ask
    assert outcome(repo, "git push origin main") == "pass"


@pytest.mark.parametrize(
    ("branch", "command", "stopped"),
    [
        ("main", "git push origin topic", False),
        ("main", "git push origin main:topic", False),
        ("main", "git push --tags", False),
        ("main", "git push --dry-run", False),
        ("main", "git checkout -b topic && git commit -m x && git push -u origin HEAD", False),
        ("topic", "git push", False),
        ("topic", "git push origin $(git branch --show-current)", False),
        ("main", "git push", True),
        ("main", "git checkout README.md; git push -u origin HEAD", True),
        ("topic", "git push origin main", True),
        ("topic", "git push origin HEAD:refs/heads/master", True),
        ("topic", "git push --all", True),
        ("topic", "git switch main && git merge topic && git push", True),
    ],
)
def test_a_push_to_the_default_branch(repo, branch, command, stopped):
    configure(repo, rules={"git.push-default": "ask"})
    git(repo, "checkout", "-qB", branch)
    assert outcome(repo, command) == ("git.push-default" if stopped else "pass")


def test_the_default_branch_is_the_one_that_the_remote_names(repo):
    configure(repo, rules={"git.push-default": "deny"})
    git(repo, "update-ref", "refs/remotes/origin/trunk", "HEAD")
    git(repo, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
    assert judge(repo, "git push origin HEAD:trunk").decision == "deny"
    assert outcome(repo, "git push origin main") == "pass"


def test_a_branch_that_cannot_be_looked_up_is_not_taken_for_safe(repo):
    configure(repo, rules={"git.push-default": "ask"})
    assert "is not known" in judge(repo, 'cd "$ELSEWHERE" && git push').message
