"""Keeps the manual true."""

import html
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from sample_repo import REPO, commit_all

from agent_hooks.project.config import Config
from agent_hooks.project.config_schema import SCHEMA_PATH
from agent_hooks.support import limits
from harness import Agent
from write_demo_picture import PICTURE, draw, play_demo

PAGES = [REPO / "README.md", *sorted((REPO / "docs").glob("*.md"))]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (REPO / page).read_text(), re.DOTALL)
    return [textwrap.dedent(block) for block in found]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.+)", (page.parent / (target or page.name)).read_text())
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_configs_are_valid(page):
    for example in blocks(page, "json"):
        assert Config(json.loads(example)).unknown_keys == []


def test_the_example_config_shows_every_key():
    example = json.loads(blocks("docs/config.md", "json")[0])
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


@pytest.fixture
def my_repo(tmp_path):
    """The reader's project, beside a clone of this repo, on a machine with no agent CLI for `init` to find."""
    (tmp_path / "bin").mkdir()
    for program in ("git", "sh", "mkdir", "ln", "cp"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    (tmp_path / "bin/python3").symlink_to(os.path.realpath(sys.executable))
    for folder in ("hooks", "scripts", "adapters"):
        shutil.copytree(REPO / folder, tmp_path / "clone" / folder)
    ignored = shutil.ignore_patterns("__pycache__", "agent-hooks.json")
    repo = shutil.copytree(REPO / "demo", tmp_path / "my-repo", ignore=ignored)
    commit_all(repo)
    return repo


def type_in(command, my_repo):
    """In the clone if the command names the project from outside, and else in the project."""
    folder = my_repo.parent / "clone" if re.search(r"my-repo|scripts/", command) else my_repo
    env = {**os.environ, "PATH": f"{Path.home()}/.local/bin:{my_repo.parent}/bin"}
    return subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True, encoding="utf-8")


def install(my_repo):
    """A copy of the hooks, and the command under its short name."""
    assert type_in("python3 scripts/agent-hooks init ../my-repo", my_repo).returncode == 0
    commit_all(my_repo)
    (Path.home() / ".local/bin").mkdir(parents=True)
    (Path.home() / ".local/bin/agent-hooks").symlink_to(my_repo / ".agent-hooks/agent-hooks")


def commands_of(page):
    """tests/install and tests/e2e have pip and the agent CLIs."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [line for line in lines if not {"pip", "claude"} & set(shlex.split(line, comments=True))]


PAGES_THAT_INSTALL = ["README.md", "docs/start.md", "docs/install.md"]
PAGES_THAT_NEED_AN_INSTALL = ["docs/team.md", "docs/upgrade.md", "docs/unattended.md", "docs/windows.md"]


@pytest.mark.parametrize("page", [*PAGES_THAT_INSTALL, *PAGES_THAT_NEED_AN_INSTALL])
def test_a_page_can_be_followed_from_top_to_bottom(my_repo, page):
    if page in PAGES_THAT_NEED_AN_INSTALL:
        install(my_repo)
    for command in commands_of(page):
        if " undo " in command:  # by now the reader has given the agent a task
            agent = Agent(my_repo)
            agent.begin()
            agent.write("notes.md", "An idea.\n")
        done = type_in(command, my_repo)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def test_the_sample_calls_get_their_answers(my_repo):
    install(my_repo)
    expected = ["paths.secret", "paths.protected", "`approve ", "Layout", "paths.protected", "paths.secret"]
    commands = commands_of("docs/hooks.md") + commands_of("docs/command.md")
    assert len(commands) == len(expected)
    for command, text in zip(commands, expected):
        done = type_in(command, my_repo)
        assert text in done.stdout + done.stderr


def steady_words(text):
    """Without the layout, and without what differs between runs: approval codes, points and times."""
    words = " ".join(html.unescape(re.sub(r"</?(svg|rect|text)\b[^>]*>|(?m:^ +\|)", " ", text)).split())
    return re.sub(r"approve \w+|--to \d+|point \d+, [\d:]+", "…", words)


def test_the_picture_and_the_readme_show_what_the_demo_prints():
    demo_output = play_demo()
    committed = PICTURE.read_text(encoding="utf-8")
    assert steady_words(committed) == steady_words(draw(demo_output)), "Run scripts/write_demo_picture.py."
    moments = blocks("README.md", "text")
    assert len(moments) == 3
    assert [moment for moment in moments if steady_words(moment) not in steady_words(demo_output)] == []
