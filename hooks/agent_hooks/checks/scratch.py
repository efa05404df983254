"""A private temporary folder that goes away, however the hook ends."""

from __future__ import annotations

import contextlib
import glob
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from ..support.errors import FactError
from ..support.limits import STOP_CHECKS_SECONDS
from ..support.paths import real, temp, within

_PREFIX = "agent-hooks-baseline-"
# This shell removes the folder when its input, a pipe from the hook, closes. That happens even at `kill -9`.
# It tries several times, since the check may go on writing for a moment.
_CLEANER = """
read _
for _ in 1 2 3 4 5; do
  rm -rf -- "$0" && [ ! -e "$0" ] && exit
  chmod -R u+rwX -- "$0"; sleep 1
done
"""


@contextlib.contextmanager
def scratch_folder(outside: list[str]) -> Iterator[str]:
    place = real(tempfile.gettempdir())
    if any(within(place, folder) for folder in outside):
        raise FactError("there is no temp folder outside the project for a copy")
    folder = f"{place}/{_PREFIX}{os.urandom(8).hex()}"
    with _removed_at_the_end(folder):
        os.mkdir(folder, 0o700)
        yield folder


@contextlib.contextmanager
def _removed_at_the_end(folder: str) -> Iterator[None]:
    if sys.platform == "win32":
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        return
    quiet = subprocess.DEVNULL
    command, tools = ["/bin/sh", "-c", _CLEANER, folder], {"PATH": f"{os.defpath}:{os.environ.get('PATH', '')}"}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, cwd="/", env=tools, start_new_session=True
    ):
        yield


def remove_abandoned() -> None:
    """For when the cleaner died too, as in a power cut. No hook that still runs is this old."""
    oldest_in_use = time.time() - 2 * STOP_CHECKS_SECONDS
    for folder in glob.glob(f"{glob.escape(temp())}/{_PREFIX}{'[0-9a-f]' * 16}"):
        with contextlib.suppress(FileNotFoundError):  # another session was quicker
            info = os.lstat(folder)
            is_ours = stat.S_ISDIR(info.st_mode) and (sys.platform == "win32" or info.st_uid == os.getuid())
            if is_ours and info.st_mtime < oldest_in_use:
                shutil.rmtree(folder, ignore_errors=True)
