"""Which runner a Python project's tests are written for."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import dataclass

from ...support.paths import within
from ..folder import Folder
from .ecosystem import automation_text
from .suitability import DRIVES_A_BROWSER

MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "requirements.txt")
_NAMED_SETTINGS = re.compile(r"""(?:\btest\b.*--settings[= ]|--ds[= ]|DJANGO_SETTINGS_MODULE *[=:] *)['"]?(\w[\w.]*)""")
_FILES_SAMPLED = 20


@dataclass(frozen=True)
class TestCommand:
    name: str
    arguments: str  # of Python


def command(folder: Folder, is_workspace_root: bool) -> TestCommand | None:
    tests = _test_files(folder, is_workspace_root)
    in_browser = _browser_tests(folder, tests)
    tests = [test for test in tests if not any(within(test, path) for path in in_browser)]
    if not tests:
        return None
    sources = folder.text(*tests[:_FILES_SAMPLED])
    is_pytest_style = bool(re.search(r"(?m)^(import pytest|from pytest|(async )?def test_)", sources))
    has_pytest_files = folder.has("pytest.ini", "conftest.py", "tests/conftest.py")
    settings = _settings(folder)
    is_set_up_for_pytest = is_pytest_style or has_pytest_files or bool(re.search(r"\[(?:tool[.:])?pytest", settings))
    django = _django(folder)
    if django and not (is_set_up_for_pytest and _has_pytest_django(folder, settings + sources)):
        labels = _labels_without(in_browser, tests) if in_browser else []
        return TestCommand(django.name, " ".join([django.arguments, *map(shlex.quote, labels)]))
    if django or is_set_up_for_pytest or "pytest" in settings or "unittest" not in sources:
        words = ["-m", "pytest", "-q", "--continue-on-collection-errors"]  # or an old import error hides new failures
        if django and not _pytest_names_settings(folder):
            words += [f"--ds={module}" for module in _NAMED_SETTINGS.findall(automation_text(folder))[:1]]
        words += [f"--ignore={path}" for path in in_browser]
        if is_workspace_root:  # its packages have checks of their own
            words += sorted({test.partition("/")[0] for test in tests})
        return TestCommand("pytest", shlex.join(words))
    return None if in_browser else _unittest(folder, tests)


def _test_files(folder: Folder, is_workspace_root: bool) -> list[str]:
    usual = [f"{name}/{test}" for name in ("tests", "test") for test in _tests_in(folder.at(name), depth=2)]
    goes_deep = folder.has(*MANIFESTS, "manage.py") and not is_workspace_root
    return usual or _tests_in(folder, depth=3 if goes_deep else 0)


def _tests_in(folder: Folder, depth: int) -> list[str]:
    """A Django project in a subfolder is a package of its own."""
    found = [name for name in folder.names if re.fullmatch(r"test.*\.py|.*_test\.py", name)]
    if not depth:
        return found
    for child in folder.children:
        if "." not in child.name and not child.has("manage.py"):
            found += [f"{child.name}/{test}" for test in _tests_in(child, depth - 1)]
    return found


def _browser_tests(folder: Folder, tests: list[str]) -> list[str]:
    """Files, and the folders whose conftest.py starts a browser. Only a sample and the likely names are read."""
    likely = [test for test in tests if re.search(r"e2e|browser|playwright|selenium|functional|\bui\b", test)]
    sample = dict.fromkeys([*tests[:_FILES_SAMPLED], *likely[: 10 * _FILES_SAMPLED]])
    inner_folders = dict.fromkeys(os.path.dirname(test) for test in likely if test.count("/") > 1)
    found = [path for path in inner_folders if DRIVES_A_BROWSER.search(folder.text(f"{path}/conftest.py"))]
    files = [test for test in sample if os.path.dirname(test) not in found]
    return found + [test for test in files if DRIVES_A_BROWSER.search(folder.text(test))]


def _labels_without(left_out: list[str], tests: list[str]) -> list[str]:
    """Django's runner cannot leave a file out, so it is given the widest packages that hold none of them."""
    labels = set()
    for test in tests:
        names = test.removesuffix(".py").split("/")
        packages = ("/".join(names[:length]) for length in range(1, len(names) + 1))
        clean = (package for package in packages if not any(within(path, package) for path in left_out))
        labels.add(next(clean, "/".join(names)).replace("/", "."))
    return sorted(labels)


def _settings(folder: Folder) -> str:
    """The text of its manifests and lists of requirements, and of those above it."""
    texts = [above.text(*above.matching(*MANIFESTS, "requirements*", "Pipfile")) for above in folder.lineage]
    requirements = folder.at("requirements")
    return "\n".join([*texts, requirements.text(*requirements.matching("*.txt", "*.in"))])


def _pytest_names_settings(folder: Folder) -> bool:
    text = "\n".join(above.text("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini") for above in folder.lineage)
    return bool(re.search(r"(?m)^\[(?:tool[.:])?pytest.*(?:\n(?!\[).*)*?(?:DJANGO_SETTINGS_MODULE|--ds\b)", text))


def _has_pytest_django(folder: Folder, text: str) -> bool:
    return _pytest_names_settings(folder) or bool(re.search(r"pytest[-_]django|mark\.django_db", text))


def _django(folder: Folder) -> TestCommand | None:
    for script in ("runtests.py", "run_tests.py", "tests/runtests.py"):
        if "django" in folder.text(script).lower():
            return TestCommand("django", script)
    managers = [script for script in ("manage.py", "tests/manage.py") if "django" in folder.text(script).lower()]
    if not managers and "django" not in _settings(folder).lower():
        return None
    named = _NAMED_SETTINGS.findall(automation_text(folder))
    if managers:  # it has settings already, and CI may also name those of a deployment
        for_tests = [f" --settings={module}" for module in named if "test" in module]
        return TestCommand("django", f"{managers[0]} test --noinput{''.join(for_tests[:1])}")
    if "INSTALLED_APPS" in folder.text("tests/settings.py"):
        named.append("tests.settings")
    return TestCommand("django", f"-m django test --noinput --settings={named[0]}") if named else None


def _unittest(folder: Folder, tests: list[str]) -> TestCommand:
    start = os.path.commonpath([os.path.dirname(test) for test in tests]).replace(os.sep, "/")
    words = ["-m", "unittest", "discover"]
    # Discovery from the top finds a package's tests, and keeps their relative imports working.
    if start and not folder.has(f"{start.partition('/')[0]}/__init__.py"):
        words += ["-s", start]
    if not any(os.path.basename(test).startswith("test") for test in tests):
        words += ["-p", "*_test.py"]
    return TestCommand("unittest", shlex.join(words))
