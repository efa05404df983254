"""What is detected in each ecosystem, and what never is."""

import json

import pytest
from sample_repo import write
from test_detect import PLAIN, PYTEST, package

from agent_hooks.checks.detect import detect
from agent_hooks.project.config import Check

SITE = {"manage.py": "import django", "shop/tests.py": "from django.test import TestCase"}
APP = {"setup.cfg": "install_requires = Django", "tests/test_a.py": "from django.test import TestCase"}
MANAGE = "python3 manage.py test --noinput"
RUFF = "ruff check --no-fix --output-format concise --extend-exclude .agent-hooks"
GRADLE = "test --continue --console=plain"
RSPEC = "bundle exec rspec"
XUNIT = '<PackageReference Include="xunit" />'


def commands(folder, files):
    write(folder, files)
    return [Check(entry).command for entry in detect(str(folder))]


def manifest(**fields):
    return json.dumps(fields)


DETECTED = [
    (SITE, [MANAGE]),
    ({**SITE, "requirements.txt": "pytest\npytest-django"}, [MANAGE]),
    ({**SITE, "conftest.py": ""}, [MANAGE]),
    ({**SITE, "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = s"}, [f"python3 {PYTEST}"]),
    ({**SITE, "conftest.py": "", "requirements/dev.txt": "pytest-django"}, [f"python3 {PYTEST}"]),
    ({**SITE, "Makefile": "t:\n\t./manage.py test --settings=s.test"}, [f"{MANAGE} --settings=s.test"]),
    ({**SITE, "Makefile": "up:\n\tDJANGO_SETTINGS_MODULE=s.live ./manage.py migrate"}, [MANAGE]),
    ({"pyproject.toml": "", **{f"src/{name}": text for name, text in SITE.items()}}, [f"cd src && {MANAGE}"]),
    ({**SITE, "functional_tests/test_b.py": "from selenium import webdriver"}, [f"{MANAGE} shop"]),
    ({**APP, "runtests.py": "import django"}, ["python3 runtests.py"]),
    ({**APP, "tox.ini": "setenv =\n  DJANGO_SETTINGS_MODULE=t.s"}, ["python3 -m django test --noinput --settings=t.s"]),
    (
        {**APP, "conftest.py": "", "tox.ini": "deps = pytest-django\nsetenv = DJANGO_SETTINGS_MODULE=t.s"},
        [f"python3 {PYTEST} --ds=t.s"],
    ),
    (
        {**PLAIN, "tests/e2e/test_b.py": "", "tests/e2e/conftest.py": "from playwright import x"},
        [f"python3 {PYTEST} --ignore=tests/e2e"],
    ),
    ({"tests/test_a.py": "from selenium import webdriver"}, []),
    (
        {**PLAIN, "pyproject.toml": "[tool.ruff.lint]\n[tool.mypy]", "src/a.py": ""},
        [f"python3 {PYTEST}", RUFF, "mypy src"],
    ),
    ({"ruff.toml": "fix = true", "mypy.ini": "[mypy]\nfiles = a"}, [RUFF, "mypy"]),
    ({"setup.cfg": "[flake8]", "a/__init__.py": "", "pyrightconfig.json": ""}, ["flake8 a", "pyright"]),
    ({"pyproject.toml": "dependencies = ['ruff', 'mypy']"}, []),
    ({"package.json": package(types="tsc", **{"test:unit": "jest"})}, ["npm run test:unit", "npm run types"]),
    ({"package.json": package(test="playwright test")}, []),
    ({"package.json": package(test="jest && playwright test", **{"test:unit": "jest"})}, ["npm run test:unit"]),
    (
        {
            "package.json": manifest(devDependencies={"typescript": "5", "eslint": "9"}),
            "tsconfig.json": "{ // strict\n}",
            "eslint.config.js": "",
        },
        ["npx --no-install tsc --noEmit", "npx --no-install eslint ."],
    ),
    ({"package.json": "{}", "tsconfig.json": "{}", "biome.json": ""}, []),
    (
        {
            "package.json": manifest(scripts={"lint": "biome lint --write"}, devDependencies={"@biomejs/biome": "2"}),
            "biome.json": "",
            "yarn.lock": "",
        },
        ["yarn run biome lint ."],
    ),
    ({"package.json": manifest(scripts={"test": "npx jest"}, devDependencies={"jest": "30"})}, ["npm run test"]),
    ({"deno.json": "{}"}, ["deno test"]),
    ({"deno.jsonc": '{"tasks": {"test": "deno test -A"}, /* */ "lint": {}}'}, ["deno task test", "deno lint"]),
    ({"go.mod": "", ".golangci.yml": "issues:\n  fix: true"}, ["go test ./...", "golangci-lint run --fix=false"]),
    ({"go.mod": "", ".github/workflows/ci.yml": "- run: go vet ./..."}, ["go test ./...", "go vet ./..."]),
    ({"Cargo.toml": "[lints.clippy]"}, ["cargo test --no-fail-fast", "cargo clippy --message-format short"]),
    ({"build.gradle.kts": ""}, [f"gradle {GRADLE}"]),
    ({"build.gradle": "", "gradlew": ""}, [f"sh gradlew {GRADLE}"]),
    ({"build.gradle": "compileJava.dependsOn spotlessApply"}, []),
    ({"pom.xml": "", "mvnw": ""}, ["sh mvnw -B test --fail-at-end"]),
    ({"pom.xml": "<goal>format</goal>"}, []),
    ({"Gemfile": "", ".rspec": "", ".rubocop.yml": ""}, [RSPEC, "bundle exec rubocop --format emacs"]),
    (
        {"Gemfile": "", ".rspec": "", "spec/system/a_spec.rb": ""},
        [RSPEC + ' --exclude-pattern "spec/{system,features}/**/*_spec.rb"'],
    ),
    ({"Gemfile": "", "bin/rails": "", "test/a_test.rb": ""}, ["ruby bin/rails test"]),
    ({"Rakefile": "Rake::TestTask.new"}, ["rake test"]),
    ({"Rakefile": "task test: :tidy\ntask :tidy do\n  sh 'rubocop -A'\nend"}, []),
    ({"composer.json": package(test="phpunit"), "phpunit.xml": ""}, ["composer run-script test"]),
    (
        {"composer.json": package(test=["@tidy", "phpunit"], tidy="pint"), "phpunit.xml.dist": ""},
        ["vendor/bin/phpunit"],
    ),
    (
        {"composer.json": '{"require-dev": {"pestphp/pest": "3"}}', "phpstan.neon": ""},
        ["vendor/bin/pest", "vendor/bin/phpstan analyse --no-progress --error-format=raw"],
    ),
    ({"My Shop.sln": "", "tests/T/T.csproj": XUNIT}, ["dotnet test 'My Shop.sln' --nologo"]),
    ({"A.sln": "", "T/T.csproj": XUNIT, "E/E.csproj": XUNIT + "Playwright"}, ["dotnet test T/T.csproj --nologo"]),
    ({"A.csproj": ""}, []),
    ({"justfile": "test *args:\n    bats t\nlint:\n    shellcheck x"}, ["just test", "just lint"]),
    ({"justfile": "test name:\n    bats {{name}}"}, []),
    ({"Taskfile.yml": "tasks:\n  fmt:\n    cmds: [black .]\n  test:\n    cmds:\n      - bats t"}, ["task test"]),
    ({"Makefile": "test:\n\tbats t", "ruff.toml": ""}, [RUFF, "make test"]),
]


