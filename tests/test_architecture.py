"""The shape of the engine, read from its source. An import counts wherever it stands."""

import ast
import inspect
import os
import re
from functools import cache
from importlib.util import resolve_name

import pytest
from sample_repo import REPO

from agent_hooks import EVENTS, Event
from agent_hooks.hosts import HOSTS, tools
from agent_hooks.hosts.setup import SETUPS
from agent_hooks.project.layout import SCRIPTS

ENGINE = REPO / "hooks/agent_hooks"
# From the top down. Folders on one level do not import each other.
LEVELS = "cli install runtime handlers checks policy history worktree events analysis project hosts model support"
DEPTH = {folder: depth for depth, level in enumerate(LEVELS.split()) for folder in level.split(",")}
FILES = {".".join(path.relative_to(ENGINE).with_suffix("").parts): path for path in sorted(ENGINE.rglob("*.py"))}
OUTSIDE_HOSTS = [module for module in FILES if not module.startswith("hosts.")]
ENTRY_POINTS = ["__init__", "__main__"]
RULE_MODULES = [
    "policy.deciding",
    "policy.operations",
    "policy.script_rules",
    "policy.destination_rules",
    "policy.judge",
    "policy.loss_rules",
    "policy.path_rules",
    "policy.recovery_rules",
    "policy.rules",
]
# All that a rule module may import, besides the model and the other rule modules. None of it touches the disk.
FOR_RULES = [
    *("policy.facts.Facts", "events.event.Event", "project.config.Config", "project.config.CommandRule"),
    *("project.secrets.is_example", "support.errors", "support.globs"),
    *("support.masking.listing", "support.paths.join", "support.paths.within"),
    *("support.paths.is_under", "support.paths.relative_to", "support.shell_words.joined"),
    *("policy.secret_rules.judge_secrets", "project.decisions.STRICTNESS"),
]
# Spelled like a host's word, but with another owner.
LOOK_ALIKES = {
    "analysis.inline.python_calls": {"cursor"},  # a database's
    "analysis.mcp": {"file_path", "working_directory"},  # arguments of MCP servers' tools
    "analysis.programs.__init__": {"apply_patch"},  # the program that a shell command can start
    "analysis.windows.powershell.session": {"PowerShell"},  # in the path of its profile
    "cli.main": {"PowerShell"},  # the language
}


def within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def modules_in(*packages):
    return [module for module in FILES if within(module, *packages)]


@cache
def nodes(module):
    return list(ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))))


def place(module, node):
    return f"{FILES[module].relative_to(ENGINE)}:{node.lineno}"


