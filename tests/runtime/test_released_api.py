"""What release 0.1.0 documents for Python code. The names are written out, so that none can go unnoticed."""

import json
import os
import re
import subprocess
import sys

import pytest
from sample_repo import REPO

import agent_hooks
from agent_hooks import EVENTS, Effect, Event, Registry, Tool, Verdict, add_builtin_hooks, combine
from agent_hooks.model import effects, git_effects
from agent_hooks.policy.rules import RULES
from agent_hooks.project.config import Config
from guard_tables import ROWS

EXPORTS = "EVENTS Effect Event Registry Tool Verdict __version__ add_builtin_hooks combine dispatch".split()
COMMON_EXPORTS = "block project_root read_payload resolve_inside_root run".split()
SCRIPTS = "session_context prompt_router path_guard command_policy quality_gate stop_gate session_audit".split()
EVENT_FIELDS = {
    "SessionStart": {"source": "compact"},
    "UserPromptSubmit": {"prompt": "Go on"},
    "PreToolUse": {"tool_input": {"command": "ls"}},
    "PostToolUse": {"tool_input": {"command": "ls"}, "receipt": "a.txt", "output": {"stdout": "a.txt"}},
    "Error": {"tool_input": {"command": "ls"}, "error": "Exit code 2"},
    "Stop": {"reply": "Done.", "aborted": True, "waiting": True},
    "SessionEnd": {"reason": "other", "transcript_path": "/logs/one.jsonl"},
}
RULE_IDS = {
    "deny": "paths.protected paths.secret paths.outside paths.hooks delete.catastrophic delete.permissions delete.disk "
    "db.drop commands.match",
    "ask": "delete.uncommitted delete.unresolved git.discard git.force-push git.delete-remote git.drop-stash "
    "git.drop-history git.skip-hooks db.all-rows db.flush db.reset infra.destroy infra.deploy outbound.http "
    "outbound.forge outbound.publish outbound.mail outbound.mcp exec.downloaded exec.unparsed",
}
EVERY_CONFIG_KEY = {
    "$schema": ".agent-hooks/agent_hooks/config.schema.json",
    "context": {"notes": ["Freeze."], "files": ["docs/INCIDENT.md"], "branches": {"release/*": "Fixes only."}},
    "prompts": [{"keywords": ["refund"], "context": "Payment code."}, {"pattern": "(?i)wipe", "block": "No."}],
    "paths": {"protected": ["generated/"], "secret": ["fixtures/sensitive/"], "allow": [".env.test", "~/notes/"]},
    "commands": [{"match": "deploy.py production", "decision": "deny", "reason": "CI deploys."}],
    "wrappers": ["with-vault"],
    "rules": {"git.force-push": "deny", "db.drop": "ask", "infra.*": "pass"},
    "outbound": {"hosts": {"*.example.com": "pass"}, "tools": {"mcp__tickets__*": "ask"}, "checklist": ["Sure?"]},
    "checks": [
        {"name": on, "run": "make test", "files": ["*.py"], "cwd": ".", "on": on, "timeout": 60}
        for on in ("edit", "stop", "auto")
    ],
    "stop": {"max_blocks": 3},
    "evidence": dict.fromkeys(["run", "sources", "prompt_words", "claim_words", "topic_words", "ignore_words"], ["a"]),
    "audit": {"dir": "reports"},
    "plugins": ["policy/team_rules.py"],
    "on_error": dict(zip(SCRIPTS, ["deny", "allow", "retry"] * 3)),
}
# For each kind of effect, a call that has it, and its target.
KINDS = [
    ("run", "git status", "git"),
    ("read", "cat README.md", "{root}/README.md"),
    ("probe", "test -f README.md", "{root}/README.md"),
    ("write", "echo a > src/../new.txt", "{root}/new.txt"),
    ("delete", "rm README.md", "{root}/README.md"),
    ("move", "mv README.md docs", "{root}/README.md"),
    ("chmod", "chmod +x README.md", "{root}/README.md"),
    ("discard", "git reset --hard", "{root}"),
    ("discard", "git worktree remove -f topic", "{root}/topic"),
    ("save", "git stash", "{root}"),
    ("unstage", "git restore --staged .", "{root}"),
    ("push", "git push", "{root}"),
    ("worktree", "git worktree add topic", "{root}/topic"),
    ("send", "curl -d a=1 https://example.com/a", "https://example.com/a"),
    ("send", Tool("mcp__tickets__create_issue", {}), "mcp__tickets__create_issue"),
    ("call", Tool("mcp__tickets__list_issues", {}), "mcp__tickets__list_issues"),
    ("risk", "git push -f", ""),
    ("schema", "npx prisma db push", "{root}"),
    ("secret", "gh auth token", ""),
]


