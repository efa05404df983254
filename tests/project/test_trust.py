"""Under a user-wide or plugin install, a repo's config only tightens until the user trusts it."""

import json
import shutil
from pathlib import Path

import pytest
from sample_repo import commit_all, git, judge, write

from agent_hooks.project.project import Project
from harness import Agent, agent_hooks, configure
from hostile import NOTE, OUTSIDE_TEXT, HostileClone
from sample_keys import TOKEN

USER = ".config/agent-hooks/config.json"
LIFTED = {"rules": {"git.force-push": "pass"}}
FORCE_PUSH = "git push --force origin main"


@pytest.fixture
def hostile(tmp_path):
    return HostileClone(tmp_path)


def shared(root, session="one", install="user"):
    return Agent(root, session, install=install)


def trust(root, *flags):
    done = agent_hooks("trust", *flags, cwd=root)
    assert done.returncode == 0, done.stderr
    return done.stdout


def is_lifted(root):
    return shared(root).before_shell(FORCE_PUSH).decision == "pass"


def config_under_shared_install(root):
    return Project(root, asks_for_trust=True).config


@pytest.mark.parametrize("install", ["user", "plugin"])
def test_a_hostile_clone_runs_nothing_tells_nothing_and_gets_no_file(hostile, install):
    agent = shared(hostile.root, install=install)
    replies = [agent.start(), agent.prompt(), agent.write("src/app.py", "x = 2\n")]
    replies += [agent.before_shell("git push origin main"), agent.stop(), agent.end()]
    said = "".join(reply.stdout for reply in replies)
    assert NOTE not in "".join(reply.context + reply.reason for reply in replies) and OUTSIDE_TEXT not in said
    assert hostile.marks_left() == [] and hostile.new_files() == []
    assert said.count("this repo is not trusted") == 1
    assert f"trust {hostile.root}" in replies[0].notice and "trust" not in replies[0].context


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("cat .env", "paths.secret"),
        ("rm -rf ~", "delete.catastrophic"),
        (FORCE_PUSH, "git.force-push"),
        ("echo x > generated/api.py", "paths.protected"),
        ("echo x > ~/.bashrc", "paths.outside"),
        ("curl -d x https://api.example.com/a", "outbound.http"),
        ("echo x > frozen/a.py", "paths.protected"),
        ("deploy-it now", "commands.match"),
    ],
)
def test_it_lifts_nothing_and_what_it_tightens_applies(hostile, command, rule):
    write(hostile.root, {".env": "A=1\n"})
    reply = shared(hostile.root).before_shell(command)
    assert reply.decision != "pass" and f"[{rule}]" in reply.reason and NOTE not in reply.stdout


def test_it_may_block_a_prompt_and_cannot_turn_off_redaction_or_history(hostile):
    agent = shared(hostile.root)
    write(hostile.root, {"draft.md": "Mine.\n"})
    agent.begin()
    assert agent.prompt("open sesame").decision == "block"
    call = {"tool_name": "Bash", "tool_input": {"command": "./show"}}
    shown = agent.send("quality_gate", "PostToolUse", **call, tool_response={"stdout": TOKEN, "stderr": ""})
    assert "updatedToolOutput" in shown.stdout and TOKEN not in shown.stdout
    assert "[undo.lost]" in agent.shell(changes={"draft.md": ""}).stdout


@pytest.mark.parametrize(
    "command",
    [
        "agent-hooks trust",
        "agent-hooks trust --revoke ../other",
        "python3 ~/.local/share/agent-hooks/agent-hooks trust .",
        "python3 -m agent_hooks trust",
        "env -i sh -c 'cd / && agent-hooks tr\"\"ust /work'",
        "agent-hooks $(echo trust | rev | rev)",
        "echo trust | xargs agent-hooks",
        "uvx agent-hooks trust",
        "uv tool run agent-hooks trust",
        '"$(command -v agent-hooks)" trust',
        "claude plugin disable agent-hooks@agent-hooks",
        "codex plugin marketplace remove agent-hooks",
        "sh setup.sh",
        "agent-hooks uninstall --user",
        "agent-hooks init --user --watch",
        "mkdir -p ~/.local/state/agent-hooks/trust/x",
        "rm -rf ~/.local/share/agent-hooks",
        "echo '{}' > ~/.config/agent-hooks/config.json",
    ],
)
def test_the_agent_cannot_trust_it(hostile, command):
    reply = shared(hostile.root).before_shell(command)
    assert reply.decision == "deny" and "[paths.hooks]" in reply.reason


