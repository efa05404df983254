"""The real linters and formatters say the same of a project before and after `init`."""

import importlib.util
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from sample_repo import REPO, commit_all, git, write

from agent_hooks.hosts import HOSTS
from agent_hooks.install.installer import plan_install

NODE_MODULES = REPO / "tests/e2e/node_modules"
NODE_TOOLS = ("eslint", "prettier", "biome")
SOURCES = {
    ".gitignore": "node_modules\n__pycache__\n",
    "shop/__init__.py": "",
    "shop/cart.py": 'import os\n\nRATE: int = "two"\n',  # so that each linter has something to say
    "tests/common.py": "TOTAL = 3\n",  # the copy has a file of this name too
    "tests/test_cart.py": "import common\n\n\ndef test_total():\n    assert common.TOTAL == 3\n",
    "app.js": "export const rate = 2;\n",
    "package.json": '{\n  "type": "module"\n}\n',
    "eslint.config.js": """\
import json from "@eslint/json";
export default [{ files: ["**/*.json"], language: "json/json", ...json.configs.recommended }];
""",
}
USUAL = {"pyproject.toml": "", "biome.json": '{"formatter": {"indentStyle": "space"}}'}
STRICT = {
    "pyproject.toml": """\
[tool.ruff]
line-length = 60
preview = true
target-version = "py313"
lint.select = ["ALL"]
format = { quote-style = "single", indent-style = "tab" }

[tool.black]
line-length = 60
preview = true

[tool.mypy]
strict = true
disallow_any_explicit = true
warn_unreachable = true

[tool.pytest.ini_options]
addopts = "--doctest-modules -W error"
""",
    ".flake8": "[flake8]\nmax-complexity = 3\nmax-doc-length = 60\n",
    ".prettierrc": '{"useTabs": true, "printWidth": 100}',
    "biome.json": '{"formatter": {"lineWidth": 100}}',
}
LAYOUTS = {"usual": (USUAL, ".agent-hooks"), "strict": (STRICT, "tools/hooks")}
PYTHON_FILES = ("*.py", "*.pyi", "*/agent-hooks")
COMMANDS = {  # each with the files that pre-commit would name
    "ruff check --output-format=concise": PYTHON_FILES,
    "ruff format --check --output-format=concise": PYTHON_FILES,
    "flake8": PYTHON_FILES,
    "black --check": PYTHON_FILES,
    "mypy --scripts-are-modules": (*PYTHON_FILES, ":!tests"),  # named together, two common.py clash
    "pytest -q": ("*/test_*.py",),
    "eslint": ("*.js", "*.json"),
    "prettier --check --ignore-unknown": ("*.js", "*.json", "*.sh", "*.prettierrc"),
    "biome check --reporter=github": ("*.js", "*.json"),
}
# How many files a tool has looked at, and how long that took.
COUNTS = re.compile(r"\d+ (?:source )?files?(?= already| would be left|\)|$)| in [\d.]+m?s", re.MULTILINE)


class Result(NamedTuple):
    status: int
    lines: list[str]