@pytest.mark.parametrize(("files", "expected"), DETECTED)
@pytest.mark.parametrize("windows_text", [False, True])
def test_what_is_detected(tmp_path, files, expected, windows_text):
    if windows_text:
        files = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()}
    assert commands(tmp_path / "café shop", files) == expected


UNFIT = [
    *(
        "eslint --fix .",
        "prettier -w .",
        "jest -u",
        "ruff format .",
        "python -m black .",
        "uv run isort .",
        "cargo fmt",
    ),
    *("rubocop -A", "vendor/bin/pint", "php-cs-fixer fix", "dotnet format", "./gradlew spotlessApply", "go mod tidy"),
    *("pre-commit run -a", "tox -e lint", "lint-staged", "pytest --snapshot-update", "CI=1 black ."),
    *("jest --watchAll", "tsc -w", "vitest watch", "nodemon t.js", "cargo watch -x test"),
    *("playwright test", "pnpm exec cypress run", "wdio run w.js", "karma start", "ng test", "vitest --browser"),
    *("start-server-and-test dev 3000 'cypress run'", "npx eslint .", "pnpm dlx knip", "uvx ruff check"),
]
FIT = [
    *("eslint --fix-dry-run .", "prettier --check .", "ruff format --check .", "black --check .", "ruff check ."),
    *("cargo fmt --all -- --check", "pint --test", "php-cs-fixer fix --dry-run", "dotnet format --verify-no-changes"),
    *("jest --watchAll=false", "jest --no-watchman", "eslint src cypress playwright", "tsc -p cypress/tsconfig.json"),
    *("npx --no-install eslint .", "echo run black . to mend it"),
]
ROUTES = {
    "script": lambda inner: {"package.json": package(test="npm run inner", inner=inner)},
    "pre-script": lambda inner: {"package.json": package(test="true", pretest=inner)},
    "shell": lambda inner: {"package.json": package(test="sh 'my tools/a.sh'"), "my tools/a.sh": inner},
    "make": lambda inner: {"Makefile": "include a.mk\ntest: inner\n\ttrue", "a.mk": f"X = {inner}\ninner:\n\t@$(X)"},
    "just": lambda inner: {"justfile": f"test: (inner 'a')\n    true\n\ninner x:\n    @{inner}"},
    "task": lambda inner: {"Taskfile.yml": f"tasks:\n  test:\n    deps: [a:b]\n  a:b:\n    cmds:\n      - {inner}"},
    "composer": lambda inner: {"composer.json": package(test=["@inner"], inner=inner)},
    "deno": lambda inner: {
        "package.json": package(test="deno task a"),
        "deno.json": manifest(tasks={"a": {"dependencies": ["b"]}, "b": inner}),
    },
}