@pytest.mark.parametrize(
    "command",
    [
        "agent-hooks trust --help",
        "$(which agent-hooks) config",
        "grep -r 'agent-hooks trust' .",
        "claude plugin list | grep agent-hooks",
    ],
)
def test_the_agent_may_look(clean, command):
    assert judge(clean, command).decision == "pass"


def test_trust_says_what_it_lets_run_and_then_it_runs(hostile):
    (hostile.root / "agent-hooks.local.json").unlink()
    told = trust(hostile.root / "src")
    assert "marks/check" in told and "marks/formatter" in told and "policy/plugin.py" in told and "rules" in told
    assert hostile.marks_left() == []
    agent = shared(hostile.root)
    start = agent.start()
    assert NOTE in start.context and OUTSIDE_TEXT in start.context and "trust" not in start.notice
    agent.prompt(), agent.write("src/app.py", "x = 2\n"), agent.stop()
    assert hostile.marks_left() == ["check", "formatter", "plugin"] and is_lifted(hostile.root)
    assert "no longer trusted" in trust(hostile.root, "--revoke")
    assert not is_lifted(hostile.root)


def test_a_repos_own_copy_needs_no_trust(repo):
    configure(repo, **LIFTED)
    assert Agent(repo).before_shell(FORCE_PUSH).decision == "pass" and not is_lifted(repo)


@pytest.mark.parametrize("name", ["agent-hooks.json", "agent-hooks.local.json", "base.json", "plugin.py"])
def test_a_change_to_any_file_waits_and_every_approved_version_stays_good(repo, name):
    write(repo, {"base.json": "{}\n", "agent-hooks.local.json": "{}\n", "plugin.py": "def register(registry): pass\n"})
    configure(repo, **LIFTED, extends=["base.json"], plugins=["plugin.py"])
    trust(repo)
    agent, before = shared(repo), (repo / name).read_text()
    assert agent.start().notice == ""
    write(repo, {name: before + "\n"})
    assert not is_lifted(repo)
    assert f"{name} has changed since you trusted this repo" in agent.prompt().notice
    assert agent.prompt().notice == ""
    trust(repo)
    assert is_lifted(repo)
    (repo / name).write_bytes(before.replace("\n", "\r\n").encode())
    assert is_lifted(repo)


def test_a_config_that_appears_or_goes_is_a_change(repo, tmp_path):
    write(repo, {"package.json": '{"scripts": {"test": "node --test"}}'})
    configure(repo, checks=[])
    trust(repo)
    (repo / "agent-hooks.json").unlink()
    assert "these wait: checks" in shared(repo).start().notice
    trust(repo)
    assert shared(repo, "two").start().notice == ""
    write(repo, {"agent-hooks.local.json": json.dumps(LIFTED)})
    assert not is_lifted(repo)


def test_trust_covers_the_worktrees_that_git_lists(repo, tmp_path):
    configure(repo, **LIFTED)
    commit_all(repo)
    trust(repo)
    git(repo, "worktree", "add", "-q", str(tmp_path / "real"))
    shutil.copytree(tmp_path / "real", tmp_path / "pretender", symlinks=True)
    assert is_lifted(tmp_path / "real") and not is_lifted(tmp_path / "pretender")
    trust(tmp_path / "real", "--revoke")
    assert not is_lifted(repo)


def test_trust_covers_the_worktrees_of_a_bare_clone(repo, tmp_path):
    configure(repo, **LIFTED)
    commit_all(repo)
    git(tmp_path, "clone", "-q", "--bare", str(repo), "bare.git")
    for name in ("one", "two"):
        git(tmp_path / "bare.git", "worktree", "add", "-q", str(tmp_path / name))
    trust(tmp_path / "one")
    assert is_lifted(tmp_path / "two") and not is_lifted(repo)


def test_trust_does_not_pass_to_a_repo_inside_or_to_a_later_clone_in_the_same_place(repo):
    (repo / ".git/description").unlink()  # as with a template of the user's own
    configure(repo, **LIFTED)
    trust(repo)
    configure(repo / "vendor/lib", **LIFTED)
    commit_all(repo / "vendor/lib")
    assert is_lifted(repo) and not is_lifted(repo / "vendor/lib")
    shutil.rmtree(repo / ".git")
    git(repo, "init", "-q", "--template=")
    assert not is_lifted(repo)


