"""Keeps the manual true."""

import json
import re
import subprocess

import pytest
from sample_repo import REPO

from agent_hooks.project.config import Config
from agent_hooks.project.config_schema import SCHEMA_PATH
from agent_hooks.support import limits

PAGES = [REPO / "README.md", *sorted((REPO / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPO / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#([^)]+)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.+)", (page.parent / target).read_text())
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_example_config_is_valid_and_shows_every_key():
    example = json.loads(blocks("docs/config.md", "json")[0])
    assert Config(example).unknown_keys == []
    with open(SCHEMA_PATH) as schema:
        assert {*example, "$schema"} == set(json.load(schema)["properties"])


BOUNDS = {  # how a row of docs/limits.md starts, and the bounds that it must give, in order
    "A payload": [limits.PAYLOAD_BYTES],
    "A command": [limits.COMMAND_CHARACTERS],
    "Nesting": [limits.NESTING],
    "Words": [limits.WORDS],
    "Commands": [limits.COMMANDS],
    "Variables and functions": [limits.NAMES],
    "Expanded text": [limits.EXPANDED_CHARACTERS],
    "Files searched": [limits.FILES_SEARCHED],
    "A guard's own deadline": [limits.GUARD_SECONDS, limits.STOP_CHECKS_SECONDS],
    "Finding out what a call would lose": [limits.LOSS_SECONDS],
    "Files looked at inside a folder": [limits.FILES_IN_A_DELETED_FOLDER],
    "One answer from git": [limits.GIT_SECONDS],
    "Files watched without git": [limits.FILES_WITHOUT_GIT],
    "Uncommitted content": [limits.HASHED_FILE_BYTES, limits.HASHED_BYTES],
    "Keeping files for undo": [limits.KEEPING_SECONDS],
    "A file that is kept after": [limits.LARGE_FILE_BYTES],
    "Ignored files that are kept": [limits.IGNORED_FILES_KEPT],
    "Git's index": [limits.INDEX_BYTES_FOR_MODES],
    "A baseline's copy": [limits.COPY_FILES, limits.COPY_BYTES, limits.COPY_SECONDS],
    "Ignored data in it": [limits.COPY_IGNORED_FILES, limits.COPY_IGNORED_BYTES],
    "A check's output": [limits.OUTPUT_BYTES],
    "Failures of one check": [limits.FAILURES],
    "Changed files that the stop gate": [limits.REVIEWED_FILES, limits.HASHED_FILE_BYTES],
    "A check that is run once more": [limits.TRIAL_SECONDS],
    "Results kept": [limits.RESULTS_KEPT],
    "State": [limits.STATE_DAYS, limits.STATE_BYTES],
}


def test_the_stated_bounds_are_the_real_ones():
    text = (REPO / "docs/limits.md").read_text().partition("## Bounds")[2]
    text = text.replace(" million", ",000,000").replace(" MB", ",000,000").replace(" GB", ",000,000,000")
    stated = {}
    for what, bound in re.findall(r"(?m)^\| (?!What)(.+?) \| (.+?) \|", text):
        (start,) = [start for start in BOUNDS if what.startswith(start)]
        stated[start] = [int(number.replace(",", "")) for number in re.findall(r"\d+(?:,\d{3})*", bound)]
    assert stated == BOUNDS


def test_the_commands_for_an_installed_repo_run(tmp_path):
    subprocess.run(["bash", REPO / "scripts/reset-demo.sh", tmp_path], check=True, capture_output=True)
    expected = ["paths.secret", "paths.protected", "`approve ", "Layout", "paths.protected", "paths.secret"]
    commands = (blocks("docs/hooks.md", "sh")[0] + blocks("docs/command.md", "sh")[0]).splitlines()
    assert len(commands) == len(expected)
    for command, text in zip(commands, expected):
        assert text in subprocess.run(f"{command} 2>&1", shell=True, cwd=tmp_path, stdout=-1, text=True).stdout
