#!/usr/bin/env python3
"""Writes the shape of each file that hooks/ has held up to a release, so that a reformatted copy is known."""

import argparse
import subprocess
import sys
import textwrap
from pathlib import Path

REPO = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPO / "hooks"))

from agent_hooks.install.shapes import shape

TABLE = REPO / "hooks/agent_hooks/install/released_shapes.py"


def git(*args: str) -> bytes:
    return subprocess.run(["git", *args], cwd=REPO, check=True, stdout=subprocess.PIPE).stdout


def main(release: str) -> None:
    commits = git("rev-list", "--first-parent", release, "--", "hooks").decode().split()
    rows = {row for commit in commits for row in git("ls-tree", "-r", commit, "hooks/").decode().splitlines()}
    blobs = [row.split()[2:] for row in rows]
    shapes = {shape(path.removeprefix("hooks/"), git("cat-file", "blob", blob)) for blob, path in blobs}
    title = f"The shapes of all files up to {release}, written by scripts/write_released_shapes.py."
    lines = textwrap.fill(" ".join(sorted(shapes)), 120)
    TABLE.write_text(f'"""{title}"""\n\nSHAPES = """\n{lines}\n"""\n')


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="its commit")
    main(parser.parse_args().release)
