"""The five kinds of config file, and how they add up."""

import json
import os
from pathlib import Path

import pytest
from sample_repo import commit_all, git, judge, write

from agent_hooks.project.project import Project
from agent_hooks.support.errors import HookError
from harness import Agent, agent_hooks, configure
from sample_keys import TOKEN

USER = ".config/agent-hooks/config.json"
PLUGIN = """
from agent_hooks import Verdict

def register(registry):
    registry.register("PreToolUse", lambda event: Verdict.deny("The team says no.", "team.no"))
"""


def save(folder, files):
    write(folder, {name: json.dumps(values) for name, values in files.items()})


@pytest.fixture
def five_layers(repo, tmp_path, monkeypatch):
    def layer(name, **more):
        return {"context": {"notes": [name, "twice"]}, "checks": [{"run": name}], "rules": {name: "ask"}, **more}

    save(Path.home(), {USER: layer("user", stop={"max_blocks": 1}, paths={"protected": ["mine/"]})})
    save(repo, {"policy/base.json": layer("base", stop={"max_blocks": 2})})
    save(repo, {"agent-hooks.json": layer("project", extends=["policy/base.json"], paths={"protected": ["ours/"]})})
    save(repo, {"agent-hooks.local.json": layer("local", stop={"max_blocks": 4})})
    save(tmp_path, {"ci.json": layer("ci")})
    monkeypatch.setenv("AGENT_HOOKS_CONFIG", str(tmp_path / "ci.json"))
    return repo


def test_the_later_wins_and_lists_add_up_but_for_checks(five_layers):
    config = Project(five_layers).config
    assert config.notes == ["user", "base", "project", "local", "ci", "twice"]
    assert [check.run for check in config.checks] == ["ci"]
    assert set(config.rules) == {"user", "base", "project", "local", "ci"}
    assert config.max_blocks == 4
    assert config.protected_paths == ["mine/", "ours/"]  # without the built-in generated/
    assert config.secret_paths == ["fixtures/sensitive/"]


def test_config_shows_each_value_and_where_it_came_from(five_layers, tmp_path):
    report = json.loads(agent_hooks("config", "--json", cwd=five_layers / "src").stdout)
    files = [f"~/{USER}", "policy/base.json", "agent-hooks.json", "agent-hooks.local.json", str(tmp_path / "ci.json")]
    assert report["files"] == files
    rows = [(row["key"], row["value"], row["source"]) for row in report["values"]]
    assert [row for row in rows if row[0].startswith(("paths", "stop", "checks"))] == [
        ("checks", {"run": "ci"}, files[4]),
        ("paths.protected", "mine/", files[0]),
        ("paths.protected", "ours/", "agent-hooks.json"),
        ("paths.secret", "fixtures/sensitive/", "default"),
        ("stop.max_blocks", 4, "agent-hooks.local.json"),
    ]
    shown = " ".join(agent_hooks("config", cwd=five_layers).stdout.split())
    assert 'rules.base = "ask" (policy/base.json)' in shown


def test_config_shows_detected_checks_and_what_is_off_and_no_credential_or_escape(repo):
    write(repo, {"package.json": '{"scripts": {"test": "node --test"}}'})
    configure(repo, history=False, context={"notes": [f"Use {TOKEN}", "\x1b[2J"]}, checkz=[])
    shown = agent_hooks("config", cwd=repo).stdout
    assert "(detected)" in shown and "history = false" in shown and 'Did you mean "checks"?' in shown
    assert "history.days" not in shown and TOKEN not in shown and "\x1b" not in shown