@pytest.mark.parametrize("route", ROUTES)
def test_what_is_unfit_is_never_picked_by_any_route(tmp_path, route):
    cases = enumerate([*UNFIT, *FIT])
    assert [inner for number, inner in cases if commands(tmp_path / str(number), ROUTES[route](inner))] == FIT


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("ruff check .", {"ruff.toml": "fix = true"}),
        ("vitest run", {"vitest.config.ts": "test: { browser: { enabled: true } }"}),
        ("node smoke.js", {"smoke.js": "const { chromium } = require('playwright')"}),
        ("mocha", {".mocharc.json": '{"watch": true}'}),
    ],
)
def test_a_setting_can_make_a_plain_command_unfit(tmp_path, script, files):
    assert "npm run test" in commands(tmp_path, {"package.json": package(test=script)})
    assert "npm run test" not in commands(tmp_path, files)


def node_workspace(root_scripts, scripts, **core):
    return {
        "package.json": package(**root_scripts),
        "pnpm-workspace.yaml": "packages:\n  - 'libs/*' # all\n  - '!libs/old'\nother:\n  - x",
        "libs/core/package.json": manifest(name="core", scripts=scripts, **core),
        "libs/cart/package.json": manifest(name="cart", scripts=scripts, dependencies={"core": "workspace:*"}),
        "libs/docs/package.json": manifest(name="docs", scripts=scripts),
        "libs/old/package.json": package(test="jest"),
        **{f"libs/{name}/a.test.js": "" for name in ("core", "cart", "docs")},
    }


