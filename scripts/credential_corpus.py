"""Real source and lock files, at pinned versions, unpacked into a cache folder. Nothing in them is run."""

from __future__ import annotations

import io
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

# The detector was tuned on the first list. The second was held back, for a figure before any tuning.
TUNING = """
git:google-gemini/gemini-cli@5411f113cafae26161b4969b0237b8e1e024e2c2
git:jlowin/fastmcp@b14b137fddc3145d6b4abd0b3a3f1a11dfc370b0
git:psf/requests@1f6589ec3a1ee910f9a65cc3ceac60b26677bc0e
git:casey/just@4f41f609278edb6f1024e3dd7a9912946e1e7bc3
git:bombshell-dev/clack@adb6af9f5fb39408934323a7415beb46b63ecd9a
pypi:sqlalchemy==2.0.36 pypi:moto==5.0.22 pypi:paramiko==3.5.0 pypi:sentry-sdk==2.19.2
npm:ssh2@1.16.0 npm:mongoose@8.8.4 npm:firebase-admin@13.0.1 npm:dotenv@16.4.7
""".split()
UNSEEN = """
git:cli/cli@44ee17760709bedf1cad7e452e61751489b81a33
git:pydantic/pydantic@2151025aa51263f3016502b00010b78e4481eaa1
git:encode/httpx@ae1b9f66238f75ced3ced5e4485408435de10768
git:steveyegge/beads@fbcee6c6246c874ed98a129d9c1ac22127d8c585
pypi:ansible-core==2.15.13 pypi:google-auth==2.36.0 pypi:slack-sdk==3.33.5 pypi:celery==5.4.0
npm:webpack@5.97.1 npm:stripe@17.4.0 npm:sequelize@6.37.5 npm:sshpk@1.18.0 npm:openai@4.76.0
""".split()
_LARGEST_FILE = 4_000_000


def unpacked(source: str, cache: Path, clones: str) -> Path:
    """The folder with its text files. `clones` is a pattern for a repo's git folder, such as `clones/{name}/.git`."""
    folder = cache / "corpus" / source.translate(str.maketrans(":/=@", "----"))
    if not folder.exists():
        partial = folder.with_name(folder.name + ".partial")
        for name, data in _files(source, clones):
            if len(data) < _LARGEST_FILE and _is_text(data) and ".." not in name.split("/"):
                path = partial / name.lstrip("/")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
        partial.rename(folder)
    return folder


def missing_clones(sources: list[str], clones: str) -> list[str]:
    repos = [source[4:].partition("@")[0] for source in sources if source.startswith("git:")]
    return [repo for repo in repos if not (clones and Path(_git_folder(repo, clones)).is_dir())]


def _git_folder(repo: str, clones: str) -> str:
    owner, name = repo.split("/")
    return clones.format(owner=owner, name=name)


def _is_text(data: bytes) -> bool:
    return b"\0" not in data and data.decode("utf-8", "ignore").encode() == data


def _files(source: str, clones: str) -> Iterator[tuple[str, bytes]]:
    kind, _, name = source.partition(":")
    if kind == "git":
        yield from _in_commit(name, clones)
        return
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
        pip += ["--platform=any", "--python-version=3.11"]
        command = pip if kind == "pypi" else ["npm", "pack", "--silent", "--ignore-scripts"]
        subprocess.run([*command, name], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        (archive,) = Path(folder).iterdir()
        if kind == "pypi":
            with zipfile.ZipFile(archive) as wheel:
                yield from ((entry.filename, wheel.read(entry)) for entry in wheel.infolist() if not entry.is_dir())
        else:
            with tarfile.open(archive) as package:
                for member in package:
                    if member.isfile() and (file := package.extractfile(member)):
                        yield member.name, file.read()


def _in_commit(pinned: str, clones: str) -> Iterator[tuple[str, bytes]]:
    repo, _, commit = pinned.partition("@")
    git = ["git", "--git-dir", _git_folder(repo, clones)]
    listing = subprocess.run([*git, "ls-tree", "-rz", commit], check=True, capture_output=True, text=True).stdout
    entries = [entry.split(maxsplit=3) for entry in listing.split("\0") if entry.startswith("100")]
    wanted = "".join(f"{blob}\n" for _, _, blob, _ in entries).encode()
    blobs = io.BytesIO(
        subprocess.run([*git, "cat-file", "--batch"], input=wanted, check=True, capture_output=True).stdout
    )
    for *_, path in entries:
        size = blobs.readline().split()[-1]
        if size != b"missing":  # a clone may leave out its largest files
            yield path, blobs.read(int(size) + 1)[:-1]