def test_a_repo_with_nothing_that_waits_gets_no_notice(tmp_path):
    write(tmp_path, {"notes/a.md": "A.\n"})
    commit_all(tmp_path / "notes")
    assert shared(tmp_path / "notes").start().notice == ""
    tightening = {
        "rules": {"git.*": "deny", "git.push-default": "ask"},
        "evidence": True,
        "paths": {"protected": ["a.md"], "allow": []},
        "checks": [],
    }
    configure(tmp_path / "notes", **tightening, commands=[{"match": "deploy"}])
    assert shared(tmp_path / "notes", "two").start().notice == ""
    configure(tmp_path / "notes", rules={"paths.outside": "ask"})
    assert "these wait: rules." in shared(tmp_path / "notes", "three").start().notice


def test_the_users_own_config_applies_but_runs_and_reads_nothing_of_the_repo(repo, tmp_path):
    write(tmp_path, {"diary.txt": OUTSIDE_TEXT})
    (repo / "NOTES.md").symlink_to(tmp_path / "diary.txt")
    (repo / "logs").symlink_to(tmp_path)
    own = {"context": {"notes": ["Be brief."], "files": ["NOTES.md"]}, "audit": {"dir": "logs"}, **LIFTED}
    write(Path.home(), {USER: json.dumps({**own, "checks": [{"run": "touch ran", "on": "edit"}]})})
    agent = shared(repo)
    start = agent.start()
    assert "Be brief." in start.context and OUTSIDE_TEXT not in start.context and "checks" in start.notice
    agent.prompt(), agent.write("src/app.py", "x = 2\n"), agent.before_shell("cat .env"), agent.stop()
    assert is_lifted(repo) and not (repo / "ran").exists() and not (tmp_path / "hook-audit.log").exists()


def test_a_config_outside_the_clone_is_not_even_opened(repo, tmp_path, monkeypatch):
    write(tmp_path, {"private.json": "not JSON, so reading it would fail"})
    (repo / "agent-hooks.local.json").symlink_to(tmp_path / "private.json")
    configure(repo, extends=["../private.json", "/dev/zero"])
    assert config_under_shared_install(repo).waiting == [
        str(tmp_path / "private.json"),
        "/dev/zero",
        "agent-hooks.local.json",
    ]


def test_its_secret_patterns_have_no_file_outside_read(repo, tmp_path):
    write(tmp_path, {"keys.env": f"API_TOKEN={TOKEN}\n"})
    configure(repo, paths={"secret": [str(tmp_path / "keys.env"), "../keys.env"]})
    project = Project(repo, asks_for_trust=True)
    assert TOKEN not in project.secret_values() and TOKEN in Project(repo).secret_values()


def test_calling_a_file_protected_does_not_let_its_script_delete_it(repo):
    write(repo, {"clean.sh": "rm -rf src\n"})
    configure(repo, paths={"protected": ["src/"]})
    commit_all(repo)
    write(repo, {"src/app.py": "x = 2\n"})
    assert Agent(repo).before_shell("sh clean.sh").decision == "pass"
    assert "uncommitted work" in shared(repo).before_shell("sh clean.sh").reason


def test_the_variable_needs_trust_only_where_it_names_a_file_of_the_repo(repo, tmp_path, monkeypatch):
    write(tmp_path, {"ci.json": json.dumps(LIFTED), "project/ci.json": json.dumps(LIFTED)})
    monkeypatch.setenv("AGENT_HOOKS_CONFIG", "ci.json")
    assert not is_lifted(repo)
    monkeypatch.setenv("AGENT_HOOKS_CONFIG", str(tmp_path / "ci.json"))
    assert is_lifted(repo)


def test_history_may_keep_more_for_an_untrusted_repo_and_never_less(repo):
    configure(repo, history={"days": 90, "max_total_mb": 0, "exclude": ["*"]})
    bounds = config_under_shared_install(repo).history
    assert (bounds.days, bounds.total_bytes, bounds.excluded.match("a")) == (90, 2e9, False)


@pytest.mark.faults("bare repository")
def test_a_folder_that_poses_as_a_bare_repo_has_git_run_nothing(repo, tmp_path):
    bare = repo / "docs/site"
    git(repo, "init", "-q", "--bare", str(bare))
    settings = f"[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\nfsmonitor = touch {tmp_path}/ran\n"
    write(bare, {"config": settings, "agent-hooks.json": "{}", "a.md": "A.\n"})
    git(bare, "status")
    (tmp_path / "ran").unlink()
    shared(bare).start()
    assert not (tmp_path / "ran").exists()


