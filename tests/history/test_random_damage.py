"""Seeded sessions of random damage. UNDO_SEEDS=200 plays more of them."""

import os
import random

import pytest
from sample_repo import commit_all, git

from studio import Studio, call, files_in

PLACES = ["src", "notes", "data", "src/deep", "other"]
NAMES = [f"{place}/{name}" for place in PLACES for name in ("a.txt", "b c.bin", "é.py")]
MODES = [0o600, 0o640, 0o644, 0o664, 0o700, 0o755]


class Vandal:
    def __init__(self, studio, seed):
        self.studio, self.root, self.random = studio, studio.root, random.Random(seed)
        self.branches = 0

    def existing(self):
        spared = (".gitignore", "agent-hooks.json", "user/")
        return self.random.choice(sorted(name for name in self.studio.files() if not name.startswith(spared)) or [""])

    def vacant(self, name=""):
        """Clears the way to a path."""
        path = self.root / (name or self.random.choice(NAMES))
        for above in reversed(path.relative_to(self.root).parents):
            if (self.root / above).is_symlink() or (self.root / above).is_file():
                (self.root / above).unlink()
        if os.path.lexists(path):
            self.studio.remove(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def overwrite(self, name=""):
        path = self.vacant(name)
        path.write_bytes(self.random.randbytes(self.random.choice([0, 10, 3000])))
        path.chmod(self.random.choice(MODES))

    def delete(self):
        if name := self.existing():
            self.studio.remove(self.random.choice([name, os.path.dirname(name) or name]))

    def rename(self):
        target = self.vacant()
        if name := self.existing():
            (self.root / name).rename(target)

    def rename_folder(self):
        old, new = (self.root / place for place in self.random.sample(["src", "notes", "data", "other"], 2))
        if old.is_dir() and not os.path.lexists(new):
            old.rename(new)

    def chmod(self):
        if (name := self.existing()) and not (self.root / name).is_symlink():
            (self.root / name).chmod(self.random.choice(MODES))

    def swap_for_folder(self):
        self.overwrite(f"{self.existing() or 'other'}/inner.txt")

    def swap_for_link(self):
        self.vacant(self.random.choice([self.existing(), *PLACES])).symlink_to(self.random.choice(["nowhere", "/etc"]))

    def change_gitignore(self):
        lines = self.random.sample(["data/", "notes/", "*.bin", "other/*", ".env"], self.random.randrange(4))
        (self.root / ".gitignore").write_text("\n".join(lines))

    def commit(self):
        commit_all(self.root)

    def switch_branch(self):
        self.branches += 1
        git(self.root, "checkout", "-qb", f"topic-{self.branches}")

    def strike(self):
        kinds = "overwrite delete rename rename_folder chmod swap_for_folder swap_for_link change_gitignore".split()
        for kind in self.random.choices([*kinds, *kinds, "commit", "switch_branch"], k=self.random.randrange(1, 4)):
            getattr(self, kind)()


def assert_back_at(studio, wanted, *arguments):
    """A file that undo leaves to a server must come back once it is named. Returns the point before."""
    in_git, report = files_in(studio.root / ".git"), studio.undo(*arguments, code=None)
    firsts = [report["point_before"]]
    if servers := [row["path"] for row in report["left_alone"] if "server" in row["why"]]:
        firsts += [
            studio.undo(*arguments, *servers, code=None)["point_before"],
            studio.undo(*arguments)["point_before"],
        ]
    users = {name: file for name, file in studio.files().items() if name.startswith("user/")}
    assert studio.files() == {**{name: file for name, file in wanted.items() if not name.startswith("user/")}, **users}
    assert files_in(studio.root / ".git") == in_git
    return next(filter(None, firsts), None)


@pytest.mark.parametrize("seed", range(int(os.environ.get("UNDO_SEEDS", 10))))
def test_undo_and_its_reversal_give_back_exact_bytes_and_modes(tmp_path, seed):
    studio = Studio(tmp_path)
    vandal = Vandal(studio, seed)
    for number, name in enumerate(vandal.random.sample(NAMES, 10)):
        vandal.overwrite(name)
        if number == 4:
            git(studio.root, "add", "src")
            git(studio.root, "commit", "-qm", "Save")
    stood = {}
    for session in ("one", "two"):
        agent = studio.agent(session)
        for turn in range(3):
            studio.edit({f"user/{turn % 2}.txt": f"{session} {turn}\n"})
            agent.prompt(f"Turn {turn}")
            point, branches = studio.points()[-1]["id"], vandal.branches
            stood[point] = studio.files()
            for _ in range(vandal.random.randrange(1, 4)):
                call(agent, vandal.strike)
            agent.stop()
            damaged = studio.files()
            if damaged != stood[point] and vandal.random.random() < 0.5:
                before = assert_back_at(studio, stood[point], *(["--to", point] if vandal.branches > branches else []))
                assert_back_at(studio, damaged, "--to", before)
    studio.edit({"user/last.txt": "after the last turn\n"})
    final = studio.files()
    for point in vandal.random.sample(sorted(stood), 2):
        assert_back_at(studio, final, "--to", assert_back_at(studio, stood[point], "--to", point) or point)
        assert studio.files() == final
