"""A command is unsuitable as a check if it rewrites files, never ends, opens a browser or fetches a tool."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from ...analysis.scripts.reading import table
from ...support.errors import FactError
from .. import scripts
from ..folder import Folder
from ..scripts import Script

_START = r"(?:^|(?:run|exec|-m|npx|pnpm|yarn|php|--?[\w-]*|\w=\S*) +|bin/|['\"])"  # where a program's name stands
_END = r"(?![\w./:-])"
_ONLY_REPORTS = r"(?!.* (?:--(?:check|diff|dry-run|test|verify-no-changes)|-check|-c\b))"
_REWRITES = [
    r"--(?:fix(?!-dry|ture|-type|ed)|write(?!-out)|apply|auto-?(?:correct|fix)|in-place|bless)(?!\w*[= ]false)",
    r"--(?:update-?[sS]napshot|(?:test-)?update-snapshots|snapshot-update|inline-snapshot[= ](?:fix|create|update))",
    r"\b(?:prettier|gofmt|gofumpt|goimports|shfmt)\b.* -\w?w\b|\b(?:jest|vitest|ava|bun test)\b.* (?:-u|--update)\b",
    r"\b(?:rubocop|standardrb)\b.* -[aAx]\b|\b(?:autopep8|yapf|autoflake|clang-format|docformatter)\b.* -\w?i\b",
    r"\bgo test\b.* -update\b|(?i:spotless:?apply|ktlintFormat|rubocop:auto)|\bcargo (?:fix|insta (?:accept|review))",
    rf"{_START}(?:black|isort|pint|rector|php-cs-fixer fix|(?:ruff|dotnet) format|go mod tidy"
    rf"|(?:cargo(?: \+\S+)?|go|deno|dprint|terraform|golangci-lint) fmt|rustfmt){_END}{_ONLY_REPORTS}",
    rf"{_START}(?:phpcbf|pyupgrade|lint-staged|pre-commit|prek|lefthook){_END}",
]
_NEVER_ENDS = [
    r"--(?:watch|looponfail|continuous)(?!\w*[= ]false|man)|\b(?:tsc|mocha|vitest|ava|task)\b(?: \S+)*? -w\b",
    r"\b(?:vitest|cargo|dotnet|tsx) (?:watch|dev)\b|\bvitest\b.* --ui\b",
    rf"{_START}(?:nodemon|watchexec|entr|ptw|pytest-watch(?:er)?|chokidar|onchange|guard|phpunit-watcher){_END}",
]
_OPENS_A_BROWSER = [
    rf"{_START}(?:playwright(?:-core)?|cypress|wdio|karma|nightwatch|testcafe|protractor|testem|codeceptjs|wtr"
    rf"|web-test-runner|test-storybook|(?:ng|ember) (?:test|e2e)|artisan dusk){_END}",
    r"--browser(?![\w.]*[= ]false|slist)|\brails test:(?:system|all)\b|@nx/(?:playwright|cypress)|devkit/\S*:karma",
]
_FETCHES_A_TOOL = [
    r"\b(?:(?:pnpm|yarn) dlx|pnpx|uvx|uv tool run|pipx run|go (?:run|install) \S+@)",
    rf"{_START}(?:tox|nox){_END}",  # they install what each of their environments lists, and any may be a fixer
]
_UNSUITABLE = re.compile("|".join([*_REWRITES, *_NEVER_ENDS, *_OPENS_A_BROWSER, *_FETCHES_A_TOOL]))
_FETCHES_IF_MISSING = re.compile(r"\b(?:npx|bunx|npm exec)((?: +-\S*)*) +(\S+)")
_PACKAGE_OF = {"tsc": "typescript", "biome": "@biomejs/biome", "run-s": "npm-run-all", "run-p": "npm-run-all"}
_RUNS_A_FILE = re.compile(r"\b(?:node|tsx|ts-node|python3?)(?: +-\S+)* +([\w./-]+\.(?:[cm]?[jt]s|py))\b")
DRIVES_A_BROWSER = re.compile(r"""\b(?:import|from|require)[ ('"]+@?(?:playwright|puppeteer|selenium|webdriverio)""")


@dataclass(frozen=True)
class UnsuitableSetting:
    """A harmless-looking command is unsuitable if one of these files has this text. All three hold patterns."""

    command: str
    files: tuple[str, ...]
    text: str


_UNSUITABLE_SETTINGS = [
    UnsuitableSetting(
        r"\bruff (?!format|.*--(?:no-fix|diff))",
        ("pyproject.toml", "ruff.toml", ".ruff.toml"),
        r"(?m)^(?:\S+\.)?fix(?:-only)? *= *true",
    ),
    UnsuitableSetting(r"\bgolangci-lint run(?!.*--fix=false)", (".golangci.*",), r"\bfix\W+true"),
    UnsuitableSetting(r"\brubocop\b", (".rubocop",), r"(?<!\S)(?:-[aAx]\b|--auto)"),
    UnsuitableSetting(r"\bstandardrb\b(?!.*--no-fix)", (".standard.yml",), r"(?m)^fix: *true"),
    UnsuitableSetting(
        r"\bpytest\b",
        ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"),
        r"addopts *=(?:.|\n[ \t])*?--(?:snapshot-update|looponfail|inline-snapshot[= ](?:fix|create|update))",
    ),
    UnsuitableSetting(r"\bmocha\b", (".mocharc.*",), r"\bwatch\W+true"),
    UnsuitableSetting(r"\bjest\b", ("jest.config.*", "package.json"), r"preset\W+jest-(?:puppeteer|playwright)"),
    UnsuitableSetting(
        r"\bvitest\b(?!.*--(?:project|browser.enabled=false))",
        ("vite.config.*", "vitest.config.*", "vitest.workspace.*"),
        r"\bbrowser: *\{[^}]*\benabled: *true",
    ),
    UnsuitableSetting(
        r"\bgradlew?\b",
        ("build.gradle*",),
        r"(?i)(?:dependsOn|finalizedBy).*(?:spotless\w*Apply|ktlintFormat|formatKotlin)",
    ),
    UnsuitableSetting(r"\bmvnw?\b", ("pom.xml",), r"<goal>(?:apply|format|sort)</goal>"),
]


def is_suitable(command: str, folder: Folder) -> bool:
    try:
        reached = scripts.reached_by(command, folder)
    except FactError:
        return False
    is_all_read = len(reached) <= scripts.MOST_SCRIPTS
    return is_all_read and not any(map(_has_unsuitable_command, reached))


@lru_cache(scripts.MOST_SCRIPTS)
def _has_unsuitable_command(script: Script) -> bool:
    return any(_is_unsuitable(command, script.folder) for command in script.commands)


def _is_unsuitable(command: str, folder: Folder) -> bool:
    if command.startswith(("echo ", "printf ")):
        return False
    return (
        bool(_UNSUITABLE.search(command))
        or _fetches_a_package(command, folder)
        or bool(DRIVES_A_BROWSER.search(folder.text(*_RUNS_A_FILE.findall(command))))
        or any(_applies(setting, command, folder) for setting in _UNSUITABLE_SETTINGS)
    )


def _applies(setting: UnsuitableSetting, command: str, folder: Folder) -> bool:
    if not re.search(setting.command, command):
        return False
    return any(re.search(setting.text, above.text(*above.matching(*setting.files))) for above in folder.lineage)


def _fetches_a_package(command: str, folder: Folder) -> bool:
    found = _FETCHES_IF_MISSING.search(command)
    if not found or {"--no-install", "--no"} & set(found[1].split()):
        return False
    return not depends_on(folder, found[2])


def depends_on(folder: Folder, program: str) -> bool:
    """Whether this Node package, or one above it, lists the package that brings the program."""
    manifests = [above.json("package.json") for above in folder.lineage]
    listed = [table(manifest.get(key)) for manifest in manifests for key in ("dependencies", "devDependencies")]
    return any(_PACKAGE_OF.get(program, program) in packages for packages in listed)