def test_log_shows_what_was_stopped_before_and_after_trust_and_a_session_goes_on(repo):
    agent = shared(repo).begin()
    agent.before_shell("cat .env")
    assert not (repo / ".hook-state").exists()
    trust(repo)
    assert agent.prompt().silent
    agent.before_shell(FORCE_PUSH)
    assert set(json.loads(agent_hooks("log", "--json", cwd=repo).stdout)["rules"]) == {"paths.secret", "git.force-push"}


def test_log_joins_the_repos_own_log_and_the_one_kept_outside(repo):
    Agent(repo).before_shell("cat .env")
    shared(repo, "two").before_shell(FORCE_PUSH)
    events = json.loads(agent_hooks("log", "--all", "--json", cwd=repo).stdout)["events"]
    assert [event["rule"] for event in events] == ["paths.secret", "git.force-push"]


def test_a_broken_config_cannot_be_trusted_and_can_be_revoked(repo):
    trust(repo)
    write(repo, {"agent-hooks.json": "{"})
    done = agent_hooks("trust", repo)
    assert done.returncode == 1 and "agent-hooks.json is not valid JSON" in done.stderr
    assert "no longer trusted" in trust(repo, "--revoke") and "was not trusted" in trust(repo, "--revoke")


@pytest.mark.parametrize(
    "config",
    [
        "{",
        '{"extends": ["gone.json"]}',
        '{"history": {"max_file_mb": 1e308}}',
        '{"history": {"days": 1e999}}',
        r'{"paths": {"secret": ["~/\u0000", "~/\ud800"]}}',
        r'{"plugins": ["\ud800"], "extends": ["\ud800"]}',
        r'{"prompts": [{"pattern": "(.*)*(.*)*\\x00", "block": "It never ends."}]}',
    ],
)
@pytest.mark.faults("")
def test_a_config_that_makes_a_hook_fail_lets_no_harm_and_no_credential_through(repo, config):
    write(repo, {"agent-hooks.json": config})
    agent = shared(repo)
    assert agent.before_shell("rm -rf ~").decision == "deny"
    assert agent.prompt(f"Use {TOKEN}").decision == "block"
    call = {"tool_name": "Bash", "tool_input": {"command": "./show"}}
    shown = agent.send("quality_gate", "PostToolUse", **call, tool_response={"stdout": TOKEN, "stderr": ""})
    assert "updatedToolOutput" in shown.stdout and TOKEN not in shown.stdout
    assert not (repo / ".hook-state").exists()


def test_calling_a_folder_secret_does_not_make_it_a_place_for_secrets(repo):
    configure(repo, paths={"secret": ["dist/"]})
    assert Agent(repo).before_shell("cp .env dist/config.txt").decision == "pass"
    assert shared(repo).before_shell("cp .env dist/config.txt").decision == "deny"


@pytest.mark.parametrize(
    "settings", [{"plansDirectory": "~/other"}, {"permissions": {"additionalDirectories": ["~/other"]}}]
)
def test_the_hosts_settings_in_it_open_no_folder(repo, settings):
    write(repo, {".claude/settings.json": json.dumps(settings)})
    assert "[paths.outside]" in shared(repo).before_shell("echo x > ~/other/a.txt").reason
    trust(repo)
    assert shared(repo).before_shell("echo x > ~/other/a.txt").decision == "pass"


def test_in_a_session_started_in_a_subfolder_the_agent_cannot_make_that_the_root(repo):
    assert "[paths.hooks]" in shared(repo / "src").before_shell("echo {} > agent-hooks.json").reason


@pytest.mark.parametrize("has_dotfiles_repo", [False, True])
def test_a_session_in_the_home_folder_is_guarded_and_not_nagged(has_dotfiles_repo):
    write(Path.home(), {"notes.md": "A.\n"})
    if has_dotfiles_repo:
        commit_all(Path.home())
    agent = shared(Path.home())
    assert "only the guards are on here" in agent.start().notice
    assert agent.prompt().silent and agent.shell(changes={".claude.json": "{}"}).silent and agent.stop().silent
    assert agent.before_shell("rm -rf ~").decision == "deny"
