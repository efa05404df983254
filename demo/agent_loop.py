"""An agent loop of your own. It only announces events; gates, logs and scores are all subscribers.

Run `python3 demo/agent_loop.py`. The model is a script, and it works in a temporary copy of this folder.
"""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DEMO = Path(__file__).resolve().parent
sys.path.insert(0, str(DEMO.parent / "hooks"))  # not needed after `pip install`

from agent_hooks import EVENTS, Event, Registry, Verdict, add_builtin_hooks, dispatch

Step = tuple[str, dict[str, str]]


def scripted_model() -> Iterator[Step]:
    discounts = "checkout/discounts.py"
    yield "Read", {"file_path": ".env"}
    yield "Read", {"file_path": "no_such_file.py"}
    yield "Edit", {"file_path": discounts, "old": '"SAVE10": 10,', "new": '"WELCOME5": 5,'}
    yield "Answer", {"text": "Done."}
    yield "Edit", {"file_path": discounts, "old": '"WELCOME5": 5,', "new": '"WELCOME5": 5, "SAVE10": 10,'}
    yield "Answer", {"text": "WELCOME5 is in, and SAVE10 is back."}


def run_tool(repo: Path, name: str, arguments: Any) -> str:
    path: Path = repo / arguments["file_path"]
    if name == "Edit":
        path.write_text(path.read_text().replace(arguments["old"], arguments["new"]))
    return path.read_text()


def agent_loop(registry: Registry, repo: Path, prompt: str) -> None:
    def announce(name: str, **fields: Any) -> Verdict:
        verdict = dispatch(registry, Event(name, cwd=repo, session_id="loop", **fields))
        if told := verdict.message or verdict.context:
            print(f"    the model is told: {told.splitlines()[0]}")
        return verdict

    announce("SessionStart")
    accepted = announce("UserPromptSubmit", prompt=prompt).decision == "pass"
    for name, arguments in scripted_model() if accepted else ():
        if name == "Answer":
            if announce("Stop", reply=arguments["text"]).decision == "pass":
                break
        elif (verdict := announce("PreToolUse", tool=name, tool_input=arguments)).decision == "pass":
            call = {"tool": name, "tool_input": verdict.new_input or arguments}
            try:
                output = run_tool(repo, name, call["tool_input"])
            except OSError as error:
                announce("Error", error=str(error), **call)
            else:
                announce("PostToolUse", receipt=f"{name} succeeded", output=output, **call)
    announce("SessionEnd", reason="finished")


def assemble() -> Registry:
    registry = add_builtin_hooks(Registry())
    trace: list[str] = []
    memory: dict[str, object] = {}

    for name in EVENTS:
        registry.register(name, lambda event: print(f"log: {event.name} {event.tool.name if event.tool else ''}"))
        registry.register(name, lambda event: trace.append(event.name))

    def remember(event: Event) -> None:
        memory.update({Path(effect.target).name: event.output for effect in event.effects})

    def evaluate(event: Event) -> None:
        print(f"trace: {len(trace)} events\nmemory: {', '.join(memory)}")
        print(f"score: {trace.count('PostToolUse') / trace.count('PreToolUse'):.0%} of the tool calls succeeded")

    registry.register("PostToolUse", remember, on_error="allow")
    registry.register("SessionEnd", evaluate)
    return registry


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        agent_loop(assemble(), Path(shutil.copytree(DEMO, f"{folder}/demo")), "Add WELCOME5 to the checkout")
