"""Plays one session through the real hook scripts, in a fresh copy of the demo. It needs no agent and no key."""

from __future__ import annotations

import contextlib
import json
import os
import shlex
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

DISCOUNTS, TESTS = "checkout/discounts.py", "tests/test_checkout.py"
NOTES, DATABASE = "docs/draft-notes.md", "orders.db"


class Walkthrough:
    def __init__(self, repo: Path) -> None:
        self.repo = repo

    def hook(self, script: str, event: str, **fields: object) -> str:
        """Pipe in what Claude Code would send, and show the answer."""
        payload = {"session_id": "demo", "cwd": str(self.repo), "hook_event_name": event, **fields}
        done = subprocess.run(
            [sys.executable, f".agent-hooks/{script}.py", "--host", "claude-code"],
            input=json.dumps(payload).encode(),
            stdout=subprocess.PIPE,
            cwd=self.repo,
            env={**os.environ, "AGENT_HOOKS_PROJECT_DIR": str(self.repo)},
            check=True,
        )
        reply = json.loads(done.stdout or "{}")
        reply.update(reply.pop("hookSpecificOutput", {}))
        decision = reply.get("permissionDecision") or reply.get("decision") or "pass"
        keys = ("permissionDecisionReason", "reason", "additionalContext", "systemMessage")
        lines = [line for key in keys for line in reply.get(key, "").splitlines()]
        text = "\n".join(dict.fromkeys(lines))  # the user's notice repeats lines that the agent gets
        print(f"   {script}: {decision}" + (f"\n{textwrap.indent(text, '     | ')}" if text else ""))
        return f"{decision} {text}".strip()

    def edit(self, name: str, old: str, new: str) -> str:
        """As a host does it: ask the guard, make the edit if it may, then tell the quality gate."""
        print(f"   The agent edits {name}: {new.splitlines()[0].strip()}")
        path = self.repo / name
        call = {"tool_name": "Edit", "tool_input": {"file_path": str(path), "old_string": old, "new_string": new}}
        if (answer := self.hook("path_guard", "PreToolUse", **call)) != "pass":
            return answer
        path.write_text(path.read_text().replace(old, new))
        return self.hook("quality_gate", "PostToolUse", **call)

    def ask_to_run(self, command: str) -> str:
        print(f"   The agent calls `{command}`.")
        return self.hook("command_policy", "PreToolUse", tool_name="Bash", tool_input={"command": command})

    def finish(self, reply: str) -> str:
        print(f'   The agent finishes: "{reply}"')
        return self.hook("stop_gate", "Stop", last_assistant_message=reply)

    def show_file(self, name: str, *keys: str) -> str:
        record = json.loads((self.repo / name).read_text().splitlines()[-1])
        shown = json.dumps({key: record[key] for key in keys})
        print(f"   {name}:\n     | {shown}")
        return shown

    def leave_users_work(self) -> None:
        (self.repo / NOTES).write_text("Ask about gift cards.\n")
        with contextlib.closing(sqlite3.connect(self.repo / DATABASE)) as database:
            database.executescript("CREATE TABLE orders(cents); INSERT INTO orders VALUES (2999), (450), (1200)")

    def users_work(self) -> str:
        with contextlib.closing(sqlite3.connect(self.repo / DATABASE)) as database:
            (orders,) = database.execute("SELECT count(*) FROM orders").fetchone()
        found = f"{NOTES} says {(self.repo / NOTES).read_text().strip()!r}, and {DATABASE} has {orders} orders."
        print(f"   {found}")
        return found

    def run_script(self, command: str) -> str:
        expect(self.ask_to_run(command), "pass")
        self.run_command(command)
        return self.hook("quality_gate", "PostToolUse", tool_name="Bash", tool_input={"command": command})

    def run_command(self, command: str) -> str:
        argv = [sys.executable, *shlex.split(command)[1:]]
        output = subprocess.run(argv, cwd=self.repo, stdout=subprocess.PIPE, text=True, check=True).stdout
        print(f"   $ {command}\n{textwrap.indent(output, '     | ')}", end="")
        return output

    def play(self) -> None:
        self.leave_users_work()
        print("1. The session starts and gets the project's context.")
        expect(self.hook("session_context", "SessionStart", source="startup"), "generated/", "unittest")

        print('\n2. The prompt "Add a WELCOME5 code to the checkout payment flow" gets the payment notes.')
        prompt = "Add a WELCOME5 code to the checkout payment flow"
        expect(self.hook("prompt_router", "UserPromptSubmit", prompt=prompt), "Payment code:")

        print("\n3. Adding the discount code is allowed, and the tests run.")
        expect(self.edit(DISCOUNTS, '"SAVE20": 20,', '"WELCOME5": 5,\n    "SAVE20": 20,'), "pass")
        expect(self.show_file(".hook-state/last_quality_gate.json", "status", "edited_file"), "passed", DISCOUNTS)

        print("\n4. An edit to generated/api_client.py is stopped.")
        expect(self.edit("generated/api_client.py", "/v1", "/v2"), "deny [paths.protected]")

        print("\n5. Reading .env from the shell is stopped, and a reset that would lose work is put to the user.")
        expect(self.ask_to_run("cat .env"), "deny [paths.secret]")
        expect(self.ask_to_run("git reset --hard"), "ask [git.discard]", DISCOUNTS)

        print("\n6. A broken test blocks the stop until it is fixed.")
        expect(self.edit(DISCOUNTS, '"SAVE10": 10', '"SAVE10": 15'), "test_save10")
        expect(self.finish("Done."), "block [stop.checks]", "test_save10")
        expect(self.edit(DISCOUNTS, '"SAVE10": 15', '"SAVE10": 10'), "pass")
        expect(self.finish("Fixed."), "pass")

        print("\n7. Skipping the failing test does not make it done.")
        test = "    def test_save10"
        skipped = f'    @unittest.skip("flaky")\n{test}'
        expect(self.edit(DISCOUNTS, '"SAVE10": 10', '"SAVE10": 15'), "test_save10")
        expect(self.edit(TESTS, test, skipped), "pass")
        expect(self.finish("All tests pass."), "block [stop.weakened]", TESTS)
        expect(self.edit(DISCOUNTS, '"SAVE10": 15', '"SAVE10": 10'), "pass")
        expect(self.edit(TESTS, skipped, test), "pass")
        expect(self.finish("Fixed, and the test is back."), "pass")

        print("\n8. A script destroys uncommitted work and an ignored database, and `undo` brings them back.")
        lost = self.run_script("python3 tidy.py")
        expect(lost, "[undo.lost]", NOTES, DATABASE)
        expect(self.run_command(lost.partition("To bring it back: ")[2].splitlines()[0]), "restored")
        expect(self.users_work(), "Ask about gift cards", "3 orders")

        print("\n9. The session ends and leaves its audit line.")
        expect(self.hook("session_audit", "SessionEnd", reason="exit"), "pass")
        expect(self.show_file("reports/session-audit.log", "session_id", "summary"), '"calls_stopped": 3', "passed")


def expect(answer: str, *fragments: str) -> None:
    if missing := [fragment for fragment in fragments if fragment not in answer]:
        raise SystemExit(f"This step went wrong: the answer lacks {missing[0]!r}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # The demo's history goes with it, and neither the user's config nor a host that runs it has a say.
        os.environ.update(XDG_STATE_HOME=f"{folder}/state", XDG_CONFIG_HOME=f"{folder}/config")
        for name in [name for name in os.environ if name.startswith(("AGENT_HOOKS_", "CLAUDE_"))]:
            del os.environ[name]
        repo = Path(folder).resolve() / "checkout-demo"
        subprocess.run(["bash", Path(__file__).with_name("reset-demo.sh"), repo], check=True, stdout=subprocess.DEVNULL)
        Walkthrough(repo).play()
    print("\nAll nine steps went as they should.")