def imports(module):
    """The place and the full name of each thing that it imports."""
    package = f"agent_hooks.{module}".rpartition(".")[0]
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from ((place(module, node), alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((place(module, node), f"{source}.{alias.name}") for alias in node.names)


def engine_imports(modules):
    found = [pair for module in modules for pair in imports(module)]
    return [(where, name.partition(".")[2]) for where, name in found if within(name, "agent_hooks")]


def strings(module):
    """Without docstrings, which may give a host as an example."""
    docstrings = {node.value for node in nodes(module) if isinstance(node, ast.Expr)}
    constants = (node for node in nodes(module) if isinstance(node, ast.Constant) and node not in docstrings)
    return [(place(module, node), node.value) for node in constants if isinstance(node.value, str)]


def test_every_module_is_in_one_of_the_folders():
    assert {module.partition(".")[0] for module in FILES} == {*DEPTH, *ENTRY_POINTS}


@pytest.mark.parametrize("folder", DEPTH)
def test_imports_between_folders_run_downwards(folder):
    allowed = [folder, *(other for other in DEPTH if DEPTH[other] > DEPTH[folder])]
    assert [(where, name) for where, name in engine_imports(modules_in(folder)) if not within(name, *allowed)] == []


def test_programs_know_nothing_of_bash():
    imported = engine_imports(modules_in("analysis.programs"))
    assert imported
    assert [(where, name) for where, name in imported if within(name, "analysis.bash")] == []


def test_only_install_and_cli_import_the_hosts_setup():
    importers = {module for module in FILES if any(within(name, "hosts.setup") for _, name in engine_imports([module]))}
    assert importers >= {"install.installer"}
    assert importers - set(modules_in("hosts.setup", "install", "cli")) == set()


def words_in_host_layer():
    return {text for module in modules_in("hosts") for _, text in strings(module) if text.isidentifier()}


def is_compound(name):
    """A plain word, such as `command` or `read`, is anybody's."""
    return bool(re.search(r"[a-z]_[a-z]|[a-z][A-Z]", name))


def tool_names():
    matchers = [registration.matcher for setup in SETUPS.values() for registration in setup.registrations]
    return {*tools._KINDS, *re.findall(r"\w+", " ".join(matchers))}


def host_names():
    """Any spelling of a name counts, so these also find `.claude/` and `CODEX_HOME`."""
    names = {*HOSTS, *(setup.program for setup in SETUPS.values())}
    return {spelling for name in names for spelling in (name, name.capitalize(), name.upper())}


def host_files():
    paths = {path for host in HOSTS.values() for path in (host.settings_file, *host.other_settings, *host.own_folders)}
    return paths | {os.path.dirname(host.settings_file) for host in HOSTS.values()}


def host_variables():
    names = {name for host in HOSTS.values() for name in (host.project_variable, *host.relocations)}
    return names - {"", "XDG_CONFIG_HOME"}  # a standard, which a host only follows


def host_fields_and_tools():
    ours = {*EVENTS, *SCRIPTS, *inspect.signature(Event).parameters, "exit_code"}
    events = {event for host in HOSTS.values() for event in host.known_events()}
    return set(filter(is_compound, words_in_host_layer() | events | tool_names())) - ours


@pytest.mark.parametrize(
    ("vocabulary", "examples"),
    [
        (host_names, {"claude", "Codex", "GEMINI"}),
        (host_files, {".claude", ".codex", ".cursor", ".devin", ".gemini", ".github/hooks", "~/.copilot/config.json"}),
        (host_variables, {"CLAUDE_PROJECT_DIR", "CODEX_HOME"}),
        (host_fields_and_tools, {"hook_event_name", "toolArgs", "BeforeTool", "run_shell_command", "MultiEdit"}),
    ],
    ids=["names", "files", "variables", "fields and tools"],
)
def test_no_word_of_a_host_is_in_a_string_outside_the_host_layer(vocabulary, examples):
    words = vocabulary()
    assert words >= examples
    pattern = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, sorted(words)))})(?![A-Za-z])")
    found = [
        (where, word)
        for module in OUTSIDE_HOSTS
        for where, text in strings(module)
        for word in pattern.findall(text)
        if word not in LOOK_ALIKES.get(module, ())
    ]
    assert found == []


def test_no_string_outside_the_host_layer_selects_a_tool_by_a_plain_name():
    """A sentence may start with "Read", so only a whole string or a part of a matcher counts."""
    names = {name for name in tool_names() if name.istitle()}
    assert names >= {"Bash", "Read", "Write", "Edit"}
    texts = [pair for module in OUTSIDE_HOSTS for pair in strings(module)]
    assert [(where, text) for where, text in texts if names & set(text.strip("^()$").split("|"))] == []


@pytest.mark.parametrize("module", RULE_MODULES)
def test_a_rule_module_imports_nothing_that_does_io(module):
    allowed = [f"agent_hooks.{name}" for name in ("model", *RULE_MODULES, *FOR_RULES)]
    allowed += ["__future__", "collections.abc", "typing"]
    assert [(where, name) for where, name in imports(module) if not within(name, *allowed)] == []


@pytest.mark.parametrize("module", RULE_MODULES)
def test_a_rule_module_uses_no_builtin_that_does_io(module):
    names = {node.id for node in nodes(module) if isinstance(node, ast.Name)}
    assert names & {"open", "print", "input", "exec", "eval", "__import__"} == set()


@pytest.mark.parametrize("module", RULE_MODULES)
def test_a_rule_module_does_not_reach_past_the_facts(module):
    """The event, the project and the session all lead to the disk."""
    attributes = [node for node in nodes(module) if isinstance(node, ast.Attribute)]
    reaching = [
        (place(module, node), ast.unparse(node))
        for node in attributes
        if node.attr in ("project", "session", "state")
        or node.attr.startswith("_")
        or (ast.unparse(node.value) == "event" and node.attr != "effects")
    ]
    assert reaching == []