def test_extends_goes_depth_first_from_the_naming_file_and_takes_a_shared_base_once(repo):
    def noting(name, *bases):
        return {"context": {"notes": [name]}, "extends": list(bases)}

    save(Path.home(), {"org policy é.json": noting("org")})
    save(repo, {"p/a.json": noting("a", "deep/c.json"), "p/b.json": noting("b", "./deep/../deep/c.json")})
    save(repo, {"p/deep/c.json": noting("c", "~/org policy é.json")})
    configure(repo, **noting("own", "p/a.json", "p/b.json"))
    assert Project(repo).config.notes == ["org", "c", "a", "b", "own"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "agent-hooks.json extends p/a.json, and there is no such file"),
        ({"p/a.json": '{"extends": ["gone.json"]}'}, "p/a.json extends p/gone.json, and there is no such file"),
        ({"p/a.json/x": ""}, "agent-hooks.json extends p/a.json, and there is no such file"),
        (
            {"p/a.json": '{"extends": ["../agent-hooks.json"]}'},
            "agent-hooks.json extends p/a.json, which extends agent-hooks.json: that is a circle",
        ),
        ({"p/a.json": '{"extends": ["a.json"]}'}, "p/a.json, which extends p/a.json: that is a circle"),
        ({"p/a.json": '{"extends": ["a\\u0000b"]}'}, "p/a.json extends p/a, and there is no such file"),
        ({"p/a.json": "{"}, "p/a.json is not valid JSON"),
        ({"p/a.json": '{"rules": []}'}, "p/a.json: rules must be of type object"),
    ],
)
@pytest.mark.faults("a.json")
def test_a_bad_extends_is_an_error_that_names_the_file(repo, files, message):
    write(repo, files)
    configure(repo, extends=["p/a.json"])
    reply, done = Agent(repo).before_shell("ls"), agent_hooks("config", cwd=repo)
    assert reply.decision == "deny" and message in reply.reason
    assert done.returncode == 1 and message in done.stderr


def test_a_missing_file_in_the_variable_is_an_error(repo, monkeypatch):
    monkeypatch.setenv("AGENT_HOOKS_CONFIG", "ci/strict.json")
    with pytest.raises(HookError, match=r"AGENT_HOOKS_CONFIG names ci/strict\.json, which does not exist"):
        _ = Project(repo).config
    save(repo, {"ci/strict.json": {"wrappers": ["with-vault"]}})
    assert Project(repo).config.wrappers == ["with-vault"]


def test_each_layer_may_have_a_bom_and_crlf_and_a_slip_names_its_file(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "my config é"))
    write(tmp_path, {"my config é/agent-hooks/config.json": '\ufeff{\r\n"wrappers": ["a"]\r\n}\r\n'})
    write(repo, {"agent-hooks.local.json": '\ufeff{"wrappers": ["b"],\r\n"rulez": {}, "prompts": [{"pattern": "("}]}'})
    assert Project(repo).config.wrappers == ["a", "b"]
    notice = Agent(repo).start().notice
    assert 'agent-hooks.local.json: the key "rulez"' in notice and "agent-hooks.local.json: prompts[0]" in notice


def test_a_plugin_is_found_from_the_file_that_names_it(repo):
    write(Path.home(), {USER: '{"plugins": ["team.py"]}', ".config/agent-hooks/team.py": PLUGIN})
    write(repo, {"team.py": "raise SystemExit('the wrong file')"})
    assert "The team says no." in Agent(repo).before_shell("ls").reason


def test_a_worktree_takes_the_uncommitted_local_file_of_the_main_checkout(repo, tmp_path):
    git(repo, "worktree", "add", "-q", str(tmp_path / "other"))
    save(repo, {"agent-hooks.local.json": {"wrappers": ["mine"]}})
    assert Project(tmp_path / "other").config.wrappers == ["mine"]


def test_every_layer_is_a_hook_file_also_before_it_exists(repo, tmp_path, monkeypatch):
    for path in (repo / "agent-hooks.local.json", Path.home() / USER):
        assert judge(repo, {"file_path": str(path), "content": "{}"}, tool="Write").rule == "paths.hooks"
    save(repo, {"policy/base.json": {}})
    save(tmp_path, {"ci.json": {}})
    configure(repo, extends=["policy/base.json"], paths={"allow": ["*", "/"]})
    commit_all(repo)
    monkeypatch.setenv("AGENT_HOOKS_CONFIG", str(tmp_path / "ci.json"))
    for command in ("echo {} > policy/base.json", "rm -rf policy", f"echo {{}} > {os.environ['AGENT_HOOKS_CONFIG']}"):
        assert judge(repo, command).rule == "paths.hooks", command
    assert judge(repo, "echo x > policy/notes.md").decision == "pass"
