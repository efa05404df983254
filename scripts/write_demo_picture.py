"""Draws docs/demo.svg from what scripts/demo.py prints. Run it after changing one of the messages that it shows."""

from __future__ import annotations

import html
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

SCRIPTS = Path(__file__).resolve().parent
PICTURE = SCRIPTS.parent / "docs/demo.svg"

SCENES = {  # each caption, and how the parts of the demo's output that go under it are recognised
    "A call is stopped": ["calls `git reset --hard`", "[git.discard]"],
    "A loss is undone": ["calls `python3 tidy.py`", "[undo.lost]", "$ python3 .agent-hooks/agent-hooks undo"],
    "A faked green is caught": ["@unittest.skip", "All tests pass.", "[stop.weakened]"],
}
COLUMNS, FONT_SIZE, CHARACTER_WIDTH, LINE_HEIGHT, MARGIN = 108, 13, 7.9, 18, 20
BACKGROUND, CAPTION, ACTION, HEADLINE, DETAIL = "#161b22", "#79c0ff", "#f0f6fc", "#f2cc60", "#9da7b3"


class Row(NamedTuple):
    text: str
    colour: str


def play_demo() -> str:
    return subprocess.check_output([sys.executable, SCRIPTS / "demo.py"], encoding="utf-8")


def find_part(output: str, sign: str) -> list[str]:
    """A part is one action or hook, with the lines of its answer."""
    for part in re.findall(r"(?m)^   \S.*(?:\n     \| .*)*", output):
        if sign in part:
            return str(part).splitlines()
    raise SystemExit(f"The demo no longer prints {sign!r}.")


def rows_of(part: list[str]) -> list[Row]:
    action, *answer = part
    rows = [Row(text, ACTION) for text in textwrap.wrap(action[1:], COLUMNS)]
    for line in answer:
        message = line.partition("| ")[2]
        wrapped = textwrap.wrap(
            message, COLUMNS, initial_indent=" " * 4, subsequent_indent=" " * 6, break_on_hyphens=False
        )
        rows += [Row(text, HEADLINE if message.startswith("[") else DETAIL) for text in wrapped]
    return rows


def draw(output: str) -> str:
    rows = [Row("$ python3 scripts/demo.py   # three moments of it", DETAIL)]
    for caption, signs in SCENES.items():
        rows += [Row("", DETAIL), Row(caption, CAPTION)]
        rows += [row for sign in signs for row in rows_of(find_part(output, sign))]
    width, height = round(COLUMNS * CHARACTER_WIDTH) + 2 * MARGIN, len(rows) * LINE_HEIGHT + 2 * MARGIN
    texts = [
        f'<text x="{MARGIN}" y="{MARGIN + FONT_SIZE + number * LINE_HEIGHT}" fill="{row.colour}" xml:space="preserve">'
        f"{html.escape(row.text, quote=False)}</text>\n"
        for number, row in enumerate(rows)
        if row.text
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="{FONT_SIZE}">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>\n{"".join(texts)}</svg>\n'
    )


if __name__ == "__main__":
    PICTURE.write_text(draw(play_demo()), encoding="utf-8")