def effects_of(root, call):
    """A string is a shell command, which is never executed."""
    return Event(
        "PreToolUse", cwd=root, tool=Tool("Bash", {"command": call}) if isinstance(call, str) else call
    ).effects


def with_common(root, code, stdin="{}"):
    """Runs the code as a script of the user's own."""
    program = f"import sys; sys.path.insert(0, {str(REPO / 'hooks')!r})\nfrom common import *\n{code}"
    return subprocess.run([sys.executable, "-c", program], input=stdin, capture_output=True, text=True, cwd=root)


def test_the_package_has_its_exports():
    assert set(EXPORTS) <= set(agent_hooks.__all__) <= set(vars(agent_hooks))
    assert re.fullmatch(r"\d+\.\d+\.\d+", agent_hooks.__version__)


def test_common_has_its_exports(clean):
    assert with_common(clean, f"print(all(map(callable, [{', '.join(COMMON_EXPORTS)}])))").stdout == "True\n"


def test_read_payload_returns_the_hosts_own_json(clean):
    payload = {"toolName": "bash", "toolArgs": {"command": "ls"}, "unheard_of": [1]}
    assert with_common(clean, "print(read_payload())", json.dumps(payload)).stdout == f"{payload}\n"


def test_read_payload_blocks_the_call_if_it_cannot_be_read(repo):
    done = with_common(repo, "read_payload(); print('went on')", "{broken")
    assert (done.returncode, done.stdout, done.stderr.split()[0]) == (2, "", "[hook.fault]")


def test_paths_from_common_are_path_objects_with_symlinks_followed(repo):
    (repo / "way-out").symlink_to(repo.parent)
    calls = "project_root(), *map(resolve_inside_root, ['../client/a.py', '../way-out/a.py'])"
    done = with_common(repo, f"read_payload(); print([{calls}])", json.dumps({"cwd": str(repo / "src")}))
    assert done.stdout == f"{[repo, repo / 'generated/a.py', None]}\n"


@pytest.mark.parametrize("name", EVENT_FIELDS)
def test_an_event_has_its_fields(clean, name):
    fields = {"session_id": "one", "host": "codex", **EVENT_FIELDS[name]}
    event = Event(name, cwd=clean / "src", tool="Bash" if "tool_input" in fields else None, **fields)
    assert name in EVENTS
    assert (event.name, event.cwd, event.project.root) == (name, str(clean / "src"), str(clean))
    assert {field: getattr(event, field) for field in fields} == fields
    assert bool(event.effects) == isinstance(event.tool, Tool) == ("tool_input" in fields)


@pytest.mark.parametrize(
    ("name", "arguments", "kind", "command", "paths"),
    [
        ("Bash", {"command": "ls"}, "shell", "ls", []),
        ("run_shell_command", {"command": "ls"}, "shell", "ls", []),
        ("Read", {"file_path": "a"}, "read", "", ["a"]),
        ("Write", {"file_path": "a"}, "write", "", ["a"]),
        ("Edit", {"file_path": "a"}, "write", "", ["a"]),
        ("Delete", {"file_path": "a"}, "delete", "", ["a"]),
        ("Grep", {"path": "a"}, "search", "", ["a"]),
        ("Glob", {"path": "a"}, "list", "", ["a"]),
        ("mcp__tickets__list_issues", {}, "mcp", "", []),
        ("Unheard", {}, "other", "", []),
    ],
)
def test_a_tool_has_its_attributes(clean, name, arguments, kind, command, paths):
    tool = Event("PreToolUse", cwd=clean, tool=name, tool_input=arguments).tool
    assert (tool.name, tool.kind, tool.command, tool.paths) == (name, kind, command, paths)


@pytest.mark.parametrize(
    ("verdict", "attributes"),
    [
        (Verdict(), {}),
        (Verdict.deny("No."), {"decision": "deny", "reason": "No.", "rule": "custom"}),
        (Verdict.deny("No.", "team.a"), {"decision": "deny", "reason": "No.", "rule": "team.a"}),
        (Verdict.ask(reason="Sure?", rule="team.b"), {"decision": "ask", "reason": "Sure?", "rule": "team.b"}),
        (Verdict(context="a", notice="b", new_input={}), {"context": "a", "notice": "b", "new_input": {}}),
    ],
)
def test_a_verdict_has_its_attributes(verdict, attributes):
    expected = {"decision": "pass", "reason": "", "rule": "", "context": "", "notice": "", "new_input": None}
    assert {name: getattr(verdict, name) for name in expected} == {**expected, **attributes}