def workspace_of(file, root, core, cart):
    texts = {"core": core % "core", "cart": core % "cart" + cart, "docs": core % "docs"}
    files = {f"libs/{name}/{file}": text for name, text in texts.items()}
    return {**root, **files, **{f"libs/{name}/src/test_a.py": "" for name in texts}}


PNPM = node_workspace({"test": "pnpm -r test", "pretest": "pnpm -r build"}, {"test": "vitest", "build": "tsup"})
MODULES = "".join(f"<module>libs/{name}</module>" for name in ("core", "cart", "docs"))
WORKSPACES = {
    "pnpm": PNPM,
    "one runner at the root": node_workspace({"test": "vitest run"}, {}),
    "turbo": {**PNPM, "package.json": package(test="turbo run test"), "turbo.json": '{"tasks": {"test": {}}}'},
    "npm": {**PNPM, "pnpm-workspace.yaml": "", "package.json": '{"workspaces": ["libs/c*", "libs/docs"]}'},
    "uv": workspace_of(
        "pyproject.toml",
        {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]'},
        '[project]\nname = "%s"\n',
        'dependencies = ["Core>=1"]',
    ),
    "cargo": workspace_of(
        "Cargo.toml",
        {"Cargo.toml": '[workspace]\nmembers = ["libs/*"]'},
        '[package]\nname = "%s"\n',
        '[dependencies]\ncore = { path = "../core" }',
    ),
    "go": workspace_of(
        "go.mod",
        {"go.work": "use (\n ./libs/core\n ./libs/cart\n)\nuse ./libs/docs"},
        "module x/%s\n",
        "require x/core v0",
    ),
    "gradle": workspace_of(
        "build.gradle",
        {"settings.gradle": "include 'libs:core', 'libs:cart'\ninclude(':libs:docs')"},
        "// %s\n",
        "project(':libs:core')",
    ),
    "maven": workspace_of(
        "pom.xml", {"pom.xml": MODULES}, "<artifactId>%s</artifactId>", "<artifactId>core</artifactId>"
    ),
}


@pytest.mark.parametrize("kind", WORKSPACES)
def test_a_change_concerns_its_package_and_those_that_depend_on_it(tmp_path, kind):
    write(tmp_path, WORKSPACES[kind])
    checks = [Check(entry) for entry in detect(str(tmp_path))]

    def checked_for(path):
        return sorted(check.name.partition(":")[0] for check in checks if check.concerns([path]))

    assert checked_for("libs/cart/src/a.json") == ["libs/cart"]
    assert checked_for("libs/core/src/a.json") == ["libs/cart", "libs/core"]
    assert checked_for("libs/core/README.md") == []


def test_a_dependency_that_is_imported_as_built_is_built_first(tmp_path):
    files = node_workspace({}, {"test": "vitest", "build": "tsup"}, main="dist/index.js")
    assert "cd libs/cart && pnpm run --dir ../core build && pnpm run test" in commands(tmp_path, files)


@pytest.mark.parametrize(("build", "count"), [("tsup", 1), ("prettier --write .", 0)])
def test_turbo_runs_what_a_task_depends_on_unless_that_is_a_fixer(tmp_path, build, count):
    files = node_workspace({}, {"test": "vitest", "build": build})
    files["turbo.json"] = manifest(tasks={"test": {"dependsOn": ["^build"]}})
    assert commands(tmp_path, files).count("pnpm exec turbo run test --filter=cart") == count


@pytest.mark.parametrize(("options", "expected"), [({}, ["npx --no-install nx run cart:lint"]), ({"fix": True}, [])])
def test_an_nx_project_is_checked_by_its_targets(tmp_path, options, expected):
    project = manifest(name="cart", targets={"lint": {"executor": "@nx/eslint:lint", "options": options}})
    assert commands(tmp_path, {"package.json": "{}", "nx.json": "{}", "libs/cart/project.json": project}) == expected
