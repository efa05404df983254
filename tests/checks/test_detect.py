"""Checks are found from the project when the config names none."""

import json
import shutil

import pytest
from sample_repo import commit_all, write

from agent_hooks.checks.detect import detect
from agent_hooks.project.config import Check
from harness import Agent
from shop import blocked_for

PYTEST = "-m pytest -q --continue-on-collection-errors"
PLAIN = {"tests/test_a.py": "def test_a(): pass\n"}
UNIT = "import unittest\n"


def package(**scripts):
    return json.dumps({"scripts": scripts})


JS = {"package.json": package(test="jest")}


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        ({"README.md": ""}, []),
        ({"pyproject.toml": "", "app.py": ""}, []),
        (PLAIN, [f"python3 {PYTEST}"]),
        ({**PLAIN, ".venv/bin/python": ""}, [f"python3 {PYTEST}"]),
        ({**PLAIN, "uv.lock": ""}, [f"uv run --frozen python {PYTEST}"]),
        ({**PLAIN, "poetry.lock": ""}, [f"poetry run python {PYTEST}"]),
        ({"tests/test_a.py": UNIT, "pyproject.toml": "[tool.pytest]"}, [f"python3 {PYTEST}"]),
        ({"tests/test_a.py": UNIT}, ["python3 -m unittest discover -s tests"]),
        ({"tests/test_a.py": UNIT, "tests/__init__.py": ""}, ["python3 -m unittest discover"]),
        ({"a_test.py": UNIT}, ["python3 -m unittest discover -p '*_test.py'"]),
        ({"tests/$(x) y/test_a.py": UNIT}, ["python3 -m unittest discover -s 'tests/$(x) y'"]),
        (JS, ["npm run test"]),
        ({**JS, "pnpm-lock.yaml": ""}, ["pnpm run test"]),
        ({**JS, "yarn.lock": ""}, ["yarn run test"]),
        ({**JS, "bun.lock": ""}, ["bun run test"]),
        ({"package.json": '{"packageManager": "pnpm@9", "scripts": {"test": "x"}}'}, ["pnpm run test"]),
        ({"package.json": package(test="jest --watch", lint="eslint --fix", typecheck="tsc")}, ["npm run typecheck"]),
        ({"package.json": package(test="echo 'Error: no test specified' && exit 1")}, []),
        ({"package.json": '{"scripts": {"test": "jest",}}'}, ["npm run test"]),
        ({"package.json": "[]"}, []),
        ({"go.mod": ""}, ["go test ./..."]),
        ({"Cargo.toml": "[package]"}, ["cargo test --no-fail-fast"]),
        ({"Cargo.toml": "[workspace]", "a/Cargo.toml": "[package]"}, ["cargo test --no-fail-fast --workspace"]),
        ({"Makefile": "check: all\n"}, ["make check"]),
        ({"Makefile": "test := 1\n"}, []),
        ({"Makefile": "test:\n", "go.mod": ""}, ["go test ./..."]),
        ({**JS, "packages/a/package.json": package(test="x")}, ["npm run test"]),
        (
            {
                "package.json": package(lint="x"),
                "pnpm-lock.yaml": "",
                "apps/a/package.json": package(test="x", lint="x"),
            },
            ["pnpm run lint", "cd apps/a && pnpm run test"],
        ),
        (
            {"api/setup.py": "", "api/test_a.py": "", ".venv/bin/python": "", "it's/go.mod": ""},
            [f"cd api && python3 {PYTEST}", "cd 'it'\"'\"'s' && go test ./..."],
        ),
        ({"node_modules/a/package.json": package(test="x"), "examples/a/go.mod": ""}, []),
    ],
)
def test_detection(tmp_path, files, commands):
    write(tmp_path, files)
    assert [Check(entry).command for entry in detect(str(tmp_path))] == commands


def test_a_package_is_checked_only_for_its_own_files(tmp_path):
    write(tmp_path, {"api/go.mod": "", "web/package.json": package(test="x")})
    changed = ["api/a.go", "api/README.md", "web/api/a.js", "main.go"]
    concerned = {entry["cwd"]: Check(entry).concerns(changed) for entry in detect(str(tmp_path))}
    assert concerned == {"api": ["api/a.go"], "web": ["web/api/a.js"]}


def test_with_pytest_an_old_import_error_hides_no_new_failure(tmp_path):
    write(tmp_path, {**PLAIN, "tests/test_old.py": "import no_such_module\n"})
    commit_all(tmp_path)
    agent = Agent(tmp_path).begin()
    agent.shell(changes={"tests/test_a.py": "def test_a(): assert 1 == 2\n"})
    stop = agent.stop()
    assert blocked_for(stop).endswith(": tests/test_a.py::test_a.") and "assert 1 == 2" in stop.reason


@pytest.mark.skipif(not shutil.which("npm"), reason="node and npm are not installed")
def test_in_an_npm_workspace_the_baseline_loads_the_copys_packages(tmp_path):
    test = "require('node:test')('adds up', () => require('assert').equal(require('cart'), 1))"
    files = {"package.json": package(test="node --test"), ".gitignore": "node_modules\n", "cart.test.js": test}
    write(tmp_path, {**files, "packages/cart/index.js": "module.exports = 1"})
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/cart").symlink_to("../packages/cart")
    commit_all(tmp_path)
    agent = Agent(tmp_path).begin()
    agent.shell(changes={"packages/cart/index.js": "module.exports = 2"})
    assert blocked_for(agent.stop()).endswith(": adds up.")


@pytest.mark.parametrize("lint", ["npm run lint --workspaces", "pnpm -r lint", "npm run format", "sh lint.sh"])
@pytest.mark.parametrize(("inner", "commands"), [("prettier --write .", []), ("prettier --check .", ["npm run lint"])])
def test_a_script_that_reaches_a_fixer_is_no_check(tmp_path, lint, inner, commands):
    root = json.dumps({"workspaces": ["packages/*"], "scripts": {"lint": lint, "format": inner}})
    write(tmp_path, {"package.json": root, "packages/cart/package.json": package(lint=inner), "lint.sh": inner})
    assert sorted({check["run"] for check in detect(str(tmp_path))}) == commands
