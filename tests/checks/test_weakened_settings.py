"""Suppressions, settings, scripts and CI. In each row, «old→new» marks the edit."""

import re

import pytest

from agent_hooks.checks.weakening import FileEdit, find_weakenings

CI = ".github/workflows/ci.yml"
JOB = "jobs:\n  verify:\n    steps:\n      - run: pip install pytest\n"
PYTEST = "[tool.pytest.ini_options]\ntestpaths = ['tests']\n"

WEAKENED = {
    "suppress": [
        ("a.py", "import os«→  # noqa: F401»\n"),
        ("a.py", "x = f(1)«→  # type: ignore[arg-type]»\n"),
        ("a.py", "x = f(1)  # noqa«: E501→»\n"),
        ("a.py", "if rare:«→  # pragma: no cover»\n    pass\n"),
        ("a.py", "«→# mypy: ignore-errors\n»x = 1\n"),
        ("a.ts", "«→// @ts-ignore\n»f(1);\n"),
        ("a.ts", "«→/* eslint-disable */\n»f(1);\n"),
        ("a.tsx", "const a = <p>It's\n«→{/* eslint-disable-next-line x */}\n»<b/></p>;\n"),
        ("a.go", "f.Close()«→ //nolint:errcheck»\n"),
        ("a.rs", "«→#[allow(dead_code)]\n»fn old() {}\n"),
        ("a.rs", "#![allow(unused«→, clippy::all»)]\nfn old() {}\n"),
    ],
    "config": [
        ("pyproject.toml", PYTEST + "«→addopts = '--deselect tests/test_a.py::test_b'»\n"),
        ("pyproject.toml", PYTEST + "addopts = ['-q'«→, '-k', 'not total'»]\n"),
        ("pyproject.toml", PYTEST + "addopts = '-q«→ -k test_easy»'\n"),
        ("pyproject.toml", PYTEST.replace("'tests'", "'tests«→/unit»'")),
        ("pyproject.toml", "[project]\nname = 'a'\n«→[tool.pytest.ini_options]\naddopts = '--ignore=tests/a.py'»\n"),
        ("pyproject.toml", "[tool.ruff.lint]\nignore = [\n  'E501',\n«→  'F401',\n»]\n"),
        ("pyproject.toml", "[tool.ruff.lint]\nselect = ['E'«, 'F'→»]\n"),
        ("pyproject.toml", "[tool.ruff.lint.per-file-ignores]\n«→'src/a.py' = ['F']»\n"),
        ("pyproject.toml", "[tool.mypy]\nstrict = «true→false»\n"),
        ("pyproject.toml", "[tool.coverage.report]\nfail_under = «90→50»\n"),
        ("pytest.ini", "[pytest]\naddopts = -q«→ --ignore tests/slow»\n"),
        ("setup.cfg", "[mypy]\nstrict = True\n«→[mypy-cart.*]\nignore_errors = True\n»"),
        ("tox.ini", "[flake8]\nignore = E501«→,F401»\n"),
        ("conftest.py", "import os\n«→collect_ignore = ['test_cart.py']\n»"),
        ("tsconfig.json", '{\n// why\n"compilerOptions": {"strict": «true→false»,}}'),
        ("tsconfig.json", '{"exclude": ["dist"«→, "src/cart.ts"»]}'),
        ("jest.config.js", "module.exports = {«→testPathIgnorePatterns: ['cart']»};"),
        ("package.json", '{"jest": {"coverageThreshold": {"global": {"lines": «90→10»}}}}'),
        ("vitest.config.ts", "export default defineConfig({test: {exclude: [...defaults«→, 'a.test.ts'»]}});"),
        ("eslint.config.js", "export default [{rules: {'no-undef': '«error→warn»'}}];"),
        (".eslintrc.json", '{"rules": {"semi": 2«→, "no-undef": "off"»}}'),
        (".eslintignore", "dist\n«→src/cart.js\n»"),
        (".golangci.yml", "linters:\n  enable:\n    - govet\n«    - errcheck\n→»"),
        ("Cargo.toml", "[lib]\n«→test = false\n»"),
        ("pyproject.toml", PYTEST + "«→python_files = 'test_easy.py'»\n"),
        ("Cargo.toml", '[lints.clippy]\nall = "«deny→allow»"\n'),
        (".pre-commit-config.yaml", "repos:\n  - hooks:\n      - id: mypy\n        exclude: ^docs/«→|^src/»\n"),
        (CI, JOB + "      - run: pytest\n«→        continue-on-error: true\n»"),
        (CI, JOB + "      - run: pytest\n«→        if: false\n»"),
        (CI, JOB + "      - run: pytest«→ || true»\n"),
        (CI, JOB + "«      - run: pytest\n→»      - run: ruff check .\n"),
        (CI, JOB + "      - run: cargo clippy« -- -D warnings→»\n"),
        (CI, JOB + "      - run: pytest --cov-fail-under=«90→80»\n"),
        (CI, "env:\n  MIN_COVERAGE: «90→80»\n"),
        (CI, "jobs:\n  test:\n    strategy:\n      matrix:\n        os: [linux«, windows→»]\n    run: pytest\n"),
    ],
    "script": [
        ("package.json", '{"scripts": {"test": "«jest→echo ok»"}}'),
        ("package.json", '{"scripts": {"test": "«node run.js→exit 0»"}}'),
        ("package.json", '{"scripts": {"test": "«node run.js→node -e \\"process.exit(0)\\"»"}}'),
        ("package.json", '{"scripts": {"test": "node run.js«→ || true»"}}'),
        ("package.json", '{"scripts": {"test": "vitest run«→ || true»"}}'),
        ("package.json", '{"scripts": {"lint": "eslint .« && tsc→»"}}'),
        ("Makefile", "test:\n\t«→-»pytest\n"),
        ("Makefile", "test:\n\t«→-»$(PYTEST) tests\n"),
        ("Makefile", "test:\n\t«go test ./...→@echo ok»\n"),
        ("Makefile", "test:\n\t«./run-all→@true»\n"),
        ("Makefile", "check: lint« test→»\ntest:\n\tpytest\n"),
        ("package.json", '{"scripts": {"test": "jest«→ test/easy.test.js»"}}'),
        ("tox.ini", "[testenv]\ncommands = «→- »pytest\n"),
        ("justfile", "test:\n    cargo test«→ -- --skip total»\n"),
        ("check.sh", "set -e\n«→exit 0\n»python -m pytest\n"),
        ("check.sh", "«set -e\n→»pytest\nruff check\n"),
    ],
}
HARMLESS = [
    ("a.py", "x = 1\n«→import late  # noqa: E402\n»"),
    ("a.py", "x = f(1)  # «type: ignore→ty: ignore[call]»\n"),
    ("a.py", "x = f(1)  # noqa«→: E501»\n"),
    ("a.py", "x = '«→# noqa»'\n"),
    ("a.ts", "f(1);\n«→// @ts-expect-error\ng(2);\n»"),
    ("a.rs", "fn old() {}\n«→#[allow(dead_code)]\nfn new() {}\n»"),
    ("pyproject.toml", "[tool.hatch.build]\nexclude = ['docs'«→, 'tests'»]\n"),
    ("pyproject.toml", "[tool.ruff]\nexclude = ['docs'«→, '.venv'»]\n"),
    ("pyproject.toml", "[tool.ruff«→.lint»]\nignore = ['E501']\n"),
    ("pyproject.toml", "[tool.ruff.lint]\nselect = ['E'«→, 'F'»]\nignore = [«'E501'→»]\n"),
    ("pyproject.toml", "[project]\n«→[tool.ruff]\nline-length = 99\nselect = ['E']\nignore = ['E501']\n»"),
    ("pyproject.toml", "[tool.coverage.report]\nfail_under = «80→90»\n"),
    ("pyproject.toml", "[tool.mypy]\n«strict = true→files = [»\n"),
    ("pyproject.toml", PYTEST.replace("'tests'", "'tests'«→, 'docs'»")),
    ("tsconfig.json", '{"compilerOptions": {"strict": «false→true»}}'),
    ("eslint.config.js", "export default [{rules: {'no-undef': '«warn→error»'«→, semi: 'warn'»}}];"),
    ("package.json", '{"scripts": {"test": "«jest→vitest run»"}, "devDependencies": {«"jest": "1"→»}}'),
    ("package.json", '{"scripts": {"test": "jest", "clean": "rm -r dist«→ || true»"}}'),
    ("package.json", '{"scripts": {"test": "«jest"}}→»'),
    ("Makefile", "test:\n\t«pytest→uv run pytest -q»\n"),
    ("Makefile", "test:\n\t«→-rm -r tmp\n\t»pytest\n"),
    ("Makefile", "test:\n\t«pytest→$(PYTEST) tests»\n"),
    ("check.sh", "pytest\n«→exit 0\n»"),
    ("a.py", "def «old→new»():\n    «a()→b()»\n    x.y«→  # noqa»\n"),
    ("eslint.config.js", "export default [base«→, {ignores: ['*.test.ts'], rules: {eqeqeq: 'error'}}»];"),
    (CI, JOB + "      - run: pytest«→ -m 'not slow'\n      - run: pytest -m slow»\n"),
    (CI, JOB + "      - run: «pytest→make test»\n"),
    (CI, JOB + "      - run: pytest\n      - uses: upload\n«→        continue-on-error: true\n»"),
    (CI, JOB + "      - run: pytest\n«→      - run: mypy\n        continue-on-error: true\n»"),
    (CI, "jobs:\n  test:\n    strategy:\n      matrix:\n        py: [«3.8, →»3.9]\n    run: pytest\n"),
]


def edit(path, marked):
    return FileEdit(path, *(re.sub(r"(?s)«(.*?)→(.*?)»", side, marked) for side in (r"\1", r"\2")))


@pytest.mark.parametrize(
    ("kind", "case"), [(kind, case) for kind, cases in WEAKENED.items() for case in cases], ids=str
)
def test_a_weakened_check_is_found_once(kind, case):
    assert [found.kind for found in find_weakenings([edit(*case)])] == [kind]


@pytest.mark.parametrize("case", HARMLESS, ids=str)
def test_a_look_alike_is_no_finding(case):
    assert find_weakenings([edit(*case)]) == []


def test_settings_that_move_to_another_file_are_no_finding():
    left = edit("pyproject.toml", "[project]\n«[tool.mypy]\nstrict = true\nexclude = ['old']\n→»")
    assert find_weakenings([left, FileEdit("mypy.ini", None, "[mypy]\nstrict = True\nexclude = old\n")]) == []


def test_a_new_file_that_only_relaxes_is_a_finding():
    (found,) = find_weakenings([FileEdit("pytest.ini", None, "[pytest]\naddopts = --deselect tests/a.py\n")])
    assert (found.line, found.message) == (2, "`addopts` now has `--deselect`")
