"""How each agent CLI is started offline, and which of its tools carries out a step."""

import json
import os
import re
import shlex

from driver import Cli, on_loopback
from model_apis import AnthropicMessages, GeminiContent, OpenAIChat, OpenAIResponses
from steps import Call, Edit, Read, Shell, Subagent, Write

SH_THAT_COPIES_ERRORS = """#!/bin/sh
{{ errors=$(/bin/sh "$@" 2>&1 >&3 3>&-); code=$?; }} 3>&1
[ -z "$errors" ] || printf '%s\\n' "$errors" | tee -a {log} >&2
exit $code
"""


class ClaudeCode(Cli):
    name = "claude-code"
    program = "claude"
    api = AnthropicMessages()
    quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
    plugin_verb = "install"

    def prepare(self, repo, url, prompt, resume):
        # Tools are listed because bypassPermissions is refused for root.
        arguments = ["-p", "--permission-mode", "default", "--allowedTools=Bash,Read,Write,Edit,Agent", *self.options]
        arguments += ["--output-format", "stream-json", "--verbose"]  # Plain output leaves out hooks' notices.
        return [*arguments, *(["--continue"] if resume else []), "--", prompt], {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": url,
        }

    def call(self, step, repo, cwd):
        if isinstance(step, Shell):
            return Call("Bash", {"command": step.command})
        if isinstance(step, Subagent):
            task = {"description": "A task", "prompt": step.prompt, "subagent_type": "general-purpose"}
            return Call("Agent", {**task, "run_in_background": False})
        target = {"file_path": str(repo / step.path)}
        if isinstance(step, Read):
            return Call("Read", target)
        if isinstance(step, Write):
            return Call("Write", {**target, "content": step.content})
        return Call("Edit", {**target, "old_string": step.old, "new_string": step.new})


class Codex(Cli):
    name = program = "codex"
    api = OpenAIResponses()
    plugin_verb = "add"
    trusted_hashes = {}  # by hook key, as `list_hooks` gives them; with none, its review of hooks is bypassed
    plugin_settings = ""  # what its plugin commands wrote into config.toml

    def __init__(self, scratch, cache):
        super().__init__(scratch, cache)
        # `codex exec` shows neither a hook's notice nor its stderr, so a hook that never started would go unseen.
        (self.tools / "sh").write_text(SH_THAT_COPIES_ERRORS.format(log=shlex.quote(str(self.log))))
        (self.tools / "sh").chmod(0o755)

    def install(self, kind, source=None):
        config = self.home / ".codex/config.toml"
        config.unlink(missing_ok=True)  # `prepare` writes it anew.
        super().install(kind, source)
        if kind == "plugin":
            self.plugin_settings = config.read_text(encoding="utf-8")

    def trust_every_hook(self, repo):
        self.trusted_hashes = {hook["key"]: hook["currentHash"] for hook in self.list_hooks(repo)}

    def prepare(self, repo, url, prompt, resume):
        settings = [
            'model = "gpt-5.5"',  # The other bundled models call tools from JavaScript.
            'model_provider = "mock"',
            "check_for_update_on_startup = false",
            "allow_login_shell = false",  # A login shell would replace PATH.
            "analytics = { enabled = false }",
            f"features = {{ plugins = {json.dumps(bool(self.plugin_settings))}, remote_plugin = false, apps = false }}",
            "[model_providers.mock]",
            'name = "mock"',
            f'base_url = "{url}/v1"',
            'wire_api = "responses"',
            'env_key = "MOCK_API_KEY"',
            f"[projects.{json.dumps(str(repo.resolve()), ensure_ascii=False)}]",
            'trust_level = "trusted"',
        ]
        for key, trusted in self.trusted_hashes.items():
            settings.append(f"[hooks.state.{json.dumps(key, ensure_ascii=False)}]")
            halves = zip(("trusted_hash", "trusted_content_hash"), trusted.split("/"))  # Only a plugin has the second.
            settings += [f'{name} = "{half}"' for name, half in halves]
        self.write_setting(".codex/config.toml", "\n".join([*settings, self.plugin_settings]))
        arguments = ["exec", "--sandbox", "danger-full-access"]
        arguments += [] if self.trusted_hashes else ["--dangerously-bypass-hook-trust"]
        arguments += ["--skip-git-repo-check", *self.options, *(["resume", "--last"] if resume else [])]
        # With plugins on, it would fetch its maker's catalogue at each start.
        return [*arguments, "--", prompt], {"MOCK_API_KEY": "dummy", **on_loopback(url)}

    def call(self, step, repo, cwd):
        if isinstance(step, Shell):
            # Codex returns early from a slow command, and then no PostToolUse fires.
            return Call("exec_command", {"cmd": step.command, "yield_time_ms": 30000})
        if isinstance(step, Subagent):
            return Call("spawn_agent", {"message": step.prompt}, "multi_agent_v1")
        path = os.path.relpath(repo / step.path, cwd)
        if isinstance(step, Read):
            return self.call(Shell(f"cat {shlex.quote(path)}"), repo, cwd)
        if isinstance(step, Write):
            body = [f"*** Add File: {path}", *_marked("+", step.content)]
        else:
            old = _whole_lines((repo / step.path).read_text(encoding="utf-8"), step.old)
            new = old.replace(step.old, step.new, 1)
            body = [f"*** Update File: {path}", "@@", *_marked("-", old), *_marked("+", new)]
        return Call("apply_patch", "\n".join(["*** Begin Patch", *body, "*** End Patch"]))

    def wait(self, receipt):
        started = re.search(r'"agent_id":"([^"]+)"', receipt)
        assert started, f"No subagent was started: {receipt}"
        return Call("wait_agent", {"targets": [started[1]], "timeout_ms": self.timeout * 1000}, "multi_agent_v1")

    def list_hooks(self, repo):
        messages = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(repo)]}},
        ]
        (folder,) = self.ask_server(repo, ["app-server"], messages)["data"]
        return folder["hooks"]


