"""Keeps the manual true."""

import json
import re
import subprocess

import pytest
from sample_repo import REPO

from agent_hooks import limits
from agent_hooks.config import SCHEMA_PATH, Config

PAGES = [REPO / "README.md", *sorted((REPO / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPO / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_config_is_valid_and_shows_every_key():
    example = json.loads(blocks("docs/config.md", "json")[0])
    assert Config(example).unknown_keys == []
    with open(SCHEMA_PATH) as schema:
        assert {*example, "$schema"} == set(json.load(schema)["properties"])


def test_the_stated_bounds_are_the_real_ones():
    text = (REPO / "docs/limits.md").read_text().replace(" million", ",000,000").replace(" MB", ",000,000")
    for bound in (
        *limits.BUDGETS.values(),
        limits.PAYLOAD_BYTES,
        limits.COMMAND_CHARACTERS,
        limits.NESTING,
        limits.NAMES,
    ):
        assert f"| {bound:,}" in text


def test_the_commands_for_an_installed_repo_run(tmp_path):
    subprocess.run(["bash", REPO / "scripts/reset-demo.sh", tmp_path], check=True, capture_output=True)
    expected = ["paths.secret", "paths.protected", "`approve ", "Layout", "paths.protected", "paths.secret"]
    commands = (blocks("docs/hooks.md", "sh")[0] + blocks("docs/command.md", "sh")[0]).splitlines()
    assert len(commands) == len(expected)
    for command, text in zip(commands, expected):
        assert text in subprocess.run(f"{command} 2>&1", shell=True, cwd=tmp_path, stdout=-1, text=True).stdout