class Twins(NamedTuple):
    plain: Path
    installed: Path
    folder: str


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    home = tmp_path_factory.mktemp("tools-home")
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "MYPY_CACHE_DIR": str(home / "mypy"), "NO_COLOR": "1"}

    def run_tool(command, root, *paths):
        tool, *flags = shlex.split(command)
        argv = [*program(tool), *flags, *paths]
        done = subprocess.run(argv, cwd=root, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        return Result(done.returncode, sorted(COUNTS.sub("", done.stdout.replace(str(root), "")).splitlines()))

    return run_tool


def program(tool):
    if tool not in NODE_TOOLS and importlib.util.find_spec(tool):
        return [sys.executable, "-m", tool]
    if (NODE_MODULES / ".bin" / tool).exists():
        return [NODE_MODULES / ".bin" / tool]
    return pytest.fail(f"{tool} is not installed; `bash scripts/test.sh --real-clis` installs it")


@pytest.fixture
def twins(request, tmp_path_factory):
    return make_twins(request.param, tmp_path_factory.getbasetemp())


@cache
def make_twins(layout, parent):
    configs, folder = LAYOUTS[layout]
    plain, installed = (parent / f"linted-{layout}" / name for name in ("plain", "installed"))
    for root in (plain, installed):
        write(root, SOURCES | configs)
        (root / "node_modules").symlink_to(NODE_MODULES)
    plan_install(installed, list(HOSTS), folder).plan.apply()
    commit_all(plain)
    commit_all(installed)
    return Twins(plain, installed, folder)


SLOW = ("black", "mypy")  # they parse all of the copy, so they get only the harder layout
CASES = [
    pytest.param(
        layout,
        command,
        id=f"{layout}-{command.partition(' -')[0]}",
        marks=[pytest.mark.npm_packages] if command.startswith(NODE_TOOLS) else [],
    )
    for layout in LAYOUTS
    for command in COMMANDS
    if layout == "strict" or not command.startswith(SLOW)
]


@pytest.mark.parametrize(("twins", "command"), CASES, indirect=["twins"])
def test_a_tool_says_the_same_after_init(twins, run, command):
    before = run(command, twins.plain, ".")
    assert before.status in (0, 1), before
    assert run(command, twins.installed, ".") == before

    def with_named_files(root):
        return run(command, root, *git(root, "ls-files", "--", *COMMANDS[command]).splitlines())

    assert with_named_files(twins.installed) == with_named_files(twins.plain)


@pytest.mark.npm_packages
@pytest.mark.parametrize("twins", ["strict"], indirect=True)
def test_a_repo_wide_format_changes_only_the_projects_files(twins, run, tmp_path):
    root = Path(shutil.copytree(twins.installed, tmp_path / "project", symlinks=True))

    def changed_by_formatters():
        run("ruff check --fix --unsafe-fixes", root, *git(root, "ls-files", "--", *PYTHON_FILES).splitlines())
        run("ruff format", root, *git(root, "ls-files", "--", *PYTHON_FILES).splitlines())
        run("prettier --write", root, "**/*.{js,json}", "**/.prettierrc")
        run("biome check --write", root, ".")
        return set(git(root, "diff", "--name-only").splitlines())

    assert {"package.json", "shop/cart.py"} <= changed_by_formatters() <= {*SOURCES, *STRICT}

    write(root, {".prettierrc": '{"tabWidth": 3}', "biome.json": '{"formatter": {"indentStyle": "space"}}'})
    in_a_new_style = changed_by_formatters()
    assert "agent-hooks.json" in in_a_new_style
    assert [name for name in in_a_new_style if name.startswith(twins.folder)] == []


PRETTIER_STYLES = [
    {},
    {".prettierrc": "tabWidth: 4\nprintWidth: 40\n"},
    {".prettierrc.json": '{"useTabs": true, "overrides": [{"files": "*.json", "options": {"useTabs": false}}]}'},
    {".prettierrc.toml": 'tabWidth = 3\nendOfLine = "crlf"\n'},
    {"prettier.config.mjs": "export default {\n  useTabs: true,\n  printWidth: 200,\n};\n"},
    {"package.json": '{"prettier": {"tabWidth": 8}}'},
    {".editorconfig": "root = true\r\n[*]\r\nindent_size = 2\r\n[*.{json,yml}]\r\nindent_style = tab\r\n"},
    {".claude/settings.json": '{ "permissions": { "allow": ["Read"] } }\n'},
]
BIOME_STYLES = [
    {"biome.json": "{}"},
    {"biome.jsonc": '// ours\n{"formatter": {"indentStyle": "space", "indentWidth": 4, "lineWidth": 120}}'},
    {"biome.json": '{"json": {"formatter": {"indentStyle": "space", "expand": "always"}}}'},
    {"biome.json": '{"formatter": {"useEditorconfig": true}}', ".editorconfig": "[*]\nindent_style = space\n"},
]


def write_json_of_init(root, configs):
    """Returns the names of the starter config and the hosts' settings."""
    write(root, {"tests/test_a.py": "import unittest\n", **configs})
    contents = plan_install(root, list(HOSTS), None).plan.contents
    ours = {name: content.decode() for name, content in contents.items() if not name.startswith(".agent-hooks/")}
    write(root, ours)
    assert json.loads(ours["agent-hooks.json"])["checks"]
    return list(ours)


@pytest.mark.npm_packages
def test_the_config_and_settings_are_in_prettiers_style(run, tmp_path):
    styles = {tmp_path.resolve() / str(number): configs for number, configs in enumerate(PRETTIER_STYLES)}
    paths = [root / name for root, configs in styles.items() for name in write_json_of_init(root, configs)]
    assert run("prettier --list-different", tmp_path, *paths) == Result(0, [])


@pytest.mark.npm_packages
@pytest.mark.parametrize("configs", BIOME_STYLES)
def test_the_config_and_settings_are_in_biomes_style(run, tmp_path, configs):
    result = run("biome format", tmp_path, *write_json_of_init(tmp_path.resolve(), configs))
    assert result.status == 0, result