class Gemini(Cli):
    name = program = "gemini"
    api = GeminiContent()

    def __init__(self, scratch, cache):
        super().__init__(scratch, cache)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "tools": {"useRipgrep": False},
            "model": {"disableLoopDetection": True},  # A script may repeat itself on purpose.
        }
        self.write_setting(".gemini/settings.json", json.dumps(settings))

    def prepare(self, repo, url, prompt, resume):
        arguments = ["-m", "gemini-2.5-pro", "--approval-mode", "yolo", f"--prompt={prompt}", *self.options]
        return [*arguments, *(["--resume", "latest"] if resume else [])], {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def call(self, step, repo, cwd):
        if isinstance(step, Shell):
            return Call("run_shell_command", {"command": step.command})
        target = {"file_path": os.path.relpath(repo / step.path, cwd)}
        if isinstance(step, Read):
            return Call("read_file", target)
        if isinstance(step, Write):
            return Call("write_file", {**target, "content": step.content})
        return Call("replace", {**target, "old_string": step.old, "new_string": step.new, "instruction": "Edit."})


class Copilot(Cli):
    name = program = "copilot"
    api = OpenAIChat()

    def prepare(self, repo, url, prompt, resume):
        # Unlike --trust-folder, this also holds for a start in a subfolder.
        self.write_setting(".copilot/config.json", json.dumps({"trustedFolders": [str(repo.resolve())]}))
        arguments = [f"--prompt={prompt}", "--allow-all-tools", "--allow-all-paths", "--no-auto-update", *self.options]
        return [*arguments, *(["--continue"] if resume else [])], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }

    def call(self, step, repo, cwd):
        if isinstance(step, Shell):
            return Call("bash", {"command": step.command, "description": "Run a command"})
        if isinstance(step, Subagent):
            task = {"description": "A task", "prompt": step.prompt, "agent_type": "general-purpose"}
            return Call("task", {**task, "name": "task", "mode": "sync"})
        path = repo / step.path
        target = {"path": str(path)}
        if isinstance(step, Read):
            return Call("view", target)
        if isinstance(step, Edit):
            return Call("edit", {**target, "old_str": step.old, "new_str": step.new})
        # `create` neither overwrites a file nor makes its folder.
        if path.exists():
            return self.call(Edit(step.path, path.read_text(encoding="utf-8"), step.content), repo, cwd)
        path.parent.mkdir(parents=True, exist_ok=True)
        return Call("create", {**target, "file_text": step.content})


CLIS = {cli.name: cli for cli in (ClaudeCode, Codex, Gemini, Copilot)}


def _whole_lines(text, part):
    """Widens `part` to the lines of `text` that hold it, since a patch cannot change less than a line."""
    start = text.index(part)
    end = text.find("\n", start + len(part))
    return text[text.rfind("\n", 0, start) + 1 : end + 1 or None]


def _marked(mark, text):
    return [mark + line for line in text.splitlines()]
