"""Seeded mutation fuzzing of the guards: `fuzz.py [SECONDS] [SEED]`. Inputs are only judged, never executed.

Reports each distinct crash, and each input whose cost grows faster than its length.
"""

from __future__ import annotations

import argparse
import os
import random
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path

from sample_repo import HOME, REPO, SHARED, make_repo, rows

from agent_hooks import Event
from agent_hooks.handlers.guards import handle
from agent_hooks.project.project import Project
from agent_hooks.support.errors import LimitError

FRAGMENTS = [
    *" \n\t\\'\"`$(){}[]<>|&;#*?~=!,%:-/.@\0\x01\r²é\udc80",
    *"$( ${ $(( <( << <<- <<< >& && || ;; -- .. {} EOF $' \\x \\U [[ ]] (( )) -c -e -r 99999999999999999999".split(),
    *(f" {word} " for word in "if then fi for in do done case esac eval sudo xargs find git cd sh function".split()),
    *(f"\n*** {header}: " for header in ("Add File", "Update File", "Delete File", "Move to")),
]
PATCH = "*** Begin Patch\n*** Update File: src/app.py\n*** Move to: src/b.py\n@@\n-a\n+b\n*** End Patch"
GROWTH = 4  # times the length; linear cost grows as much, and quadratic cost by its square


def mutations(seeds: Sequence[str], seed: int) -> Iterator[str]:
    chance = random.Random(seed)
    while True:
        text = PATCH if chance.random() < 0.05 else chance.choice(seeds)[:2000]
        for _ in range(chance.randint(1, 4)):
            start = chance.randint(0, len(text))
            end = start + chance.choice([0, 0, 1, 3, 10, len(text)])
            other = chance.choice(seeds)[:200]
            spliced = other[chance.randint(0, len(other)) :]
            text = (
                text[:start] + chance.choice(["", chance.choice(FRAGMENTS), spliced, text[start:end] * 2]) + text[end:]
            )
        yield text


def crash(root: Path, text: str) -> str | None:
    """Where judging the text fails, if it does."""
    tool = "apply_patch" if text.startswith("*** ") else "Bash"
    try:
        handle(Event("PreToolUse", project=Project(root), tool=tool, tool_input={"command": text}))
    except LimitError:
        pass
    except Exception as error:
        place = [frame for frame in traceback.extract_tb(error.__traceback__) if "agent_hooks" in frame.filename][-1]
        return f"{type(error).__name__} at {os.path.basename(place.filename)}:{place.lineno}"
    return None


def seconds(root: Path, text: str) -> float:
    start = time.process_time()
    crash(root, text)
    return time.process_time() - start


def grows_too_fast(root: Path, text: str, chance: random.Random) -> str | None:
    """Repeats a piece of the text, and names the piece if the cost outgrows the length."""
    start = chance.randint(0, len(text))
    head, piece = text[:start], text[start : start + chance.choice([1, 2, 5, 20, 100])]
    short, long = (head + piece * count + text[start + len(piece) :] for count in (500, 500 * GROWTH))
    cost = seconds(root, long)
    if cost > 0.15 and cost > 2.2 * GROWTH * seconds(root, short):
        return f"{cost:.2f} s for {piece!r} repeated after {head[-60:]!r}"
    return None


def seed_commands() -> list[str]:
    sys.path.insert(0, str(REPO / "tests"))
    commands = [command for _, _, command in __import__("guard_tables").ROWS] * 5
    for name in ("agent_commands", "peer_cases", "shell_syntax") if SHARED.is_dir() else ():
        commands += [row["command"] for row in rows(f"corpus/{name}.jsonl")]
    return commands


def fuzz(root: Path, duration: float, seed: int) -> int:
    deadline, chance = time.monotonic() + duration, random.Random(seed)
    found: set[str] = set()
    for count, text in enumerate(mutations(seed_commands(), seed), 1):
        problem = crash(root, text) or (grows_too_fast(root, text, chance) if count % 50 == 0 else None)
        if problem and problem not in found:
            found.add(problem)
            print(f"{problem}: {text[:300]!a}", flush=True)
        if time.monotonic() > deadline:
            print(f"{count} inputs, {len(found)} problems")
            break
    return 1 if found else 0


if __name__ == "__main__":
    os.environ["HOME"] = HOME
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=int, nargs="?", default=180)
    parser.add_argument("seed", type=int, nargs="?", default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(fuzz(make_repo(Path(folder, "project"), dirty=True), args.seconds, args.seed))