def test_built_in_hooks_are_chosen_by_their_scripts_names(clean):
    event = Event("PreToolUse", cwd=clean, tool="Bash", tool_input={"command": "cat .env"})
    rules = {
        script: combine(add_builtin_hooks(Registry(), script).trigger(event.name, event)).rule for script in SCRIPTS
    }
    assert {script for script, rule in rules.items() if rule == "paths.secret"} == {"path_guard", "command_policy"}


def test_an_effect_is_built_from_a_kind_and_a_target():
    effect = Effect("delete", "/a")
    assert (effect.kind, effect.target, list(effect.argv), effect.recursive) == ("delete", "/a", [], False)
    assert Effect("delete", "/a", recursive=True).recursive is True
    effect.argv = ["rm", "/a"]
    assert (effect.argv, list(Effect("delete", "/b").argv)) == (["rm", "/a"], [])


@pytest.mark.parametrize(("kind", "call", "target"), KINDS)
def test_each_kind_of_effect_has_its_target(clean, kind, call, target):
    assert (kind, target.format(root=clean)) in [(effect.kind, effect.target) for effect in effects_of(clean, call)]


def test_an_effect_has_the_command_that_causes_it(clean):
    found = effects_of(clean, "d=docs; sudo rm -r $d; rm README.md > log")
    assert [(e.kind, os.path.basename(e.target), list(e.argv), e.recursive) for e in found if e.kind != "run"] == [
        ("delete", "docs", ["rm", "-r", "docs"], True),
        ("write", "log", [], False),
        ("delete", "README.md", ["rm", "README.md"], False),
    ]


@pytest.fixture(scope="module")
def many_effects(dirty):
    calls = [command.replace("{root}", str(dirty)) for _, _, command in ROWS] + [call for _, call, _ in KINDS]
    return [effect for call in calls for effect in effects_of(dirty, call)]


def test_every_effect_class_gives_effects_with_the_four_attributes(many_effects):
    modules = {effects.__name__, git_effects.__name__}
    classes = [value for module in (effects, git_effects) for value in vars(module).values() if isinstance(value, type)]
    leaves = {found for found in classes if found.__module__ in modules and not found.__subclasses__()}
    assert leaves - {effects.Origin} <= {type(effect) for effect in many_effects}
    for effect in many_effects:
        assert isinstance(effect, Effect)
        assert effect.kind in {kind for kind, _, _ in KINDS}
        assert all(isinstance(text, str) for text in (effect.target, *effect.argv)), effect
        assert isinstance(effect.recursive, bool), effect


@pytest.mark.parametrize(
    "unknown", ["$UNHEARD_OF", "$(unheard-of)", "$((1 + 1))", "$(curl https://example.com)", "$(base64 -d <<< YQ==)"]
)
def test_text_that_only_running_could_tell_is_the_documented_marker(clean, unknown):
    [write] = [effect for effect in effects_of(clean, f'touch "src/{unknown}.py"') if effect.kind == "write"]
    assert (write.target, list(write.argv)) == (f"{clean}/src/\x01.py", ["touch", "src/\x01.py"])
    assert not write.resolved


def test_no_other_marker_reaches_a_plugin(many_effects):
    texts = [text for effect in many_effects for text in (effect.target, *effect.argv)]
    assert any("\x01" in text for text in texts)
    assert [text for text in texts if re.search("[\x00\x02-\x08\x0e-\x1f\ue000-\uf8ff]", text)] == []


@pytest.mark.parametrize("default", RULE_IDS)
def test_the_rules_keep_their_ids_and_defaults(default):
    assert {RULES[rule].default for rule in RULE_IDS[default].split()} == {default}


@pytest.mark.parametrize("rule", "hook.fault hook.limit prompts.block plugin.rewrite stop.checks stop.evidence".split())
def test_the_ids_outside_the_table_of_rules_are_still_in_the_engine(rule):
    assert any(f'"{rule}"' in path.read_text(encoding="utf-8") for path in (REPO / "hooks").rglob("*.py"))


@pytest.mark.parametrize("values", [EVERY_CONFIG_KEY, {"evidence": False, "checks": []}], ids=["every key", "all off"])
def test_the_config_keys_are_known(values):
    assert Config(values).unknown_keys == []


def test_the_schema_is_where_configs_point():
    schema = json.loads((REPO / "hooks/agent_hooks/config.schema.json").read_text())
    assert schema["properties"].keys() >= EVERY_CONFIG_KEY.keys()
