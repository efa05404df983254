"""Seeded mutation fuzzing of the guards: `fuzz.py [SECONDS] [SEED] [LANGUAGE]`. Inputs are only judged, never executed.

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
WINDOWS_FRAGMENTS = [
    *FRAGMENTS[: FRAGMENTS.index("$(")],
    *"$( @( @{ ${ <# #> :: .. --% -f -join -replace += ++ -and -not $_ $env: [int] 2>&1 ^ %% %~dp0 /s \u201c".split(),
    *("@'\n", "\n'@", '@"\n', '\n"@', "`\n", " | % { ", " | ? { ", "C:\\", ".Delete(", "99999999999999999999"),
    *(f" {word} " for word in "if else foreach in for do switch try function param return iex gci rm cmd pwsh".split()),
]
# A language's tool, and what goes before its text.
LANGUAGES = {"bash": ("Bash", ""), "powershell": ("PowerShell", ""), "cmd": ("Bash", "cmd <<'END OF TEXT'\n")}
LANGUAGES["disguised"] = ("Bash", "")  # PowerShell and cmd under the name of bash
PATCH = "*** Begin Patch\n*** Update File: src/app.py\n*** Move to: src/b.py\n@@\n-a\n+b\n*** End Patch"
GROWTH = 4  # times the length; linear cost grows as much, and quadratic cost by its square


def mutations(seeds: Sequence[str], seed: int, language: str = "bash") -> Iterator[str]:
    chance = random.Random(seed)
    fragments = FRAGMENTS if language == "bash" else WINDOWS_FRAGMENTS
    while True:
        text = PATCH if chance.random() < 0.05 and language == "bash" else chance.choice(seeds)[:2000]
        for _ in range(chance.randint(1, 4)):
            start = chance.randint(0, len(text))
            end = start + chance.choice([0, 0, 1, 3, 10, len(text)])
            other = chance.choice(seeds)[:200]
            spliced = other[chance.randint(0, len(other)) :]
            text = (
                text[:start] + chance.choice(["", chance.choice(fragments), spliced, text[start:end] * 2]) + text[end:]
            )
        yield text


def crash(root: Path, text: str, language: str = "bash") -> str | None:
    """Where judging the text fails, if it does."""
    tool, start = ("apply_patch", "") if text.startswith("*** ") else LANGUAGES[language]
    text = f"{start}{text}\nEND OF TEXT" if start else text
    try:
        handle(Event("PreToolUse", project=Project(root), tool=tool, tool_input={"command": text}))
    except LimitError:
        pass
    except Exception as error:
        place = [frame for frame in traceback.extract_tb(error.__traceback__) if "agent_hooks" in frame.filename][-1]
        return f"{type(error).__name__} at {os.path.basename(place.filename)}:{place.lineno}"
    return None


def seconds(root: Path, text: str, language: str) -> float:
    start = time.process_time()
    crash(root, text, language)
    return time.process_time() - start


def grows_too_fast(root: Path, text: str, language: str, chance: random.Random) -> str | None:
    """Repeats a piece of the text, and names the piece if the cost outgrows the length."""
    start = chance.randint(0, len(text))
    head, piece = text[:start], text[start : start + chance.choice([1, 2, 5, 20, 100])]
    short, long = (head + piece * count + text[start + len(piece) :] for count in (500, 500 * GROWTH))
    cost = seconds(root, long, language)
    if cost > 0.15 and cost > 2.2 * GROWTH * seconds(root, short, language):
        return f"{cost:.2f} s for {piece!r} repeated after {head[-60:]!r}"
    return None


def seed_commands(language: str) -> list[str]:
    sys.path.insert(0, str(REPO / "tests"))
    if language != "bash":
        tables = __import__("windows_tables")
        return [command for _, command in tables.FROM_BASH * (10 if language == "cmd" else 1) + tables.POWERSHELL]
    commands = [command for _, _, command in __import__("guard_tables").ROWS] * 5
    for name in ("agent_commands", "peer_cases", "shell_syntax") if SHARED.is_dir() else ():
        commands += [row["command"] for row in rows(f"corpus/{name}.jsonl")]
    return commands


def fuzz(root: Path, duration: float, seed: int, language: str) -> int:
    deadline, chance = time.monotonic() + duration, random.Random(seed)
    found: set[str] = set()
    for count, text in enumerate(mutations(seed_commands(language), seed, language), 1):
        problem = crash(root, text, language)
        if not problem and count % 50 == 0:
            problem = grows_too_fast(root, text, language, chance)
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
    parser.add_argument("language", choices=LANGUAGES, nargs="?", default="bash")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(fuzz(make_repo(Path(folder, "project"), dirty=True), args.seconds, args.seed, args.language))
